"""What transcripts, chats and Word documents share: turns, in which only the words change."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import IO, NamedTuple

from unprofile.errors import InputError, Phrase, Setting
from unprofile.tables import limits
from unprofile.tables.files import InputFile
from unprofile.tables.pieces import Address, Piece, Role
from unprofile.tables.source import Changes, Record, Revision, Source, Writer
from unprofile.tables.speakers import TIME, label_of
from unprofile.tables.spreading import spread

_SOUNDS = (
    "laugh|chuckl|giggl|sigh|cough|paus|silence|inaudible|unintelligible|indistinct|unclear|music"
    "|cross-? ?talk|overlap|applau|noise|cries|crying|sob|sniff|breath|exhal|inhal|clears throat"
    "|whisper|interrupt|nods|groan|gasp|phone ring|recording|end of|foreign|blank_audio"
)
#: What a transcriber adds: [laughs], (long pause), [inaudible 00:12], (0.5), [00:01:02].
MARKS = (
    rf"[\[(*{{]{{1,2}} ?(?i:(?:(?:all|both|long|short|soft|loud|background|nervous) )?(?:{_SOUNDS})"
    rf"[a-z_]{{0,12}}(?: [a-z]{{1,12}})?)(?:,? {TIME})? ?[\])*}}]{{1,2}}"
    rf"|\[(?!address\])[a-z]{{2,14}}(?:s|ing)(?: [a-z]{{1,12}})?\]"
    rf"|\[[A-Z]{{3,14}}(?: [A-Z]{{2,14}}){{0,2}}\]"
    rf"|[\[(#]{TIME}[\])#]|\((?:\.{{1,3}}|\d\.\d)\)|^{TIME}(?: ?-+> ?{TIME})?(?=\s*$)|[♪♫]+"
)
_MARK = re.compile(MARKS)
_BLANKS = re.compile(r"(^\s+|(?<=\S)\s+$|(?<=\S)[ ]*[\t\r\n]\s*)")
#: Stand for a turn, and for one cue of a turn, of which no word is left.
_REMOVED, _SHORTENED = "[removed]", "[...]"
_TEXT = 1


class Kind(Enum):
    WORDS = auto()
    SPACE = auto()
    #: A tag or a transcriber's mark among the words.
    MARK = auto()
    #: All else: times, cue ids, and the line ends around them.
    FRAME = auto()
    SPEAKER = auto()


class Segment(NamedTuple):
    kind: Kind
    raw: str
    #: The words or the name that `raw` spells.
    said: str = ""


@dataclass(slots=True)
class Turn:
    """One row of a document, as the pieces of the file that spell it."""

    speakers: list[str] = field(default_factory=list)
    time: str = ""
    role: Role = Role.BODY
    #: What a line end inside the turn means: a space if lines are wrapped.
    line_break: str = " "
    segments: list[Segment] = field(default_factory=list)

    def add_frame(self, raw: str) -> None:
        self.segments.append(Segment(Kind.FRAME, raw))

    def add_label(self, label: re.Match[str], name: str | None = None) -> None:
        """A match whose group `name` spells the speaker."""
        line, name = label.string, name or label["name"]
        self.add_frame(line[label.start() : label.start("name")])
        self.segments.append(Segment(Kind.SPEAKER, label["name"], name))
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
                    self.segments.append(Segment(Kind.SPACE, raw))
                elif raw:
                    said = "" if raw in (_REMOVED, _SHORTENED) else unescape(raw)
                    self.segments.append(Segment(Kind.WORDS, raw, said))
            if mark:
                self.segments.append(Segment(Kind.MARK, mark[0]))
                position = mark.end()

    def stretches(self) -> list[str]:
        """Each piece of words with the space before it. Together they are the turn's text."""
        found, gap, speaker, has_words = [], "", "", False
        for kind, raw, said in self.segments:
            if kind is Kind.WORDS:
                is_joined = not has_words or not said or (gap == " " and said[0] in ",.;:!?")
                found.append(said if is_joined else gap + said)
                gap, has_words = ("", True) if said else (gap, has_words)
            elif kind is Kind.SPEAKER:
                gap, speaker = gap if said == speaker else "\n", said
            elif kind is not Kind.MARK and gap != "\n":
                gap = self.line_break if "\n" in raw or "\r" in raw else " "
        return found

    def spelt(
        self, text: str | None, masks: Mapping[str, str], escape: Callable[[str], str] = str
    ) -> list[Segment]:
        """The pieces with `text` in place of the words, and masks in place of speakers."""
        segments = [
            piece._replace(raw=masks.get(piece.said, piece.raw))
            if piece.kind is Kind.SPEAKER
            else piece
            for piece in self.segments
        ]
        places = [index for index, piece in enumerate(segments) if piece.kind is Kind.WORDS]
        if text is None or not places:
            return segments
        stretches = self.stretches()
        for index, old, new in zip(places, stretches, spread(stretches, text), strict=True):
            if new != old:
                # Where a tag alone parts two segments, a space between them must be written.
                is_glued = index != places[0] and not old[:1].isspace() and new[:1].isspace()
                words = " " * is_glued + " ".join(new.split())
                segments[index] = Segment(Kind.WORDS, escape(words), words)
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
        self.set_columns({"text": _TEXT})

    def whole_lines(self) -> list[str]:
        if sum(map(len, self.file.blocks())) > limits.MAX_TRANSCRIPT_BYTES:
            size = limits.in_megabytes(limits.MAX_TRANSCRIPT_BYTES)
            raise InputError(
                f"{self.file.name} is over {size}, the limit for a transcript.", "Split it."
            )
        return list(self.file.lines())

    def add_turn(self, line: int, turn: Turn) -> None:
        raw = "".join(piece.raw for piece in turn.segments)
        if problem := self.file.fault(raw):
            self.records.append(Record(line, raw, problem=problem))
            return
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
        return []

    def left_out(self) -> list[str]:
        return []

    def role(self, record: Record, address: Address) -> Role:
        return Role(record.origin.role)

    def value(self, record: Record, index: int) -> str:
        if index == 0 and self.masks:
            return ", ".join(self.masks.get(name, name) for name in record.origin.speakers)
        return str(record.row[index])

    def escape(self, words: str) -> str:
        return words

    def revised(self, record: Record, changes: Changes, drop: Sequence[str]) -> list[Segment]:
        masks = dict.fromkeys(self.speakers, "[name]") if "speaker" in drop else self.masks
        turn: Turn = record.origin
        return turn.spelt(changes.get(_TEXT), masks, self.escape)

    def writer(self, stream: IO[bytes], drop: Sequence[str]) -> Writer[Revision]:
        if "time" in drop:
            fix = Phrase("Write a .csv file, or leave out {}.", Setting("drop", "time"))
            raise InputError(f"{self.file.name} would not be valid without its times.", fix)
        stream.write(self.file.mark)
        while revision := (yield):
            record, changes = revision
            raw = record.raw
            if record.row is not None:
                raw = _without_holes(self.revised(record, changes, drop))
            stream.write(self.file.encode(raw))


def labelled_turns(lines: Iterable[str], speakers: Collection[str], last: list[str]) -> list[Turn]:
    """Cut one paragraph at each label. Until the first, it is spoken by those who spoke `last`."""
    turns: list[Turn] = []
    for line in lines:
        label = label_of(line) if speakers else None
        if label and label["name"] in speakers:
            turns.append(Turn())
            turns[-1].add_label(label)
            line = line[label.end() :]
        elif not turns:
            turns.append(Turn(list(last)))
        turns[-1].add_words(line)
    return turns


def _without_holes(segments: list[Segment]) -> str:
    """A piece that lost its words takes a space with it, since a blank line would end a cue."""
    spelt = [piece.raw for piece in segments]
    filler = _SHORTENED if any(p.kind is Kind.WORDS and p.said for p in segments) else _REMOVED
    start = 0
    for end in [
        *(i for i, piece in enumerate(segments) if piece.kind is Kind.FRAME),
        len(segments),
    ]:
        holes = [i for i in range(start, end) if not spelt[i] and segments[i].kind is Kind.WORDS]
        shown = [i for i in range(start, end) if _is_shown(segments[i])] if holes else []
        if holes and not shown:
            shown = [holes.pop(0)]
            spelt[shown[0]] = filler
        for hole in holes:
            beside = hole + 1 if hole < shown[-1] else hole - 1
            if segments[beside].kind is Kind.SPACE:
                spelt[beside] = ""
        start = end + 1
    return "".join(spelt)


def _is_shown(piece: Segment) -> bool:
    is_tag = piece.kind is Kind.MARK and piece.raw.startswith(("<", "{", "\u200e"))
    return bool(piece.raw.strip()) and not is_tag
