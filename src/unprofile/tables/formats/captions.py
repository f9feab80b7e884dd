"""WebVTT and SRT.

The libraries for these write a file anew, without its cue settings, notes or line ends, so here
the words are replaced where they stand.
"""

import html
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from itertools import groupby, pairwise, zip_longest

from unprofile.errors import InputError
from unprofile.tables.documents import DocumentRow, DocumentSource, Segment, SegmentKind
from unprofile.tables.files import InputFile
from unprofile.tables.formats.caption_blocks import Blocks
from unprofile.tables.formats.csv_syntax import line_end
from unprofile.tables.marks import MARKS, NOTES, REMOVED, SHORTENED
from unprofile.tables.source import Reading, Record
from unprofile.tables.speakers import count_labels, is_name_like, label_of, names_under_times
from unprofile.text import english

_CLOCK = r"(?:\d{1,4}:)?\d{1,2}:\d{1,2}[.,]\d{1,3}"
_TIMING = re.compile(rf"\s*({_CLOCK})\s*-->\s*({_CLOCK})")
_SRT_START = re.compile(rf"\s*(?:\d+\s*[\r\n])?\s*{_CLOCK}\s*-->\s*{_CLOCK}[^\r\n]*[\r\n]")
_VOICE = re.compile(r"<v(?:\.[\w.-]+)?[ \t]+(?P<name>[^<>]{1,200})>")
_NAME_LINE = re.compile(r"\s*(?P<name>.*\S)\s*")
_OPENING = re.compile(r"(?:-|>>|&gt;&gt;) ?")
_TAG = (
    rf"</?(?i:[cibusv]|ruby|rt|br ?/?|lang(?: [a-z]{{2,3}}(?:-\w{{2,4}}){{0,2}})?)(?:\.[\w.-]+)?>"
    rf"|<{_CLOCK}>|</?(?i:font)(?: \w+=[^<>]{{0,100}})?>|\{{\\[^{{}}]{{0,80}}\}}"
)
_MARKS = re.compile(f"{_TAG}|{MARKS}|{NOTES}")
_WORD_TIME = re.compile(f"<{_CLOCK}>")
_FILLER = re.compile(f"{re.escape(REMOVED)}|{re.escape(SHORTENED)}")
_WORD_TIMING = re.compile(rf"<{_CLOCK}>|</?c(?:\.[\w.-]+)?>")
_NOT_A_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)\b")
_CLOSED = re.compile(r"(?:[?!]|(?<!\.)(?<!\b[A-Z])(?<!\b[DMS][rst])(?<!\bMrs)\.)[\"”’')]*$")
#: Ends a rewritten cue that the next one went on from, if its new words no longer show that.
_GOES_ON = "\t"
#: Without speakers, a pause of this many seconds ends a turn.
_PAUSE = 2.0
_MAX_CUES = 60


@dataclass
class _Cue:
    line: int
    #: The id and the times, the lines of words, and the blank lines and notes that follow.
    head: list[str]
    payload: list[str]
    timing: re.Match[str]
    tail: list[str] = field(default_factory=list)
    #: For each line that repeats an earlier one, the number of that one. Both count in the file.
    repeats: dict[int, int] = field(default_factory=dict)
    #: A name, a number or an address may run on into the next cue.
    is_open: bool = False
    #: A long run might have been cut after it.
    is_weighed: bool = False

    @property
    def lines(self) -> dict[int, str]:
        return dict(enumerate(self.payload, self.line + len(self.head)))

    def pause_after(self, earlier: "_Cue") -> float:
        return _seconds(self.timing[1]) - _seconds(earlier.timing[2])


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
        cues = [block for block in blocks if isinstance(block, _Cue)]
        _find_repeats(cues)
        _find_open_ends(cues)
        self._labels = _find_labels(cues)
        self._alone = names_under_times([line for c in cues for line in (c.head[-1], *c.payload)])
        voices = {self._unescape(name.strip()) for name in _VOICE.findall("".join(lines))}
        self._blocks = Blocks({*voices, *self._labels, *self._alone})
        #: The new words of the lines that have been written, for those that repeat them.
        self._written: dict[int, str] = {}
        for is_cue, run in groupby(blocks, lambda block: isinstance(block, _Cue)):
            if is_cue:
                self._add_cues([cue for cue in run if isinstance(cue, _Cue)])
                continue
            for record in (block for block in run if isinstance(block, Record)):
                if record.problem:
                    self.records.append(record)
                else:
                    self._blocks.add(turn := DocumentRow(is_row=False), record.raw)
                    self.add_turn(record.line, turn)

    def _read_blocks(self, lines: list[str]) -> Iterator[_Cue | Record]:
        cue = None
        for number, block in _paragraphs(lines):
            raw, timed = "".join(block), [_TIMING.match(line) for line in block[:2]]
            if timing := next(filter(None, timed), None):
                size = timed.index(timing) + 1
                yield (cue := _Cue(number, block[:size], block[size:], timing))
            elif raw.isspace() or (self.format == "vtt" and _NOT_A_CUE.match(raw.lstrip())):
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
            is_new = speakers != last or len(speakers) > 1
            goes_on = bool(run) and not speakers and (run[-1].is_open or not _new_lines(cue))
            is_paused = bool(run) and not last and cue.pause_after(run[-1]) > _PAUSE
            if run and (_opens_turn(cue) or ((is_new or is_paused) and not goes_on)):
                self.add_turn(run[0].line, self._turn(run, None if speakers else cue))
                run, goes_on = [], False
            run.append(cue)
            last = last if goes_on else speakers
            if len(run) == _MAX_CUES:
                for each in run:
                    each.is_weighed = True
                later = range(_MAX_CUES // 2, _MAX_CUES)
                cut = max(later, key=lambda at: _ease_of_cutting(run[at - 1], run[at]))
                self.add_turn(run[0].line, self._turn(run[:cut], run[cut]))
                run = run[cut:]
        self.add_turn(run[0].line, self._turn(run))

    def _turn(self, cues: list[_Cue], following: _Cue | None = None) -> DocumentRow:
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

    def _ends(self, cues: list[_Cue], following: _Cue | None) -> dict[int, _Place]:
        worded = [cue for cue in cues if _new_lines(cue)]
        ends = {
            max(_new_lines(cue)): _Place.OPEN
            for cue, later in zip_longest(worded, worded[1:])
            if cue.is_open and (cue.is_weighed or (later and self._needs_joining(cue, later)))
        }
        if worded and following and not _opens_turn(following):
            ends[max(_new_lines(worded[-1]))] = _Place.OPEN if worded[-1].is_open else _Place.CUT
        return ends

    def _needs_joining(self, cue: _Cue, later: _Cue) -> bool:
        is_named = [bool(self._turn([each]).speakers) for each in (cue, later)]
        return not is_named[1] and (is_named[0] or later.pause_after(cue) > _PAUSE)

    def _add_line(self, turn: DocumentRow, line: str) -> None:
        if opening := _OPENING.match(line):
            turn.add_frame(opening[0])
            line = line[opening.end() :]
        if (label := label_of(line)) and label["name"] in self._labels:
            turn.add_label(label, self._unescape(label["name"]))
            line = line[label.end() :]
        position = 0
        for voice in _VOICE.finditer(line):
            turn.add_words(line[position : voice.start()], _MARKS, self._unescape)
            turn.add_label(voice, self._unescape(voice["name"].strip()))
            position = voice.end()
        turn.add_words(line[position:], _MARKS, self._unescape)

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
                old, new = _plain(raw), self._written.get(int(each.said)) or SHORTENED
                raw = raw if new == old else new + line_end(raw)
            elif isinstance(each.label, _Place):
                line = "".join(parts[start:])
                if each.label is not _Place.END and _is_open(line) != (each.label is _Place.OPEN):
                    raw = _GOES_ON if each.label is _Place.OPEN else "."
                self._written[int(each.said)] = _plain(line + raw)
            parts.append(raw)
        return "".join(parts)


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
        elif is_timing and (has_times or len(block) > 1 or "WEBVTT" in "".join(block)):
            cut = len(block) - block[-1].strip().isdecimal()
            yield number - len(block), block[:cut]
            block = block[cut:]
        block.append(line)
        has_times |= is_timing
    if block:
        yield len(lines) + 1 - len(block), block


def _find_labels(cues: list[_Cue]) -> Collection[str]:
    """Zoom starts every cue with a name of any spelling. Elsewhere it must look like one."""
    lines = [
        _OPENING.sub("", line, 1) if _OPENING.match(line) else line
        for c in cues
        for line in _new_lines(c).values()
    ]
    counts = count_labels(lines)
    is_always_named = counts.total() >= max(2, 0.8 * len(cues))
    return {name for name, n in counts.items() if is_always_named or n > 2 or is_name_like(name)}


def _find_repeats(cues: list[_Cue]) -> None:
    """In rolling captions a cue opens with the last lines of the one before."""
    is_timed = any(_WORD_TIME.search(line) for cue in cues for line in cue.payload)
    count = 0
    for earlier, cue in pairwise(cues):
        shown = {_plain(line): earlier.repeats.get(n, n) for n, line in earlier.lines.items()}
        for number, line in cue.lines.items():
            if not (words := _plain(line)):
                continue
            if words not in shown or _WORD_TIME.search(line):
                break
            cue.repeats[number] = shown[words]
        count += any(not _FILLER.search(cue.lines[number]) for number in cue.repeats)
    # Elsewhere a line may be said twice, and a speaker's name may head every cue.
    has_names = names_under_times([line for c in cues for line in (c.head[-1], *c.payload)])
    if has_names or not (is_timed or 3 * count >= len(cues)):
        for cue in cues:
            cue.repeats.clear()


def _find_open_ends(cues: list[_Cue]) -> None:
    is_open = False
    for cue in cues:
        lines = _new_lines(cue)
        cue.is_open = is_open = _is_open(lines[max(lines)]) if lines else is_open


def _is_open(line: str) -> bool:
    """Whether it breaks off in mid-sentence, just after something other than everyday words."""
    if line.rstrip("\r\n").endswith(_GOES_ON):
        return True
    said = _MARKS.sub("", _VOICE.sub("", _FILLER.sub("", line))).strip()
    said = said.lower() if said.isupper() else said[:1].lower() + said[1:]
    words = re.findall(r"[^\s,;:]+", re.sub(r"['’]\w{1,2}\b", "", said))[-3:]
    is_plain = all(english.is_common_word(w) and w not in english.NUMBER_WORDS for w in words)
    return not (_CLOSED.search(said) or (is_plain and all(map(str.islower, words))))


def _ease_of_cutting(earlier: _Cue, cue: _Cue) -> tuple[bool, bool, float]:
    return bool(_new_lines(cue)), not earlier.is_open, round(cue.pause_after(earlier), 3)


def _new_lines(cue: _Cue) -> dict[int, str]:
    return {n: line for n, line in cue.lines.items() if n not in cue.repeats and line.strip()}


def _plain(line: str) -> str:
    return " ".join(_WORD_TIMING.sub("", line).split())


def _opens_turn(cue: _Cue) -> bool:
    return any(map(_OPENING.match, [*_new_lines(cue).values()][:1]))


def _seconds(clock: str) -> float:
    parts = reversed(clock.replace(",", ".").split(":"))
    return sum(float(part) * 60**place for place, part in enumerate(parts))
