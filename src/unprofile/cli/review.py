"""`unprofile review`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from unprofile.cli.rewrite import Columns, Flag, Force, HeaderRow, Sheet, option
from unprofile.notices import logger

review_app = typer.Typer(
    help="Correct by hand the rows that may still leak.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
Rewritten = Annotated[Path, typer.Argument(metavar="REWRITTEN", help="The output of `rewrite`.")]


@review_app.command("export")
def export_command(
    original: Annotated[Path, typer.Argument(metavar="ORIGINAL", help="The input of `rewrite`.")],
    rewritten: Rewritten,
    output: Annotated[Path, option("FILE", "The sheet: .xlsx or .csv.", "--output", "-o")],
    log: Annotated[
        Path | None, option("FILE", "The run's --log, which tells the rows that fell back.")
    ] = None,
    column: Columns = None,
    flag: Flag = None,
    sheet: Sheet = None,
    header_row: HeaderRow = None,
    force: Force = False,
) -> None:
    """Write flagged rows to a sheet, as `rewrite --review` does."""
    from unprofile.run.review import export_review
    from unprofile.tables import Reading

    count = export_review(
        original,
        rewritten,
        output,
        log=log,
        columns=column or (),
        flag=flag or (),
        reading=Reading(sheet=sheet, header_row=header_row),
        force=force,
    )
    print(
        f"Texts to review in {output}: {count:,}. Edit the column 'text', or write blank or drop "
        "under 'action'. The sheet holds original text, so keep it private.",
        file=sys.stderr,
    )


@review_app.command("merge")
def merge_command(
    rewritten: Rewritten,
    corrections: Annotated[Path, typer.Argument(metavar="SHEET", help="The corrected sheet.")],
    output: Annotated[Path, option("PATH", "The file to release.", "--output", "-o")],
    sheet: Sheet = None,
    header_row: HeaderRow = None,
    force: Force = False,
) -> None:
    """Put a sheet's corrections into a copy of the rewritten file."""
    from unprofile.run.review import merge_review
    from unprofile.tables import Reading

    reading = Reading(sheet=sheet, header_row=header_row)
    summary = merge_review(rewritten, corrections, output, reading=reading, force=force)
    if summary.with_identifier:
        logger.warning(f"Corrected texts that hold an identifier: {summary.with_identifier:,}.")
    print(
        f"{summary.corrected:,} corrected, {summary.blanked:,} blanked, {summary.dropped:,} "
        f"dropped, {summary.kept:,} left as they were.",
        file=sys.stderr,
    )
