"""Kinds of mistake that the tagger makes with confidence, and that the word lists can see."""

import re

from unprofile.facts.lists import gazetteer
from unprofile.facts.words import Words
from unprofile.text import english
from unprofile.text.people import EITHER, people

# A lone letter, such as "(b)", answers a multiple-choice question.
_CHOICE = re.compile(r"\(?[A-Za-z][.)]?")
_DIRECTIONS = english.words("to into home back past through")


def can_be(words: Words, run: list[int], kind: str) -> bool:
    """Whether these words can be of this kind. A number is no name, and a friend is not family."""
    if kind != "gender" and _CHOICE.fullmatch(words.text):
        return False
    if kind == "id":
        # As in "mail me at kim@example.org first". A word that touches a sign may be part of one.
        spaced = words.text[max(0, words.starts[run[0]] - 1) : words.ends[run[-1]] + 2].split()
        is_plain = all(
            word.rstrip(".,!?").islower() and word.rstrip(".,!?").isalpha() for word in spaced
        )
        return not (is_plain and all(english.is_common_word(words.keys[word]) for word in run))
    if kind == "name":
        typed = [words.typed(word) for word in run]
        return not all(part.isdigit() or (len(part) == 1 and not part.isupper()) for part in typed)
    person = people().get(words.keys[run[-1]]) if kind == "family" else None
    return person is None or (person.role, person.pronouns) != ("person", EITHER)


def is_habit(words: Words, verb: int) -> bool:
    """Whether a verb that the tagger takes for a job is a habit: "she cooks", "I drive to town"."""
    if words.key(verb + 1) in _DIRECTIONS:
        return True
    is_placed = words.key(verb + 1) in ("at", "in", "for")
    return words.keys[verb].endswith("s") and words.keys[verb] != "teaches" and not is_placed


def may_be_home(words: Words, run: list[int], kind: str) -> bool:
    """Whether someone may live in a town that the tagger takes for a mere topic."""
    keys = [words.keys[word] for word in run if words.keys[word].isalpha()]
    is_town = gazetteer().headings.get(" ".join(keys)) in ("city", "town")
    return kind == "place" and is_town and words.key(run[0] - 1) in ("in", "from", "near")
