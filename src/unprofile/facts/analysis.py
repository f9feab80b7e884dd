"""One text cut into words, once, for every step that finds or hides facts."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from functools import cached_property

from unprofile.result import Fact
from unprofile.text.identifiers import MASK

#: What every accent that is typed apart from its letter is folded to.
_ACCENT = "\u0301"
_LETTERS = rf"[^\W_]+(?:{_ACCENT}+[^\W_]*)*"
# Hyphens are left out, so that "part-time" and "part time" read alike.
_WORD = re.compile(
    rf"{MASK}|(?<=\w) ?' ?(?:s|m|re|ve|d|ll|t)\b|{_LETTERS}(?:'[^\W\d_]{{3,}})?"
    r"|(?<!\w)-|-(?!\w)|[^\s_-]|\n"
)
_HASHTAG_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|.")
_STOPS = frozenset(".!?\n…;")
_TITLES = frozenset(["mr", "mrs", "ms", "dr", "prof", "st", "no", "rev"])


class _Folding(dict[int, str]):
    """One character for one, so that offsets hold: no case, accents or typographic marks."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        category = unicodedata.category(char)
        if char in "’‘´ʼ":
            folded = "'"
        elif category in ("Zs", "Cf"):
            folded = " "
        elif char in "‐‑–−":
            folded = "-"
        elif category[0] == "M":
            folded = _ACCENT
        elif category[0] == "L" or category == "Nd":
            folded = unicodedata.normalize("NFKD", char)[0].lower()[0]
        else:
            folded = char
        self[code] = folded
        return folded


_FOLDING = _Folding()


class Analysis:
    def __init__(self, text: str) -> None:
        self.text = text
        #: The text in lower case and plain characters, at the same offsets.
        self.folded = text.lower() if text.isascii() else text.translate(_FOLDING)
        spans = [match.span() for match in _WORD.finditer(self.folded)]
        if "#" in text:
            spans = [part for span in spans for part in self._split_hashtag(*span)]
        self.starts = [start for start, _ in spans]
        self.ends = [end for _, end in spans]
        #: Folded words, marks, masks and endings such as "'s".
        self.words = [self.folded[start:end] for start, end in spans]
        if _ACCENT in self.folded:
            self.words = [word.replace(_ACCENT, "") or word for word in self.words]
        if " '" in self.folded or "' " in self.folded:
            self.words = [word.replace(" ", "") if "'" in word else word for word in self.words]

    def _split_hashtag(self, start: int, end: int) -> list[tuple[int, int]]:
        if start and self.text[start - 1] == "#" and self.text[start:end].isalnum():
            return [match.span() for match in _HASHTAG_WORD.finditer(self.text, start, end)]
        return [(start, end)]

    def word(self, index: int) -> str:
        """The word, or "" beyond either end of the text."""
        return self.words[index] if 0 <= index < len(self.words) else ""

    def typed(self, index: int) -> str:
        return self.text[self.starts[index] : self.ends[index]] if self.word(index) else ""

    def word_range(self, start: int, end: int) -> tuple[int, int]:
        """`first:stop` of the words that these characters touch."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end)

    def fact(self, first: int, stop: int, kind: str, detail: str = "") -> Fact:
        return self.fact_at(self.starts[first], self.ends[stop - 1], kind, detail)

    def fact_at(self, start: int, end: int, kind: str, detail: str = "") -> Fact:
        return Fact(start, end, self.text[start:end], kind, detail)

    def ends_sentence(self, index: int) -> bool:
        word = self.words[index]
        if word != ".":
            return word in _STOPS
        previous, end = self.word(index - 1), self.ends[index]
        is_decimal = previous.isdigit() and self.folded[end : end + 1].isdigit()
        return not (previous in _TITLES or is_decimal or self.is_initial(index - 1))

    def is_initial(self, index: int) -> bool:
        typed = self.typed(index)
        return len(typed) == 1 and typed.isupper() and typed != "I"

    def opens_sentence(self, index: int) -> bool:
        """Whether a capital here says nothing: after a stop, a colon, a quote or an emoji."""
        previous = self.word(index - 1)
        if previous == ".":
            return self.ends_sentence(index - 1)
        return not (previous[:1].isalnum() or previous[:1] in (",", "&", "'", "/", "(", "["))

    def is_capitalised(self, index: int) -> bool:
        """Whether it has a capital, other than by being among words that are all capitals."""
        return self.typed(index)[:1].isupper() and not self.is_shouted(index)

    def is_shouted(self, index: int) -> bool:
        if len(self.word(index)) < 2 or not self.typed(index).isupper():
            return False
        around = (self.typed(index - 1), self.typed(index + 1))
        return any(len(word) > 1 and word.isupper() for word in around)

    def is_in_hashtag(self, index: int) -> bool:
        start = self.starts[index]
        return re.search(r"#\w*$", self.text[max(0, start - 40) : start]) is not None

    @cached_property
    def has_digits(self) -> bool:
        return re.search(r"\d", self.folded) is not None

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(self.words)
