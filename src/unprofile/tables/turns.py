"""One turn of a document, as the segments of the file that spell it."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from unprofile.facts.turns import BEFORE_CHARACTERS
from unprofile.tables.marks import MARKS, NOTES, REMOVED, SHORTENED, in_capitals, in_lower_case
from unprofile.tables.pieces import Piece, Role
from unprofile.tables.questions import is_bare_answer
from unprofile.tables.source import Changes
from unprofile.tables.speakers import FIELD, cast_name, is_rare_name, is_role
from unprofile.tables.spreading import spread
from unprofile.text.identifiers import MASK

_MARK = re.compile(f"{MARKS}|{NOTES}")
_BLANKS = re.compile(r"(^\s+|(?<=\S)\s+$|(?<=\S)[ ]*[\t\r\n]\s*)")
_OPENING_WORDS = re.compile(r"[^.!?]{1,60}(?:(?P<stop>(?<!\b[A-Z])(?<!\b[DMS][rst])[.!])(?= |$)|$)")
_NEXT_FIELD = re.compile(r"((?:\t+| {2,}| \| |[;,] )(?=[A-Z][\w ]{1,30}:\s))")
TEXT = 1


class SegmentKind(Enum):
    WORDS = auto()
    SPACE = auto()
    #: A tag or a transcriber's mark among the words.
    MARK = auto()
    #: All else: times, cue ids, and the line ends around them.
    FRAME = auto()
    SPEAKER = auto()
    #: A speaker's name where it labels no turn, as in an app's notice.
    MENTION = auto()
    #: Words that are no part of the row's text, such as a note in brackets or a field's value.
    PIECE = auto()


class Segment(NamedTuple):
    kind: SegmentKind
    raw: str
    #: The words or the name that `raw` spells.
    said: str = ""
    #: The rest is a piece's. `spell` writes its new words, where they need quotes.
    role: Role = Role.NOTE
    label: str = ""
    spell: Callable[[str], str] | None = None

    @property
    def is_shouted(self) -> bool:
        return self.role is Role.NOTE and re.sub(MASK, "", self.said).isupper()


@dataclass(slots=True)
class DocumentRow:
    """One row of a document, as the pieces of the file that spell it."""

    speakers: list[str] = field(default_factory=list)
    time: str = ""
    role: Role = Role.BODY
    #: What a line end inside the turn means: a space if lines are wrapped.
    line_break: str = " "
    segments: list[Segment] = field(default_factory=list)
    #: False for what nobody said, such as a line of a cover sheet. It holds only pieces.
    is_row: bool = True
    #: The names that it gives to roles.
    cast: dict[str, str] = field(default_factory=dict)

    def add_frame(self, raw: str) -> None:
        self.segments.append(Segment(SegmentKind.FRAME, raw))

    def add_mark(self, raw: str) -> None:
        self.segments.append(Segment(SegmentKind.MARK, raw))

    def add_piece(self, raw: str, role: Role, label: str = "", said: str | None = None) -> None:
        if role is Role.NOTE and is_rare_name(raw):
            role, label = Role.FIELD, "Name"
        self.segments.append(
            Segment(SegmentKind.PIECE, raw, raw if said is None else said, role, label)
        )

    def add_value(self, label: str, value: str) -> None:
        """What a cover sheet has under a label. It holds no line break."""
        if name := cast_name(label, value):
            self.add_piece(name, Role.FIELD, "Name")
            self.cast |= {} if is_role(name) else {label: name}
        for index, part in enumerate(re.split(r"(\t+)", value[len(name) :])):
            if index % 2:
                self.add_frame(part)
            elif part:
                self.add_piece(part, Role.FIELD, label)

    def add_fields(self, line: str) -> None:
        """A line of a cover sheet, which may have several labels."""
        for index, part in enumerate(_NEXT_FIELD.split(line)):
            if index % 2:
                self.add_frame(part)
            elif found := FIELD.match(part):
                self.add_frame(part[: found.start("label")])
                self.add_piece(found["label"], Role.LABEL)
                self.add_frame(part[found.end("label") : found.start("value")])
                self.add_value(found["label"], found["value"])
                self.add_frame(part[found.end() :])
            else:
                self.add_value("", part.rstrip())
                self.add_frame(part[len(part.rstrip()) :])

    def add_label(self, label: re.Match[str], name: str | None = None) -> None:
        """A match whose group `name` spells the speaker."""
        line, name = label.string, name or label["name"]
        self.add_frame(line[label.start() : label.start("name")])
        self.segments.append(Segment(SegmentKind.SPEAKER, label["name"], name))
        self.add_frame(line[label.end("name") : label.end()])
        if name not in self.speakers:
            self.speakers.append(name)

    def add_words(
        self, line: str, marks: re.Pattern[str] = _MARK, unescape: Callable[[str], str] = str
    ) -> None:
        position = 0
        for mark in [*marks.finditer(line), None]:
            stretch = line[position : mark.start() if mark else None]
            for index, raw in enumerate(_BLANKS.split(stretch)):
                if index % 2:
                    self.segments.append(Segment(SegmentKind.SPACE, raw))
                elif raw:
                    said = "" if raw in (REMOVED, SHORTENED) else unescape(raw)
                    self.segments.append(Segment(SegmentKind.WORDS, raw, said))
            if mark and (note := mark.groupdict().get("note")):
                self.add_mark(line[mark.start() : mark.start("note")])
                self.add_piece(note, Role.NOTE, said=unescape(note))
                self.add_mark(line[mark.end("note") : mark.end()])
            elif mark:
                self.add_mark(mark[0])
            position = mark.end() if mark else position

    def stretches(self) -> list[str]:
        """Each piece of words with the space before it. Together they are the turn's text."""
        found, gap, speaker, has_words = [], "", "", False
        for kind, raw, said, *_ in self.segments:
            if kind is SegmentKind.WORDS:
                is_joined = not has_words or not said or (gap == " " and said[0] in ",.;:!?")
                found.append(said if is_joined else gap + said)
                gap, has_words = ("", True) if said else (gap, has_words)
            elif kind is SegmentKind.SPEAKER:
                gap, speaker = gap if said == speaker else "\n", said
            elif kind in (SegmentKind.SPACE, SegmentKind.FRAME) and gap != "\n":
                gap = self.line_break if "\n" in raw or "\r" in raw else " "
        return found

    def set_answers_apart(self, question: str) -> None:
        """Make a field of each bare answer that opens the turn, or a line or a cue of it."""
        segments, self.segments = self.segments, []
        for at, each in enumerate(segments):
            if each.kind is not SegmentKind.WORDS or not each.said:
                self.segments.append(each)
                continue
            answer = _OPENING_WORDS.match(each.raw)
            # Without a full stop, the sentence may go on in the next line or cue.
            later = (segments[i].kind for i in range(at + 1, len(segments)))
            is_whole = answer and (answer["stop"] or SegmentKind.WORDS not in later)
            if answer and is_whole and is_bare_answer(answer[0], question):
                self.add_piece(answer[0], Role.FIELD, question)
                self.add_words(each.raw[answer.end() :])
                question = ""
            else:
                self.segments.append(each)
                question = f"{question} {each.said}"[-BEFORE_CHARACTERS:]

    def pieces(self) -> Iterator[Piece]:
        for index, each in enumerate(self.segments):
            if each.kind is SegmentKind.PIECE:
                text = in_lower_case(each.said) if each.is_shouted else each.said
                yield Piece((SegmentKind.PIECE, index), text, each.role, each.label)

    def spelt(
        self, changes: Changes, masks: Mapping[str, str], escape: Callable[[str], str] = str
    ) -> list[Segment]:
        """The segments with the new words and pieces, and masks in place of speakers."""
        segments, text = list(self.segments), changes.get(TEXT)
        for index, each in enumerate(segments):
            if each.kind in (SegmentKind.SPEAKER, SegmentKind.MENTION) and each.said in masks:
                segments[index] = each._replace(raw=escape(masks[each.said]))
            elif (
                each.kind is SegmentKind.PIECE
                and (new := changes.get((SegmentKind.PIECE, index))) is not None
            ):
                new = in_capitals(new) if each.is_shouted else new
                if each.role is Role.NOTE:
                    # A blank line would end a note among captions.
                    new = re.sub(r"(?<=\n)\s*\n", "", new.strip()) or "..."
                segments[index] = each._replace(raw=(each.spell or escape)(new), said=new)
        places = [index for index, piece in enumerate(segments) if piece.kind is SegmentKind.WORDS]
        if text is None or not places:
            return segments
        stretches = self.stretches()
        for index, old, new in zip(places, stretches, spread(stretches, text), strict=True):
            if new != old:
                # Where a tag alone parts two segments, a space between them must be written.
                is_glued = index != places[0] and not old[:1].isspace() and new[:1].isspace()
                words = " " * is_glued + " ".join(new.split())
                segments[index] = Segment(SegmentKind.WORDS, escape(words), words)
        return segments
