"""The paragraphs of a Word document as turns, and its other words as pieces."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import IO

from unprofile.tables.documents import DocumentSource, labelled_turns
from unprofile.tables.files import InputFile
from unprofile.tables.formats.word.forms import Cells
from unprofile.tables.formats.word.package import WordPackage
from unprofile.tables.formats.word.passages import Aside, Paragraph, passages_of
from unprofile.tables.pieces import Role
from unprofile.tables.source import Reading, Revision, Writer
from unprofile.tables.speakers import Speakers, find_speakers
from unprofile.tables.turns import DocumentRow

# Teams heads a transcript with its length, as in "12m 4s".
_LENGTH = re.compile(r"\s*(?:\d{1,3}[hms] ?){1,3}\s*")
_LABEL = re.compile(r"(?s)\s*(?P<name>.*[^\s:])[\s:]*")
_BREAK = re.compile(r"([\t\n]+)")
#: In the text of a list's numbers, "%1" stands for the number of the first level.
_LEVEL = re.compile(r"(%\d)")


class WordSource(DocumentSource):
    unit = "paragraph"

    def __init__(self, file: InputFile, reading: Reading) -> None:
        super().__init__(file, "docx")
        package = WordPackage(file, reading.keep_pictures)
        self._lost = list(package.lost)
        passages = passages_of(package)
        paragraphs = [each for each in passages if isinstance(each, Paragraph)]
        cells = Cells(paragraphs)
        running = (p for p in paragraphs if p not in cells.fields and p not in cells.labels)
        speakers = find_speakers(line for each in running for line in each.text.split("\n"))
        last: list[str] = []
        part = ""
        for number, passage in enumerate(passages, 1):
            if not passage.text.strip():
                continue
            if isinstance(passage, Aside):
                self.add_turn(number, _aside_turn(passage))
            elif passage in cells.fields:
                self.add_turn(number, _cell_turn(passage.text, cells.fields[passage]))
            elif passage in cells.labels:
                (turn := DocumentRow(is_row=False)).add_label(next(_LABEL.finditer(passage.text)))
                self.add_turn(number, turn)
            elif passage in cells.spoken:
                for turn in _paragraph_turns(passage, speakers, [cells.spoken[passage]]):
                    self.add_turn(number, turn)
            else:
                # A turn goes on over paragraphs, but not into the notes or the headers.
                last, part = last if passage.part == part else [], passage.part
                for turn in _paragraph_turns(passage, speakers, last):
                    last = turn.speakers
                    self.add_turn(number, turn)

    def left_out(self) -> list[str]:
        return self._lost

    def writer(self, stream: IO[bytes], drop: Sequence[str]) -> Writer[Revision]:
        kept: dict[int, str] = {}
        while revision := (yield):
            record, changes = revision
            kept[id(record)] = "".join(piece.raw for piece in self.revised(record, changes, drop))
        texts: dict[int, str] = defaultdict(str)
        for record in self.records:
            # A dropped turn leaves its tabs and line breaks.
            texts[record.line] += kept.get(id(record), re.sub("[^\t\n]", "", record.raw))
        package = WordPackage(self.file, self.reading.keep_pictures)
        for number, passage in enumerate(passages_of(package), 1):
            if texts.get(number, passage.text) != passage.text:
                passage.replace(texts[number])
        package.save(stream)


def _paragraph_turns(
    paragraph: Paragraph, speakers: Speakers, last: list[str]
) -> list[DocumentRow]:
    if speakers and not last and _LENGTH.fullmatch(paragraph.text):
        (length := DocumentRow(is_row=False)).add_frame(paragraph.text)
        return [length]
    turns = labelled_turns(re.findall(r"[^\n]*\n|[^\n]+", paragraph.text), speakers, last)
    for turn in turns:
        if not turn.speakers:
            turn.line_break = "\n"
            turn.role = Role.HEADING if paragraph.is_heading else Role.BODY
    return turns


def _cell_turn(text: str, label: str | None) -> DocumentRow:
    turn = DocumentRow(is_row=False)
    for index, words in enumerate(_BREAK.split(text)):
        if index % 2 or not words.strip():
            turn.add_frame(words)
        elif label is None:
            turn.add_piece(words, Role.LABEL)
        else:
            turn.add_value(label, words)
    return turn


def _aside_turn(aside: Aside) -> DocumentRow:
    turn = DocumentRow(is_row=False)
    for index, words in enumerate(_LEVEL.split(aside.text)):
        if index % 2 or len(re.findall(r"\w", words)) < 3:
            turn.add_frame(words)
        else:
            turn.add_piece(words, aside.role)
    return turn
