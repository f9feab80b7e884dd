"""Copy a workbook's styles and its theme, with no name in them that a person may have typed."""

import re
from collections.abc import Callable

from lxml import etree

from unprofile.tables.formats.xlsx.markup import Element, Handlers, harmless, names
from unprofile.tables.formats.xlsx.words import WorkbookTexts, renamed

FONT = names(
    "b i u strike outline shadow condense extend vertAlign sz color name family charset scheme"
)
FONT_NAMES: Handlers = {"name@val": str, "rFont@val": str}
#: What says how a cell looks.
LOOKS = FONT | names(
    """font numFmt fill patternFill gradientFill stop fgColor bgColor border left right top bottom
    start end diagonal vertical horizontal alignment protection dxf"""
)
_STYLES = LOOKS | names(
    """numFmts fonts fills borders cellStyleXfs cellXfs xf cellStyles cellStyle dxfs tableStyles
    tableStyle tableStyleElement colors indexedColors rgbColor mruColors"""
)
_LITERAL = re.compile(r'\[[^]]*\]|[_*].|(?P<literal>(?:"[^"]*"|\\.)(?: ?(?:"[^"]*"|\\.))*)')
_EXCELS_OWN = re.compile(r"(?:Table|Pivot)Style(?:Light|Medium|Dark)?\d+|Normal")


def number_format(words: WorkbookTexts) -> Callable[[str], str]:
    """A format may show words of its own beside the number."""

    def clean(token: re.Match[str]) -> str:
        text = re.sub(r'\\(.)|"', r"\1", token["literal"] or "")
        return (
            token[0] if (new := words.text(text)) == text else '"{}"'.format(new.replace('"', ""))
        )

    return lambda code: _LITERAL.sub(clean, code)


def style_names(styles: Element | None, words: WorkbookTexts) -> Callable[[str], str]:
    listed = () if styles is None else styles.iter("{*}cellStyle", "{*}tableStyle")
    own = [style.get("name", "") for style in listed]
    new = renamed(own, lambda name: name if _EXCELS_OWN.fullmatch(name) else words.name(name))
    return lambda name: new.get(name.lower(), name if _EXCELS_OWN.fullmatch(name) else "")


def clean_styles(styles: Element, words: WorkbookTexts, rename: Callable[[str], str]) -> Element:
    named = ("cellStyle@name", "tableStyle@name", "tableStyles@defaultTableStyle")
    handlers = dict.fromkeys((*named, "tableStyles@defaultPivotStyle"), rename)
    return harmless(
        styles, _STYLES, {**handlers, **FONT_NAMES, "numFmt@formatCode": number_format(words)}
    )


def clean_theme(theme: Element) -> Element:
    """Only its colours, fonts and effects."""
    for extra in list(theme.iter("{*}extLst", "{*}objectDefaults", "{*}extraClrSchemeLst")):
        extra.getparent().remove(extra)
    for picture in list(theme.iter("{*}blipFill")):
        picture.clear()
        picture.tag = etree.QName(etree.QName(picture).namespace, "noFill").text
    fonts = {f"{tag}@typeface": str for tag in ("latin", "ea", "cs", "font")}
    named = ("theme", "clrScheme", "fontScheme", "fmtScheme")
    return harmless(theme, None, {**fonts, **{f"{t}@name": lambda _: "Office" for t in named}})
