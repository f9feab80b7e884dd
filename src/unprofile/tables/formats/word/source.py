"""The paragraphs of a Word document as turns, and their new words back in the old runs."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import IO, Any

from docx.oxml.ns import qn

from unprofile.tables.documents import DocumentSource, labelled_turns
from unprofile.tables.files import InputFile
from unprofile.tables.formats.word.package import WordPackage, unlink
from unprofile.tables.pieces import Role
from unprofile.tables.source import Reading, Revision, Writer
from unprofile.tables.speakers import find_speakers
from unprofile.tables.spreading import spread

_PARAGRAPH, _RUN, _TEXT, _HYPHEN = qn("w:p"), qn("w:r"), qn("w:t"), qn("w:noBreakHyphen")
_BREAKS = {qn("w:tab"): "\t", qn("w:ptab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n"}
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_HEADING_STYLE = re.compile(r"(?i)heading|title|caption|toc|list")
_MAX_HEADING_WORDS = 8


class _Passage:
    """A paragraph. Its `text` nodes stand in groups, parted by its tabs and line breaks."""

    def __init__(self, part: Any, paragraph: Any) -> None:
        self.part, self.node = part, paragraph
        self._groups: list[list[Any]] = [[]]
        self.text = ""
        for node in list(paragraph.iter(_TEXT, _HYPHEN, *_BREAKS)):
            # A text box has paragraphs of its own, and a tab stop is no tab.
            if (
                next(node.iterancestors(_PARAGRAPH)) is not paragraph
                or node.getparent().tag != _RUN
            ):
                continue
            if node.tag == _HYPHEN:
                node.tag, node.text = _TEXT, "\u2011"
            if node.tag == _TEXT:
                self._groups[-1].append(node)
                self.text += _words_of(node)
            else:
                self._groups.append([])
                self.text += _BREAKS[node.tag]

    @property
    def is_heading(self) -> bool:
        style = self.node.find(f"{qn('w:pPr')}/{qn('w:pStyle')}")
        is_styled = style is not None and _HEADING_STYLE.search(style.get(qn("w:val"), ""))
        return bool(is_styled) or len(self.text.split()) <= _MAX_HEADING_WORDS

    def replace(self, text: str) -> None:
        """`text` has the same tabs and line breaks."""
        for nodes, words in zip(self._groups, re.split("[\t\n]", text), strict=True):
            old = list(map(_words_of, nodes))
            for node, was, new in zip(nodes, old, spread(old, words), strict=False):
                if new != was:
                    node.text = _NOT_XML.sub("", new)
                    node.set(qn("xml:space"), "preserve")
                    # The address may be what was masked in the link's words.
                    for link in node.iterancestors(qn("w:hyperlink")):
                        if link.get(qn("r:id")) and ("[" in new or not new.strip()):
                            unlink(self.part, link)


class _Description:
    """The alternative text of a picture or a table."""

    is_heading = True

    def __init__(self, node: Any, attribute: str) -> None:
        self._node, self._attribute = node, attribute
        self.text = _NOT_XML.sub(" ", node.get(attribute))

    def replace(self, text: str) -> None:
        self._node.set(self._attribute, _NOT_XML.sub("", text))


class WordSource(DocumentSource):
    unit = "paragraph"

    def __init__(self, file: InputFile, reading: Reading) -> None:
        super().__init__(file, "docx")
        package = WordPackage(file)
        self._leftovers = package.leftovers()
        passages = list(_passages(package))
        speakers = find_speakers(line for each in passages for line in each.text.split("\n"))
        last: list[str] = []
        story = None
        for number, passage in enumerate(passages, 1):
            # A turn goes on over paragraphs, but not into the notes or the headers.
            if story is not (story := getattr(passage, "part", None)):
                last = []
            lines = re.findall(r"[^\n]*\n|[^\n]+", passage.text) if passage.text.strip() else []
            for turn in labelled_turns(lines, speakers, last):
                if not (last := turn.speakers):
                    turn.line_break = "\n"
                    turn.role = Role.HEADING if passage.is_heading else Role.BODY
                self.add_turn(number, turn)

    def leftovers(self) -> list[str]:
        return self._leftovers

    def writer(self, stream: IO[bytes], drop: Sequence[str]) -> Writer[Revision]:
        kept: dict[int, str] = {}
        while revision := (yield):
            record, changes = revision
            kept[id(record)] = "".join(piece.raw for piece in self.revised(record, changes, drop))
        texts: dict[int, str] = defaultdict(str)
        for record in self.records:
            # A dropped turn leaves its tabs and line breaks.
            texts[record.line] += kept.get(id(record), re.sub("[^\t\n]", "", record.raw))
        package = WordPackage(self.file)
        for number, passage in enumerate(list(_passages(package)), 1):
            if texts.get(number, passage.text) != passage.text:
                passage.replace(texts[number])
        package.save(stream)


def _passages(package: WordPackage) -> Iterator[_Passage | _Description]:
    yield from (_Passage(part, paragraph) for part, paragraph in list(package.paragraphs()))
    for root in package.roots.values():
        for node in root.iter("{*}docPr", "{*}cNvPr", "{*}shape"):
            yield from (_Description(node, a) for a in ("descr", "title", "alt") if node.get(a))
        for node in root.iter(qn("w:tblCaption"), qn("w:tblDescription")):
            yield from [_Description(node, qn("w:val"))] if node.get(qn("w:val")) else []


def _words_of(node: Any) -> str:
    return _NOT_XML.sub(" ", node.text or "")
