"""WebVTT and SRT.

The libraries for these write a file anew, without its cue settings, notes or line ends, so here
the words are replaced where they stand.
"""

import html
import re
from collections.abc import Iterator, Sequence
from enum import StrEnum, auto
from itertools import groupby, zip_longest

from unprofile.errors import InputError
from unprofile.tables.documents import DocumentSource
from unprofile.tables.files import InputFile
from unprofile.tables.formats.caption_blocks import Blocks
from unprofile.tables.formats.csv_syntax import line_end
from unprofile.tables.formats.cues import (
    CLOCK,
    CUE_MARKS,
    GOES_ON,
    OPENING,
    TIMING,
    VOICE,
    Cue,
    breaks_off,
    ease_of_cutting,
    find_labels,
    find_open_ends,
    find_repeats,
    new_lines,
    opens_turn,
    paragraphs,
    plain_line,
)
from unprofile.tables.marks import SHORTENED
from unprofile.tables.source import Reading, Record
from unprofile.tables.speakers import label_of, names_under_times
from unprofile.tables.turns import DocumentRow, Segment, SegmentKind

_SRT_START = re.compile(rf"\s*(?:\d+\s*[\r\n])?\s*{CLOCK}\s*-->\s*{CLOCK}[^\r\n]*[\r\n]")
_NAME_LINE = re.compile(r"\s*(?P<name>.*\S)\s*")
_NOT_A_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)\b")
#: Without speakers, a pause of this many seconds ends a turn.
_PAUSE = 2.0
_MAX_CUES = 60


class _Place(StrEnum):
    """The labels of segments that a writer must find again. Each has a line's number as `said`."""

    #: These two are empty, and stand round a line of new words.
    START = auto()
    END = auto()
    REPEAT = auto()
    #: These are empty too, and follow the line after which a row was, or was not, free to end.
    OPEN = auto()
    CUT = auto()

    def at(self, number: int, raw: str = "") -> Segment:
        return Segment(SegmentKind.FRAME if raw else SegmentKind.MARK, raw, str(number), label=self)


class CaptionSource(DocumentSource):
    """A row is a run of cues by one speaker, since a sentence may run across them."""

    def __init__(self, file: InputFile, reading: Reading) -> None:
        super().__init__(file, reading.format or "vtt")
        lines = self.whole_lines()
        if self.format == "vtt" and not "".join(lines[:5]).lstrip().startswith("WEBVTT"):
            raise InputError(f"{file.name} doesn't start with WEBVTT.", "Export it again.")
        self._unescape = html.unescape if self.format == "vtt" else str
        blocks = list(self._read_blocks(lines))
        cues = [block for block in blocks if isinstance(block, Cue)]
        find_repeats(cues)
        find_open_ends(cues)
        self._labels = find_labels(cues)
        self._alone = names_under_times([line for c in cues for line in (c.head[-1], *c.payload)])
        voices = {self._unescape(name.strip()) for name in VOICE.findall("".join(lines))}
        self._blocks = Blocks({*voices, *self._labels, *self._alone})
        #: The new words of the lines that have been written, for those that repeat them.
        self._written: dict[int, str] = {}
        for is_cue, run in groupby(blocks, lambda block: isinstance(block, Cue)):
            if is_cue:
                self._add_cues([cue for cue in run if isinstance(cue, Cue)])
                continue
            for record in (block for block in run if isinstance(block, Record)):
                if record.problem:
                    self.records.append(record)
                else:
                    self._blocks.add(turn := DocumentRow(is_row=False), record.raw)
                    self.add_turn(record.line, turn)

    def _read_blocks(self, lines: list[str]) -> Iterator[Cue | Record]:
        cue = None
        for number, block in paragraphs(lines):
            raw, timed = "".join(block), [TIMING.match(line) for line in block[:2]]
            if timing := next(filter(None, timed), None):
                size = timed.index(timing) + 1
                yield (cue := Cue(number, block[:size], block[size:], timing))
            elif raw.isspace() or (self.format == "vtt" and _NOT_A_CUE.match(raw.lstrip())):
                if cue:
                    cue.tail.append(raw)
                else:
                    yield Record(number, raw)
            else:
                cue = None
                yield Record(number, raw, problem="it has no line of times, as a cue must")

    def _add_cues(self, cues: list[Cue]) -> None:
        run: list[Cue] = []
        last: list[str] = []
        for cue in cues:
            speakers = self._turn([cue]).speakers
            is_new = speakers != last or len(speakers) > 1
            goes_on = bool(run) and not speakers and (run[-1].is_open or not new_lines(cue))
            is_paused = bool(run) and not last and cue.pause_after(run[-1]) > _PAUSE
            if run and (opens_turn(cue) or ((is_new or is_paused) and not goes_on)):
                self.add_turn(run[0].line, self._turn(run, None if speakers else cue))
                run, goes_on = [], False
            run.append(cue)
            last = last if goes_on else speakers
            if len(run) == _MAX_CUES:
                for each in run:
                    each.is_weighed = True
                later = range(_MAX_CUES // 2, _MAX_CUES)
                cut = max(later, key=lambda at: ease_of_cutting(run[at - 1], run[at]))
                self.add_turn(run[0].line, self._turn(run[:cut], run[cut]))
                run = run[cut:]
        self.add_turn(run[0].line, self._turn(run))

    def _turn(self, cues: list[Cue], following: Cue | None = None) -> DocumentRow:
        """`following` is the next cue, if only the way that these end parts it from them."""
        turn = DocumentRow(time=cues[0].timing[1])
        ends = self._ends(cues, following)
        for cue in cues:
            turn.add_frame(self._blocks.head(cue.head, cue.timing.end()))
            for at, (number, line) in enumerate(cue.lines.items()):
                words, is_last = line.removesuffix(line_end(line)), at == len(cue.payload) - 1
                if number in cue.repeats:
                    turn.segments.append(_Place.REPEAT.at(cue.repeats[number], line))
                elif at == 0 and not is_last and words.strip() in self._alone:
                    turn.add_label(next(_NAME_LINE.finditer(line)), self._unescape(words.strip()))
                else:
                    turn.segments.append(_Place.START.at(number))
                    self._add_line(turn, self._blocks.with_plain_classes(words))
                    turn.segments.append(ends.get(number, _Place.END).at(number))
                    (turn.add_frame if is_last else turn.add_words)(line_end(line))
            for block in cue.tail:
                self._blocks.add(turn, block)
        return turn

    def _ends(self, cues: list[Cue], following: Cue | None) -> dict[int, _Place]:
        worded = [cue for cue in cues if new_lines(cue)]
        ends = {
            max(new_lines(cue)): _Place.OPEN
            for cue, later in zip_longest(worded, worded[1:])
            if cue.is_open and (cue.is_weighed or (later and self._needs_joining(cue, later)))
        }
        if worded and following and not opens_turn(following):
            ends[max(new_lines(worded[-1]))] = _Place.OPEN if worded[-1].is_open else _Place.CUT
        return ends

    def _needs_joining(self, cue: Cue, later: Cue) -> bool:
        is_named = [bool(self._turn([each]).speakers) for each in (cue, later)]
        return not is_named[1] and (is_named[0] or later.pause_after(cue) > _PAUSE)

    def _add_line(self, turn: DocumentRow, line: str) -> None:
        if opening := OPENING.match(line):
            turn.add_frame(opening[0])
            line = line[opening.end() :]
        if (label := label_of(line)) and label["name"] in self._labels:
            turn.add_label(label, self._unescape(label["name"]))
            line = line[label.end() :]
        position = 0
        for voice in VOICE.finditer(line):
            turn.add_words(line[position : voice.start()], CUE_MARKS, self._unescape)
            turn.add_label(voice, self._unescape(voice["name"].strip()))
            position = voice.end()
        turn.add_words(line[position:], CUE_MARKS, self._unescape)

    def escape(self, words: str) -> str:
        return (
            html.escape(words, quote=False) if self.format == "vtt" else words.replace("-->", "->")
        )

    def left_out(self) -> list[str]:
        return list(self._blocks.left_out)

    def as_one_text(self, segments: Sequence[Segment], turn: DocumentRow) -> str:
        shown, is_in_line = [], False
        for each in segments:
            is_in_line = (
                each.label is _Place.START if isinstance(each.label, _Place) else is_in_line
            )
            shown.append(each if is_in_line else Segment(SegmentKind.SPACE, " "))
        return super().as_one_text(shown, turn)

    def joined(self, segments: list[Segment], turn: DocumentRow) -> str:
        """Each repeat gets its line's new words, and the rows will be cut where they were."""
        parts: list[str] = []
        start = 0
        for each in segments:
            raw = each.raw
            if each.label is _Place.START:
                start = len(parts)
            elif each.label is _Place.REPEAT:
                old, new = plain_line(raw), self._written.get(int(each.said)) or SHORTENED
                raw = raw if new == old else new + line_end(raw)
            elif isinstance(each.label, _Place):
                line = "".join(parts[start:])
                if each.label is not _Place.END and breaks_off(line) != (each.label is _Place.OPEN):
                    raw = GOES_ON if each.label is _Place.OPEN else "."
                self._written[int(each.said)] = plain_line(line + raw)
            parts.append(raw)
        return "".join(parts)


read = CaptionSource


def recognise(head: str, reading: Reading) -> str | None:
    return (
        "vtt" if head.lstrip().startswith("WEBVTT") else "srt" if _SRT_START.match(head) else None
    )
