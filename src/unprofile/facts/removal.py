"""Take facts out of a text, with the words that would be left hanging without them."""

import re
from collections.abc import Sequence

from unprofile.facts.analysis import Analysis
from unprofile.result import Fact
from unprofile.text import english

#: Stands where a sentence can't do without the words, as for its subject.
HOLE = "[…]"
_LINKS = english.words("and but so because since while when although though")
_NAMING = english.words("called named aged as")
# "I have been living" is about the longest start that says nothing by itself.
_EMPTY_START = 4

#: Words `first:stop`.
Stretch = tuple[int, int]


def remove(text: str, facts: Sequence[Fact]) -> str:
    """From the last to the first, so that each is judged by what is left after it."""
    reached = len(text)
    for start, end in reversed(_runs(text, facts)):
        if start < (end := min(end, reached)):
            analysis = Analysis(text)
            first, stop = analysis.word_range(start, end)
            if stretch := _expendable(analysis, first, stop):
                text, reached = _without(analysis, *stretch)
            else:
                reached = min(start, analysis.starts[_phrase_start(analysis, first)])
                text = text[:reached] + HOLE + text[end:]
    return text


def _runs(text: str, facts: Sequence[Fact]) -> list[tuple[int, int]]:
    """Facts that stand side by side go as one: "34-year-old nurse"."""
    runs: list[tuple[int, int]] = []
    for fact in facts:
        is_joined = runs and not text[runs[-1][1] : fact.start].strip(" ")
        runs.append((runs.pop()[0] if is_joined else fact.start, fact.end))
    return runs


def _expendable(analysis: Analysis, first: int, stop: int) -> Stretch | None:
    """The words that can go with the fact at `first:stop`, if the sentence stands without them."""
    word, start = analysis.word, _phrase_start(analysis, first)
    if (word(first - 1), word(stop)) == ("(", ")"):
        return first - 1, stop + 1
    if word(stop) == "'s":
        return None
    is_beside_noun = english.usual_class(word(first - 1)) == "NOUN" and start == first
    if is_beside_noun or (start < first and english.usual_class(word(stop)) == "NOUN"):
        return first, stop
    is_attached = word(start - 1) in english.PREPOSITIONS | _NAMING
    opening = start - is_attached
    while not _is_edge(analysis, opening - 1):
        opening -= 1
    lead = analysis.words[opening : start - is_attached]
    if _is_edge(analysis, stop) and _says_nothing(lead):
        return opening, stop
    return (start - 1, stop) if is_attached else None


def _phrase_start(analysis: Analysis, first: int) -> int:
    """Back to the determiner of "my lovely little daughter", if there is one."""
    start = first
    while english.usual_class(analysis.word(start - 1)) == "ADJ":
        start -= 1
    return (
        start - 1 if analysis.word(start - 1) in english.ARTICLES | english.POSSESSIVES else first
    )


def _is_edge(analysis: Analysis, index: int) -> bool:
    word = analysis.word(index)
    return not word or word in _LINKS or word == "," or analysis.ends_sentence(index)


def _says_nothing(lead: Sequence[str]) -> bool:
    """As "I live" and "we are", once the place or the trait has gone."""
    is_bare = all(english.usual_class(word) != "NOUN" or word in ("work", "live") for word in lead)
    return not lead or (lead[0] in english.SUBJECTS and len(lead) <= _EMPTY_START and is_bare)


def _without(analysis: Analysis, first: int, stop: int) -> tuple[str, int]:
    """The text less these words and the marks that joined them on, and where the cut starts."""
    word, text = analysis.word, analysis.text
    if first and not analysis.ends_sentence(first - 1):
        while _is_edge(analysis, stop) and (word(first - 1) == "," or word(first - 1) in _LINKS):
            first -= 1
        if first and not analysis.ends_sentence(first - 1):
            start = analysis.ends[first - 1]
            return text[:start] + text[analysis.ends[stop - 1] :], start
    while word(stop).strip() and _is_edge(analysis, stop):
        stop += 1
        if analysis.ends_sentence(stop - 1) and word(stop) not in (".", "!", "?"):
            break
    start, rest = analysis.starts[first], text[analysis.ends[stop - 1] :].lstrip(" ")
    if text[start].isupper():
        rest = re.sub(r"^\w", lambda letter: letter[0].upper(), rest)
    return (text[:start] if rest.strip() else text[:start].rstrip(" ")) + rest, start
