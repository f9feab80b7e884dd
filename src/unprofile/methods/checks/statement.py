"""A sentence as the cheap checks see it."""

import re
from collections import Counter
from functools import cached_property

from unprofile.text.english import lemmas

#: Starts a wording that is cut from the middle of a sentence.
MID_SENTENCE = "…"
_WORD = re.compile(r"[^\W\d_]+")
_CONTRACTIONS = [
    (re.compile(r"\bcan ?not\b|\bca ?n't\b|\bcant\b"), "can not"),
    (re.compile(r"\bwo ?n't\b|\bwont\b"), "will not"),
    (re.compile(r"\bai ?n'?t\b"), "is not"),
    (re.compile(r"\b(do|does|did|is|are|was|were|has|have|had|[cw]ould|should)nt\b"), r"\1 not"),
    (re.compile(r" ?n't\b"), " not"),
    (re.compile(r"\bi(?:m|ve)\b"), "i"),
    (re.compile(r" ?'(?:s|m|re|ve|ll|d)\b"), ""),
]


def forms_of(word: str) -> set[str]:
    return {word}.union(*lemmas(word).values())


class Statement:
    def __init__(self, text: str) -> None:
        self.text = text.replace("’", "'")

    @cached_property
    def folded(self) -> str:
        """In lower case, with "not" spelt out and other clitics dropped."""
        text = self.text.lower()
        for pattern, replacement in _CONTRACTIONS:
            text = pattern.sub(replacement, text)
        return text

    @cached_property
    def words(self) -> list[str]:
        return _WORD.findall(self.folded)

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(self.words)

    @cached_property
    def forms(self) -> frozenset[str]:
        """Its words and their dictionary forms."""
        return frozenset().union(*map(forms_of, self.counts))

    def count(self, words: frozenset[str]) -> int:
        return sum(self.counts[word] for word in words & self.counts.keys())
