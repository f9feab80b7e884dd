"""`unprofile review`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from unprofile.cli.flags import (
    FINDER_FLAGS,
    FORCE,
    Original,
    Rewritten,
    argument,
    flag,
    option,
    passes_on,
)
from unprofile.cli.rewrite import SHEET_FLAGS, TEXT_FLAGS, take_options, take_reading
from unprofile.notices import logger

review_app = typer.Typer(help="Correct by hand the rows that may still leak.", no_args_is_help=True)


@review_app.command("export")
@passes_on(
    log=flag(Path, "FILE", "The run's --log, which tells the rows that fell back."),
    **TEXT_FLAGS,
    **FINDER_FLAGS,
    **SHEET_FLAGS,
    force=FORCE,
)
def export_command(
    original: Original,
    rewritten: Rewritten,
    output: Annotated[Path, option("FILE", "The sheet: .xlsx or .csv.", "--output", "-o")],
    **keywords: Any,
) -> None:
    """Write flagged rows to a sheet, as `rewrite --review` does."""
    from unprofile.run.review import export_review

    options, reading = take_options(keywords), take_reading(keywords)
    count = export_review(original, rewritten, output, options, reading=reading, **keywords)
    print(
        f"Texts to review in {output}: {count:,}. Edit the column 'text', or write blank or drop "
        "under 'action'. The sheet holds original text, so keep it private.",
        file=sys.stderr,
    )


@review_app.command("merge")
@passes_on(**SHEET_FLAGS, force=FORCE)
def merge_command(
    rewritten: Rewritten,
    corrections: Annotated[Path, argument("SHEET", "The corrected sheet.")],
    output: Annotated[Path, option("PATH", "The file to release.", "--output", "-o")],
    **keywords: Any,
) -> None:
    """Put a sheet's corrections into a copy of the rewritten file."""
    from unprofile.run.review import merge_review

    reading = take_reading(keywords)
    summary = merge_review(rewritten, corrections, output, reading=reading, **keywords)
    if summary.with_identifier:
        logger.warning(f"Corrected texts that hold an identifier: {summary.with_identifier:,}.")
    print(
        f"{summary.corrected:,} corrected, {summary.blanked:,} blanked, {summary.dropped:,} "
        f"dropped, {summary.kept:,} left as they were.",
        file=sys.stderr,
    )
