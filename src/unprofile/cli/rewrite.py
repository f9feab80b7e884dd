"""`unprofile rewrite`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from unprofile.errors import InputError
from unprofile.options import (
    DEFAULT_METHOD,
    FAILURE_ACTIONS,
    MASKABLE,
    MASKED_BY_DEFAULT,
    STRENGTHS,
    Options,
)
from unprofile.registry import METHODS

if TYPE_CHECKING:
    from unprofile.tables.files import InputFile


def option(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, show_default=False)


# Shared with `unprofile review`.
Columns = Annotated[
    list[str] | None,
    option("NAME", "A text column, or a path such as post.body. Repeatable.", "--column", "-c"),
]
Force = Annotated[bool, typer.Option("--force", help="Replace files that already exist.")]
Flag = Annotated[
    list[str] | None,
    option("WHY", "What flags a row: fallback, unchanged, not-english, identifier. Default: all."),
]
Sheet = Annotated[str | None, option("NAME", "The workbook's sheet. Default: the one with text.")]
HeaderRow = Annotated[int | None, option("N", "The header's line; 0 if there is no header.")]


def rewrite_command(
    input: Annotated[
        Path | None,
        typer.Argument(
            metavar="[INPUT]",
            help="A CSV, TSV, JSON, JSONL, Parquet, xlsx, text or Markdown file, or a folder of "
            "them. Default: standard input.",
        ),
    ] = None,
    output: Annotated[
        Path | None,
        option("PATH", "Another extension converts. Default: standard output.", "--output", "-o"),
    ] = None,
    text: Annotated[str | None, option("TEXT", "Rewrite this text, not a file.", "--text")] = None,
    column: Columns = None,
    drop: Annotated[list[str] | None, option("NAME", "Leave out a column. Repeatable.")] = None,
    method: Annotated[
        list[str] | None,
        option(
            "M[,M...]",
            f"Applied in order. Default: {DEFAULT_METHOD}. One of: {', '.join(METHODS)}.",
            "--method",
            "-m",
        ),
    ] = None,
    profile: Annotated[Path | None, option("DIR", "A folder made by `unprofile fit`.")] = None,
    strength: Annotated[
        str, option("S", f"{', '.join(STRENGTHS)}. Default: {Options.strength}.")
    ] = Options.strength,
    author: Annotated[
        str | None, option("NAME", "The authors' column: one random draw an author, not a row.")
    ] = None,
    seed: Annotated[int | None, option("N", "Makes the run repeatable. Keep it secret.")] = None,
    mask: Annotated[
        list[str] | None,
        option(
            "KIND", f"Also mask: {', '.join(k for k in MASKABLE if k not in MASKED_BY_DEFAULT)}."
        ),
    ] = None,
    keep: Annotated[
        list[str] | None, option("KIND", f"Don't mask: {', '.join(MASKED_BY_DEFAULT)}.")
    ] = None,
    pivot: Annotated[
        list[str] | None, option("L[,L...]", "backtranslate: pivot languages, tried in order.")
    ] = None,
    translator: Annotated[
        str | None, option("NAME|DIR", "backtranslate: a model's hub name or folder.")
    ] = None,
    beam: Annotated[int | None, option("N", "backtranslate: the beam's width.")] = None,
    verify: Annotated[
        bool,
        typer.Option(
            "--verify/--no-verify",
            help="backtranslate: check each candidate's meaning. The paper doesn't.",
        ),
    ] = True,
    on_failure: Annotated[
        str,
        option(
            "ACTION",
            f"backtranslate: if no candidate passes, {', '.join(FAILURE_ACTIONS)}. "
            f"Default: {Options.on_failure}.",
        ),
    ] = Options.on_failure,
    label_column: Annotated[
        str | None,
        option("NAME", "Word-level methods: each row's true class. This raises the leak."),
    ] = None,
    task_column: Annotated[
        str | None, option("NAME", "Word-level methods: each row's task label.")
    ] = None,
    word_list: Annotated[
        list[str] | None, option("CLASS=FILE", "Word-level methods: a class's words. Repeatable.")
    ] = None,
    vectors: Annotated[
        str | None,
        option("NAME|FILE", "Word vectors: a word2vec or GloVe file, spaCy pipeline or hub model."),
    ] = None,
    synsem_vectors: Annotated[
        str | None, option("NAME|FILE", "Vectors for SynSem, where they differ from --vectors.")
    ] = None,
    threshold: Annotated[
        float | None, option("COSINE", "Replaces a word-level method's similarity threshold.")
    ] = None,
    log: Annotated[
        Path | None, option("FILE", "Write each row's status and reason, without its text.")
    ] = None,
    review: Annotated[
        Path | None, option("FILE", "Write flagged rows to a sheet for `unprofile review merge`.")
    ] = None,
    flagged: Annotated[
        str, option("ACTION", "For flagged rows: keep (default), blank or drop.")
    ] = "keep",
    flag: Flag = None,
    malformed: Annotated[
        str, option("ACTION", "For malformed records: stop (default), skip, or keep unrewritten.")
    ] = "stop",
    format: Annotated[
        str | None, option("NAME", "The input's format, such as csv. Default: found.")
    ] = None,
    encoding: Annotated[str | None, option("NAME", "The input's encoding. Default: found.")] = None,
    separator: Annotated[str | None, option("CHAR", "The CSV separator. Default: found.")] = None,
    sheet: Sheet = None,
    header_row: HeaderRow = None,
    workers: Annotated[int, option("N", "Processes on this machine. Default: 1.")] = 1,
    scheduler: Annotated[
        str | None, option("ADDRESS", "Use this Dask cluster, which will see the text.")
    ] = None,
    chunk_size: Annotated[int | None, option("N", "Texts a chunk. Default: by method.")] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with an interrupted run.")
    ] = False,
    force: Force = False,
    diff: Annotated[
        bool | None,
        typer.Option(
            "--diff/--no-diff",
            help="Show every change, or none. Default: a few, in a terminal.",
            show_default=False,
        ),
    ] = None,
) -> None:
    """Rewrite a text, a file or a folder."""
    from unprofile.cli.progress import row_progress
    from unprofile.cli.rewrite_display import DiffView, print_summary
    from unprofile.run import rewrite_file
    from unprofile.tables import Reading

    options = Options(
        method=method or DEFAULT_METHOD,
        profile=profile,
        strength=strength,
        seed=seed,
        mask=mask or (),
        keep=keep or (),
        pivot=pivot or (),
        translator=translator,
        beam=beam,
        verify=verify,
        on_failure=on_failure,
        word_lists=tuple(word_list or ()),
        vectors=vectors,
        synsem_vectors=synsem_vectors,
        threshold=threshold,
    )
    source = _input_of(input, text)
    output = None if output == Path("-") else output
    view = None
    if diff or (diff is None and sys.stderr.isatty()):
        view = DiffView(show_all=bool(diff) or text is not None, numbered=text is None)
    # A bar and rows written to one terminal would draw over each other.
    has_room = (output is not None or not sys.stdout.isatty()) and not diff and text is None
    try:
        with row_progress(bar=has_room) as progress:
            summary = rewrite_file(
                source,
                output or sys.stdout.buffer,
                options,
                columns=column or (),
                drop=drop or (),
                author=author,
                label_column=label_column,
                task_column=task_column,
                reading=Reading(
                    format=format,
                    encoding=encoding,
                    separator=separator,
                    sheet=sheet,
                    header_row=header_row,
                ),
                malformed=malformed,
                flagged=flagged,
                flag=flag or (),
                log=log,
                review=review,
                workers=workers,
                scheduler=scheduler,
                chunk_size=chunk_size,
                resume=resume,
                force=force,
                progress=progress,
                on_change=view.add if view else None,
            )
        sys.stdout.flush()
    except BrokenPipeError:
        # As under `| head`. Python's last flush would complain of the same pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise typer.Exit(1) from None
    if view:
        view.finish()
    print_summary(summary, flagged, review, is_table=isinstance(source, Path))


def _input_of(input: Path | None, text: str | None) -> "Path | InputFile":
    from unprofile.tables.files import InputFile

    if text is not None:
        if input is not None:
            raise InputError("Both a file and --text are given. Choose one.")
        return InputFile.from_text(text)
    if input is not None and input != Path("-"):
        return input
    if sys.stdin is None or (input is None and sys.stdin.isatty()):
        raise InputError("There is nothing to rewrite. Name a file, pass --text, or pipe text in.")
    return InputFile.from_pipe(sys.stdin.buffer, "standard input")
