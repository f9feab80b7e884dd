"""The table of shared strings, which in a copy holds only those that a cell still shows."""

from collections.abc import Iterator

from lxml import etree

from unprofile.tables.formats.xlsx.cells import as_xml
from unprofile.tables.formats.xlsx.markup import MAIN, Element, harmless, serialised
from unprofile.tables.formats.xlsx.package import WORKBOOK, Package
from unprofile.tables.formats.xlsx.styles import FONT, FONT_NAMES

_RUNS = FONT | {"r", "rPr", "rFont", "t"}


class Strings:
    def __init__(self, package: Package, is_trial: bool) -> None:
        self._formatted: dict[int, str] = {}
        self._used: dict[int, tuple[int, str]] = {}
        for part in () if is_trial else package.targets(WORKBOOK, "sharedStrings"):
            with package.open(part) as stream:
                items = etree.iterparse(stream, tag=f"{{{MAIN}}}si", resolve_entities=False)
                for number, (_, item) in enumerate(items):
                    if runs := self.runs(item):
                        self._formatted[number] = runs
                    item.clear()

    @staticmethod
    def runs(item: Element) -> str:
        """A text of several fonts, less its phonetic reading. Empty for a plain text."""
        if item.find(f"{{{MAIN}}}r") is None:
            return ""
        made = harmless(item, _RUNS, {"t": str, "t@space": str, **FONT_NAMES})
        return serialised(made).partition(">")[2].rpartition("<")[0]

    def use(self, number: int, text: str) -> int:
        """The string's number in the copy."""
        return self._used.setdefault(number, (len(self._used), text))[0]

    def xml(self) -> Iterator[str]:
        yield f'<sst xmlns="{MAIN}">'
        for number, (_, text) in self._used.items():
            body = self._formatted.get(number) or f'<t xml:space="preserve">{as_xml(text, "")}</t>'
            yield f"<si>{body}</si>"
        yield "</sst>"
