"""Tell a speaker's label from the first words of a line."""

import re
from collections import Counter
from collections.abc import Iterable

TIME = r"\d{1,2}:\d{1,2}(?::\d{1,2})?(?:[.,]\d{1,3})?(?: ?[AaPp][Mm])?"
_NAME = r"(?P<name>\[\w+(?: \d+)?\]|[^\W\d_][^\s:]{0,29}(?: [^\s:]{1,30}){0,5}?)"
_STAMP = rf"[\[(#]?{TIME}(?: ?-+>? ?{TIME})?[\])#]?"
_LABELS = (
    # "Joan: words", with a time before or after the name.
    re.compile(rf"\s*(?:{_STAMP}[\s-]+)?{_NAME}(?:\s{{1,3}}{_STAMP})? ?:(?:[ \t]+|(?=[\r\n])|$)"),
    # "Joan  0:03" or "[Joan] 10:15:02" on a line of its own, as Teams, Otter and Zoom write it.
    re.compile(rf"\s*\[?{_NAME}(?:\]\s+|\s{{2,8}}|\t| (?=[\[(])){_STAMP}[ \t]*(?=[\r\n]|$)"),
)
_ROLE = re.compile(
    r"(?i)(?:interviewe[er]|moderator|facilitator|researcher|participant|respondent|(?:unknown )?"
    r"speaker|narrator|host|guest|caller|agent|customer|client|therapist|teacher|student|doctor"
    r"|patient|all|everyone|both|unknown|int|mod|resp|[a-z])[ _#-]?(?:\d+|(?<= )[a-z])?"
    r"|\[\w+(?: \d+)?\]"
)
_HEADING = re.compile(
    r"(?i)notes?|edit|update|ps|p\.s\.?|tl;?dr|pros?|cons?|date|time|place|location|subject|title"
    r"|re|to|from|cc|source|summary|example|warning|tip|duration|present|attendees|name|age|gender"
    r"|(?:step|part|chapter|day|figure|table) \d+"
)
_PARTICLES = {"de", "van", "von", "der", "den", "da", "di", "la", "al", "el", "bin", "to", "of"}


def label_of(line: str) -> re.Match[str] | None:
    """What may be a label at the start of a line. The group `name` is the speaker."""
    return next(filter(None, (pattern.match(line[:200]) for pattern in _LABELS)), None)


def count_labels(lines: Iterable[str]) -> Counter[str]:
    names = (label["name"] for line in lines if (label := label_of(line)))
    return Counter(name for name in names if not _HEADING.fullmatch(name))


def find_speakers(lines: Iterable[str]) -> set[str]:
    """The speakers of a text. None, unless it reads as an exchange between some."""
    lines = [line for line in lines if line.strip()]
    counts = count_labels(lines)
    speakers = {n: c for n, c in counts.items() if is_name_like(n) or (c > 1 and " " not in n)}
    turns = sum(speakers.values())
    recurring = sum(count for count in speakers.values() if count > 1)
    is_exchange = (
        (turns == len(lines) > 1)
        or any(is_role(name) and (len(name) > 1 or turns > 1) for name in speakers)
        or (recurring >= max(2, turns / 2) and turns > 2)
    )
    return set(speakers) if is_exchange and turns * 40 >= len(lines) else set()


def is_name_like(label: str) -> bool:
    words = re.sub(r" ?\([^()]*\)", "", label).split()
    return is_role(label) or all(not word[0].islower() or word in _PARTICLES for word in words)


def is_role(label: str) -> bool:
    """Such as "Interviewer", "P2" or a mask, which names nobody."""
    return _ROLE.fullmatch(label) is not None
