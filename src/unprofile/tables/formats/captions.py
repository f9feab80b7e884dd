"""WebVTT and SRT.

The libraries for these write a file anew, without its cue settings, notes or line ends, so here
the words are replaced where they stand.
"""

import html
import re
from collections.abc import Collection, Iterator
from itertools import groupby
from typing import NamedTuple

from unprofile.errors import InputError
from unprofile.tables.documents import DocumentSource, Turn
from unprofile.tables.files import InputFile
from unprofile.tables.formats.csv_syntax import line_end, split_lines
from unprofile.tables.marks import MARKS, NOTES
from unprofile.tables.source import Reading, Record
from unprofile.tables.speakers import count_labels, is_name_like, label_of

_CLOCK = r"(?:\d{1,4}:)?\d{1,2}:\d{1,2}[.,]\d{1,3}"
_TIMING = re.compile(rf"\s*({_CLOCK})\s*-->\s*({_CLOCK})")
_SRT_START = re.compile(rf"\s*(?:\d+\s*[\r\n])?\s*{_CLOCK}\s*-->\s*{_CLOCK}[^\r\n]*[\r\n]")
_VOICE = re.compile(r"<v(?:\.[\w.-]+)?[ \t]+(?P<name>[^<>]{1,200})>")
_OPENING = re.compile(r"(?:-|>>|&gt;&gt;) ?")
_MARKS = re.compile(rf"</?[A-Za-z\d][^<>]{{0,200}}>|\{{\\[^{{}}]{{0,80}}\}}|{MARKS}|{NOTES}")
_NOT_A_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)\b")
_MACHINE_NOTE = re.compile(r"(?i)NOTE\s+(?:confidence|duration|recognizability|language):\s*\S+\s*")
#: Without speakers, a pause of this many seconds ends a turn.
_PAUSE = 2.0
_MAX_CUES = 60


class _Cue(NamedTuple):
    line: int
    #: The id and the times, the lines of words, and the blank lines and notes that follow.
    head: str
    payload: list[str]
    tail: list[str]
    time: str
    start: float
    end: float


class CaptionSource(DocumentSource):
    """A row is a run of cues by one speaker, since a sentence may run across them."""

    def __init__(self, file: InputFile, reading: Reading) -> None:
        super().__init__(file, reading.format or "vtt")
        lines = self.whole_lines()
        if self.format == "vtt" and not "".join(lines[:5]).lstrip().startswith("WEBVTT"):
            raise InputError(f"{file.name} doesn't start with WEBVTT.", "Export it again.")
        self._has_notes = False
        blocks = list(self._blocks(lines))
        self._names = _find_names([block for block in blocks if isinstance(block, _Cue)])
        for is_cue, run in groupby(blocks, lambda block: isinstance(block, _Cue)):
            if is_cue:
                self._add_cues([cue for cue in run if isinstance(cue, _Cue)])
            else:
                self.records += [record for record in run if isinstance(record, Record)]

    def _blocks(self, lines: list[str]) -> Iterator[_Cue | Record]:
        cue = None
        for number, block in _paragraphs(lines):
            raw, timed = "".join(block), [_TIMING.match(line) for line in block[:2]]
            if timing := next(filter(None, timed), None):
                size = timed.index(timing) + 1
                times = timing[1], _seconds(timing[1]), _seconds(timing[2])
                yield (cue := _Cue(number, "".join(block[:size]), block[size:], [], *times))
            elif raw.isspace() or (self.format == "vtt" and _NOT_A_CUE.match(raw.lstrip())):
                self._has_notes |= raw.startswith("NOTE") and not _MACHINE_NOTE.fullmatch(raw)
                self._has_notes |= raw.startswith("WEBVTT") and len(block[0].split()) > 1
                if cue:
                    cue.tail.append(raw)
                else:
                    yield Record(number, raw)
            else:
                cue = None
                yield Record(number, raw, problem="it has no line of times, as a cue must")

    def _add_cues(self, cues: list[_Cue]) -> None:
        run: list[_Cue] = []
        last: list[str] = []
        for cue in cues:
            speakers = self._turn([cue]).speakers
            is_new = speakers != last or len(speakers) > 1 or _opens_turn(cue)
            if run and (is_new or (not last and cue.start - run[-1].end > _PAUSE)):
                self.add_turn(run[0].line, self._turn(run))
                run = []
            run.append(cue)
            last = speakers
            if len(run) == _MAX_CUES:
                # By times alone, so that the rewritten file has the same rows.
                later = range(_MAX_CUES // 2, _MAX_CUES)
                cut = max(later, key=lambda index: run[index].start - run[index - 1].end)
                self.add_turn(run[0].line, self._turn(run[:cut]))
                run = run[cut:]
        self.add_turn(run[0].line, self._turn(run))

    def _turn(self, cues: list[_Cue]) -> Turn:
        turn = Turn(time=cues[0].time)
        unescape = html.unescape if self.format == "vtt" else str
        for cue in cues:
            turn.add_frame(cue.head)
            ending = line_end(cue.payload[-1]) if cue.payload else ""
            for line in split_lines("".join(cue.payload).removesuffix(ending)):
                if opening := _OPENING.match(line):
                    turn.add_frame(opening[0])
                    line = line[opening.end() :]
                if (label := label_of(line)) and label["name"] in self._names:
                    turn.add_label(label, unescape(label["name"]))
                    line = line[label.end() :]
                position = 0
                for voice in _VOICE.finditer(line):
                    turn.add_words(line[position : voice.start()], _MARKS, unescape)
                    turn.add_label(voice, unescape(voice["name"].strip()))
                    position = voice.end()
                turn.add_words(line[position:], _MARKS, unescape)
            turn.add_frame(ending + "".join(cue.tail))
        return turn

    def escape(self, words: str) -> str:
        return (
            html.escape(words, quote=False) if self.format == "vtt" else words.replace("-->", "->")
        )

    def leftovers(self) -> list[str]:
        return ["its notes or title"] if self._has_notes else []


read = CaptionSource


def recognise(head: str, reading: Reading) -> str | None:
    return (
        "vtt" if head.lstrip().startswith("WEBVTT") else "srt" if _SRT_START.match(head) else None
    )


def _paragraphs(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Blocks between blank lines. A line of times starts one too, as the standard says."""
    block: list[str] = []
    has_times = False
    for number, line in enumerate(lines, 1):
        is_timing = _TIMING.match(line) is not None
        # YouTube opens a cue with a line that holds one space.
        is_blank = line.isspace() and not (
            line[0] == " " and has_times and _TIMING.match(block[-1])
        )
        if block and is_blank != block[0].isspace():
            yield number - len(block), block
            block, has_times = [], False
        elif is_timing and (has_times or len(block) > 1):
            cut = len(block) - block[-1].strip().isdecimal()
            yield number - len(block), block[:cut]
            block = block[cut:]
        block.append(line)
        has_times |= is_timing
    if block:
        yield len(lines) + 1 - len(block), block


def _find_names(cues: list[_Cue]) -> Collection[str]:
    """Zoom starts every cue with a name of any spelling. Elsewhere it must look like one."""
    lines = [
        _OPENING.sub("", line, 1) if _OPENING.match(line) else line
        for c in cues
        for line in c.payload
    ]
    counts = count_labels(lines)
    is_always_named = counts.total() >= max(2, 0.8 * len(cues))
    return {name for name, n in counts.items() if is_always_named or n > 2 or is_name_like(name)}


def _opens_turn(cue: _Cue) -> bool:
    return any(map(_OPENING.match, cue.payload[:1]))


def _seconds(clock: str) -> float:
    parts = reversed(clock.replace(",", ".").split(":"))
    return sum(float(part) * 60**place for place, part in enumerate(parts))
