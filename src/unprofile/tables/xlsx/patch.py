"""Copy a workbook, changing only the rewritten cells and what would repeat their old text."""

import posixpath
import re
import shutil
import zipfile
from collections.abc import Sequence
from typing import IO

from unprofile.errors import InputError
from unprofile.notices import logger
from unprofile.tables.files import InputFile
from unprofile.tables.source import Changes, Record, Writer
from unprofile.tables.xlsx.cells import attribute, element, member
from unprofile.tables.xlsx.references import Removal
from unprofile.tables.xlsx.sheet import SheetPatch

_RELATIONSHIP = element("Relationship")
_OVERRIDE = element("Override")
_SHARED_STRING = element("si")
_DEFINED_NAME = element("definedName")
# Parts tied to the places of cells, which no longer fit once rows or columns are taken out.
_PLACED_PARTS = ("table", "comments", "threadedComment", "vmlDrawing", "hyperlink")


class WorkbookWriter(Writer):
    def __init__(
        self,
        file: InputFile,
        sheet_part: str,
        sheet_name: str,
        row_count: int,
        dropped_columns: Sequence[int],
        stream: IO[bytes],
    ) -> None:
        self._file, self._stream = file, stream
        self._sheet_part, self._sheet_name = sheet_part, sheet_name
        self._dropped_columns = dropped_columns
        self._unwritten = set(range(1, row_count + 1))
        self._changes: dict[int, dict[int, str]] = {}

    def write(self, record: Record, changes: Changes) -> None:
        self._unwritten.discard(record.line)
        if changes:
            self._changes[record.line] = {index + 1: text for index, text in changes.items()}

    def finish(self) -> None:
        rows, columns = Removal(self._unwritten), Removal(self._dropped_columns)
        patch = SheetPatch(self._sheet_name, self._changes, rows, columns)
        if patch.moves_cells:
            logger.info(
                f"Since cells move, {self._sheet_name!r} loses any merges, filters, comments and "
                "links, and the workbook's calculated formulas become their values."
            )
        with (
            self._file.open_packed() as packed,
            zipfile.ZipFile(packed) as source,
            zipfile.ZipFile(self._stream, "w") as target,
        ):
            try:
                self._copy(source, target, patch)
            except (UnicodeDecodeError, zipfile.BadZipFile):
                raise self._unpatchable() from None

    def _copy(self, source: zipfile.ZipFile, target: zipfile.ZipFile, patch: SheetPatch) -> None:
        types = {
            (attribute(override[0], "PartName") or "").lstrip("/"): override[0]
            for override in _OVERRIDE.finditer(source.read("[Content_Types].xml").decode())
        }
        relations, removed = self._relations(source, patch.moves_cells)
        names = [name for name in source.namelist() if name not in removed]
        # The shared strings come last, when it is known which of them any sheet still uses.
        for name in sorted(names, key=lambda name: "sharedStrings" in types.get(name, "") + name):
            kind = types.get(name, "")
            if name in relations:
                xml = relations[name]
            elif name == "[Content_Types].xml":
                gone = {types[part] for part in removed if part in types}
                xml = _without(_OVERRIDE, source.read(name).decode(), gone)
            elif name == self._sheet_part:
                xml = patch.data_sheet(source.read(name).decode())
            elif "sheet+xml" in kind or re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                xml = patch.other_sheet(source.read(name).decode())
            elif "sharedStrings" in kind + name and name.endswith(".xml"):
                xml = _only_used(source.read(name).decode(), patch.used_strings)
            elif patch.moves_cells and name.endswith("/workbook.xml"):
                xml = _DEFINED_NAME.sub(patch.defined_name, source.read(name).decode())
            else:
                with source.open(name) as old, target.open(member(name), "w") as new:
                    shutil.copyfileobj(old, new)
                continue
            target.writestr(member(name), xml)
        # A cell that the patch did not find would keep its original text.
        if patch.applied != sum(map(len, self._changes.values())):
            raise self._unpatchable()

    def _relations(
        self, source: zipfile.ZipFile, moves_cells: bool
    ) -> tuple[dict[str, str], set[str]]:
        """The relationship parts that change, and the parts that they no longer lead to."""
        folder, sheet = posixpath.split(self._sheet_part)
        changed, removed = {}, set()
        for name in (name for name in source.namelist() if name.endswith(".rels")):
            # Excel rebuilds the order of calculation, and rejects one that lists a lost formula.
            unwanted: tuple[str, ...] = ("calcChain",)
            if moves_cells and name == f"{folder}/_rels/{sheet}.rels":
                unwanted = _PLACED_PARTS
            xml, gone = source.read(name).decode(), set()
            for relation in (match[0] for match in _RELATIONSHIP.finditer(xml)):
                if posixpath.basename(attribute(relation, "Type") or "") in unwanted:
                    gone.add(relation)
                    path = posixpath.join(name, "../..", attribute(relation, "Target") or "")
                    removed.add(posixpath.normpath(path).lstrip("/"))
            if gone:
                changed[name] = _without(_RELATIONSHIP, xml, gone)
        return changed, removed

    def _unpatchable(self) -> InputError:
        return InputError(
            f"{self._file.name} is stored in a way that can't be edited in place. "
            "Save it again from a spreadsheet, or write a .csv file."
        )


def _without(pattern: re.Pattern[str], xml: str, unwanted: set[str]) -> str:
    return pattern.sub(lambda match: "" if match[0] in unwanted else match[0], xml)


def _only_used(xml: str, used: set[int]) -> str:
    """The table of shared strings would otherwise keep every original text."""
    index = -1

    def keep(match: re.Match[str]) -> str:
        nonlocal index
        index += 1
        prefix = match["prefix"]
        return match[0] if index in used else f"<{prefix}si><{prefix}t/></{prefix}si>"

    return _SHARED_STRING.sub(keep, xml)
