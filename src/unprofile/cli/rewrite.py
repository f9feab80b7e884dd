"""`unprofile rewrite`."""

import os
import sys
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from unprofile.cli.flags import FORCE, argument, flag, option, option_flags, passes_on, switch
from unprofile.errors import InputError
from unprofile.options import SPECS, Options

if TYPE_CHECKING:
    from unprofile.tables import Reading
    from unprofile.tables.files import InputFile

# Shared with `unprofile review`.
TEXT_FLAGS = {
    "columns": flag(
        list[str],
        "NAME",
        "Change only this column, or a path such as a.body. Repeatable.",
        "--column",
        "-c",
    ),
    "flag": flag(
        list[str],
        "WHY",
        "What flags a row: fact, unsure, identifier, fallback, not-english, unchanged. "
        "Default: all but unchanged.",
    ),
    "review_all": switch("--review-all", "Put every row on the review sheet, flagged or not."),
}
SHEET_FLAGS = {
    "sheet": flag(str, "NAME", "The workbook's sheet. Default: the one with text."),
    "header_row": flag(int, "N", "The header's line; 0 if there is no header."),
}
KEEP_PICTURES = switch("--keep-pictures", "Copy the pictures of Word and Excel files, unchecked.")
_INPUT_HELP = (
    "A table (CSV, JSON, Parquet, xlsx), a document (docx, txt, md), captions (vtt, srt), "
    "a chat, or a folder of them. "
    "Default: standard input."
)


@passes_on(
    **TEXT_FLAGS,
    drop=flag(list[str], "NAME", "Leave out a column. Repeatable."),
    keep_columns=flag(list[str], "NAME", "Leave a column as it is. Repeatable.", "--keep-column"),
    author=flag(str, "NAME", "The authors' column: one random draw an author, not a row."),
    speakers=flag(list[str], "NAME", "Reword only this speaker's turns. Repeatable.", "--speaker"),
    **option_flags(),
    label_column=flag(str, "NAME", "Word-level methods: each row's true class. Raises the leak."),
    task_column=flag(str, "NAME", "Word-level methods: each row's task label."),
    log=flag(Path, "FILE", "Write each row's status and reason, without its text."),
    review=flag(Path, "FILE", "Write flagged rows to a sheet for `unprofile review merge`."),
    flagged=flag(str, "ACTION", "For flagged rows: keep (default), blank or drop."),
    malformed=flag(str, "ACTION", "For malformed records: stop (default), skip, or keep as is."),
    format=flag(str, "NAME", "The input's format, such as csv. Default: found."),
    encoding=flag(str, "NAME", "The input's encoding. Default: found."),
    separator=flag(str, "CHAR", "The CSV separator. Default: found."),
    **SHEET_FLAGS,
    keep_pictures=KEEP_PICTURES,
    workers=flag(int, "N", "Processes on this machine. Default: 1."),
    scheduler=flag(str, "ADDRESS", "Use this Dask cluster, which will see the text."),
    chunk_size=flag(int, "N", "Texts a chunk. Default: by method."),
    resume=switch("--resume", "Go on with an interrupted run."),
    allow_originals=switch("--allow-originals", "Only warn if the output still holds an original."),
    force=FORCE,
)
def rewrite_command(
    input: Annotated[Path | None, argument("[INPUT]", _INPUT_HELP)] = None,
    output: Annotated[
        Path | None,
        option("PATH", "Another extension converts. Default: standard output.", "--output", "-o"),
    ] = None,
    text: Annotated[str | None, option("TEXT", "Rewrite this text, not a file.", "--text")] = None,
    diff: Annotated[
        bool | None, option("", "Show every change, or none. Default: a few, in a terminal.")
    ] = None,
    **keywords: Any,
) -> None:
    """Rewrite a text, a file or a folder."""
    from unprofile.cli.progress import row_progress
    from unprofile.cli.rewrite_display import DiffView, print_facts, print_summary
    from unprofile.run.order import Order
    from unprofile.run.pipeline import Hooks
    from unprofile.run.rewrite import carry_out

    options, reading = take_options(keywords), take_reading(keywords)
    source = _input_of(input, text)
    output = None if output == Path("-") else output
    view = None
    if diff or (diff is None and sys.stderr.isatty()):
        view = DiffView(show_all=bool(diff) or text is not None, numbered=text is None)
    facts: list[tuple[str, str]] = []
    on_fact = None if text is None else lambda _, kind, words: facts.append((kind, words))
    order = Order(options, reading=reading, **keywords)
    # A bar and rows written to one terminal would draw over each other.
    has_room = (output is not None or not sys.stdout.isatty()) and not diff and text is None
    try:
        with row_progress(bar=has_room) as progress:
            hooks = Hooks(progress, None, view.add if view else None, on_fact)
            summary = carry_out(order, source, output or sys.stdout.buffer, hooks)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has left, as `head` does. Python's last flush would fail on the same pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise typer.Exit(1) from None
    if view:
        view.finish()
    print_facts(facts, options)
    flagged, review = keywords.get("flagged", "keep"), keywords.get("review")
    print_summary(summary, flagged, review, isinstance(source, Path), names_facts=bool(facts))


def take_options(keywords: dict[str, Any], names: Iterable[str] = SPECS) -> Options:
    """Remove from `keywords` those that are options of a rewrite."""
    return Options(**{name: keywords.pop(name) for name in names if name in keywords})


def take_reading(keywords: dict[str, Any]) -> "Reading":
    """Remove from `keywords` those that say how to read a file."""
    from unprofile.tables import Reading

    return Reading(**{f.name: keywords.pop(f.name) for f in fields(Reading) if f.name in keywords})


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
