"""People's names that lists and the words around them show, in any case."""

import re
from collections.abc import Iterator

from unprofile.facts.analysis import Analysis
from unprofile.facts.context import Context, up_to
from unprofile.facts.lists import (
    Lexicon,
    is_food,
    is_function_word,
    is_ordinary,
    lexicon,
    word_set,
    words,
)
from unprofile.facts.ownership import KIN_HEADINGS
from unprofile.facts.recognisers.health import health_words
from unprofile.result import Fact

# These are titles only with a capital, and before one.
_WORDS_OR_TITLES = words("miss doctor professor sir rev ms")
TITLES = _WORDS_OR_TITLES | words("mr mrs mx dr prof")
_PARTICLES = words("van von de der den da di del bin al el le")
_INTRODUCED = (
    "(?:my|his|her|their) name (?:is|'s)|my names"
    "|(?:START|[|]|seller|user) (?:name|username|user|seller|author|signed|posted by|reviewer) :"
)
_ROLES = re.compile(
    r"friend|mate|boss|manager|supervisor|colleague|coworker|neighbou?r|roommate|flatmate|\d+yo"
)
_SPOKEN_TO = (
    "told|tell|asked|ask|met|texted|emailed|messaged|rang|thanks|thank you|hi|hey|dear|cheers"
    "|named|(?:spoke|talked|said|married) to|me and"
)
_SPEAKS = "said|says|told|tells|asked|thinks|reckons|and (?:i|me)"
_DETERMINERS = words("a an the this some any no your my our")


def _names() -> Lexicon:
    return lexicon("derived/names", "names")


def _heading(word: str) -> str | None:
    """How the lists know it as a person's name. Other proper nouns have none."""
    heading = _names().headings.get(word)
    return None if heading == "proper" else heading


def is_listed_name(word: str) -> bool:
    return _heading(word) is not None


def is_first_name(word: str) -> bool:
    return _heading(word) == "first"


def is_known_proper_noun(word: str) -> bool:
    return word in _names() and not is_ordinary(word)


def is_another_kind_of_word(analysis: Analysis, index: int) -> bool:
    """Whether a list knows it as something else: "Parkinson's", "Italian", "Tuesday"."""
    word = analysis.words[index]
    if word in word_set("everyday", "function", "chat", "calendar", "capitals"):
        return True
    if word in lexicon("identity") or word.removesuffix("s") in lexicon("identity"):
        return word not in ("christian", "black", "white", "sami")
    is_eponym = analysis.word(index + 1) == "'s" and f"{word} 's" in health_words()
    if is_eponym or names_a_condition(analysis, index + 1):
        return True
    return word in health_words() or word in lexicon("people")


def names_a_condition(analysis: Analysis, stop: int) -> bool:
    return not {"disease", "syndrome"}.isdisjoint(analysis.words[stop : stop + 2])


def follows_a_role(analysis: Analysis, index: int) -> bool:
    """As in "my husband Tom" or "our daughter, Mia"."""
    role = index - 1 - (analysis.word(index - 1) in (",", "(", "called"))
    word = analysis.word(role)
    if word not in word_set("people", *KIN_HEADINGS) and not _ROLES.fullmatch(word):
        return False
    is_beside = role == index - 1 or analysis.is_capitalised(index)
    return is_beside and bool(Context(analysis, role).follows(f"(?:my|our|his|her){up_to(3)}"))


def find_names(analysis: Analysis) -> Iterator[Fact]:
    listed, ordinary, reached = _names().headings, word_set("derived/words", "ordinary"), 0
    for index, word in enumerate(analysis.words):
        if index < reached:
            continue
        if word in TITLES:
            first = index + 1 + (analysis.word(index + 1) == ".")
            # The title goes too: "Mrs" tells gender, and "Dr" a job.
            if _follows_title(analysis, index, first):
                reached = _name_stop(analysis, first)
                yield analysis.fact(index, reached, "name")
        elif (word in listed or word not in ordinary) and word[0].isalpha():
            if _is_name(Context(analysis, index), word):
                reached = _name_stop(analysis, index)
                yield analysis.fact(_name_start(analysis, index), reached, "name")


def _follows_title(analysis: Analysis, title: int, first: int) -> bool:
    word = analysis.word(first)
    if analysis.is_initial(first):
        return analysis.is_capitalised(title)
    if not word[:1].isalpha() or is_function_word(word) or word in ("pepper", "martens"):
        return False
    if analysis.words[title] not in _WORDS_OR_TITLES:
        return analysis.is_capitalised(first) or not is_ordinary(word) or word in _names()
    if analysis.words[title] == "miss" and analysis.opens_sentence(title):
        return False
    is_beside = first == title + 1 or analysis.words[title] == "ms"
    return is_beside and analysis.is_capitalised(title) and analysis.is_capitalised(first)


def _is_name(context: Context, word: str) -> bool:
    analysis, index, heading = context.analysis, context.first, _heading(word)
    if context.previous in (":", "is", "'s", "names") and context.follows(_INTRODUCED):
        return not is_function_word(word)
    if len(word) < 2 or not word.replace("'", "").isalpha():
        return False
    if heading in ("last", "surname") and is_ordinary(word):
        return False
    is_capitalised = analysis.is_capitalised(index)
    if is_another_kind_of_word(analysis, index):
        is_also_a_name = word in ("april", "may", "june", "will")
        return is_also_a_name and is_capitalised and follows_a_role(analysis, index)
    if heading == "first":
        is_a_dish = is_food(context.next) and not is_capitalised
        return not is_a_dish and context.previous not in words("a an some st san los saint")
    if is_food(word) and not is_capitalised:
        return False
    if follows_a_role(analysis, index):
        if heading == "word or first" and not is_capitalised:
            return bool(context.precedes("is|was|has|said|says|and|,|who"))
        return is_capitalised or heading is not None
    if context.previous in _DETERMINERS:
        return False
    if heading is None:
        return len(word) > 3 and not is_capitalised and bool(context.precedes(_SPEAKS))
    has_surname = _heading(context.next) in ("last", "first") and not is_ordinary(context.next)
    is_spoken_of = context.precedes(_SPEAKS) or context.follows(_SPOKEN_TO)
    return bool(is_spoken_of) or (heading == "word or first" and has_surname)


def _name_start(analysis: Analysis, first: int) -> int:
    """Lists and forms put the surname first: "PIKE, JOAN"."""
    surname, given, following = (analysis.typed(first + step) for step in (-2, 0, 1))
    if analysis.word(first - 1) != "," or not (surname + given).isupper() or following.isupper():
        return first
    is_surname = analysis.opens_sentence(first - 2) and not is_function_word(surname.lower())
    return first - 2 if is_surname else first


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
    if not word.replace("'", "").isalpha():
        return False
    if "\t" in analysis.text[analysis.ends[index - 1] : analysis.starts[index]]:
        return False
    if analysis.is_initial(index) and analysis.word(index + 1) == ".":
        return True
    if word in word_set("everyday", "function", "chat", "calendar", "capitals"):
        return False
    if analysis.is_capitalised(index):
        return True
    if analysis.is_capitalised(first):
        return is_known_proper_noun(word)
    if is_ordinary(word):
        return index == first + 1 and _heading(word) == "surname"
    return len(word) > 2 and not is_another_kind_of_word(analysis, index)
