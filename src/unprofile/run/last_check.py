"""Search a finished output for the texts and names that it should no longer hold."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from unprofile.errors import InputError, Phrase, Setting
from unprofile.notices import logger
from unprofile.run.chunks import Cell
from unprofile.run.destination import Output
from unprofile.run.known import Known
from unprofile.run.plan import Part
from unprofile.tables.files import InputFile, utf8
from unprofile.tables.formats import FORMATS
from unprofile.tables.opening import open_source
from unprofile.tables.source import Changes, Reading, Record

#: How many rows are sampled, and how many dropped rows besides.
MAX_SAMPLE = 5000
# A shorter text may well be said twice.
_WORDS, _MIN_CHARACTERS, _MIN_DROPPED_CHARACTERS = 4, 15, 30
_REACH = 100
_BLOCK, _OVERLAP = 2**16, 2**12
_SEPARATED = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
_STYLE_PART = re.compile("styles|theme|fontTable|numbering")
_JSON_ESCAPES = re.compile(r'(?:\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt]))+')


@dataclass
class Originals:
    """An even sample of what a run takes out, as excerpts with the row of each."""

    rows: int
    excerpts: dict[str, int] = field(default_factory=dict)
    _dropped_cells: dict[str, int | None] = field(default_factory=dict)
    _dropped_rows: int = 0

    def add_row(
        self, row: int, part: Part, record: Record, cells: Sequence[Cell], changes: Changes | None
    ) -> None:
        """Without `changes`, the row is dropped."""
        is_sampled = row % (self.rows // MAX_SAMPLE + 1) == 0
        if changes is None:
            self._dropped_rows += 1
            if is_sampled or self._dropped_rows <= MAX_SAMPLE:
                for cell in cells:
                    self._add(row, cell.text, "")
        elif is_sampled:
            for cell in cells:
                self._add(row, cell.text, changes.get(cell.address, cell.text))
        for column in part.drop if is_sampled else ():
            for _, text in part.source.texts(record, column):
                self._add_dropped_cell(row, text)

    def _add(self, row: int, original: str, new: str) -> None:
        """The excerpt is the stretch around the first change."""
        if original != new and len(self.excerpts) < 4 * MAX_SAMPLE:
            old, new = _normal(original), _normal(new)
            changed = (i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
            excerpt = _excerpt(old, next(changed, len(new)))
            if len(excerpt) >= _MIN_CHARACTERS and excerpt not in new:
                self.excerpts.setdefault(excerpt, row)

    def _add_dropped_cell(self, row: int, text: str) -> None:
        if len(text) >= _MIN_DROPPED_CHARACTERS and len(self._dropped_cells) < 2 * MAX_SAMPLE:
            # A value that recurs is one of a question's options, which other columns may share.
            excerpt = _excerpt(_normal(text), 0)
            self._dropped_cells[excerpt] = None if excerpt in self._dropped_cells else row

    def sought(self) -> dict[str, int]:
        return {text: row for text, row in self._dropped_cells.items() if row} | self.excerpts


def check_outputs(
    originals: Originals, outputs: Sequence[Output], allowed: bool, survivor: str | None = None
) -> str | None:
    """Stop if an original is left. If that is allowed, warn of it, and give the warning."""
    survivor = survivor or find_survivor(originals, outputs)
    if survivor and not allowed:
        fix = "Nothing was written. Rewrite it with {}, remove it with {} or by hand, or use {}."
        settings = map(Setting, ("columns", "drop", "allow_originals"))
        raise InputError(survivor, Phrase(fix, *settings))
    if survivor:
        logger.warning(survivor)
    return survivor


def find_known(known: Known, outputs: Sequence[Output]) -> str | None:
    """Where a name, a number or a secret that was hidden still stands, in words."""
    for _, file, format in outputs if known.kinds else ():
        for place, text in _unpacked(file, format):
            for found in known.find(text):
                # The themes and styles of Office have words of their own, such as "Georgia".
                is_own = len(found.phrase) == 1 and _STYLE_PART.search(place)
                if not is_own and found.phrase not in known.allowed:
                    return f"{file.name} holds, in {place}, a hidden fact of the kind {found.kind}."
    return None


def find_survivor(originals: Originals, outputs: Sequence[Output]) -> str | None:
    """What is left and where, in words."""
    sought = originals.sought()
    search = _Search(sought)
    found: dict[str, tuple[str, str]] = {}
    for _, file, format in outputs if sought else ():
        for place, text in _unpacked(file, format):
            for excerpt in search.find(text):
                found.setdefault(excerpt, (file.name, place))
    if found:
        search = _Search(found)
        for part, file, format in outputs:
            _trace(search, found, part, file, format)
    if not found:
        return None
    excerpt = min(found, key=sought.__getitem__)
    name, place = found[excerpt]
    more = f", and {len(found) - 1:,} more" if len(found) > 1 else ""
    return f"{name} holds, in {place}, the original text of row {sought[excerpt]:,}{more}."


class _Search:
    """Finds thousands of excerpts in one pass, by a run of four words from each."""

    def __init__(self, excerpts: Iterable[str]) -> None:
        self._by_anchor: dict[tuple[bytes, ...], list[str]] = {}
        for excerpt in excerpts:
            # The longest run is likely the rarest.
            if anchor := max(_runs(excerpt), key=lambda run: sum(map(len, run)), default=None):
                self._by_anchor.setdefault(anchor, []).append(excerpt)
        self._anchors = set(self._by_anchor)

    def find(self, text: str) -> list[str]:
        found = []
        for start in range(0, len(text), _BLOCK):
            block = text[start : start + _BLOCK + _OVERLAP]
            if anchors := self._anchors.intersection(_runs(block)):
                block = _normal(block)
                found += [e for anchor in anchors for e in self._by_anchor[anchor] if e in block]
        return found


def _trace(
    search: _Search, found: dict[str, tuple[str, str]], part: Part, file: InputFile, format: str
) -> None:
    """Read the output as a table, to name the cell. What a row has by right is struck off."""
    expected = tuple(part.columns)
    reading = replace(
        part.source.reading, format=format, expected=expected, dropped=(), encoding=file.codec
    )
    if format != part.source.format:
        reading = Reading(format=format, expected=expected)
    with suppress(InputError):
        source = open_source(file, reading)
        twin = Part(source, [*filter(None, map(source.match, part.columns))], [])
        others = [c for c in source.columns if not twin.covers(c, twin.columns)]
        for record in source.scan():
            if record.row is None:
                # The user has asked for malformed records to be copied.
                own = _unescaped(record.raw) if record.problem else ""
            else:
                own = "\n".join(source.cell(record, column) for column in twin.columns)
                own += f"\n{_unescaped(own)}" if "\\" in own else ""
                for column in others:
                    for excerpt in search.find(source.cell(record, column)):
                        if excerpt in found and "column" not in found[excerpt][1]:
                            place = f"the column {column!r} at {source.unit} {record.line:,}"
                            found[excerpt] = file.name, place
            for excerpt in search.find(own):
                found.pop(excerpt, None)
            if not found:
                return


def _unpacked(file: InputFile, format: str) -> Iterator[tuple[str, str]]:
    if FORMATS[format].magic:
        yield from FORMATS[format].module.unpack(Path(str(file.path)))
        return
    line, tail = 1, ""
    with file.open_text() as stream:
        while block := stream.read(_BLOCK - _OVERLAP):
            lines = block.count("\n")
            yield f"lines {line:,} to {line + lines:,}", _unescaped(tail + block)
            if "\\" in block:
                yield f"lines {line:,} to {line + lines:,}", tail + block
            line, tail = line + lines, block[-_OVERLAP:]


def _unescaped(text: str) -> str:
    return _JSON_ESCAPES.sub(lambda run: json.loads(f'"{run[0]}"'), text) if "\\" in text else text


def _normal(text: str) -> str:
    """Without what formats spell in their own ways: quotes, backslashes and runs of spaces."""
    return " ".join(text.replace('"', "").replace("\\", "").split())


def _excerpt(text: str, around: int) -> str:
    """Whole words, within reach of a place."""
    low = text.find(" ", around - _REACH) + 1 if around > _REACH else 0
    high = text.rfind(" ", 0, around + _REACH) if around + _REACH < len(text) else len(text)
    return text[low : max(low, high)]


def _runs(text: str) -> Iterator[tuple[bytes, ...]]:
    words = utf8(text).translate(_SEPARATED).split()
    return zip(*(words[start:] for start in range(_WORDS)), strict=False)
