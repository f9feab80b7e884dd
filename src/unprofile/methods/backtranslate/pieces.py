"""The stretches of a text that go to a translator: sentences, and parts of over-long ones."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple

import regex

from unprofile.text.english import FUNCTION_WORDS, words
from unprofile.text.sentences import cover_spans, split_sentences
from unprofile.text.spans import prose_of

#: Translators are trained on sentences, and drop clauses from much longer inputs.
MAX_TOKENS = 64
_WORD = re.compile(r"\S+")
_LETTER = re.compile(r"[^\W\d_]")
_DECORATION = r"[\p{So}\p{Sk}\p{Cf}\p{Extended_Pictographic}\ufe0f\s--[`^°]]*"
_LEADING = regex.compile(_DECORATION, regex.V1)
_TRAILING = regex.compile(_DECORATION, regex.V1 | regex.REVERSE)
_BREAK = re.compile(r"[ ]*\r?\n[ ]*")
_WRAP = re.compile(r"^(?P<line>[ ]*\S[^\r\n]*)(?P<break>\r?\n)(?=[ ]*(?P<next>[^\W\d_]))", re.M)
#: Shorter lines are items of a list, unless they stop on a word such as "the".
_NARROWEST_WRAP = 40
_MAY_END_A_LINE = words("it you me him her us them this that here there too yes no all up out off")
_CLAUSE_STARTS = ("and", "but", "so", "because", "which", "while", "when", "although", "until")


class TranslationUnit(NamedTuple):
    start: int
    end: int
    #: It goes on from the piece before, in the same sentence.
    continues: bool


def find_pieces(
    text: str, count_tokens: Callable[[str], int], limit: int = MAX_TOKENS
) -> list[TranslationUnit]:
    """Cut a text into pieces to translate. Layout and emoji between them stay as they are."""
    prose = prose_of(text)
    # Each protected span is read as one solid word, so that no cut falls inside it.
    solid = cover_spans(text)
    pieces = []
    for start, end in split_sentences(_WRAP.sub(_join_wrapped, text)):
        start = _LEADING.match(solid, start, end).end()
        end = _TRAILING.match(solid, start, end).start()
        for number, (low, high) in enumerate(_cut(solid, prose, start, end, count_tokens, limit)):
            if _LETTER.search(prose, low, high):
                pieces.append(TranslationUnit(low, high, number > 0))
    return pieces


def _join_wrapped(line: re.Match[str]) -> str:
    """Replace a line break inside a sentence by as many spaces, so that offsets stay valid."""
    last_word = line["line"].split()[-1].lower()
    is_cut = last_word in FUNCTION_WORDS - _MAY_END_A_LINE or last_word.endswith(",")
    is_full = len(line["line"]) >= _NARROWEST_WRAP and last_word[-1].isalnum()
    goes_on = line["next"].islower() and (is_cut or is_full)
    return line["line"] + " " * len(line["break"]) if goes_on or (is_cut and is_full) else line[0]


def unwrap(piece: str) -> str:
    for line_break in reversed(list(_BREAK.finditer(cover_spans(piece)))):
        piece = f"{piece[: line_break.start()]} {piece[line_break.end() :]}"
    return piece


def rewrap(original: str, text: str) -> str:
    """The text with the original's line breaks, each at the space nearest to its place."""
    spaces = [match.start() for match in re.finditer(" ", cover_spans(text))]
    letters = list(text)
    for line_break in _BREAK.finditer(cover_spans(original)):
        if spaces:
            place = line_break.start() * len(text) / len(original)
            nearest = min(spaces, key=lambda space: abs(space - place))
            spaces.remove(nearest)
            letters[nearest] = line_break[0]
    return "".join(letters)


def fit_to_place(original: str, text: str, keep_lower_case: bool) -> str:
    """Begin and end as the original did, where that was a list item or part of a sentence."""
    last = cover_spans(original)[-1]
    if last not in ".!?…" and cover_spans(text)[-1:] != last:
        text = text[: len(cover_spans(text).rstrip(".,;: "))] + (last if last in ",;:" else "")
    first = cover_spans(text).split(" ", 1)[0]
    is_ordinary = first == first.capitalize() and first.split("'")[0] not in ("", "I")
    # A capital that the original had too belongs to a name or a protected span.
    is_own = first in original or not text.startswith(first)
    if keep_lower_case and original[0].islower() and is_ordinary and not is_own:
        return text[0].lower() + text[1:]
    return text


def _cut(
    solid: str, prose: str, start: int, end: int, count_tokens: Callable[[str], int], limit: int
) -> Iterator[tuple[int, int]]:
    words = [match.span() for match in _WORD.finditer(solid, start, end)]
    # A span reaches the model as a stand-in of about two tokens.
    sizes = [max(2 * prose[low].isspace(), count_tokens(prose[low:high])) for low, high in words]
    reach = [0, *accumulate(sizes)]
    first = 0
    while first < len(words):
        last = first + 1
        while last < len(words) and reach[last + 1] - reach[first] <= limit:
            last += 1
        if last < len(words):
            # Cut at the best place in the second half, and at the latest one if several are as
            # good.
            choices = range(last, first + (last - first) // 2, -1)
            last = max(choices, key=lambda cut: _merit(solid, words[cut - 1], words[cut]))
        yield words[first][0], words[last - 1][1]
        first = last


def _merit(text: str, before: tuple[int, int], after: tuple[int, int]) -> int:
    return 2 * (text[before[1] - 1] in ",;:—–") + (text[slice(*after)].lower() in _CLAUSE_STARTS)
