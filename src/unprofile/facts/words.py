"""A Doc's tokens as the finder looks them up: folded, and with compounds taken apart."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property

from unprofile.text.clauses import starts_sentence
from unprofile.text.doc import Doc
from unprofile.text.fact import Fact
from unprofile.text.identifiers import MASK
from unprofile.text.tokens import Kind, Token

#: Every combining accent is folded to this one.
_ACCENT = "\u0301"
# The parts of a token. Hyphens are left out, so that "part-time" and "part time" read alike.
_PART = re.compile(
    rf"{MASK}|'(?:s|m|re|ve|d|ll|t)\b|[^\W_]+(?:{_ACCENT}+[^\W_]*)*(?:'[^\W\d_]{{3,}})?"
    r"|(?<!\w)-|-(?!\w)|[^\s_-]|\n"
)
_HASHTAG_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|.")


class _Folding(dict[int, str]):
    """Folds away case, accents and typography. One character gives one, so offsets stay valid."""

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


class Words:
    def __init__(self, doc: Doc) -> None:
        """Any edits of the Doc must have been settled."""
        self.doc = doc
        self.text = text = doc.original
        #: The text in lower case and plain characters, at the same offsets.
        self.folded = text.lower() if text.isascii() else text.translate(_FOLDING)
        spans = [(token, *span) for token in doc for span in self._parts(token)]
        self._tokens = [token for token, _, _ in spans]
        self.starts = [start for _, start, _ in spans]
        self.ends = [end for _, _, end in spans]
        #: Folded words, marks, masks and endings such as "'s".
        self.keys = [self.folded[start:end] for _, start, end in spans]
        if _ACCENT in self.folded:
            self.keys = [key.replace(_ACCENT, "") or key for key in self.keys]

    @classmethod
    def of(cls, phrase: str) -> "Words":
        return cls(Doc(phrase))

    def _parts(self, token: Token) -> Iterator[tuple[int, int]]:
        start, end = token.start, token.start + len(token.text)
        if token.text.isalpha() and token.text.isascii():
            yield start, end
        elif token.text[0] == "#" and token.text[1:].isalnum() and token.text.isascii():
            yield from (match.span() for match in _HASHTAG_PART.finditer(self.text, start, end))
        else:
            yield from (match.span() for match in _PART.finditer(self.folded, start, end))

    def key(self, index: int) -> str:
        """The word, or "" beyond either end of the text."""
        return self.keys[index] if 0 <= index < len(self.keys) else ""

    def typed(self, index: int) -> str:
        return self.text[self.starts[index] : self.ends[index]] if self.key(index) else ""

    def word_range(self, start: int, end: int) -> tuple[int, int]:
        """Return the range `first:stop` of the words that these characters touch."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end)

    def fact(self, first: int, stop: int, kind: str, detail: str = "") -> Fact:
        return self.fact_at(self.starts[first], self.ends[stop - 1], kind, detail)

    def fact_at(self, start: int, end: int, kind: str, detail: str = "") -> Fact:
        return Fact(start, end, self.text[start:end], kind, detail)

    def opens_sentence(self, index: int) -> bool:
        """Whether any word may have a capital here: after a stop, colon, quote or emoji."""
        token = self._tokens[index]
        is_set_off = token.prev.kind is Kind.EMOJI or token.prev.text in tuple(':;"“«¿¡-–—*')
        return starts_sentence(token) or is_set_off

    def is_capitalised(self, index: int) -> bool:
        """Whether it has a capital, other than by being among words that are all capitals."""
        typed, around = self.typed(index), (self.typed(index - 1), self.typed(index + 1))
        is_shouted = typed[1:].isupper() and any(word[1:].isupper() for word in around)
        return typed[:1].isupper() and not is_shouted

    @cached_property
    def has_digits(self) -> bool:
        return re.search(r"\d", self.folded) is not None
