"""Texts as neural models are shown them: spaced alike, so that spacing earns no score."""

import re
from difflib import SequenceMatcher

from unprofile.profiles.ngrams import normalise

_TIGHT = re.compile(r" (?=[.,!?;:%)\]])|(?<=[$(\[#@]) | (?=[-/] \w)(?<=\w )|(?<=\w [-/]) (?=\w)")
_INSIDE_NUMBER = re.compile(r"(?<=\d[.,:]) (?=\d)")
_QUOTED = re.compile(r'" ([^"]{1,500}?) "')
_CAPITAL = re.compile(r"^\w|(?<=[.!?] )\w|\bi\b")
_SENTENCE_ENDS = {".", "!", "?"}


def detokenise(plain: str) -> str:
    """A normalised text, with ordinary spacing and a capital at each sentence's start."""
    return _CAPITAL.sub(lambda match: match[0].upper(), _tighten(plain))


def respace(text: str) -> str:
    """The text with ordinary spacing, and its own capitals."""
    return _tighten(normalise(text, lower=False))


def _tighten(tokens: str) -> str:
    return _QUOTED.sub(r'"\1"', _INSIDE_NUMBER.sub("", _TIGHT.sub("", tokens)))


def opening_passages(before: str, after: str, tokens: int) -> tuple[str, str]:
    """The openings of two normalised texts, cut where both have got to the same point."""
    old, new = before.split(), after.split()
    if max(len(old), len(new)) <= tokens:
        return before, after
    blocks = SequenceMatcher(None, old[:tokens], new[:tokens], autojunk=False).get_matching_blocks()
    # A lone shared token may be chance, so cuts fall inside longer shared runs.
    anchors = [(i + n + 1, j + n + 1) for i, j, size in blocks for n in range(1, size)]
    anchors = [(i, j) for i, j in anchors if max(i, j) >= tokens / 3]
    sentence_ends = [(i, j) for i, j in anchors if old[i - 1] in _SENTENCE_ENDS]
    share = tokens / max(len(old), len(new))
    i, j = (sentence_ends or anchors or [(round(len(old) * share), round(len(new) * share))])[-1]
    return " ".join(old[: max(i, 1)]), " ".join(new[: max(j, 1)])
