"""Tell a speaker's label from a cover sheet's, and from the first words of a line."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import groupby

from unprofile.facts.headings import Holds, holds_by_heading
from unprofile.facts.word_names import GIVEN
from unprofile.text import english
from unprofile.text.identifiers import MASK

TIME = r"\d{1,2}:\d{1,2}(?::\d{1,2})?(?:[.,]\d{1,3})?(?: ?[AaPp][Mm])?"
TIME_RANGE = rf"{TIME} ?-+> ?{TIME}"
_STAND_IN = rf"{MASK}|person-[0-9a-f]{{8,16}}"
_NAME = r"(?P<name>\[\w+(?: \d+)?\]|[^\W\d_][^\s:*]{0,29}(?:[ \xa0][^\s:*]{1,30}){0,5}?)"
# Markdown sets a label in bold.
_BOLD = r"\*{0,2}"
_STAMP = rf"[\[(#]?{TIME}(?: ?-+>? ?{TIME})?[\])#]?"
_LABELS = (
    # "10:15:02 From Joan to Everyone:", as Zoom saves a chat.
    re.compile(
        rf"\s*{TIME}\s+From\s+{_NAME}(?:\s+[Tt]o\s+(?:Everyone ?:[ \t]*|(?=.*:))|\s?:[ \t]*)"
    ),
    # "Joan: words", with a time before or after the name.
    re.compile(
        rf"\s*(?:{_STAMP}[\s-]+)?{_BOLD}{_NAME}{_BOLD}(?:\s{{1,3}}{_STAMP})?{_BOLD}\s?:{_BOLD}"
        r"(?:[ \t\xa0]+|(?=[\r\n])|$)"
    ),
    # "Joan  0:03" or "[Joan] 10:15:02" on a line of its own, as Teams, Otter and Zoom write it.
    re.compile(rf"\s*\[??{_NAME}(?:\]\s+|\s{{2,8}}|\t| (?=[\[(])){_STAMP}[ \t]*(?=[\r\n]|$)"),
)
_ROLE = re.compile(
    r"(?i)(?:interviewe[er]|moderator|facilitator|researcher|participant|respondent|(?:unknown )?"
    r"speaker|narrator|host|guest|caller|agent|customer|client|therapist|teacher|student|doctor"
    r"|patient|all|everyone|both|unknown|int|mod|resp|[a-z])[ _#-]?(?:\d+|(?<= )[a-z])?"
    rf"|{_STAND_IN}"
)
_HEADING = re.compile(
    r"(?i)notes?|edit|update|ps|p\.s\.?|tl;?dr|pros?|cons?|date|time|place|location|subject|title"
    r"|re|to|from|cc|source|summary|example|warning|tip|duration|present|attendees|name|age|gender"
    r"|study|project|interview|session|recording|file|filename|language|setting|venue|site|topic"
    r"|length|consent|version|method|mode|pseudonym|participants|speakers|interviewers|keywords"
    r"|info|warn|error|debug|(?:step|part|chapter|day|figure|table) \d+"
)
_PARTICLES = {"de", "van", "von", "der", "den", "da", "di", "la", "al", "el", "bin", "to", "of"}
#: "Date of birth: 14/02/1981". A time is no label, and a tab or " = " does for the colon.
FIELD = re.compile(
    rf"\s*(?:[-*•] )?{_BOLD}(?P<label>[^\W\d_][^\s:=*]{{0,29}}(?:[ \xa0][^\s:=*]{{1,30}}){{0,5}}?)"
    rf"{_BOLD}(?:\s?:{_BOLD}(?:[ \t\xa0]+|(?=\s*$))| = |\t+(?!\d+:\d))(?P<value>(?:[^\r\n]*\S)?)"
)
_TIME_LINE = re.compile(TIME_RANGE)
_TIMED = re.compile(r"(?:\[[^\]]+\] |\[)?\d\d?:\d\d:\d\d")
_ALONE = re.compile(rf"{_NAME}(?<![.,?!…])")
_AFTER_NAME = re.compile(r" ?\(|[;\t]| [-–|] |  |, (?![A-Z][a-z]+$)")
# No form is filled in with these.
_SAID = re.compile(
    r"[?!]$|\b(?:I|(?i:you|your|we|me|my|it|is|was|that|hi|hello|hey|thanks?|welcome|ok|okay|yeah"
    r"|good (?:morning|afternoon|evening)))\b"
)
_MAX_VALUE_WORDS, _MAX_COVER_LINES = 14, 60


class _Line(Enum):
    TEXT = auto()
    TURN = auto()
    #: Its label is one that forms have.
    FIELD = auto()
    #: It gives the name of a role.
    CAST = auto()
    #: Among fields these are fields: a role's first few words, and a label that stands only once.
    ROLE = auto()
    ODD = auto()


class Speakers(set[str]):
    """The labels of a text's speakers, with what else it takes to read the text once through."""

    def __init__(self) -> None:
        super().__init__()
        #: The lines of cover sheets, stripped. Each is struck off as it is read.
        self.fields: Counter[str] = Counter()
        #: The names that stand on a line of their own.
        self.alone: set[str] = set()

    def label_of(self, line: str) -> re.Match[str] | None:
        if line.strip() in self.alone:
            return re.match(r"\s*(?P<name>.*\S)", line)
        label = label_of(line) if self else None
        return label if label and label["name"] in self else None


def label_of(line: str) -> re.Match[str] | None:
    """What may be a label at the start of a line. The group `name` is the speaker."""
    return next(filter(None, (pattern.match(line[:200]) for pattern in _LABELS)), None)


def count_labels(lines: Iterable[str]) -> Counter[str]:
    names = (label["name"] for line in lines if (label := label_of(line)))
    return Counter(name for name in names if not _HEADING.fullmatch(name))


def find_speakers(lines: Iterable[str]) -> Speakers:
    """The speakers of a text. None, unless it reads as an exchange between some."""
    lines = [line.strip() for line in lines if line.strip()]
    found = Speakers()
    found.fields.update(_cover_lines(lines))
    found.alone = names_under_times(lines) or _names_over_turns(lines)
    said = list((Counter(lines) - found.fields).elements())
    counts = count_labels(said)
    # Beside a time, a label is a speaker's however it is spelt.
    timed = count_labels(line for line in said if _TIMED.match(line))
    speakers = {
        n: c for n, c in counts.items() if is_name_like(n) or n in timed or (c > 1 and " " not in n)
    }
    turns = sum(speakers.values())
    recurring = sum(count for count in speakers.values() if count > 1)
    is_exchange = (
        (turns == len(said) > 1)
        or timed.total() >= max(2, len(said) / 3)
        or any(is_role(name) and (len(name) > 1 or turns > 1) for name in speakers)
        or (recurring >= max(2, turns / 2) and turns > 2)
    )
    found.update(found.alone or (speakers if is_exchange and turns * 40 >= len(said) else ()))
    # In running text, "Edit: more below" is the writer's own words.
    if not (found or any(map(is_personal, found.fields))):
        found.fields.clear()
    return found


def is_personal(line: str) -> bool:
    """Whether a line that matches `FIELD` has a label that asks about someone."""
    label, value = FIELD.match(line).group("label", "value")  # type: ignore[union-attr]
    holds = holds_by_heading(label)
    return bool(value and holds and holds.fact) or bool(cast_name(label, value))


def names_under_times(lines: Sequence[str]) -> set[str]:
    """The speakers in Teams' older layout: a line of times, a line with a name, then the words."""
    lines = [line.strip() for line in lines if line.strip()]
    is_time = [_TIME_LINE.match(line) is not None for line in lines]
    firsts = [
        lines[at + 1]
        for at in range(len(lines) - 2)
        if is_time[at : at + 3] == [True, False, False] and _ALONE.fullmatch(lines[at + 1])
    ]
    counts = Counter(firsts)
    named = sum(n for name, n in counts.items() if is_role(name) or is_name(name))
    is_layout = named >= 0.6 * sum(is_time) and len(counts) <= max(4, len(firsts) / 2)
    return set(counts) if is_layout else set()


def _names_over_turns(lines: Sequence[str]) -> set[str]:
    """The speakers of a script, in which each name has a line of its own above the words."""

    def is_speaker(line: str) -> bool:
        return is_role(line) or is_name(line.title() if line.isupper() else line)

    alone = [_ALONE.fullmatch(line) and (line.isupper() or is_speaker(line)) for line in lines]
    pairs = zip(lines, alone, alone[1:], strict=False)
    counts = Counter(line for line, is_alone, is_next in pairs if is_alone and not is_next)
    recurring = [name for name, count in counts.items() if count > 1]
    named = sum(counts[name] for name in recurring if is_speaker(name))
    is_layout = len(recurring) > 1 and 2 * named > counts.total() > len(lines) / 5
    return {name for name in counts if len(name.split()) < 4} if is_layout else set()


def cast_name(label: str, value: str) -> str:
    """The name that a value starts with, if a cover sheet says by it who a role is."""
    name = _AFTER_NAME.split(value)[0]
    is_cast = is_role(label) and not label.startswith(("[", "person-")) and is_name(name)
    return name if is_cast and not (_SAID.search(value) or value.endswith((".", "…"))) else ""


def _cover_lines(lines: Sequence[str]) -> Iterator[str]:
    """Those that are fields: most of what stands above the first turn, and plain ones anywhere."""
    kinds = list(_kinds_of(lines))
    top = next((at for at, kind in enumerate(kinds) if kind is _Line.TURN), len(kinds))
    top = min(top, _MAX_COVER_LINES)
    last = max((at for at in range(top) if kinds[at] is _Line.FIELD), default=-1)
    top = next((at for at in range(last + 1, top) if kinds[at] is _Line.ROLE), top)
    for line, kind in zip(lines[:top], kinds, strict=False):
        if kind is not _Line.TEXT and (last >= 0 or kind is _Line.CAST):
            yield line
    below = zip(lines[top:], kinds[top:], strict=True)
    for is_form, pairs in groupby(below, lambda pair: pair[1] in (_Line.FIELD, _Line.CAST)):
        run = dict(pairs)
        yield from run if is_form and _Line.FIELD in run.values() else ()


def _kinds_of(lines: Sequence[str]) -> Iterator[_Line]:
    fields = [FIELD.match(line) for line in lines]
    values: dict[str, list[str]] = {}
    for each in filter(None, fields):
        values.setdefault(each["label"], []).append(each["value"])
    is_form = {label: _is_form_label(label, own) for label, own in values.items()}
    seen = set()
    for line, field in zip(lines, fields, strict=True):
        label, value = (field["label"], field["value"]) if field else ("", "")
        is_short = len(value.split()) <= _MAX_VALUE_WORDS and not _SAID.search(value)
        if field and is_form[label]:
            holds = holds_by_heading(label)
            is_personal = holds and holds.fact and len(value.split()) <= _MAX_VALUE_WORDS
            is_plain = is_short and not value.endswith(".")
            yield _Line.FIELD if is_plain or is_personal else _Line.TEXT
        elif field and cast_name(label, value):
            yield _Line.CAST
        elif field and value and is_short and not value.endswith(".") and label not in seen:
            is_word = all(map(english.is_common_word, re.findall(r"[^\W\d]+", label.lower())))
            is_once = len(values[label]) == 1 and len(values) > 1 and not _is_known_name(label)
            yield _Line.ROLE if is_role(label) else _Line.ODD if is_word and is_once else _Line.TURN
        else:
            speaker = label_of(line)
            is_turn = (speaker and is_name_like(speaker["name"])) or _TIME_LINE.match(line)
            yield _Line.TURN if is_turn else _Line.TEXT
        seen.add(label)


def _is_form_label(label: str, values: list[str]) -> bool:
    """Faith and Manager may be either, and a speaker is the one who says something."""
    if _HEADING.fullmatch(label):
        return True
    if is_role(label) or (holds := holds_by_heading(label)) is None:
        return False
    if len(values) > 1:
        return not any(_SAID.search(value) or value.endswith(".") for value in values)
    return not (_SAID.search(values[0]) and (holds is Holds.NAME or _is_known_name(label)))


def _is_known_name(label: str) -> bool:
    return label.lower() in english.proper_names() or label.lower() in GIVEN


def is_name(text: str) -> bool:
    """Stricter than `is_name_like`, since a greeting or a common word is no name."""
    if re.fullmatch(_STAND_IN, text):
        return True
    words = re.findall(r"[^\W\d_]+", text.lower())
    is_word = len(words) == 1 and english.is_common_word(words[0]) and not _is_known_name(text)
    grammar = [w for w in words if len(w) > 1 and w in english.FUNCTION_WORDS]
    is_worded = is_word or _SAID.search(text) or {*grammar} - GIVEN - _PARTICLES
    return 0 < len(words) <= 6 and text[0].isalpha() and is_name_like(text) and not is_worded


def is_rare_name(text: str) -> bool:
    """Two or three words with capitals that are no English. Alone, the finder may doubt them."""
    words = text.lower().split(maxsplit=3)
    if not (1 < len(words) < 4 and text.istitle() and all(map(str.isalpha, words))):
        return False
    is_english = any(map(english.is_common_word, words))
    return not is_english and any(word not in english.frequencies() for word in words)


def is_name_like(label: str) -> bool:
    words = re.sub(r" ?\([^()]*\)", "", label).split()
    return is_role(label) or all(not word[0].islower() or word in _PARTICLES for word in words)


def is_role(label: str) -> bool:
    """Such as "Interviewer", "P2" or a mask, which names nobody."""
    return bool(_ROLE.fullmatch(label) or _ROLE.fullmatch(label.strip("[]")))
