"""The words around a place in a text, and questions to ask of them.

A question is a regular expression over whole words, with one space between them. They are folded
and spelt out ("I'm" reads "i am"), marks are words too, and START and END bound the sentence.
"""

import re
from functools import cache, cached_property

from unprofile.facts.analysis import Analysis

#: In a question, any one word that is not a mark.
WORD = r"(?:[^\W_]+|\[[\w ]+\])"
_REACH = 14
_TIE = re.compile(r"[-/][a-z]")
_SPELT_OUT = {
    "'m": "am",
    "'re": "are",
    "'ve": "have",
    "'t": "not",
    "'ll": "will",
    "&": "and",
    "n": "and",
    "im": "i am",
    "ive": "i have",
    "hes": "he is",
    "shes": "she is",
    "whos": "who is",
    "youre": "you are",
    "theyre": "they are",
    "weve": "we have",
    "dont": "do not",
    "didnt": "did not",
    "doesnt": "does not",
    "isnt": "is not",
    "wasnt": "was not",
    "havent": "have not",
}


def up_to(count: int, but_not: str = "") -> str:
    """In a question, a few words, each after its space: `"my" + up_to(2)`."""
    barred = f"(?!(?:{but_not}) )" if but_not else ""
    return f"(?: {barred}{WORD}){{0,{count}}}"


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


class Context:
    """The words `first:stop` of an analysis, in their sentence."""

    def __init__(self, analysis: Analysis, first: int, stop: int | None = None) -> None:
        self.analysis, self.first = analysis, first
        self.stop = first + 1 if stop is None else stop

    @cached_property
    def before(self) -> str:
        """The last words before these, each followed by a space."""
        analysis, first = self.analysis, min(self.first, len(self.analysis.words))
        start = first
        while start > max(0, first - _REACH) and not analysis.ends_sentence(start - 1):
            start -= 1
        opening = "START " if start == 0 or analysis.ends_sentence(start - 1) else ""
        return opening + self._spelt_out(start, first)

    @cached_property
    def after(self) -> str:
        analysis, end = self.analysis, self.stop
        limit = min(len(analysis.words), self.stop + _REACH)
        while end < limit and not analysis.ends_sentence(end):
            end += 1
        closing = "END " if end >= len(analysis.words) or analysis.ends_sentence(end) else ""
        return self._spelt_out(self.stop, end) + closing

    def _spelt_out(self, first: int, stop: int) -> str:
        return "".join(
            [f"{_SPELT_OUT.get(word, word)} " for word in self.analysis.words[first:stop]]
        )

    @property
    def previous(self) -> str:
        return self.analysis.word(self.first - 1)

    @property
    def next(self) -> str:
        return self.analysis.word(self.stop)

    @property
    def is_joined(self) -> bool:
        """Whether a hyphen or a slash ties these words to another: "mom-and-pop", "MM/DD"."""
        text, start, end = (
            self.analysis.folded,
            self.analysis.starts[self.first],
            self.analysis.ends[self.stop - 1],
        )
        return bool(
            _TIE.fullmatch(text[end : end + 2])
            or _TIE.fullmatch(text[max(0, start - 2) : start][::-1])
        )

    def follows(self, question: str) -> re.Match[str] | None:
        """Whether these words come straight after those asked about."""
        return _compiled(rf"(?<!\S)(?:{question}) $").search(self.before)

    def precedes(self, question: str) -> re.Match[str] | None:
        return _compiled(f"(?:{question}) ").match(self.after)

    def has_later(self, question: str) -> bool:
        return _compiled(rf"(?<!\S)(?:{question}) ").search(self.after) is not None
