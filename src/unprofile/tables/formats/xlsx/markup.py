"""Copy the XML that is known to hold no words. Whatever can hold some needs a handler to stay."""

import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from typing import IO, Any

from lxml import etree

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PREFIXES = {
    "r": RELATIONS,
    "a": "http://schemas.openxmlformats.org/drawingml/2006/main",
    "x14": "http://schemas.microsoft.com/office/spreadsheetml/2009/9/main",
    "xm": "http://schemas.microsoft.com/office/excel/2006/main",
}
DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'

Element = Any
#: By "tag" for an element's text, and by "tag@name" for an attribute.
Handlers = Mapping[str, Callable[[str], str]]

_AREA = r"\$?(?:[A-Z]{1,3}\$?\d{1,7}(?::[A-Z$\d]{2,12})?|[A-Z]{1,3}:\$?[A-Z]{1,3}|\d+:\$?\d+)"
# Numbers, switches, colours, places on a sheet, and the ids of Excel's extensions.
_WORDLESS = re.compile(
    rf"[-+\d.]*(?:[Ee][-+]?\d+)?%?|true|false|(?:[\dA-Fa-f]{{2}}){{3,4}}|(?:{_AREA} ?)++"
    r"|\{[\dA-Fa-f-]{36}\}"
)
#: The format gives each of these attributes a closed list of values.
_CHOICES = frozenset(
    """activePane algn axisPosition calcMode cap cellComments cmpd comparison dateTimeGrouping
    direction displayEmptyCellsAs errors errorStyle horizontal iconSet imeMode maxAxisType
    minAxisType operator orientation pageOrder pane path patternType prst refMode rig dir script
    showObjects sortBy state style timePeriod totalsRowFunction type val vertical view editAs
    """.split()  # noqa: SIM905
)
_CHOICE = re.compile(r"[A-Za-z\d]+")
#: A password's hash, and numbers that lead to parts which no copy has.
_UNWANTED = re.compile(
    r"(?i).*(?:password|hashValue|saltValue|spinCount)|connectionId|queryTableFieldId|codeName"
)
#: Each of these is left out alone when it can't be kept.
_OPTIONAL = re.compile(
    "cfRule|dataValidation|definedName|drawing|filterColumn|hyperlink|sparklineGroup|sortState"
    "|calculatedColumnFormula|totalsRowFormula"
)
#: Excel calls a file damaged if one of these lacks its items.
_LISTS = {
    "conditionalFormatting": "cfRule",
    "extLst": "ext",
    "ext": "",
    **{f"{item}s": item for item in ("col", "conditionalFormatting", "dataValidation")},
    **{f"{item}s": item for item in ("definedName", "hyperlink", "sparklineGroup")},
}


class Unfit(Exception):
    """A handler can't keep what it was given, so the rule or link that holds it goes too."""


def parse(stream: IO[bytes]) -> Element:
    return etree.parse(stream, etree.XMLParser(resolve_entities=False)).getroot()


def name_of(element: Element) -> str:
    """Without its namespace. An XML comment has none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def is_on(switch: str | None) -> bool:
    return switch in ("1", "true")


def wordless(attributes: Mapping[str, str]) -> dict[str, str]:
    return {
        key: value
        for key, value in attributes.items()
        if key[0] != "{"
        and not _UNWANTED.fullmatch(key)
        and (_WORDLESS.fullmatch(value) or (key in _CHOICES and _CHOICE.fullmatch(value)))
    }


def harmless(element: Element, known: Collection[str] | None, handlers: Handlers) -> Element:
    """A new tree of the `known` elements, or of all if that is None."""
    tag = name_of(element)
    made = etree.Element(element.tag, wordless(element.attrib))
    for key, value in element.attrib.items():
        if handler := handlers.get(f"{tag}@{key.rpartition('}')[2]}"):
            made.set(key, handler(value))
    if text := element.text:
        if tag in handlers and not len(element):
            made.text = handlers[tag](text)
        elif _WORDLESS.fullmatch(text):
            made.text = text
    for child in element:
        if (name := name_of(child)) and (known is None or name in known):
            with suppress(*([Unfit] if _OPTIONAL.fullmatch(name) else [])):
                new = harmless(child, known, handlers)
                if not _lacks_items(new):
                    made.append(new)
    if "count" in made.attrib and tag in _LISTS:
        made.set("count", str(len(made)))
    return made


def _lacks_items(element: Element) -> bool:
    item = _LISTS.get(name_of(element))
    # In a drawing, `ext` is a size.
    if item is None or "cx" in element.attrib:
        return False
    return not any(name_of(child).startswith(item) for child in element)


def serialised(element: Element) -> str:
    own = etree.QName(element).namespace
    prefixes = {None: own} | {prefix: uri for prefix, uri in _PREFIXES.items() if uri != own}
    root = etree.Element(element.tag, element.attrib, prefixes)
    root.extend(element)
    etree.cleanup_namespaces(root)
    return str(etree.tostring(root, encoding="unicode"))
