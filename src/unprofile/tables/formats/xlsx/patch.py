"""Copy a workbook, changing only the rewritten cells and what would repeat their old text."""

import posixpath
import re
import shutil
import zipfile
from contextlib import suppress
from itertools import count
from typing import IO

from unprofile.errors import InputError
from unprofile.tables.archives import Archive
from unprofile.tables.files import InputFile
from unprofile.tables.formats.xlsx.cells import attribute, element
from unprofile.tables.formats.xlsx.sheet import SheetPatch

_RELATIONSHIP = element("Relationship")
_OVERRIDE = element("Override")
_SHARED_STRING = element("si")
_DEFINED_NAME = element("definedName")
# Parts tied to the places of cells, which no longer fit once rows or columns are taken out.
_PLACED_PARTS = ("table", "comments", "threadedComment", "vmlDrawing", "hyperlink")


def patch_workbook(file: InputFile, sheet_part: str, patch: SheetPatch, stream: IO[bytes]) -> None:
    failures = suppress(UnicodeDecodeError, zipfile.BadZipFile)
    with failures, file.open_packed() as packed, Archive(stream, "w") as target:
        _copy(zipfile.ZipFile(packed), target, sheet_part, patch)
        # A cell that the patch did not find would keep its original text.
        if not patch.pending:
            return
    cause = f"{file.name} is stored in a way that can't be edited in place."
    raise InputError(cause, "Save it again from a spreadsheet, or write a .csv file.")


def _copy(source: zipfile.ZipFile, target: Archive, sheet_part: str, patch: SheetPatch) -> None:
    types = {
        (attribute(override[0], "PartName") or "").lstrip("/"): override[0]
        for override in _OVERRIDE.finditer(source.read("[Content_Types].xml").decode())
    }
    relations, removed = _relations(source, sheet_part, patch.moves_cells)
    tables = _tables_of(source, sheet_part)
    names = [name for name in source.namelist() if name not in removed]
    # The shared strings come last, when it is known which of them any sheet still uses.
    for name in sorted(names, key=lambda name: "sharedStrings" in types.get(name, "") + name):
        kind = types.get(name, "")
        if name in relations:
            xml = relations[name]
        elif name == "[Content_Types].xml":
            gone = {types[part] for part in removed if part in types}
            xml = _without(_OVERRIDE, source.read(name).decode(), gone)
        elif name == sheet_part:
            xml = patch.data_sheet(source.read(name).decode())
        elif "sheet+xml" in kind or re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
            xml = patch.other_sheet(source.read(name).decode())
        elif name in tables:
            xml = patch.without_stale_filters(source.read(name).decode())
        elif "sharedStrings" in kind + name and name.endswith(".xml"):
            xml = _only_used(source.read(name).decode(), patch.used_strings)
        elif patch.moves_cells and name.endswith("/workbook.xml"):
            xml = _DEFINED_NAME.sub(patch.defined_name, source.read(name).decode())
        else:
            with source.open(name) as old, target.open(name, "w") as new:
                shutil.copyfileobj(old, new)
            continue
        target.writestr(name, xml)


def _tables_of(source: zipfile.ZipFile, sheet_part: str) -> set[str]:
    folder, sheet = posixpath.split(sheet_part)
    name = f"{folder}/_rels/{sheet}.rels"
    xml = source.read(name).decode() if name in source.namelist() else ""
    tables = [r[0] for r in _RELATIONSHIP.finditer(xml) if _kind(r[0]) == "table"]
    return {_target(name, relation) for relation in tables}


def _kind(relation: str) -> str:
    return posixpath.basename(attribute(relation, "Type") or "")


def _target(name: str, relation: str) -> str:
    path = posixpath.join(name, "../..", attribute(relation, "Target") or "")
    return posixpath.normpath(path).lstrip("/")


def _relations(
    source: zipfile.ZipFile, sheet_part: str, moves_cells: bool
) -> tuple[dict[str, str], set[str]]:
    """The relationship parts that change, and the parts that they no longer lead to."""
    folder, sheet = posixpath.split(sheet_part)
    changed, removed = {}, set()
    for name in (name for name in source.namelist() if name.endswith(".rels")):
        # Excel rebuilds the order of calculation, and rejects one that lists a lost formula.
        unwanted: tuple[str, ...] = ("calcChain",)
        if moves_cells and name == f"{folder}/_rels/{sheet}.rels":
            unwanted = _PLACED_PARTS
        xml, gone = source.read(name).decode(), set()
        for relation in (match[0] for match in _RELATIONSHIP.finditer(xml)):
            if _kind(relation) in unwanted:
                gone.add(relation)
                removed.add(_target(name, relation))
        if gone:
            changed[name] = _without(_RELATIONSHIP, xml, gone)
    return changed, removed


def _without(pattern: re.Pattern[str], xml: str, unwanted: set[str]) -> str:
    return pattern.sub(lambda match: "" if match[0] in unwanted else match[0], xml)


def _only_used(xml: str, used: set[int]) -> str:
    """The table of shared strings would otherwise keep every original text."""
    numbers = count()
    empty = r"<\g<prefix>si><\g<prefix>t/></\g<prefix>si>"
    return _SHARED_STRING.sub(lambda s: s[0] if next(numbers) in used else s.expand(empty), xml)
