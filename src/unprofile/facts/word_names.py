"""People's names that are everyday words too, which the finder misses without a sentence."""

import re

from unprofile.text import english

GIVEN = english.words(
    "basil ben bill blessing bob brook carol charity cliff crystal daisy dale dawn dean don dot"
    " faith fern frank gift gill ginger grace grant guy harry hazel heather holly hope hunter iris"
    " ivy jack jade jasmine jay jean jimmy joy ken lance lily mark martin matt may melody mercy"
    " mike miles nick olive pat patience pearl penny peter poppy precious ray rex rich rob robin"
    " rose rosemary ruby sally sandy sky sue summer terry tom victor violet wade will willow wren"
)
_FAMILY = english.words(
    "archer baker banks barber bell berry best bird bishop black bond booth brooks brown burns bush"
    " butler carpenter carter chambers cook cooper cross day dean field fields fisher fletcher ford"
    " foster fox frost gardener gray green grey hall hart hill hunt hunter king knight lamb lane"
    " long love marsh mason miller mills moon moss page park parks payne pike porter potter price"
    " reed rice rivers rose sharp shepherd short smith snow sparrow stone swift turner walker wall"
    " ward waters weaver webb wells west white winter wolf wood woods young"
)
_PAIR = re.compile(r"(?<![^\W_])(?=([A-Z]\.|[A-Za-z]+) ([A-Za-z]+)(?![^\W_]))")
_CAPITALISED = re.compile(r"\b[^\W\d_a-z][^\W\d_A-Z]+(?:[-'’][A-Z][^\W\d_]+)?\b")
_RANK = re.compile(r"(?i)\b(?:nurse|matron|father|pastor|officer|pc|sgt|cllr)\.? $")
_HOUSEHOLD = re.compile(r"(?i) (?:family|household|residence)\b")
_MEETING = re.compile(r"(?i)\b(?:with|from|by|interview)[ :–-]+$|\($")
_THEIRS = re.compile(r"(?i)['’]s\b|[ :–-]+(?:interview|transcript|diary|notes)\b")
# On its own, each of these is more often a category than a person.
_CATEGORIES = english.words("may summer charity gift sky ginger")


def word_names(text: str) -> list[tuple[int, int]]:
    """Where a full name such as "Rose Hill" or "S. White" stands."""
    return [
        (pair.start(1), pair.end(2))
        for pair in _PAIR.finditer(text)
        if (pair[1].lower() in GIVEN or ("." in pair[1] and not pair[2].islower()))
        and pair[2].lower() in _FAMILY
    ]


def lone_names(text: str) -> list[tuple[int, int]]:
    """Where one word of a title is a name, as in "Nurse Hall", "Hill family" or "Will's notes"."""
    spans = []
    for word in _CAPITALISED.finditer(text):
        key, (start, end) = word[0].lower(), word.span()
        before = max(0, start - 20), start
        if key in _FAMILY or not english.is_common_word(key):
            if (rank := _RANK.search(text, *before)) or _HOUSEHOLD.match(text, end):
                spans.append((rank.start() if rank else start, end))
        elif key in GIVEN and key not in _CATEGORIES:
            if word[0] == text or _MEETING.search(text, *before) or _THEIRS.match(text, end):
                spans.append((start, end))
    return spans
