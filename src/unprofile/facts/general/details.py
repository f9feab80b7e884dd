"""What a fact is within its kind, as far as the word lists know: a city, a medicine, a parent."""

import re
from dataclasses import replace

from unprofile.facts.analysis import Analysis
from unprofile.facts.general.replacement import Mention
from unprofile.facts.lists import gazetteer, is_function_word, lexicon
from unprofile.facts.terms import TERM
from unprofile.result import Fact
from unprofile.text.numbers import NUMBER_WORD, VALUES

_LISTS = {
    "job": "jobs",
    "health": "health",
    "identity": "identity",
    "family": "people",
    "gender": "people",
}
_NUMBER = re.compile(rf"\d{{1,3}}|{NUMBER_WORD}")
_YEARS = re.compile(
    rf"(?:{_NUMBER.pattern})(?P<unit>[ -]?(?:years?|yrs?|y|months?|weeks?)(?:[ -]old| of age)?"
    r"| ?y[/.]?o)?"
)
# After one of these the listed word means something else, or is no longer true.
_CHANGES_THE_SENSE = re.compile(
    r"\b(?:ex|former|late|retired|unemployed|off|no|not|non|with|only|other|first|second|grand"
    r"|\w+est|'s|\d+"
    rf"|{NUMBER_WORD})\b"
)
_MAX_WORDS = 4
# Vaguer words assert what a thing is, and would be false if the tagger had its kind wrong.
_SURE = 0.8


def mention_of(analysis: Analysis, fact: Fact) -> Mention:
    """The fact with its `detail`, which is empty where nothing is known."""
    first, stop = analysis.word_range(fact.start, fact.end)
    mention = Mention(fact, first, stop)
    if fact.detail == TERM or fact.score < _SURE:
        return mention
    if fact.kind == "age" and _stands_for_a_child(analysis, mention):
        return mention._replace(fact=replace(fact, kind="family", detail="child by age"))
    return mention._replace(fact=replace(fact, detail=_detail(analysis, mention)))


def years_in(age: str) -> int:
    """The whole years of an age as it is typed."""
    parts = re.findall(r"\d{1,3}|[a-z]+", age.lower())
    if any(re.fullmatch("months?|weeks?", part) for part in parts):
        return 0
    digits = [int(part) for part in parts if part.isdecimal()]
    return digits[0] if digits else sum(VALUES.get(part, 0) for part in parts)


def _stands_for_a_child(analysis: Analysis, mention: Mention) -> bool:
    """As in "our 4yo won't sleep"."""
    age = _YEARS.fullmatch(mention.fact.text.lower())
    is_owned = analysis.word(mention.first - 1) in ("my", "our")
    return bool(age and age["unit"] and is_owned and is_function_word(analysis.word(mention.stop)))


def _detail(analysis: Analysis, mention: Mention) -> str:
    fact, first, stop = mention
    text, words = fact.text.lower(), analysis.words[first:stop]
    match fact.kind:
        case "age" | "gender" if text in ("m", "f", "nb") or len(text) < len(words[0]):
            return "tag"
        case "age":
            return "years" if _YEARS.fullmatch(text) else ""
        case "family" if _NUMBER.fullmatch(text):
            return "count"
        case "date":
            return "year" if text.isdecimal() else ""
        case "place" if re.fullmatch(r"[A-Z]{2}|[A-Z\d ]*\d[A-Z\d -]*", fact.text):
            return gazetteer().headings.get(text, "postcode")
        case "place":
            return gazetteer().headings.get(" ".join(words), "")
        case "organisation":
            is_doubtful = fact.is_public or words[-1] == "'s"
            return _kind_of_organisation(words) or ("" if is_doubtful else "an organisation")
        case kind if kind in _LISTS:
            return _heading_of_last_words(_LISTS[kind], words)
    return ""


def _heading_of_last_words(name: str, words: list[str]) -> str:
    """A night nurse is a nurse, and breast cancer is cancer."""
    headings = lexicon(name).headings
    for skipped in range(len(words) if len(words) <= _MAX_WORDS else 0):
        if heading := headings.get(" ".join(words[skipped:])):
            return "" if _CHANGES_THE_SENSE.search(" ".join(words[:skipped])) else heading
    return ""


def _kind_of_organisation(name: list[str]) -> str:
    """Such as "a school", or "" if no word of the name says."""
    headings = lexicon("organisations").headings
    kinds = [headings[word] for word in name if word in headings]
    return (kinds[0] if "of" in name else kinds[-1]) if kinds else ""
