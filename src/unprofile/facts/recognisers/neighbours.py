"""Words that are facts by the company they keep: the "41" and "bath" of "dad of two, 41, bath"."""

import re
from collections.abc import Iterator, Sequence

from unprofile.facts.analysis import Analysis
from unprofile.facts.context import Context
from unprofile.facts.lists import is_function_word, lexicon
from unprofile.facts.recognisers.jobs import NOT_TITLES, job_words, with_its_modifiers
from unprofile.facts.recognisers.places import gazetteer
from unprofile.result import Fact

_PERSONAL_KINDS = ("age", "gender", "family", "job", "identity", "name", "organisation", "place")
_SEPARATORS = frozenset([",", "/", "|", "-", "—", ".", "\n", ";", "(", ")", "and", "&", ""])
_SEXES = ("f", "m", "male", "female", "woman", "man")
_MAX_ITEMS = 6


def find_neighbours(analysis: Analysis, facts: Sequence[Fact]) -> Iterator[Fact]:
    for fact in facts:
        if fact.kind not in _PERSONAL_KINDS:
            continue
        first, stop = analysis.word_range(fact.start, fact.end)
        stop += analysis.word(stop) == "here"
        if fact.kind in ("age", "job", "gender"):
            yield from _home(analysis, stop)
        if fact.kind == "job" or (
            fact.detail == "gendered" and analysis.word(stop + 1) not in ("a", "the")
        ):
            yield from _workplace(analysis, stop)
        if fact.kind == "age" and analysis.word(stop) in _SEXES[:4]:
            yield analysis.fact(stop, stop + 1, "gender", "tag")
        is_a_trait = fact.kind not in ("name", "organisation", "place")
        for step, edge in ((1, stop), (-1, first - 1)):
            yield from _listed_beside(analysis, edge, step, is_a_trait)


def _listed_beside(analysis: Analysis, edge: int, step: int, is_a_trait: bool) -> Iterator[Fact]:
    """The items of a list that goes on from the separator at `edge`, one way."""
    for _ in range(_MAX_ITEMS):
        if analysis.word(edge) not in _SEPARATORS - {"", ")", "("}:
            return
        far = edge + step
        while analysis.word(far) not in _SEPARATORS and abs(far - edge) < 5:
            far += step
        first, stop = min(edge, far) + 1, max(edge, far)
        if analysis.word(far) not in _SEPARATORS or first == stop:
            return
        # After a town or a name, a full stop or "and" opens something else.
        if not is_a_trait and analysis.word(edge) in (".", "and", "&", "\n"):
            return
        fact = _item(analysis, first + (analysis.words[first] in ("a", "an")), stop, is_a_trait)
        if fact is None:
            return
        yield fact
        edge = far


def _item(analysis: Analysis, first: int, stop: int, is_a_trait: bool) -> Fact | None:
    words = analysis.words[first:stop]
    phrase = " ".join(words)
    if not words:
        return None
    if re.fullmatch(r"1[6-9]|[2-9]\d", phrase):
        # Part of "1,50" or "3.25" is no age.
        around = analysis.folded[max(0, analysis.starts[first] - 2) : analysis.ends[first] + 2]
        return (
            None if re.search(r"\d[.,/-]\d", around) else analysis.fact(first, stop, "age", "years")
        )
    if not any(map(is_function_word, words)):
        for start in range(first, stop):
            heading = job_words().headings.get(" ".join(analysis.words[start:stop]), "field")
            if heading not in (*NOT_TITLES, "pastime", "sometimes"):
                return with_its_modifiers(Context(analysis, start, stop), heading)
    if not is_a_trait:
        return None
    if phrase in _SEXES:
        return analysis.fact(first, stop, "gender", "sex")
    if lexicon("people").headings.get(phrase) == "marital":
        return analysis.fact(first, stop, "family", "marital")
    if (heading := lexicon("identity").headings.get(phrase, "practice")) != "practice":
        return analysis.fact(first, stop, "identity", heading)
    if (heading := gazetteer().headings.get(phrase, "small town")) != "small town":
        is_listed = analysis.word(first - 1) in (",", "/", "|", ".") and phrase not in lexicon(
            "everyday"
        )
        return analysis.fact(first, stop, "place", heading) if is_listed else None
    return None


def _home(analysis: Analysis, link: int) -> Iterator[Fact]:
    """As in "a nurse in hull" and "34 from derby"."""
    if analysis.word(link) in ("in", "from", "near") and is_function_word(
        analysis.word(link + 2) or "."
    ):
        word = analysis.word(link + 1)
        heading = gazetteer().headings.get(word, "small town")
        if heading != "small town" and not is_function_word(word) and word not in job_words():
            yield analysis.fact(link + 1, link + 2, "place", heading)


def _workplace(analysis: Analysis, link: int) -> Iterator[Fact]:
    """As in "manager of a care home" and "an analyst in finance"."""
    if analysis.word(link) not in ("in", "at", "of", "for"):
        return
    first = link + 1 + (analysis.word(link + 1) in ("a", "an", "the"))
    for size in (2, 1):
        words = analysis.words[first : first + size]
        heading = job_words().headings.get(" ".join(words))
        is_field = heading in ("field", "workplace") or words == ["tech"]
        if len(words) == size and is_field and words != ["it"]:
            yield analysis.fact(
                first, first + size, "job", heading if heading == "workplace" else "field"
            )
            return
