"""What transcripts, chats and Word documents share: a source whose rows are turns."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO

from unprofile.errors import InputError, Phrase, Setting
from unprofile.facts.turns import BEFORE_CHARACTERS
from unprofile.tables import limits
from unprofile.tables.files import InputFile
from unprofile.tables.marks import REMOVED, SHORTENED
from unprofile.tables.pieces import Address, Piece, Role
from unprofile.tables.questions import is_bare_answer
from unprofile.tables.source import Changes, Record, Revision, Source, Values, Writer
from unprofile.tables.speakers import TIME_RANGE, Speakers
from unprofile.tables.turns import TEXT, DocumentRow, Segment, SegmentKind

_TIME_LINE = re.compile(rf"\s*({TIME_RANGE})\s*")
_TAG = re.compile(r"<[^<>]*>|\{\\.*\}|\u200e")
_TITLE = re.compile(r"(\w[^\t\r\n]*\S)(\s*)")
_NOTICE = re.compile(r"\s*(?P<name>\S.{0,80}?) (?:started|stopped) transcription\s*")
# Teams titles a transcript with the name of its recording.
_RECORDING = re.compile(r"^[^:]*(?:\d{8}_\d{6}|\])\S{0,12} (?:Recording|Transcript)\s*$")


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
        self.speakers |= dict.fromkeys(turn.speakers)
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
    elif speakers and _RECORDING.search(line):
        turn.add_value("", line.rstrip())
        turn.add_frame(line[len(line.rstrip()) :])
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
