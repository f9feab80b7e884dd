"""Employers and schools: "part time at tesco", "St Mary's Primary School", "Acme Ltd"."""

import re
from collections.abc import Iterator

from unprofile.facts.analysis import Analysis
from unprofile.facts.lists import is_function_word, is_ordinary, lexicon
from unprofile.facts.recognisers.places import gazetteer
from unprofile.result import Fact

_BELONGS = re.compile(
    r"\b(?:work|works|worked|working|job|jobs|employed|shifts?|nights|(?:full|part) time|career"
    r"|intern(?:ing|ship)?|apprenticeship|placement|study|studying|studied|degree|phd|masters"
    r"|teach|teaching|graduated|fired|sacked|redundant|laid off|volunteer(?:ing)?|enrolled|hired"
    r"|started|drive|driving|year|years|tills|checkouts|staff|manager|boss|contract|interview) (?:\w+ ){0,2}?(?:at|for|from|by|with|@|in(?= the)) (?:the )?$"
)
_LOOSE_LINK = re.compile(
    r"\b(?:year|years|started|drive|driving|nights) .*(?:from|by|with) |with $"
)
_CONNECTORS = frozenset(["of", "for", "and", "&", "the", "'s"])
# On their own these are too often something else.
_WEAK_ENDINGS = frozenset(["high", "primary", "grammar", "limited", "ab", "practice", "party"])
_SCHOOLING = ("a university", "a college", "a school", "a hospital")


def find_organisations(analysis: Analysis) -> Iterator[Fact]:
    for index in analysis.places_of(frozenset(["at", "for", "from", "by", "with", "@", "in"])):
        yield from _employer(analysis, index + 1 + (analysis.word(index + 1) == "the"))
    for entry in lexicon("organisations").find(analysis):
        if entry.heading != "employer":
            yield from _named_by_its_kind(analysis, entry.first, entry.heading)


def kind_of_organisation(words: list[str]) -> str:
    """Such as "a school", or "" if no word of the name says."""
    headings = lexicon("organisations").headings
    kinds = [headings[word] for word in words if word in headings and word not in _WEAK_ENDINGS]
    kinds = [kind for kind in kinds if kind != "employer"]
    return (kinds[0] if "of" in words else kinds[-1]) if kinds else ""


def _employer(analysis: Analysis, first: int) -> Iterator[Fact]:
    word = analysis.word(first)
    if not word.isalnum() or word[0].isdigit() or word == "i":
        return
    stop = _employer_stop(analysis, first)
    if stop == first or " ".join(analysis.words[first:stop]) in gazetteer():
        return
    before = analysis.before(first)
    if before.endswith((" in ", " in the ")) and word not in lexicon("organisations"):
        return
    cue = _BELONGS.search(before)
    title = re.search(r"(\w+) (?:at|for|with|in) (?:the )?$", before)
    is_after_title = title and lexicon("jobs").headings.get(title[1], "field") not in (
        "field",
        "workplace",
    )
    is_tenure = re.search(r"\bbeen (?:at|with) $", before) and re.match(
        r"(?:for )?\w+ (?:years?|yrs|months) |since ", analysis.after(stop)
    )
    if is_tenure or (cue and not _LOOSE_LINK.search(cue[0])) or is_after_title:
        kind = kind_of_organisation(analysis.words[first:stop]) or "an organisation"
        yield analysis.fact(first, stop, "organisation", kind)


def _employer_stop(analysis: Analysis, first: int) -> int:
    """Where the name that may start here ends: `first` if none does."""
    names, word = lexicon("organisations"), analysis.words[first]
    if word in lexicon("everyday") and word not in names:
        return first
    for size in (3, 2, 1):
        if names.headings.get(" ".join(analysis.words[first : first + size])) == "employer":
            stop = min(first + size, len(analysis.words))
            if not is_ordinary(word) or is_function_word(analysis.word(stop) or ".") or size > 1:
                return max(stop, _capitalised_stop(analysis, first)) + (analysis.word(stop) == "'s")
    if analysis.is_capitalised(first):
        stop = _capitalised_stop(analysis, first)
        return (
            first
            if stop - first == 1 and word in lexicon("derived/names") and _is_first_name(word)
            else stop
        )
    if word in ("st", "saint") and analysis.word(first + 1).isalpha():
        return first + 2 + (analysis.word(first + 2) == "'s")
    for size in (2, 1):
        # Hospitals and pubs are named in plain words: "the royal infirmary".
        is_plain = not any(map(is_function_word, analysis.words[first : first + size]))
        if (
            word in ("royal", "queen", "general", "kings", "queens")
            and is_plain
            and analysis.word(first + size) in names
        ):
            return first + size + 1
    is_unknown = len(word) > 2 and not is_ordinary(word) and not _is_first_name(word)
    is_listed = word in lexicon("jobs") or word in lexicon("people") or word in lexicon("identity")
    return first + 1 if is_unknown and not is_listed else first


def _is_first_name(word: str) -> bool:
    return lexicon("derived/names", "names").headings.get(word) == "first"


def _is_name_word(analysis: Analysis, index: int) -> bool:
    return analysis.is_capitalised(index) and not is_function_word(analysis.word(index))


def _capitalised_stop(analysis: Analysis, first: int) -> int:
    stop = first
    while stop - first < 9:
        word = analysis.word(stop)
        if _is_name_word(analysis, stop) or (stop > first and word == "'s"):
            stop += 1
        elif stop > first and _joins_a_name(analysis, stop):
            stop += 2
        else:
            break
    return stop


def _joins_a_name(analysis: Analysis, index: int) -> bool:
    word = analysis.word(index)
    # A firm may be named for its partners: "Reid, Webb and Alvarez".
    is_list = (
        word == ","
        and analysis.word(index + 2) in ("and", "&")
        and _is_name_word(analysis, index + 3)
    )
    is_saint = word == "." and analysis.word(index - 1) == "st"
    return (word in ("of", "and", "&") or is_list or is_saint) and _is_name_word(
        analysis, index + 1
    )


def _named_by_its_kind(analysis: Analysis, index: int, kind: str) -> Iterator[Fact]:
    if not analysis.is_capitalised(index):
        if kind in _SCHOOLING and analysis.words[index] not in ("high", "grammar"):
            yield from _lower_case_school(analysis, index, kind)
        elif analysis.words[index] in ("ltd", "plc", "inc", "llc") and not is_function_word(
            analysis.word(index - 1) or "."
        ):
            yield analysis.fact(index - 1, index + 1, "organisation", kind)
        return
    first = index
    while index - first < 6:
        if _is_name_word(analysis, first - 1) and not (
            analysis.opens_sentence(first - 1) and _is_opening_word(analysis, first - 1)
        ):
            first -= 1
        elif analysis.word(first - 1) in ("'s", "&") and _is_name_word(analysis, first - 2):
            first -= 2
        else:
            break
    stop = index + 1
    while stop - index < 6:
        if _is_name_word(analysis, stop):
            stop += 1
        elif analysis.word(stop) == "of" and _is_name_word(analysis, stop + 1):
            stop += 2
        else:
            break
    words = analysis.words[first:stop]
    # "The Supreme Court" and "High School" name no one body.
    is_particular = any(
        not is_ordinary(word) and word.isalpha() and word not in lexicon("identity")
        for word in words
    )
    is_particular = is_particular or (
        kind in (*_SCHOOLING, "a company")
        and any(word not in lexicon("organisations") for word in words)
    )
    if (stop - first > 1 and is_particular and kind_of_organisation(words)) or (
        first < index and is_particular and analysis.words[index] in ("high", "primary", "grammar")
    ):
        yield analysis.fact(first, stop, "organisation", kind_of_organisation(words) or kind)


def _is_opening_word(analysis: Analysis, index: int) -> bool:
    return is_ordinary(analysis.words[index]) and analysis.words[index] != "st"


def _lower_case_school(analysis: Analysis, index: int, kind: str) -> Iterator[Fact]:
    """As in "leeds uni" and "university of leeds"."""
    if analysis.word(index + 1) == "of" and analysis.word(index + 2) in gazetteer():
        if not is_ordinary(analysis.words[index + 2]):
            yield analysis.fact(index, index + 3, "organisation", kind)
    elif (word := analysis.word(index - 1)) in gazetteer() and not is_ordinary(word):
        if analysis.word(index - 2) not in ("a", "an") and word not in lexicon("identity"):
            yield analysis.fact(index - 1, index + 1, "organisation", kind)
