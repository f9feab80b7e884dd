"""The parts of a workbook's zip file, and the relations that lead from one to another."""

import posixpath
import zipfile
from collections import defaultdict
from collections.abc import Iterable
from typing import IO, NamedTuple

from unprofile.tables.formats.xlsx.markup import DECLARATION, RELATIONS, Element, parse

_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_OFFICE = "application/vnd.openxmlformats-officedocument"
WORKBOOK = "xl/workbook.xml"
#: Each kind of part that a copy can have, with its path and its type.
_KINDS = {
    "officeDocument": (WORKBOOK, f"{_OFFICE}.spreadsheetml.sheet.main+xml"),
    "worksheet": ("xl/worksheets/sheet{}.xml", f"{_OFFICE}.spreadsheetml.worksheet+xml"),
    "sharedStrings": ("xl/sharedStrings.xml", f"{_OFFICE}.spreadsheetml.sharedStrings+xml"),
    "styles": ("xl/styles.xml", f"{_OFFICE}.spreadsheetml.styles+xml"),
    "theme": ("xl/theme/theme{}.xml", f"{_OFFICE}.theme+xml"),
    "table": ("xl/tables/table{}.xml", f"{_OFFICE}.spreadsheetml.table+xml"),
    "drawing": ("xl/drawings/drawing{}.xml", f"{_OFFICE}.drawing+xml"),
    "image": ("xl/media/image{}.{}", "image/{}"),
}


class Relation(NamedTuple):
    kind: str
    target: str


class Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._names = {name.lower(): name for name in archive.namelist()}

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._names

    def open(self, part: str) -> IO[bytes]:
        return self._archive.open(self._names[part.lower()])

    def tree(self, part: str) -> Element:
        with self.open(part) as stream:
            return parse(stream)

    def relations(self, part: str) -> dict[str, Relation]:
        """By id. The package itself is the part ""."""
        listed, found = _relations_of(part), {}
        for each in self.tree(listed).iterfind("{*}Relationship") if listed in self else ():
            target = posixpath.join("/", posixpath.dirname(part), each.get("Target", ""))
            kind = posixpath.basename(each.get("Type", ""))
            found[each.get("Id")] = Relation(kind, posixpath.normpath(target).lstrip("/"))
        return found

    def targets(self, part: str, kind: str) -> list[str]:
        relations = self.relations(part).values()
        return [each.target for each in relations if each.kind == kind and each.target in self]


class NewPackage:
    """It names every part itself, and lists only those that were written."""

    def __init__(self, archive: zipfile.ZipFile | None, has_macro_suffix: bool = False) -> None:
        self._archive, self._has_macro_suffix = archive, has_macro_suffix
        self._types: dict[str, str] = {}
        self._counts: dict[str, int] = defaultdict(int)
        self._relations: dict[str, list[Relation]] = defaultdict(list)

    def add(self, owner: str, kind: str, suffix: str = "") -> tuple[str, str]:
        """A new part's path, and the id by which its owner refers to it."""
        self._counts[kind] += 1
        path = _KINDS[kind][0].format(self._counts[kind], suffix)
        self._types[path] = _KINDS[kind][1].format(suffix)
        self._relations[owner].append(Relation(kind, path))
        return path, f"rId{len(self._relations[owner])}"

    def write(self, path: str, content: bytes | Iterable[str]) -> None:
        if self._archive is not None:
            if not isinstance(content, bytes):
                content = b"".join(map(str.encode, [DECLARATION, *content]))
            self._archive.writestr(path, content)

    def finish(self) -> None:
        for owner, relations in self._relations.items():
            items = [
                f'<Relationship Id="rId{number}" Type="{RELATIONS}/{kind}" '
                f'Target="{posixpath.relpath("/" + target, "/" + posixpath.dirname(owner))}"/>'
                for number, (kind, target) in enumerate(relations, 1)
            ]
            opening = f'<Relationships xmlns="{_PACKAGE}/relationships">'
            self.write(_relations_of(owner), [opening, *items, "</Relationships>"])
        # Excel refuses a file whose type and extension disagree.
        if self._has_macro_suffix:
            self._types[WORKBOOK] = "application/vnd.ms-excel.sheet.macroEnabled.main+xml"
        opening = (
            f'<Types xmlns="{_PACKAGE}/content-types"><Default Extension="rels" '
            'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            '<Default Extension="xml" ContentType="application/xml"/>'
        )
        items = [f'<Override PartName="/{p}" ContentType="{t}"/>' for p, t in self._types.items()]
        self.write("[Content_Types].xml", [opening, *items, "</Types>"])


def _relations_of(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")
