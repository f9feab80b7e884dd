"""A release's review workbook: flagged texts, who is who, and a random sample to tick."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from unprofile.errors import InputError
from unprofile.release.corrections import WELL_KNOWN, Corrections, place_of
from unprofile.release.people import PARTICIPANT, Entity
from unprofile.run.review_sheet import COLUMNS, Line, as_typed, check_of, read_verdicts
from unprofile.tables import Reading, limits
from unprofile.tables.convert import write_rows
from unprofile.tables.formats.xlsx.new import write_sheets
from unprofile.tables.opening import open_sources
from unprofile.tables.table import Table
from unprofile.text.folding import fold

_TEXT_COLUMNS = (*COLUMNS, "file", "line")
_SAMPLE_COLUMNS = ("row", "column", "text", "tells", "action", "id", "file", "line")
_ENTITY_COLUMNS = (
    "kind",
    "words",
    "where",
    "count",
    "example",
    "who",
    "replacement",
    "action",
    "id",
)
# An entity's id, and checks of its words, who it is and its replacement as they were written.
_ENTITY_ID = re.compile(rf"e1-([0-9a-f]{{16}}|{WELL_KNOWN})-(\w{{10}})-(\w{{10}})-(\w{{10}})")
_TICKS = dict.fromkeys(["yes", "y", "x", "✓", "✔", "true", "1"], True)
_TICKS |= dict.fromkeys(["no", "n", "false", "0"], False)
_ENTITY_ACTIONS = {"keep": "keep", "restore": "keep", "hide": "hide"}
_HELP = (
    "Texts: edit `text`, or write blank or drop under `action`. Your words are published as typed.",
    "Texts that are not in English are withheld, unless you write keep or give a new text.",
    "Who is who: write keep under `action` to publish the words, or hide to undo that.",
    "The first line of Who is who restores every well-known name at once.",
    "To merge two lines, give them the same `who`. To split one off, give it a new `who`.",
    "To use your own words for someone or something, edit `replacement`.",
    "To hide something that was missed, add a line with its `words` and its `kind`.",
    "Sample: read each text, and write yes under `tells` if it still says something that could "
    "help to identify someone, and no if it does not. The statement gives the result.",
    "You may sort whole lines or delete them. Leave `id`, `column` and the headings alone.",
    "This workbook holds original text. Keep it private.",
)


def write_review(
    folder: Path,
    flagged: Sequence[Line],
    entities: Sequence[Entity],
    sample: Sequence[Line],
    corrections: Corrections,
) -> str:
    """Gives the name of the file that holds the texts."""
    texts = {
        "Texts": (_TEXT_COLUMNS, [asdict(line) for line in flagged]),
        "Sample": (_SAMPLE_COLUMNS, [_sample_line(line, corrections.ticks) for line in sample]),
    }
    cells = (cell for line in (*flagged, *sample) for cell in (line.original, line.text))
    is_long = max(map(limits.sheet_length, cells), default=0) > limits.MAX_SHEET_CELL_CHARACTERS
    if is_long:
        for name, (columns, rows) in zip(("review", "sample"), texts.values(), strict=True):
            write_rows(folder / f"{name}.csv", "csv", columns, rows)
    sheets = {
        **({} if is_long else texts),
        "Who is who": (_ENTITY_COLUMNS, list(_entity_lines(entities, corrections))),
        "Help": (["How to review"], [{"How to review": line} for line in _HELP]),
    }
    with (folder / "review.xlsx").open("wb") as stream:
        write_sheets(stream, sheets)
    return "review.csv" if is_long else "review.xlsx"


def _sample_line(line: Line, ticks: Mapping[str, bool]) -> dict[str, object]:
    tick = ticks.get(place_of(line.row, line.column, line.item))
    return asdict(line) | {"tells": {None: "", True: "yes", False: "no"}[tick]}


def _entity_lines(
    entities: Sequence[Entity], corrections: Corrections
) -> Iterator[dict[str, object]]:
    action = corrections.entities.get(WELL_KNOWN, {}).get("action", "")
    every = Entity(WELL_KNOWN, "well-known", "Every well-known name", "", False, "", action)
    every.count = sum(entity.count for entity in entities if entity.is_public)
    for entity in (every, *entities):
        checks = "-".join(map(check_of, (entity.words, entity.who, entity.replacement)))
        # The first line's action would otherwise be taken for each name's own.
        own = corrections.entities.get(entity.id, {}).get("action", "")
        kind = f"well-known {entity.kind}" if entity.is_public else entity.kind
        yield asdict(entity) | {"id": f"e1-{entity.id}-{checks}", "kind": kind, "action": own}


def read_review(path: Path, lines: Mapping[str, Line]) -> Corrections:
    """What was changed on a sheet. `lines` has every text of the release, by its place."""
    found = Corrections()
    for table in _tables(path):
        if table.match("words") or table.match("replacement"):
            found |= _of_entities(table)
        elif not table.match("How to review"):
            found |= _of_texts(table, lines)
    return found


def _tables(path: Path) -> Iterator[Table]:
    if path.is_file() and not path.stat().st_size:
        return
    (source,) = open_sources(path, Reading(expected=("id",)))
    sheets = [open_sources(path, Reading(expected=("id",), sheet=n))[0] for n in source.sheets]
    # A sheet of the reviewer's own notes has no ids.
    for sheet in [sheet for sheet in sheets if sheet.match("id") or sheet.match("action")] or [
        source
    ]:
        if sheet.problem_count:
            raise InputError(sheet.describe_problems(), "Fix or delete what is listed.")
        yield Table(f"{path} ({sheet.sheet_name})" if sheets else str(path), [sheet])


def _of_texts(table: Table, lines: Mapping[str, Line]) -> Corrections:
    headings = (*_TEXT_COLUMNS, *_SAMPLE_COLUMNS)
    found, verdicts = Corrections(), read_verdicts(table, headings).values()
    # The sample has no originals. One whose `tells` has another heading is refused.
    is_sample = not table.match("original") and {*map(fold, table.columns)} - {*_TEXT_COLUMNS}
    ticks = table.labels("tells") if is_sample else [None] * len(table)
    # An earlier sheet may have changed some of the texts since this one was written.
    now = ((verdict, lines.get(place_of(*verdict.place))) for verdict in verdicts)
    alike = [verdict.check == check_of(line.text) for verdict, line in now if line]
    for verdict in verdicts:
        line = lines.get(place := place_of(*verdict.place))
        is_its = line and 2 * sum(alike) >= len(alike)
        if line and verdict.original is not None:
            is_its = as_typed(verdict.original) == as_typed(line.original)
        if not is_its:
            raise InputError(
                f"Row {verdict.place[0]:,} on {table.name} is not that row of this release.",
                "Use this release's own sheet, and sort only whole lines.",
            )
        decision = {"action": verdict.action} if verdict.action else {}
        decision |= {"text": verdict.text} if verdict.is_edited else {}
        found.texts |= {place: decision} if decision else {}
        if tick := ticks[verdict.entry]:
            if tick not in _TICKS:
                raise InputError(f"{table.name} has {tick!r} under 'tells'.", "Write yes or no.")
            found.ticks[place] = _TICKS[tick]
    return found


def _of_entities(table: Table) -> Corrections:
    entities: dict[str, dict[str, str]] = {}
    added = {}
    names = ("id", "kind", "words", "who", "replacement", "action")
    for number, cells in enumerate(zip(*map(table.texts, names), strict=True), 1):
        id, kind, words, who, replacement, action = map(as_typed, cells)
        where = f"Entry {number:,} of {table.name}"
        if not id:
            added[words] = {
                "kind": fold(kind).replace(PARTICIPANT, "name"),
                "replacement": replacement,
            }
            continue
        if not (match := _ENTITY_ID.fullmatch(fold(id))) or match[2] != check_of(words):
            fix = "Sort only whole lines. To add an entity, use a new line with no id."
            raise InputError(f"{where} has words that don't belong to its id.", fix)
        if action and fold(action) not in _ENTITY_ACTIONS:
            raise InputError(f"{where} has the action {action!r}.", "Use keep, hide or none.")
        decision = {"action": _ENTITY_ACTIONS[fold(action)]} if action else {}
        decision |= {"who": who} if check_of(who) != match[3] else {}
        decision |= {"replacement": replacement} if check_of(replacement) != match[4] else {}
        entities |= {match[1]: decision} if decision else {}
    return Corrections(entities=entities, added=added)
