"""`unprofile ratings`."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Typer

from unprofile.cli.flags import TEXT_COLUMN, Original, argument, flag, option, passes_on
from unprofile.notices import logger

ratings_app = Typer(help="Have people rate rewrites for content and fluency.", no_args_is_help=True)


@ratings_app.command("export")
@passes_on(
    rows=flag(int, "N", "Rows from each method. Default: 100."),
    raters=flag(int, "N", "Sheets to write. Default: 3."),
    column=TEXT_COLUMN,
    seed=flag(int, "N", "Make the sheets repeatable."),
)
def export_command(
    original: Original,
    rewritten: Annotated[list[Path], argument("REWRITTEN...", "A rewrite of it for each method.")],
    output: Annotated[Path, option("DIR", "A new folder.", "--output", "-o")],
    **keywords: Any,
) -> None:
    """Write a blinded, shuffled spreadsheet for each rater."""
    from unprofile.audit.ratings.sheets import KEY_FILE, export_sheets

    stems_differ = len({path.stem for path in rewritten}) == len(rewritten)
    rewrites = {path.stem if stems_differ else str(path): path for path in rewritten}
    for sheet in export_sheets(original, rewrites, output, **keywords):
        print(sheet)
    logger.info(
        f"Send each rater one sheet, which holds original text, and keep {KEY_FILE} from them. "
        f"Put the filled sheets back, and run `unprofile ratings score {output}`."
    )


@ratings_app.command("score")
def score_command(
    folder: Annotated[Path, argument("DIR", "The folder that `export` wrote.")],
    sheets: Annotated[
        list[Path] | None, argument("[SHEET]...", "Filled sheets not in DIR.")
    ] = None,
    json_file: Annotated[Path | None, option("FILE", "Write the scores as JSON.", "--json")] = None,
) -> None:
    """Read filled sheets back to means and Krippendorff's alpha."""
    from unprofile.audit.ratings.scoring import describe_scores, score_sheets
    from unprofile.audit.ratings.sheets import KEY_FILE
    from unprofile.publish import atomic_output

    scores = score_sheets(folder, sheets or ())
    if json_file:
        inputs = [folder / KEY_FILE, *folder.glob("*.xlsx"), *(sheets or ())]
        with atomic_output(json_file, force=True, inputs=inputs) as draft:
            draft.write_text(json.dumps(scores, indent=2) + "\n", encoding="utf-8")
    print(describe_scores(scores))
