"""What transcripts, chats and Word documents share: turns, in which only the words change."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import IO, NamedTuple

from unprofile.errors import InputError, Phrase, Setting
from unprofile.facts.turns import BEFORE_CHARACTERS
from unprofile.tables import limits
from unprofile.tables.files import InputFile
from unprofile.tables.marks import MARKS, NOTES, REMOVED, SHORTENED, in_capitals, in_lower_case
from unprofile.tables.pieces import Address, Piece, Role
from unprofile.tables.questions import is_bare_answer
from unprofile.tables.source import Changes, Record, Revision, Source, Values, Writer
from unprofile.tables.speakers import FIELD, TIME_RANGE, Speakers, cast_name, is_rare_name, is_role
from unprofile.tables.spreading import spread
from unprofile.text.identifiers import MASK

_MARK = re.compile(f"{MARKS}|{NOTES}")
_BLANKS = re.compile(r"(^\s+|(?<=\S)\s+$|(?<=\S)[ ]*[\t\r\n]\s*)")
_TIME_LINE = re.compile(rf"\s*({TIME_RANGE})\s*")
_OPENING_WORDS = re.compile(r"[^.!?]{1,60}(?:(?P<stop>(?<!\b[A-Z])(?<!\b[DMS][rst])[.!])(?= |$)|$)")
_TAG = re.compile(r"<[^<>]*>|\{\\.*\}|\u200e")
_TITLE = re.compile(r"(\w[^\t\r\n]*\S)(\s*)")
_NOTICE = re.compile(r"\s*(?P<name>\S.{0,80}?) (?:started|stopped) transcription\s*")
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


class DocumentSource(Source):
    """Read whole. A row is a turn, or a paragraph that nobody is said to speak."""

    is_document = refers_back = True

    def __init__(self, file: InputFile, format: str) -> None:
        super().__init__(file, format)
        self.records: list[Record] = []
        #: In the order in which they first speak.
        self.speakers: dict[str, None] = {}
        #: What the output calls a speaker instead. Set when a run is planned.
        self.masks: dict[str, str] = {}
        #: The name that a cover sheet gives for a role, such as "Participant" or "P3".
        self.cast: dict[str, str] = {}
        self._question = ""
        self.set_columns({"text": TEXT})

    def whole_lines(self) -> list[str]:
        if sum(map(len, self.file.blocks())) > limits.MAX_TRANSCRIPT_BYTES:
            size = limits.in_megabytes(limits.MAX_TRANSCRIPT_BYTES)
            raise InputError(
                f"{self.file.name} is over {size}, the limit for a transcript.", "Split it."
            )
        return list(self.file.lines())

    def add_turn(self, line: int, turn: DocumentRow) -> None:
        raw = "".join(piece.raw for piece in turn.segments)
        if problem := self.file.fault(raw):
            self.records.append(Record(line, raw, problem=problem))
            return
        self.cast |= turn.cast
        if not turn.is_row:
            self.records.append(Record(line, raw, origin=turn))
            return
        text = "".join(turn.stretches())
        if turn.role.is_reworded and is_bare_answer(text, self._question):
            turn.role = Role.FIELD
        elif turn.role.is_reworded:
            turn.set_answers_apart(self._question)
        self._question = text[-BEFORE_CHARACTERS:] or self._question
        row = [", ".join(turn.speakers), "".join(turn.stretches()), turn.time]
        self.records.append(Record(line, raw, row, origin=turn))
        self.speakers |= dict.fromkeys(turn.speakers)
        if self.speakers and "speaker" not in self.columns:
            self.set_columns({"speaker": 0, **self.positions})
        if turn.time and "time" not in self.columns:
            self.set_columns({"time": 2, **self.positions})

    def scan(self) -> Iterator[Record]:
        return iter(self.records)

    def pieces(self, record: Record) -> list[Piece]:
        return list(record.origin.pieces()) if isinstance(record.origin, DocumentRow) else []

    def left_out(self) -> list[str]:
        return []

    def role(self, record: Record, address: Address) -> Role:
        return Role(record.origin.role)

    def value(self, record: Record, index: int) -> str:
        if index == 0 and self.masks:
            return ", ".join(self.masks.get(name, name) for name in record.origin.speakers)
        return str(record.row[index])

    def values(self, record: Record, changes: Changes, drop: Sequence[str]) -> Values:
        values = dict(super().values(record, changes, drop))
        if any(
            each.kind in (SegmentKind.PIECE, SegmentKind.MENTION) for each in record.origin.segments
        ):
            values["text"] = self.as_one_text(self.revised(record, changes, drop), record.origin)
        return values

    def as_one_text(self, segments: Sequence[Segment], turn: DocumentRow) -> str:
        """A turn's words with its notes and marks, for a cell of another format."""
        parts = []
        for each in segments:
            if each.kind in (SegmentKind.SPACE, SegmentKind.FRAME, SegmentKind.SPEAKER):
                parts.append(turn.line_break if "\n" in each.raw else " ")
            elif _is_shown(each):
                parts.append(each.said if each.kind is SegmentKind.WORDS else each.raw)
            elif each.raw.isspace():
                parts.append(" ")
        return re.sub(" +", " ", "".join(parts)).strip()

    def escape(self, words: str) -> str:
        return words

    def revised(self, record: Record, changes: Changes, drop: Sequence[str]) -> list[Segment]:
        masks = dict.fromkeys(self.speakers, "[name]") if "speaker" in drop else self.masks
        turn: DocumentRow = record.origin
        return turn.spelt(changes, masks, self.escape)

    def joined(self, segments: list[Segment], turn: DocumentRow) -> str:
        return "".join(each.raw for each in segments)

    def writer(self, stream: IO[bytes], drop: Sequence[str]) -> Writer[Revision]:
        if "time" in drop:
            fix = Phrase("Write a .csv file, or leave out {}.", Setting("drop", "time"))
            raise InputError(f"{self.file.name} would not be valid without its times.", fix)
        stream.write(self.file.mark)
        while revision := (yield):
            record, changes = revision
            raw = record.raw
            if record.origin is not None:
                raw = self.joined(
                    _without_holes(self.revised(record, changes, drop)), record.origin
                )
            stream.write(self.file.encode(raw))


def labelled_turns(
    lines: Iterable[str],
    speakers: Speakers,
    last: list[str],
    add_words: Callable[[DocumentRow, str], None] = DocumentRow.add_words,
) -> list[DocumentRow]:
    """Cut one paragraph at each label. Until the first, it is spoken by those who spoke `last`.

    Give it each paragraph once, in order. A line that nobody says is a turn that is no row.
    """
    turns: list[DocumentRow] = []
    for line in lines:
        last = turns[-1].speakers if turns else last
        if unsaid := _unsaid(line, speakers):
            unsaid.speakers = list(last)
            turns.append(unsaid)
            continue
        if label := speakers.label_of(line):
            turns.append(DocumentRow())
            turns[-1].add_label(label)
            line = line[label.end() :]
        elif not turns or not turns[-1].is_row:
            turns.append(DocumentRow(list(last), is_row=not line.isspace()))
            # A title in capitals is read as a note in capitals is.
            if speakers and not last and (title := _TITLE.fullmatch(line)) and line.isupper():
                turns[-1].add_piece(title[1], Role.NOTE)
                line = title[2]
        add_words(turns[-1], line)
    return turns


def _unsaid(line: str, speakers: Speakers) -> DocumentRow | None:
    turn = DocumentRow(is_row=False)
    if speakers.fields[line.strip()] > 0:
        speakers.fields[line.strip()] -= 1
        turn.add_fields(line)
    elif speakers.alone and _TIME_LINE.fullmatch(line):
        turn.add_frame(line)
    elif speakers and not speakers.label_of(line) and (notice := _NOTICE.fullmatch(line)):
        if notice["name"] in speakers:
            turn.add_label(notice)
        else:
            turn.add_frame(line[: notice.start("name")])
            turn.add_piece(notice["name"], Role.FIELD, "Name")
            turn.add_frame(line[notice.end("name") :])
    return turn if turn.segments else None


def _without_holes(segments: list[Segment]) -> list[Segment]:
    """A piece that lost its words takes a space with it, since a blank line would end a cue."""
    spelt = [piece.raw for piece in segments]
    filler = SHORTENED if any(p.kind is SegmentKind.WORDS and p.said for p in segments) else REMOVED
    start = 0
    for end in [
        *(i for i, piece in enumerate(segments) if piece.kind is SegmentKind.FRAME),
        len(segments),
    ]:
        holes = [
            i for i in range(start, end) if not spelt[i] and segments[i].kind is SegmentKind.WORDS
        ]
        shown = [i for i in range(start, end) if _is_shown(segments[i])] if holes else []
        if holes and not shown:
            shown = [holes.pop(0)]
            spelt[shown[0]] = filler
        for hole in holes:
            step = 1 if hole < shown[-1] else -1
            beside = hole + step
            while segments[beside].kind is SegmentKind.MARK and not segments[beside].raw:
                beside += step
            if segments[beside].kind is SegmentKind.SPACE:
                spelt[beside] = ""
        start = end + 1
    return [each._replace(raw=raw) for each, raw in zip(segments, spelt, strict=True)]


def _is_shown(piece: Segment) -> bool:
    is_tag = piece.kind is SegmentKind.MARK and _TAG.fullmatch(piece.raw)
    return bool(piece.raw.strip()) and not is_tag
