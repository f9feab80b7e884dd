"""Names, places and organisations that only the name model can tell.

The model is slow, so it reads only a few words around each word that no rule explains. It knows
names by their capitals, so it is shown such a word with one.
"""

import re
import string
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from unprofile.facts.analysis import Analysis
from unprofile.facts.context import Context
from unprofile.facts.lists import is_food, is_function_word, is_ordinary, lexicon, words
from unprofile.facts.recognisers.names import (
    is_another_kind_of_word,
    is_known_proper_noun,
    is_listed_name,
)
from unprofile.facts.recognisers.organisations import kind_of_organisation
from unprofile.facts.recognisers.places import names_a_dish
from unprofile.result import Fact

if TYPE_CHECKING:
    from unprofile.models.names import NameFinder

_WORDS_BEFORE, _WORDS_AFTER = 4, 3
# A thing follows these, seldom a person.
_BEFORE_A_THING = words(
    "a an the some any my your our his her their this that of so very too more "
    "eat ate eating made make making cook cooked play played playing"
)
_NOISE = re.compile(r"(.)\1\1|(..)\2\2|^[^aeiouy]+$")


class _Window(NamedTuple):
    first: int
    stop: int
    doubtful: list[int]


def find_entities(
    model: "NameFinder", analyses: Sequence[Analysis], explained: Sequence[bytearray]
) -> list[list[Fact]]:
    """`explained` marks, for each text, the characters that the model need not judge."""
    windows = [
        (number, window)
        for number, (analysis, marks) in enumerate(zip(analyses, explained, strict=True))
        for window in _windows(analysis, marks)
    ]
    excerpts = [_excerpt(analyses[number], window) for number, window in windows]
    found: list[list[Fact]] = [[] for _ in analyses]
    for (number, window), spans in zip(windows, model.find(excerpts), strict=True):
        analysis, labelled = analyses[number], set[int]()
        offset = analysis.starts[window.first]
        for start, end, kind in spans:
            first, stop = analysis.word_range(offset + start, offset + end)
            labelled.update(range(first, stop))
            found[number] += _entity(analysis, first, stop, kind)
        for index in window.doubtful:
            if index not in labelled and _is_surely_a_name(analysis, index):
                found[number].append(analysis.fact(index, index + 1, "name"))
    return found


def _windows(analysis: Analysis, explained: bytearray) -> list[_Window]:
    windows: list[_Window] = []
    asked = set()
    unknown = [index for index, word in enumerate(analysis.words) if not is_ordinary(word)]
    for index in sorted({*analysis.capitalised, *unknown}):
        word = analysis.words[index]
        if explained[analysis.starts[index]] or not _is_doubtful(analysis, index):
            continue
        # A name's other mentions are found without the model.
        if (key := (word, analysis.word(index + 1) if is_ordinary(word) else "")) in asked:
            continue
        asked.add(key)
        first, stop = _context(analysis, index)
        if windows and first < windows[-1].stop:
            windows[-1].doubtful.append(index)
            windows[-1] = windows[-1]._replace(stop=max(stop, windows[-1].stop))
        else:
            windows.append(_Window(first, stop, [index]))
    return windows


def _context(analysis: Analysis, index: int) -> tuple[int, int]:
    first, stop = index, index + 1
    while first > max(0, index - _WORDS_BEFORE) and not analysis.ends_sentence(first - 1):
        first -= 1
    while analysis.is_capitalised(stop) and stop - index < 6:
        stop += 1
    limit = min(len(analysis.words), stop + _WORDS_AFTER)
    while stop < limit and not analysis.ends_sentence(stop - 1):
        stop += 1
    return first, stop


def _is_doubtful(analysis: Analysis, index: int) -> bool:
    word, typed = analysis.words[index], analysis.typed(index)
    if not 1 < len(word) < 40 or not word[0].isalpha() or is_function_word(word):
        return False
    if is_another_kind_of_word(analysis, index) or (_NOISE.search(word) and len(word) > 4):
        return False
    if typed.islower():
        return _may_be_a_lower_case_name(analysis, index)
    if not is_ordinary(word):
        return True
    if analysis.is_in_hashtag(index):
        return False
    if is_listed_name(word):
        return True
    # Of ordinary words, a capital marks a name only inside a sentence.
    if typed.isupper() or is_food(word) or analysis.opens_sentence(index):
        return False
    return analysis.word(index - 1) != "the" or analysis.is_capitalised(index + 1)


def _may_be_a_lower_case_name(analysis: Analysis, index: int) -> bool:
    word = analysis.words[index]
    if len(word) < 4 or not word.isalpha() or is_food(word):
        return False
    if analysis.word(index - 1) in _BEFORE_A_THING or analysis.word(index + 1) == "'t":
        return False
    return is_known_proper_noun(word) or (len(word) > 4 and not _is_misspelt(word))


@lru_cache(maxsize=10_000)
def _is_misspelt(word: str) -> bool:
    """Whether it is one slip of a finger from an ordinary word, or two of them run together."""
    for cut in range(len(word) + 1):
        head, tail = word[:cut], word[cut:]
        slips = [head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]]
        slips += [
            head + letter + rest for letter in string.ascii_lowercase for rest in (tail, tail[1:])
        ]
        is_compound = min(len(head), len(tail)) > 2 and is_ordinary(head) and is_ordinary(tail)
        if is_compound or any(map(is_ordinary, slips)):
            return True
    return False


def _is_surely_a_name(analysis: Analysis, index: int) -> bool:
    """A capitalised word that the lists know as a name stays one, whatever the model says."""
    word = analysis.words[index]
    if is_ordinary(word) or not analysis.typed(index)[0].isupper():
        return False
    return is_listed_name(word) and analysis.word(index - 1) not in _BEFORE_A_THING


def _excerpt(analysis: Analysis, window: _Window) -> str:
    offset = analysis.starts[window.first]
    chars = list(analysis.text[offset : analysis.ends[window.stop - 1]])
    doubtful = set(window.doubtful)
    for index in range(window.first, window.stop):
        word, typed = analysis.words[index], analysis.typed(index)
        is_loud = analysis.is_shouted(index) or (len(word) > 4 and typed.isupper())
        if is_loud or (typed.islower() and index in doubtful):
            printed = typed.title() if index in doubtful or not is_ordinary(word) else typed.lower()
            if len(printed) == len(typed):
                chars[analysis.starts[index] - offset : analysis.ends[index] - offset] = printed
    return "".join(chars)


def _entity(analysis: Analysis, first: int, stop: int, kind: str) -> Iterator[Fact]:
    """The model's find, unless a list or its own words show it to be something else."""
    while first < stop and is_function_word(analysis.words[first]):
        first += 1
    while first < stop and is_function_word(analysis.words[stop - 1]):
        stop -= 1
    name, indices = analysis.words[first:stop], range(first, stop)
    context = Context(analysis, first, stop)
    if all(len(analysis.words[i]) == 1 or is_another_kind_of_word(analysis, i) for i in indices):
        return
    if all(map(is_food, name)) or (kind == "place" and names_a_dish(context)):
        return
    is_lower_case = all(analysis.typed(index).islower() for index in indices)
    if is_lower_case and (kind == "organisation" or all(map(is_ordinary, name))):
        return
    detail = kind_of_organisation(name) if kind == "organisation" else ""
    # "The Court" and "the Turkish Government" are no one's in particular.
    own_words = [word for word in name if word not in lexicon("identity")]
    if all(map(is_ordinary, own_words)) and context.follows(r"the(?: \w+)?"):
        if len(own_words) == 1 or (kind == "organisation" and not detail):
            return
    yield analysis.fact(first, stop, kind, detail)
