"""Copy a part's XML, element by element, as far as the vocabulary knows it."""

import re
from collections.abc import Callable
from typing import Any

from lxml import etree

from unprofile.tables.formats.word import vocabulary as known
from unprofile.tables.formats.word.history import remove
from unprofile.tables.formats.word.vocabulary import NAMESPACES, VAL, name_of, names, tag
from unprofile.tables.pictures import Crop

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_TEXTS = names(w="t instrText", m="t")
_SHAPES = ("wps", "wpg", "wpc")
#: These can hold any words. Later steps rename each, rewrite it or offer it as a piece.
_WORDS = {
    "w:fldSimple": ("w:instr",),
    "w:bookmarkStart": ("w:name",),
    "w:hyperlink": ("w:anchor",),
    "w:style": ("w:styleId",),
    "wp:docPr": ("descr", "title"),
    **dict.fromkeys(names(v="shape rect roundrect oval group"), ("alt",)),
    **dict.fromkeys(
        names(
            w="name pStyle rStyle tblStyle basedOn next link styleLink numStyleLink lvlText "
            "tblCaption tblDescription"
        ),
        ("w:val",),
    ),
}
_FONTS = {"w:ascii", "w:hAnsi", "w:eastAsia", "w:cs", "w:font", "typeface"}
#: What the format requires of an element, in place of the original's.
_FIXED = {
    "w:comment": {tag("w:author"): "Author"},
    "w:compatSetting": {
        tag("w:name"): "compatibilityMode",
        tag("w:uri"): "http://schemas.microsoft.com/office/word",
    },
    **{name: {"name": ""} for name in names(wp="docPr", pic="cNvPr", wps="cNvPr", wpg="cNvPr")},
    **{name: {"name": "Office"} for name in names(a="clrScheme fontScheme")},
    **{name: {"typeface": ""} for name in names(a="latin ea cs")},
}
#: Each goes if it has lost all that it must hold.
_NEEDS = {
    name: tuple(map(tag, needed.split()))
    for name, needed in {
        "w:tbl": "w:tr",
        "w:tr": "w:tc",
        "pic:pic": "a:blip",
        "w:drawing": "pic:pic wps:wsp",
        "w:pict": "v:rect v:roundrect v:oval",
        "v:shape": "v:textbox v:imagedata",
    }.items()
}
_ENDS_IN_PARAGRAPH = names(w="tc txbxContent comment hdr ftr")
_EDGES = ("left", "top", "right", "bottom")


class Copier:
    def __init__(self, picture: Callable[[str, Crop], str | None]) -> None:
        #: Gives what a copy calls the picture behind a relationship, or None if it is left out.
        self._picture = picture
        self.lost_fonts = False

    def copy(self, root: Any) -> Any:
        new = etree.Element(root.tag, nsmap=NAMESPACES)
        self._fill(new, root)
        return new

    def _fill(self, new: Any, old: Any) -> None:
        self._add_children(new, old)
        if name_of(new.tag) in _ENDS_IN_PARAGRAPH:
            last = next(new.iterchildren(tag("w:p"), tag("w:tbl"), reversed=True), None)
            if last is None or last.tag != tag("w:p"):
                etree.SubElement(new, tag("w:p"))

    def _add_children(self, parent: Any, old: Any) -> None:
        for child in old.iterchildren(etree.Element):
            name = name_of(child.tag)
            if name == "mc:AlternateContent":
                self._add_children(parent, _alternative(child))
            elif name in known.WRAPPERS or (name == "w:hyperlink" and child.get(tag("r:id"))):
                self._add_children(parent, child)
            elif name == "w:r" and parent.tag == child.tag:
                # It is the text under a guide to its pronunciation.
                for text in child.iterchildren(tag("w:t")):
                    self._add(parent, text, "w:t")
            elif name in known.ELEMENTS:
                self._add(parent, child, name)

    def _add(self, parent: Any, old: Any, name: str) -> None:
        if (attributes := self._attributes(old, name)) is None:
            return
        # Without the definition of its outline, an old shape is a rectangle.
        new = etree.SubElement(parent, tag("v:rect") if name == "v:shape" else old.tag, attributes)
        if name in _TEXTS:
            new.text = old.text
            new.set(_SPACE, "preserve")
        elif name in ("wp:posOffset", "wp:align"):
            new.text = old.text if known.SETTING.fullmatch(old.text or "") else "0"
        else:
            self._fill(new, old)
        if name in _NEEDS and next(new.iterdescendants(*_NEEDS[name]), None) is None:
            remove(new)

    def _attributes(self, old: Any, name: str) -> dict[str, str] | None:
        """None if the element can't be kept."""
        kept = dict(_FIXED.get(name, ()))
        if name in ("a:blip", "v:imagedata"):
            key = tag("r:embed" if name == "a:blip" else "r:id")
            picture = self._picture(old.get(key, ""), _crop(old))
            return {key: picture} if picture else None
        if name == "a:graphicData":
            uris = [NAMESPACES[prefix] for prefix in ("pic", *_SHAPES)]
            return {"uri": old.get("uri")} if old.get("uri") in uris else None
        if name == "w:compatSetting" and old.get(tag("w:name")) != kept[tag("w:name")]:
            return None
        if name == "w:name" and old.getparent().tag != tag("w:style"):
            return None
        for key, value in old.items():
            attribute = name_of(key)
            prefix, _, local = attribute.rpartition(":")
            if attribute in _WORDS.get(name, ()):
                kept[key] = value
            elif attribute in _FONTS and name != "w:lang":
                if known.has_only(value, known.FONT_WORDS):
                    kept[key] = value
                else:
                    self.lost_fonts = True
            elif name.startswith("v:") and local in ("style", "id", "type"):
                rules = filter(known.PLACING.fullmatch, value.replace(" ", "").split(";"))
                kept |= {key: ";".join(rules)} if local == "style" else {}
            elif prefix == "r":
                kept |= {key: value} if name.endswith("erReference") else {}
            elif prefix != "?" and local in known.SETTINGS and known.SETTING.fullmatch(value):
                kept[key] = value
            elif key == VAL:
                return None
        return kept


def _alternative(content: Any) -> Any:
    """One of the forms in which Word stores the same thing for its newer and older versions."""
    for form in content:
        if form.tag == tag("mc:Fallback") or form.get("Requires") in _SHAPES:
            return form
    return etree.Element("nothing")


def _crop(picture: Any) -> Crop:
    """A cropped picture is stored whole, with the share to hide at each edge."""
    if (box := picture.getparent().find(tag("a:srcRect"))) is not None:
        return tuple(_share(box.get(edge[0], ""), 100_000) for edge in _EDGES)
    return tuple(_share(picture.get(f"crop{edge}", ""), 1) for edge in _EDGES)


def _share(measure: str, whole: int) -> float:
    found = re.fullmatch(r"(\d*\.?\d+)([f%]?)", measure)
    return float(found[1]) / {"f": 2**16, "%": 100, "": whole}[found[2]] if found else 0
