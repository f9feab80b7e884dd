"""People's names that lists and the words around them show, in any case."""

import re
from collections.abc import Iterator

from unprofile.facts.analysis import Analysis
from unprofile.facts.lists import Lexicon, is_food, is_function_word, is_ordinary, lexicon, word_set
from unprofile.facts.ownership import KIN_HEADINGS
from unprofile.facts.recognisers.health import health_words
from unprofile.result import Fact

TITLES = frozenset(
    ["mr", "mrs", "ms", "miss", "mx", "dr", "prof", "professor", "doctor", "sir", "rev"]
)
_PARTICLES = frozenset(
    ["van", "von", "de", "der", "den", "da", "di", "del", "bin", "al", "el", "le"]
)
_INTRODUCED = re.compile(
    r"(?:\b(?:my|his|her|their) name (?:is|'s)|\bmy names|\^ (?:name|username|user|seller|author"
    r"|signed|posted by|reviewer) :) $"
)
_ROLES = r"(?:friend|mate|boss|manager|supervisor|colleague|coworker|neighbou?r|roommate|flatmate)"
_SPOKEN_TO = re.compile(
    r"\b(?:told|tell|asked|ask|met|texted|emailed|messaged|rang|thanks|thank you|hi|hey|dear|cheers"
    r"|named|(?:spoke|talked|said|married) to|me and) $"
)
_SPEAKS = re.compile(r"(?:said|says|told|tells|asked|thinks|reckons|and (?:i|me)) ")
_DETERMINERS = frozenset(["a", "an", "the", "this", "some", "any", "no", "your", "my", "our"])


def _names() -> Lexicon:
    return lexicon("derived/names", "names")


def is_listed_name(word: str) -> bool:
    return _names().headings.get(word, "proper") != "proper"


def is_known_proper_noun(word: str) -> bool:
    return word in _names() and not is_ordinary(word)


def find_names(analysis: Analysis) -> Iterator[Fact]:
    headings, reached = _names().headings, 0
    for index, word in enumerate(analysis.words):
        if index < reached or not word[0].isalpha():
            continue
        if word in TITLES:
            first = index + 1 + (analysis.word(index + 1) == ".")
            is_name = _follows_title(analysis, index, first)
        elif word in headings or not is_ordinary(word):
            first, is_name = index, _is_name(analysis, index, headings.get(word))
        else:
            continue
        if is_name:
            reached = _name_stop(analysis, first)
            # "Mrs" tells gender, and "Dr" a job.
            yield analysis.fact(
                _name_start(analysis, index) if first == index else index, reached, "name"
            )


def is_another_kind_of_word(analysis: Analysis, index: int) -> bool:
    """Whether a list knows it as something else: "Parkinson's", "Italian", "Tuesday"."""
    word = analysis.words[index]
    if word in word_set("everyday", "function", "chat", "calendar", "capitals"):
        return True
    if word in lexicon("identity") or word.removesuffix("s") in lexicon("identity"):
        return word not in ("christian", "black", "white", "sami")
    is_eponym = analysis.word(index + 1) == "'s" and f"{word} 's" in health_words()
    is_eponym = is_eponym or not {"disease", "syndrome"}.isdisjoint(
        analysis.words[index + 1 : index + 3]
    )
    return is_eponym or word in health_words() or word in lexicon("people")


def _follows_title(analysis: Analysis, title: int, first: int) -> bool:
    word = analysis.word(first)
    if analysis.is_initial(first):
        return analysis.is_capitalised(title)
    if not word[:1].isalpha() or is_function_word(word) or word in ("pepper", "martens"):
        return False
    if analysis.words[title] in ("miss", "doctor", "professor", "sir", "rev", "ms"):
        is_verb = analysis.words[title] == "miss" and analysis.opens_sentence(title)
        is_titled = analysis.is_capitalised(title) and analysis.is_capitalised(first)
        return is_titled and not is_verb and (first == title + 1 or analysis.words[title] == "ms")
    return analysis.is_capitalised(first) or not is_ordinary(word) or word in _names()


def _is_name(analysis: Analysis, index: int, heading: str | None) -> bool:
    word, previous = analysis.words[index], analysis.word(index - 1)
    heading = None if heading == "proper" else heading
    if previous in (":", "is", "'s", "names") and _INTRODUCED.search(analysis.before(index)):
        return not is_function_word(word)
    if len(word) < 2 or not word.replace("'", "").isalpha():
        return False
    is_capitalised = analysis.is_capitalised(index)
    if heading in ("last", "surname") and is_ordinary(word):
        return False
    if is_another_kind_of_word(analysis, index):
        is_month = word in ("april", "may", "june") and is_capitalised
        return is_month and follows_a_role(analysis, index)
    if heading == "first":
        is_thing = previous in ("a", "an", "some") or (
            is_food(analysis.word(index + 1)) and not is_capitalised
        )
        return not is_thing and previous not in ("st", "san", "los", "saint")
    if is_food(word) and not is_capitalised:
        return False
    if follows_a_role(analysis, index):
        return (
            is_capitalised
            or (heading is not None and heading != "word or first")
            or (heading == "word or first" and _is_subject(analysis, index + 1))
        )
    if previous in _DETERMINERS or (heading is None and (is_capitalised or len(word) < 4)):
        return False
    if heading == "word or first" or heading is None:
        following = analysis.word(index + 1)
        has_surname = (
            heading
            and _names().headings.get(following) in ("last", "first")
            and not is_ordinary(following)
        )
        is_spoken_of = _SPEAKS.match(analysis.after(index + 1)) or (
            heading and _SPOKEN_TO.search(analysis.before(index))
        )
        return bool(has_surname or is_spoken_of) and word not in ("man", "guy", "summer", "peace")
    return bool(
        _SPOKEN_TO.search(analysis.before(index)) or _SPEAKS.match(analysis.after(index + 1))
    )


def _is_subject(analysis: Analysis, index: int) -> bool:
    return analysis.word(index) in ("is", "was", "has", "said", "says", "and", ",", "who")


def follows_a_role(analysis: Analysis, index: int) -> bool:
    """As in "my husband Tom" or "our daughter, Mia"."""
    role = index - 1 - (analysis.word(index - 1) in (",", "(", "called"))
    word = analysis.word(role)
    if word not in word_set("people", *KIN_HEADINGS) and not re.fullmatch(rf"{_ROLES}|\d+yo", word):
        return False
    is_ours = re.search(r"\b(?:my|our|his|her) (?:\w+ ){0,3}$", analysis.before(role))
    return is_ours is not None and (role == index - 1 or analysis.is_capitalised(index))


def _name_start(analysis: Analysis, first: int) -> int:
    """Lists and forms put the surname first: "PIKE, JOAN"."""
    surname = analysis.typed(first - 2)
    is_inverted = (
        analysis.word(first - 1) == "," and analysis.typed(first).isupper() and surname.isupper()
    )
    if is_inverted and analysis.opens_sentence(first - 2) and not is_function_word(surname.lower()):
        if not analysis.typed(first + 1).isupper():
            return first - 2
    return first


def _name_stop(analysis: Analysis, first: int) -> int:
    stop = first + 1
    while stop - first < 8:
        word = analysis.word(stop)
        is_link = word in _PARTICLES or (word == "." and analysis.is_initial(stop - 1))
        if is_link and _continues_name(analysis, first, stop + 1):
            stop += 2
        elif _continues_name(analysis, first, stop):
            stop += 1
        else:
            break
    return stop


def _continues_name(analysis: Analysis, first: int, index: int) -> bool:
    word = analysis.word(index)
    if (
        not word.replace("'", "").isalpha()
        or "\t" in analysis.text[analysis.ends[index - 1] : analysis.starts[index]]
    ):
        return False
    if analysis.is_initial(index) and analysis.word(index + 1) == ".":
        return True
    if is_function_word(word) or word in word_set("everyday", "calendar", "capitals"):
        return False
    if analysis.is_capitalised(index):
        return True
    if analysis.is_capitalised(first):
        return not is_ordinary(word) and word in _names()
    if is_ordinary(word):
        return index == first + 1 and _names().headings.get(word) == "surname"
    return len(word) > 2 and not is_another_kind_of_word(analysis, index)
