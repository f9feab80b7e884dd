"""`unprofile ratings`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from unprofile.notices import logger

ratings_app = Typer(help="Have people rate rewrites for content and fluency.", no_args_is_help=True)


@ratings_app.command("export")
def export_command(
    original: Annotated[Path, Argument(metavar="ORIGINAL", help="The table before the rewrite.")],
    rewritten: Annotated[
        list[Path], Argument(metavar="REWRITTEN...", help="One rewrite of it for each method.")
    ],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="A new folder.")],
    rows: Annotated[int, Option(metavar="N", help="Rows from each method.")] = 100,
    raters: Annotated[int, Option(metavar="N", help="Sheets to write.")] = 3,
    column: Annotated[
        str | None, Option(metavar="COL", help="The text column, where it is not obvious.")
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Make the sheets repeatable.")] = None,
) -> None:
    """Write a blinded, shuffled spreadsheet for each rater."""
    from unprofile.audit.rating_sheets import KEY_FILE, export_sheets

    stems_differ = len({path.stem for path in rewritten}) == len(rewritten)
    rewrites = {path.stem if stems_differ else str(path): path for path in rewritten}
    options = {"rows": rows, "raters": raters}
    for sheet in export_sheets(original, rewrites, output, column=column, seed=seed, **options):
        print(sheet)
    logger.info(
        f"Send each rater one sheet, which holds original text, and keep {KEY_FILE} from them. "
        f"Put the filled sheets back, and run `unprofile ratings score {output}`."
    )


@ratings_app.command("score")
def score_command(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder that `export` wrote.")],
    sheets: Annotated[
        list[Path] | None,
        Argument(metavar="[SHEET]...", help="The filled sheets, if they are not in DIR."),
    ] = None,
    json_file: Annotated[
        Path | None, Option("--json", metavar="FILE", help="Write the scores as JSON.")
    ] = None,
) -> None:
    """Read filled sheets back to means and Krippendorff's alpha."""
    from unprofile.audit.rating_sheets import KEY_FILE
    from unprofile.audit.ratings import describe_scores, score_sheets
    from unprofile.publish import atomic_output

    scores = score_sheets(folder, sheets or ())
    if json_file:
        inputs = [folder / KEY_FILE, *folder.glob("*.xlsx"), *(sheets or ())]
        with atomic_output(json_file, force=True, inputs=inputs) as draft:
            draft.write_text(json.dumps(scores, indent=2) + "\n", encoding="utf-8")
    print(describe_scores(scores))
