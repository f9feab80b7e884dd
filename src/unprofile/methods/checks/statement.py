"""A sentence as the cheap checks see it."""

from collections import Counter
from functools import cached_property

from unprofile.text.english import lemmas, words
from unprofile.text.tokens import scan

#: This mark opens a wording that was cut from the middle of a sentence.
MID_SENTENCE = "…"
_CLITICS = words("s m re ve ll d")
_NEGATED = {
    verb: verb for verb in words("do does did is are was were has have had could would should")
}
_NEGATED |= {"ca": "can", "wo": "will", "ai": "is"}
_SPELT_OUT = {f"{stem}nt": f"{verb} not" for stem, verb in _NEGATED.items()}
_SPELT_OUT |= {"cannot": "can not", "im": "i", "ive": "i"}


def _spell_out(low: str) -> str:
    if "'" not in low:
        return _SPELT_OUT.get(low, low)
    stem, _, clitic = low.rpartition("'")
    if clitic in _CLITICS:
        return _spell_out(stem)
    return f"{_NEGATED.get(low[:-3], low[:-3])} not" if low.endswith("n't") else low


def parts_of(word: str) -> list[str]:
    """Split a word into runs of letters, so that "well-known" matches "well known"."""
    if word.isalpha():
        return [word]
    return "".join(letter if letter.isalpha() else " " for letter in word).split()


def forms_of(word: str) -> set[str]:
    return {word}.union(*lemmas(word).values())


class Statement:
    def __init__(self, text: str) -> None:
        self.text = text.replace("’", "'")
        # A Doc would be slower: these tokens need no links, and this runs for every proposal.
        self.tokens = list(scan(self.text.replace(" n't", "n't")))
        #: The text in lower case, with "n't" spelt out and other contracted endings dropped.
        self.folded = ""
        self.words: list[str] = []
        for token in self.tokens:
            if spelt := _spell_out(token.low):
                self.folded += token.space + spelt
                self.words += parts_of(spelt)
        self.counts = Counter(self.words)

    @cached_property
    def forms(self) -> frozenset[str]:
        """Its words and their dictionary forms."""
        return frozenset().union(*map(forms_of, self.counts))

    def count(self, words: frozenset[str]) -> int:
        return sum(self.counts[word] for word in words & self.counts.keys())
