"""Read filled rating sheets back to means and agreement."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import rankdata

from unprofile.audit.cost.metrics import clustered_mean
from unprofile.audit.ratings.sheets import CRITERIA, KEY_FILE, KEY_FORMAT
from unprofile.audit.report.sentences import with_interval
from unprofile.audit.report.terminal import render, table
from unprofile.errors import InputError
from unprofile.notices import logger
from unprofile.tables.table import as_table

FORMAT = 1
_SCALE = ("1", "2", "3", "4", "5")
_HEADERS = ("item", *CRITERIA)


def score_sheets(
    folder: str | os.PathLike[str], sheets: Sequence[str | os.PathLike[str]] = ()
) -> dict[str, Any]:
    """Return each method's mean ratings, and Krippendorff's alpha. A blank stays a blank.

    Args:
        folder: The folder that `export_sheets` wrote, which holds the key.
        sheets: The filled sheets, one for each rater. By default they are those in `folder`.
    """
    key = _read_key(Path(folder, KEY_FILE))
    # Excel keeps a "~$" file beside one that is open.
    found = (path for path in sorted(Path(folder).glob("*.xlsx")) if path.name[0] not in "~.")
    paths = list({Path(path).resolve(): Path(path) for path in sheets or found}.values())
    by_path = {path: _read_sheet(path, list(key)) for path in paths}
    filled = [ratings for ratings in by_path.values() if not np.isnan(ratings).all()]
    if not filled:
        raise InputError(
            f"No ratings were found in {len(paths)} sheets.",
            f"Have the raters fill in theirs, and save them as .xlsx in {os.fspath(folder)}.",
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
    counts = (
        f"Raters: {scores['raters']}. Ratings left blank: {scores['blank_ratings']:,}. "
        f"Sheets left blank: {scores['blank_sheets']}."
    )
    if None in scores["alpha"].values():
        counts += "\nAlpha needs items that two raters rated, with ratings that are not all equal."
    return render([table(["Method", "Content", "Fluency"], rows), counts])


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
    """Krippendorff's ordinal alpha, which is his interval alpha on the ratings' ranks."""
    shared = ratings[:, (~np.isnan(ratings)).sum(axis=0) >= 2]
    if len(np.unique(shared[~np.isnan(shared)])) < 2:
        return None
    ranks = rankdata(shared, nan_policy="omit").reshape(shared.shape)
    within = np.average(np.nanvar(ranks, axis=0, ddof=1), weights=(~np.isnan(ranks)).sum(axis=0))
    return round(float(1 - within / np.nanvar(ranks, ddof=1)), 3)


def _read_key(path: Path) -> dict[str, dict[str, Any]]:
    try:
        key = json.loads(path.read_text(encoding="utf-8-sig"))
        version = key["format"]
        if version == KEY_FORMAT:
            entries = key["items"].items()
            return {code: {"method": str(e["method"]), "row": int(e["row"])} for code, e in entries}
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is missing or damaged.", "Give the exported folder.") from error
    raise InputError(f"{path} has format {version}, not {KEY_FORMAT}.", "Upgrade unprofile.")


def _read_sheet(path: Path, codes: list[str]) -> np.ndarray:
    """One row a criterion, one column an item; NaN where nothing was given."""
    position = {code: i for i, code in enumerate(codes)}
    ratings = np.full((len(CRITERIA), len(codes)), np.nan)
    seen = set()
    sheet = as_table(path, "a rating sheet", _HEADERS)
    for line, (code, *values) in enumerate(zip(*map(sheet.labels, _HEADERS), strict=True), 2):
        if not any(values):
            continue
        if code not in position:
            raise InputError(
                f"Row {line} of {path} has no item of this key.",
                "Restore its item column, or give the folder that the sheet was exported to.",
            )
        if code in seen:
            raise InputError(f"Row {line} of {path} rates {code} again.", "Delete one of the two.")
        seen.add(code)
        for i, value in enumerate(values):
            if value and value not in _SCALE:
                raise InputError(
                    f"Row {line} of {path} has the {CRITERIA[i]} rating {value[:20]!r}.",
                    "Give a whole number from 1 to 5, or leave it blank.",
                )
            ratings[i, position[code]] = float(value or "nan")
    return ratings
