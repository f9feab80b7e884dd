"""The cues of a caption file: their speakers, their repeated lines, and where they break off."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from unprofile.tables.marks import MARKS, NOTES, REMOVED, SHORTENED
from unprofile.tables.speakers import count_labels, is_name_like, names_under_times
from unprofile.text import english

CLOCK = r"(?:\d{1,4}:)?\d{1,2}:\d{1,2}[.,]\d{1,3}"
TIMING = re.compile(rf"\s*({CLOCK})\s*-->\s*({CLOCK})")
VOICE = re.compile(r"<v(?:\.[\w.-]+)?[ \t]+(?P<name>[^<>]{1,200})>")
OPENING = re.compile(r"(?:-|>>|&gt;&gt;) ?")
_TAG = (
    rf"</?(?i:[cibusv]|ruby|rt|br ?/?|lang(?: [a-z]{{2,3}}(?:-\w{{2,4}}){{0,2}})?)(?:\.[\w.-]+)?>"
    rf"|<{CLOCK}>|</?(?i:font)(?: \w+=[^<>]{{0,100}})?>|\{{\\[^{{}}]{{0,80}}\}}"
)
CUE_MARKS = re.compile(f"{_TAG}|{MARKS}|{NOTES}")
_WORD_TIME = re.compile(f"<{CLOCK}>")
_FILLER = re.compile(f"{re.escape(REMOVED)}|{re.escape(SHORTENED)}")
_WORD_TIMING = re.compile(rf"<{CLOCK}>|</?c(?:\.[\w.-]+)?>")
_CLOSED = re.compile(r"(?:[?!]|(?<!\.)(?<!\b[A-Z])(?<!\b[DMS][rst])(?<!\bMrs)\.)[\"”’')]*$")
#: Ends a rewritten cue that the next one went on from, if its new words no longer show that.
GOES_ON = "\t"


@dataclass
class Cue:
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

    def pause_after(self, earlier: "Cue") -> float:
        return _seconds(self.timing[1]) - _seconds(earlier.timing[2])


def paragraphs(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Blocks between blank lines. A line of times starts one too, as the standard says."""
    block: list[str] = []
    has_times = False
    for number, line in enumerate(lines, 1):
        is_timing = TIMING.match(line) is not None
        # YouTube opens a cue with a line that holds one space.
        is_blank = line.isspace() and not (line[0] == " " and has_times and TIMING.match(block[-1]))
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


def find_labels(cues: list[Cue]) -> Collection[str]:
    """Zoom starts every cue with a name of any spelling. Elsewhere it must look like one."""
    lines = [
        OPENING.sub("", line, 1) if OPENING.match(line) else line
        for c in cues
        for line in new_lines(c).values()
    ]
    counts = count_labels(lines)
    is_always_named = counts.total() >= max(2, 0.8 * len(cues))
    return {name for name, n in counts.items() if is_always_named or n > 2 or is_name_like(name)}


def find_repeats(cues: list[Cue]) -> None:
    """In rolling captions a cue opens with the last lines of the one before."""
    is_timed = any(_WORD_TIME.search(line) for cue in cues for line in cue.payload)
    count = 0
    for earlier, cue in pairwise(cues):
        shown = {plain_line(line): earlier.repeats.get(n, n) for n, line in earlier.lines.items()}
        for number, line in cue.lines.items():
            if not (words := plain_line(line)):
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


def find_open_ends(cues: list[Cue]) -> None:
    is_open = False
    for cue in cues:
        lines = new_lines(cue)
        cue.is_open = is_open = breaks_off(lines[max(lines)]) if lines else is_open


def breaks_off(line: str) -> bool:
    """Whether it breaks off in mid-sentence, just after something other than everyday words."""
    if line.rstrip("\r\n").endswith(GOES_ON):
        return True
    said = CUE_MARKS.sub("", VOICE.sub("", _FILLER.sub("", line))).strip()
    said = said.lower() if said.isupper() else said[:1].lower() + said[1:]
    words = re.findall(r"[^\s,;:]+", re.sub(r"['’]\w{1,2}\b", "", said))[-3:]
    is_plain = all(english.is_common_word(w) and w not in english.NUMBER_WORDS for w in words)
    return not (_CLOSED.search(said) or (is_plain and all(map(str.islower, words))))


def ease_of_cutting(earlier: Cue, cue: Cue) -> tuple[bool, bool, float]:
    return bool(new_lines(cue)), not earlier.is_open, round(cue.pause_after(earlier), 3)


def new_lines(cue: Cue) -> dict[int, str]:
    return {n: line for n, line in cue.lines.items() if n not in cue.repeats and line.strip()}


def plain_line(line: str) -> str:
    return " ".join(_WORD_TIMING.sub("", line).split())


def opens_turn(cue: Cue) -> bool:
    return any(map(OPENING.match, [*new_lines(cue).values()][:1]))


def _seconds(clock: str) -> float:
    parts = reversed(clock.replace(",", ".").split(":"))
    return sum(float(part) * 60**place for place, part in enumerate(parts))
