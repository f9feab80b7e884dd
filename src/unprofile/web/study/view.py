"""What the page draws of a plan, a draft and a release. Every word and number is the command's."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from itertools import islice
from typing import Any, TypeVar

from unprofile.facts.terms import TERM
from unprofile.options import FACT_KINDS
from unprofile.release.balancer import Point
from unprofile.release.corrections import WELL_KNOWN, place_of, row_of
from unprofile.release.draft import Draft, Release
from unprofile.release.files import StudyFile
from unprofile.release.plan import ACTION_WORDS, Plan
from unprofile.text.folding import fold

PAGE_SIZE = 25
_EXAMPLES, _EXAMPLE_LENGTH = 3, 80

_Item = TypeVar("_Item")


def plan_of(plan: Plan) -> dict[str, Any]:
    tables = [file for file in plan.files if not file.source.is_document]
    return {
        "rows": plan.rows,
        "tables": [
            {"name": file.name, "rows": file.source.rows, "columns": _columns(plan, file)}
            for file in tables
        ],
        "documents": [file.name for file in plan.files if file.source.is_document],
        "sheets": list({sheet: None for file in tables for sheet in file.source.sheets}),
    }


def _columns(plan: Plan, file: StudyFile) -> list[dict[str, str]]:
    def examples(column: str) -> str:
        cells = (file.source.cell(record, column)[:_EXAMPLE_LENGTH] for record in file.records)
        return " · ".join(islice(filter(None, cells), _EXAMPLES))

    return [
        {
            "name": column,
            "question": file.source.questions.get(column, ""),
            "examples": examples(column),
            "action": fate.action,
            "words": ACTION_WORDS[fate.action],
            "reason": fate.reason,
        }
        for column, fate in plan.fates(file).items()
    ]


def curve_of(curve: Sequence[Point], plan: Plan) -> list[dict[str, Any]]:
    """The points that can be chosen, each with the strongest attacker of every attribute."""
    return [
        {
            "withheld": point.withheld,
            "kept": point.rows_kept if plan.unit == "row" else point.words_kept,
            "of": "rows" if plan.unit == "row" else "words",
            "attacks": [
                {"name": name, "score": leak.strongest, "chance": leak.chance}
                for name, leak in point.leaks.items()
            ],
        }
        for point in curve
        if not 0 < point.withheld < 1 and all(leak.strongest for leak in point.leaks.values())
    ]


def result_of(release: Release) -> dict[str, Any]:
    account = release.account
    return {
        "size": account.size,
        "remains": account.remains,
        "limits": account.limits,
        "files": [path.relative_to(release.public).as_posix() for path in release.files],
    }


def entities_of(draft: Draft, search: str, page: int) -> dict[str, Any]:
    corrections, entities, wanted = draft.corrections, draft.entities, fold(search)
    found = [
        entity
        for entity in entities
        if wanted in fold(f"{entity.words}\n{entity.who}\n{entity.replacement}\n{entity.kind}")
    ]
    return _page(
        found, page, lambda e: asdict(e) | {"is_changed": e.id in corrections.entities}
    ) | {
        "added": list(corrections.added),
        "kinds": [TERM, *FACT_KINDS],
        "well_known": {
            "id": WELL_KNOWN,
            "count": sum(entity.is_public for entity in entities),
            "action": corrections.entities.get(WELL_KNOWN, {}).get("action", ""),
        },
    }


def texts_of(draft: Draft, search: str, page: int, only: str) -> dict[str, Any]:
    """`only` is "flagged", "changed", the id of one text, or empty."""
    lines, decisions, withheld = draft.lines, draft.corrections.texts, draft.withheld_rows
    dropped = {row_of(place) for place, said in decisions.items() if said.get("action") == "drop"}

    def described(place: str) -> dict[str, Any]:
        line, said = lines[place], decisions.get(place, {})
        return asdict(line) | {
            "id": place,
            "withheld": withheld.get(line.row, ""),
            "is_dropped": line.row in dropped,
            "is_changed": bool(said) and said != {"action": "drop"},
        }

    def is_wanted(place: str) -> bool:
        line = lines[place]
        tests = {
            "": True,
            "flagged": line.why,
            "changed": place in decisions or line.row in dropped,
        }
        return bool(tests.get(only, place == only)) and (
            not search or fold(search) in fold(f"{line.original}\n{line.text}\n{line.file}")
        )

    return _page(list(filter(is_wanted, lines)), page, described)


def sample_of(draft: Draft, page: int) -> dict[str, Any]:
    """The sample of the latest release, without the originals, as its reader would see it."""
    ticks, items = draft.corrections.ticks, []
    for drawn in draft.sample:
        place = place_of(drawn.row, drawn.column, drawn.item)
        # Only a release knows which sentences a text loses.
        line = draft.lines[place] if draft.plan.unit == "row" else drawn
        where = {"file": line.file, "line": line.line, "column": line.column}
        items.append(where | {"id": place, "text": line.text, "tells": ticks.get(place)})
    return _page(items, page, dict) | {"read": sum(item["tells"] is not None for item in items)}


def _page(items: Sequence[_Item], page: int, describe: Callable[[_Item], Any]) -> dict[str, Any]:
    pages = max(1, -(-len(items) // PAGE_SIZE))
    page = min(page, pages - 1)
    shown = items[page * PAGE_SIZE :][:PAGE_SIZE]
    return {"items": list(map(describe, shown)), "total": len(items), "page": page, "pages": pages}
