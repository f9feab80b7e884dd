"""Build a workbook's copy from the parts that are understood, and list what it lacks."""

import re
from collections import defaultdict
from functools import partial

from lxml import etree
from openpyxl.utils import range_boundaries

from unprofile.tables.formats.xlsx.cells import decode_text
from unprofile.tables.formats.xlsx.drawings import copy_drawing
from unprofile.tables.formats.xlsx.edits import Edits
from unprofile.tables.formats.xlsx.grid import Grid
from unprofile.tables.formats.xlsx.markup import (
    MAIN,
    RELATIONS,
    Element,
    Unfit,
    harmless,
    name_of,
    names,
    serialised,
)
from unprofile.tables.formats.xlsx.naming import Naming
from unprofile.tables.formats.xlsx.package import WORKBOOK, NewPackage, Package
from unprofile.tables.formats.xlsx.rows import Findings, Rows
from unprofile.tables.formats.xlsx.sheet import Frame
from unprofile.tables.formats.xlsx.strings import Strings
from unprofile.tables.formats.xlsx.styles import clean_styles, clean_theme, style_names

_ID = f"{{{RELATIONS}}}id"
_BOOK = names("workbookPr bookViews workbookView sheets sheet definedNames definedName calcPr")
#: What is lost with a part, by the kind of relation that leads to it, or with an element.
_LOSSES = {
    "officeDocument|worksheet|sharedStrings|styles|theme|table|drawing|calcChain|vmlDrawing"
    "|printerSettings|sheetMetadata|person|metadata|featurePropertyBag": "",
    r".*properties|thumbnail|absPath|classificationlabels": "properties, such as the author",
    "comments|threadedComment": "comments",
    "hyperlink": "the addresses behind links",
    "chartsheet": "charts",
    "(?:pivot|slicer|timeline).*": "pivot tables, whose cells stay as plain values",
    "externalLink|connections|queryTable|powerPivotData": "links to other files and databases",
    "vbaProject|xl.*Macrosheet|ctrlProp|control": "macros and controls",
    "image|legacyDrawingHF|richValueRel": "pictures",
    "revisionHeaders|usernames": "tracked changes",
    "customSheetViews|scenarios|namedSheetView": "saved views and scenarios",
}
_LOST_ELEMENTS = ("{*}absPath", "{*}legacyDrawingHF", "{*}customSheetViews", "{*}scenarios")
_RULES = ("{*}dataValidation", "{*}cfRule")


class Copy:
    """A trial writes nothing. It finds the words that a copy would hold, and what it would lack."""

    def __init__(self, old: Package, new: NewPackage, edits: Edits, is_trial: bool) -> None:
        self._old, self._new, self._edits, self._is_trial = old, new, edits, is_trial
        self.findings: dict[Grid, Findings] = {}
        self.left_out: list[str] = []
        self._workbook, relations = old.tree(WORKBOOK), old.relations(WORKBOOK)
        self._tabs = self._workbook.findall("{*}sheets/{*}sheet")
        self._tables: dict[str, dict[str, Element]] = defaultdict(dict)
        for tab in self._tabs:
            if tab.get(_ID) in relations:
                for key, (kind, part) in old.relations(relations[tab.get(_ID)].target).items():
                    if kind == "table":
                        self._tables[tab.get("name")][key] = old.tree(part)
        self._naming = Naming(
            edits.words,
            self._workbook,
            [grid.title for grid in edits.grids],
            {title: list(tables.values()) for title, tables in self._tables.items()},
            has_macros=bool(old.targets(WORKBOOK, "vbaProject")),
        )
        self._styles = next(map(old.tree, old.targets(WORKBOOK, "styles")), None)
        self._style_name = style_names(self._styles, edits.words)
        self._strings = Strings(old, is_trial)

    def write(self) -> None:
        old, new = self._old, self._new
        new.add("", "officeDocument")
        self._note_losses("", self._workbook)
        self._note_losses(WORKBOOK, self._workbook)
        ids = {grid.title: self._sheet(grid) for grid in self._edits.grids}
        new.write(WORKBOOK, [serialised(self._book(ids))])
        new.write(new.add(WORKBOOK, "sharedStrings")[0], self._strings.xml())
        if self._styles is not None:
            styles = clean_styles(self._styles, self._edits.words, self._style_name)
            new.write(new.add(WORKBOOK, "styles")[0], [serialised(styles)])
        for part in old.targets(WORKBOOK, "theme")[:1]:
            new.write(new.add(WORKBOOK, "theme")[0], [serialised(clean_theme(old.tree(part)))])
        new.finish()

    def _sheet(self, grid: Grid) -> str:
        path, sheet_id = self._new.add(WORKBOOK, "worksheet")
        frame = Frame(grid, self._edits, self._naming)
        if not frame.is_moved:
            self._match_headings(grid)
        rows, written = Rows(grid, self._edits, self._naming, self._strings), []
        with self._old.open(grid.part) as stream:
            reader = etree.iterparse(stream, tag=f"{{{MAIN}}}row", resolve_entities=False)
            for _, row in reader:
                written.append(rows.write(row, self._is_trial))
                row.clear()
                if (earlier := row.getprevious()) is not None:
                    row.getparent().remove(earlier)
        root = reader.root
        root.find("{*}sheetData").clear()
        self.findings[grid] = rows.findings
        self._note_losses(grid.part, root)
        parts = {
            "tablePart@id": partial(self._table, grid, frame, path),
            "drawing@id": partial(self._drawing, grid, path),
        }
        made = frame.sheet(root, dict(parts))
        if len(list(made.iter(*_RULES))) < len(list(root.iter(*_RULES))):
            self.left_out.append("drop-down lists and colour rules that read what is left out")
        before, _, after = serialised(made).partition("<sheetData/>")
        self._new.write(path, [before, "<sheetData>", *written, "</sheetData>", after])
        return sheet_id

    def _match_headings(self, grid: Grid) -> None:
        """Excel calls a file damaged if a table's headings differ from the names of its columns."""
        new = self._edits.cells[grid]
        for table in self._tables[grid.title].values():
            left, top, *_ = range_boundaries(table.get("ref"))
            columns = () if table.get("headerRowCount") == "0" else table.iter("{*}tableColumn")
            for place, column in enumerate(columns, left):
                old = decode_text(column.get("name"))
                name = self._naming.columns[old.lower()]
                if name.lower() != old.lower():
                    new[top, place] = name
                elif (top, place) in new:
                    new[top, place] = old

    def _table(self, grid: Grid, frame: Frame, owner: str, key: str) -> str:
        path, table_id = self._new.add(owner, "table")
        table = frame.table(self._tables[grid.title][key], self._style_name)
        self._new.write(path, [serialised(table)])
        return table_id

    def _drawing(self, grid: Grid, owner: str, key: str) -> str:
        relation = self._old.relations(grid.part).get(key)
        if relation is None or relation.target not in self._old:
            raise Unfit
        keeps = self._edits.keeps_pictures
        return copy_drawing(self._old, relation.target, self._new, owner, keeps, self.left_out)

    def _book(self, ids: dict[str, str]) -> Element:
        """Sheets are also referred to by their place, which changes when some are left out."""
        places: dict[str, str] = {}
        for place, tab in enumerate(self._tabs):
            if tab.get("name") in ids:
                places[str(place)] = str(len(places))
                tab.set(_ID, ids[tab.get("name")])
                tab.attrib.pop("state", None)
            else:
                tab.getparent().remove(tab)

        def scope(place: str) -> str:
            if place not in places:
                raise Unfit
            return places[place]

        handlers = {
            "sheet@name": lambda title: self._naming.sheets[title.lower()],
            "sheet@id": str,
            "workbookView@activeTab": lambda place: places.get(place, "0"),
            "workbookView@firstSheet": lambda _: "0",
            "definedName@localSheetId": scope,
            "definedName@name": self._naming.name,
            "definedName": Frame(self._edits.main, self._edits, self._naming).formula,
        }
        return harmless(self._workbook, _BOOK, handlers)

    def _note_losses(self, part: str, root: Element) -> None:
        kinds = [relation.kind for relation in self._old.relations(part).values()]
        for kind in [*kinds, *map(name_of, root.iter(*_LOST_ELEMENTS))]:
            found = (loss for pattern, loss in _LOSSES.items() if re.fullmatch(pattern, kind))
            if loss := next(found, "data that other programs have added"):
                self.left_out.append(loss)
