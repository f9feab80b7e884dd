"""Turn word swaps and deletions into edits that keep case, spacing and punctuation."""

import re
from collections.abc import Mapping, Sequence

from unprofile.research.words import Word
from unprofile.text.edits import Edit

_SENTENCE_START = re.compile(r"(?:\A|[.!?…\n])[\s\"'“‘(\[*_>-]*\Z")
_LOOK_BACK = 20
_CLOSERS = ".,;:!?)]”\r\n"
_BLANKS = " \t"


def swap_edits(text: str, swaps: Mapping[Word, str], reason: str) -> list[Edit]:
    cased = not text.islower()
    return [
        Edit(word.start, word.end, text[word.start : word.end], after, reason)
        for word in sorted(swaps)
        if (after := _cased_like(text, word, swaps[word], cased)) != text[word.start : word.end]
    ]


def deletion_edits(text: str, words: Sequence[Word], doomed: set[Word], reason: str) -> list[Edit]:
    """Delete each run of words with the blanks on one side, and pass its capital on."""
    edits: list[Edit] = []
    index = 0
    while index < len(words):
        first = last = words[index]
        index += 1
        if first not in doomed:
            continue
        while index < len(words) and words[index] in doomed:
            if text[last.end : words[index].start].strip(_BLANKS):
                break
            last, index = words[index], index + 1
        start, end, after = first.start, last.end, ""
        while end < len(text) and text[end] in _BLANKS:
            end += 1
        if end == last.end and (end == len(text) or text[end] in _CLOSERS):
            floor = edits[-1].end if edits else 0
            while start > floor and text[start - 1] in _BLANKS:
                start -= 1
        elif index < len(words) and words[index].start == end:
            heir = text[end : words[index].end]
            if text[start].isupper() and heir.islower() and _starts_sentence(text, start):
                end, after = words[index].end, heir.capitalize()
        edits.append(Edit(start, end, text[start:end], after, reason))
    return edits


def _cased_like(text: str, word: Word, new: str, cased: bool) -> str:
    old = text[word.start : word.end]
    if "’" in old:
        new = new.replace("'", "’")
    if len(old) > 1 and old.isupper():
        return new.upper()
    # The capital of "I" belongs to the word, not to its place.
    capital = old[0].isupper() and (not _is_i(word.key) or _starts_sentence(text, word.start))
    return new[0].upper() + new[1:] if capital or (cased and _is_i(new)) else new


def _is_i(word: str) -> bool:
    return word == "i" or word.startswith(("i'", "i’"))


def _starts_sentence(text: str, position: int) -> bool:
    return _SENTENCE_START.search(text, max(0, position - _LOOK_BACK), position) is not None
