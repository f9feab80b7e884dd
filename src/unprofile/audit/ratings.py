"""Read filled rating sheets back to means and agreement."""

import json
import os
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import krippendorff
import numpy as np
from openpyxl import load_workbook
from openpyxl.utils.exceptions import InvalidFileException
from rich.console import RenderableType

from unprofile.audit.cost import clustered_mean
from unprofile.audit.rating_sheets import CRITERIA, KEY_FILE, KEY_FORMAT, MAX_ITEMS
from unprofile.audit.terminal import render, table
from unprofile.audit.wording import with_interval
from unprofile.errors import InputError
from unprofile.notices import logger

FORMAT = 1
_SCALE = (1, 2, 3, 4, 5)
_HEADERS = ("item", *CRITERIA)
_SEARCHED_COLUMNS = 50


def score_sheets(
    folder: str | os.PathLike[str], sheets: Sequence[str | os.PathLike[str]] = ()
) -> dict[str, Any]:
    """Each method's mean ratings, and Krippendorff's alpha. A blank stays a blank.

    `folder` holds the key, and the sheets too unless `sheets` names them: one for each rater.
    """
    key = _read_key(Path(folder, KEY_FILE))
    # Excel keeps a "~$" file beside one that is open.
    found = (path for path in sorted(Path(folder).glob("*.xlsx")) if path.name[0] not in "~.")
    paths = list({Path(path).resolve(): Path(path) for path in sheets or found}.values())
    by_path = {path: _read_sheet(path, list(key)) for path in paths}
    filled = [ratings for ratings in by_path.values() if not np.isnan(ratings).all()]
    if not filled:
        raise InputError(
            f"No ratings were found in {len(paths)} sheets. Have the raters fill in the content "
            f"and fluency columns, and save their sheets as .xlsx in {os.fspath(folder)}."
        )
    if len(filled) > len({ratings.tobytes() for ratings in filled}):
        logger.warning("Two sheets hold exactly the same ratings. If one is a copy, remove it.")
    ratings = np.array(filled)  # rater, criterion, item
    methods, rows = (
        np.array([item[field] for item in key.values()]) for field in ("method", "row")
    )
    return {
        "format": FORMAT,
        "raters": len(filled),
        "blank_sheets": len(paths) - len(filled),
        "blank_ratings": int(np.isnan(ratings).sum()),
        "methods": {
            method: {
                criterion: _mean(ratings[:, i, methods == method], rows[methods == method])
                for i, criterion in enumerate(CRITERIA)
            }
            for method in dict.fromkeys(methods.tolist())
        },
        "alpha": {criterion: _alpha(ratings[:, i]) for i, criterion in enumerate(CRITERIA)},
        "signature": "scale=1-5|alpha=ordinal|interval=95% by row",
    }


def describe_scores(scores: dict[str, Any]) -> str:
    rows = [
        [method, *(with_interval(found[c]["mean"], found[c]["interval"], 2) for c in CRITERIA)]
        for method, found in scores["methods"].items()
    ]
    alphas = (scores["alpha"][criterion] for criterion in CRITERIA)
    rows.append(["Krippendorff's alpha", *(with_interval(alpha, None, 2) for alpha in alphas)])
    parts: list[RenderableType] = [
        table(["Method", "Content", "Fluency"], rows),
        f"Raters: {scores['raters']}. Ratings left blank: {scores['blank_ratings']:,}. "
        f"Sheets left blank: {scores['blank_sheets']}.",
    ]
    if None in scores["alpha"].values():
        parts.append(
            "Alpha needs items that two raters rated, with ratings that are not all equal."
        )
    return render(parts)


def _mean(ratings: np.ndarray, rows: np.ndarray) -> dict[str, Any]:
    given = ~np.isnan(ratings)
    if not given.any():
        return {"mean": None, "interval": None, "ratings": 0}
    _, ends = clustered_mean((ratings[given] - 1) / 4, np.broadcast_to(rows, ratings.shape)[given])
    return {
        "mean": round(float(ratings[given].mean()), 3),
        "interval": [round(1 + 4 * end / 100, 3) for end in ends],
        "ratings": int(given.sum()),
    }


def _alpha(ratings: np.ndarray) -> float | None:
    shared = ratings[:, (~np.isnan(ratings)).sum(axis=0) >= 2]
    if len(np.unique(shared[~np.isnan(shared)])) < 2:
        return None
    return round(float(krippendorff.alpha(shared, level_of_measurement="ordinal")), 3)


def _read_key(path: Path) -> dict[str, dict[str, Any]]:
    try:
        key = json.loads(path.read_text(encoding="utf-8-sig"))
        version = key["format"]
        if version == KEY_FORMAT:
            entries = key["items"].items()
            return {code: {"method": str(e["method"]), "row": int(e["row"])} for code, e in entries}
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"{path} is missing or damaged. Give the folder that `unprofile ratings export` wrote."
        ) from error
    raise InputError(f"{path} has format {version}, not {KEY_FORMAT}. Upgrade unprofile.")


def _read_sheet(path: Path, codes: list[str]) -> np.ndarray:
    """One row a criterion, one column an item; NaN where nothing was given."""
    position = {code: i for i, code in enumerate(codes)}
    ratings = np.full((len(CRITERIA), len(codes)), np.nan)
    seen = set()
    for line, (code, *values) in _rated_rows(path):
        if code not in position:
            raise InputError(
                f"Row {line} of {path} has no item of this key. Restore its item column, or give "
                "the folder that the sheet was exported to."
            )
        if code in seen:
            raise InputError(
                f"Row {line} of {path} rates {code} again. Delete one of the two rows."
            )
        seen.add(code)
        for i, value in enumerate(values):
            if value and value.removesuffix(".0") not in map(str, _SCALE):
                raise InputError(
                    f"Row {line} of {path} has the {CRITERIA[i]} rating {value[:20]!r}. "
                    "Give a whole number from 1 to 5, or leave it blank."
                )
            ratings[i, position[code]] = float(value or "nan")
    return ratings


def _rated_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Raters sort rows and add columns of notes, so the columns are found by their names."""
    try:
        book = load_workbook(path, data_only=True)
    except (OSError, zipfile.BadZipFile, InvalidFileException, KeyError, SyntaxError) as error:
        raise InputError(f"{path} is not a readable .xlsx file. Save it again as one.") from error
    columns: list[int] = []
    for sheet in book.worksheets:
        last = min(sheet.max_row, 2 * MAX_ITEMS)
        rows = sheet.iter_rows(max_row=last, max_col=_SEARCHED_COLUMNS, values_only=True)
        for line, row in enumerate(rows, 1):
            cells = ["" if cell is None else str(cell).strip().lower() for cell in row]
            if not columns and set(_HEADERS) <= set(cells):
                columns = [cells.index(name) for name in _HEADERS]
            elif columns and any(cells[i] for i in columns[1:]):
                yield line, [cells[i] for i in columns]
        if columns:
            return
    raise InputError(f"{path} lacks the headers {', '.join(_HEADERS)}. Restore them, or remove it.")
