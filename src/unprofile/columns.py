"""Rewrite a column of pandas, Polars or Arrow into a column of the same kind."""

from collections.abc import Iterable
from typing import Any

from unprofile.errors import InputError
from unprofile.registry import find_method
from unprofile.rewriter import Rewriter, is_missing, values_of


def rewrite_column(
    column: Iterable[str | None],
    rewriter: Rewriter | None = None,
    *,
    authors: Iterable[object] | None = None,
    progress: bool = True,
    **settings: Any,
) -> Any:
    """Return the rewritten texts alone, as a column of the same kind. Missing values stay missing.

    Args:
        column: A pandas, Polars or Arrow column. A pandas column keeps its index and its name.
            Any other sequence of texts gives a list.
        rewriter: A rewriter whose models are loaded already. It takes the place of `settings`.
        authors: Who wrote each text. Each author, and not each text, gets one random draw.
        progress: Show a progress bar.
        **settings: Fields of `Options`, such as `method` and `seed`.
    """
    from tqdm import tqdm

    if rewriter is not None and settings:
        raise InputError("Both a rewriter and settings are given.", "Give the settings to it.")
    values = values_of(column)
    writers = None if authors is None else values_of(authors)
    if writers is not None and len(writers) != len(values):
        cause = f"There are {len(values)} texts but {len(writers)} authors."
        raise InputError(cause, "Give one a text.")
    rewriter = rewriter or Rewriter(**settings)
    size = min(find_method(name).batch_texts for name in rewriter.options.method)
    texts: list[str | None] = []
    with tqdm(
        total=len(values), desc="Rewriting", unit=" rows", delay=1, disable=not progress
    ) as bar:
        for start in range(0, len(values), size):
            batch = slice(start, start + size)
            results = rewriter.rewrite(values[batch], authors=writers and writers[batch])
            pairs = zip(values[batch], results, strict=True)
            texts += [None if is_missing(value) else result.text for value, result in pairs]
            bar.update(len(results))
    return _like(column, texts)


def _like(column: Any, texts: list[str | None]) -> Any:
    # Libraries are recognised by name, so that none of them has to be installed.
    kind = type(column)
    library = kind.__module__.partition(".")[0]
    if (library, kind.__name__) == ("pandas", "Series"):
        # A categorical type would turn each new text into a missing value.
        dtype = None if column.dtype == "category" or column.dtype.kind == "f" else column.dtype
        return kind(texts, index=column.index, name=column.name, dtype=dtype)
    if library == "polars":
        return kind(column.name, texts, dtype=str)
    if library == "pyarrow":
        import pyarrow

        array = pyarrow.array(
            texts, pyarrow.large_string() if column.type == "large_string" else "string"
        )
        return pyarrow.chunked_array([array]) if kind is pyarrow.ChunkedArray else array
    return texts
