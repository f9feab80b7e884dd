"""What counts as a word, for learning word statistics and for applying them."""

from typing import NamedTuple

import regex

from unprofile.text.spans import prose_of

_LETTERS = r"\p{L}[\p{L}\p{M}]*+"
_WORD = regex.compile(
    # Text that is already tokenised holds loose clitics, as in "it 's".
    r"(?!(?<=['’])(?i:s|re|ve|ll|d|m)\b)"
    rf"(?<!\w|\w['’-])(?>{_LETTERS}(?:['’-]{_LETTERS})*)(?!\w|-\w)"
)


class Word(NamedTuple):
    start: int
    end: int
    #: The spelling under which it is looked up.
    key: str


def word_key(spelling: str) -> str:
    return spelling.lower().replace("’", "'")


def find_words(text: str) -> list[Word]:
    """The words outside protected spans."""
    return [Word(m.start(), m.end(), word_key(m[0])) for m in _WORD.finditer(prose_of(text))]


def word_keys(text: str) -> list[str]:
    return [word.key for word in find_words(text)]
