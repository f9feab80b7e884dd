"""The places in a copied document that hold words, and how new words go back into them."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from unprofile.tables.formats.word.package import WordPackage
from unprofile.tables.formats.word.styles import style_of
from unprofile.tables.formats.word.vocabulary import VAL, name_of, tag
from unprofile.tables.pieces import Role
from unprofile.tables.spreading import spread

_PARAGRAPH, _RUN, _TEXT, _HYPHEN = tag("w:p"), tag("w:r"), tag("w:t"), tag("w:noBreakHyphen")
_BREAKS = {tag("w:tab"): "\t", tag("w:ptab"): "\t", tag("w:br"): "\n", tag("w:cr"): "\n"}
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_HEADING_STYLE = re.compile(r"(?i)heading|title|caption|toc|list")
_MAX_HEADING_WORDS = 8
# Word fills a picture's description with the path of its file.
_FILE_NAME = re.compile(r"(?i)\\|://|\bcid:|\.(?:png|jpe?g|gif|bmp|tiff?|webp|heic|svg|[ew]mf)\b")


class Paragraph:
    """Its text nodes stand in groups, parted by its tabs and line breaks."""

    def __init__(self, part: str, node: Any) -> None:
        self.part, self.node = part, node
        self._groups: list[list[Any]] = [[]]
        spelt = []
        for each in list(node.iter(_TEXT, _HYPHEN, *_BREAKS)):
            # A text box has paragraphs of its own, and a tab stop is no tab.
            if next(each.iterancestors(_PARAGRAPH)) is not node or each.getparent().tag != _RUN:
                continue
            if each.tag == _HYPHEN:
                each.tag, each.text = _TEXT, "\u2011"
                each.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
            if each.tag == _TEXT:
                self._groups[-1].append(each)
                spelt.append(_words_of(each.text))
            else:
                self._groups.append([])
                spelt.append(_BREAKS[each.tag])
        self.text = "".join(spelt)

    @property
    def is_heading(self) -> bool:
        is_styled = _HEADING_STYLE.search(style_of(self.node, "p"))
        return bool(is_styled) or len(self.text.split()) <= _MAX_HEADING_WORDS

    def replace(self, text: str) -> None:
        """`text` has the same tabs and line breaks."""
        for nodes, words in zip(self._groups, re.split("[\t\n]", text), strict=True):
            old = [_words_of(node.text) for node in nodes]
            for node, was, new in zip(nodes, old, spread(old, words), strict=False):
                if new != was:
                    node.text = _NOT_XML.sub("", new)


class Aside(NamedTuple):
    """Words outside the paragraphs' text: in an attribute, or else inside the node."""

    node: Any
    attribute: str | None
    role: Role

    @property
    def text(self) -> str:
        return _words_of(self.node.get(self.attribute) if self.attribute else self.node.text)

    def replace(self, text: str) -> None:
        if self.attribute:
            self.node.set(self.attribute, _NOT_XML.sub("", text))
        else:
            self.node.text = _NOT_XML.sub("", text)


def passages_of(package: WordPackage) -> list[Paragraph | Aside]:
    parts = package.parts.items()
    paragraphs = [
        Paragraph(name, p) for name, part in parts for p in list(part.root.iter(_PARAGRAPH))
    ]
    return [*paragraphs, *(aside for _, part in parts for aside in _asides(part.root))]


def _asides(root: Any) -> Iterator[Aside]:
    for node in root.iter(tag("wp:docPr"), tag("v:*")):
        for attribute in ("descr", "title", "alt"):
            if _FILE_NAME.search(node.get(attribute, "")):
                del node.attrib[attribute]
            elif node.get(attribute):
                yield Aside(node, attribute, Role.HEADING)
    for node in root.iter(tag("w:tblCaption"), tag("w:tblDescription"), tag("w:lvlText")):
        yield Aside(node, VAL, Role.NOTE if name_of(node.tag) == "w:lvlText" else Role.HEADING)
    for node in root.iter(tag("m:t"), _TEXT):
        if node.tag != _TEXT or node.getparent().tag == tag("m:r"):
            yield Aside(node, None, Role.NAME)


def _words_of(text: str | None) -> str:
    return _NOT_XML.sub(" ", text or "")
