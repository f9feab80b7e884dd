"""Words for people, and which of them "he" or "she" could stand for."""

from functools import cache
from typing import NamedTuple

from unprofile.text.clauses import is_finite_verb, sentence_around, skip_adverbs, starts_sentence
from unprofile.text.english import (
    FUNCTION_WORDS,
    data_lines,
    is_common_word,
    is_plural,
    lemmas,
    proper_names,
    usual_class,
    words,
)
from unprofile.text.tokens import Kind, Token

EITHER = frozenset(["he", "she"])
#: Each gendered pronoun's subject form.
PRONOUNS = {
    **dict.fromkeys(words("he him his himself he's hes he'd he'll"), "he"),
    **dict.fromkeys(words("she her hers herself she's shes she'd she'll"), "she"),
}
KIN = words("parent child sibling grandparent relative")
# With one of these beside it, a gendered word is likely what the sentence is about.
_ABOUT_GENDER = words(
    "gender genders sexist sexism feminist feminism masculine feminine male female men women gay "
    "lesbian straight trans transgender bisexual transitioned transitioning pronouns"
)
_GROUPS = words("people person folk family staff crew team couple everyone employee model actor")
_THINGS = words(
    "dinner weather water flower paper picture poster burger center summer winter dress"
)
_BEFORE_PLACES = words("the a in at on to from of into near around through across")
_SPEAKING = words("talk talked talking spoke speak said say gave give sent listen call")


class Person(NamedTuple):
    """What a word says of a person."""

    #: The general word that covers it, such as "parent" for "mum".
    role: str
    #: The subject pronouns that could refer back to it.
    pronouns: frozenset[str]
    #: The standard word for the same relation, such as "mother" for "mum".
    relation: str


@cache
def people() -> dict[str, Person]:
    """The one list of words for people, with their plurals."""
    found: dict[str, Person] = {}
    for line in data_lines(__package__, "data/people.txt"):
        role, pronoun, listing = line.replace(":", "").split(" ", 2)
        pronouns = EITHER if pronoun == "any" else frozenset([pronoun])
        for wordings in map(str.split, listing.split("|")):
            found |= dict.fromkeys(wordings, Person(role, pronouns, wordings[0]))
    return {f"{word}s": person for word, person in found.items() if len(word) > 2} | found


def noun_of(token: Token) -> str:
    """The last word of a name for a person: "wife" in "ex-wife's"."""
    phrase = token.low.removesuffix("'s").replace("-", " ").removesuffix(" in law")
    return phrase.rpartition(" ")[2]


def person_of(token: Token) -> Person | None:
    return people().get(noun_of(token))


def is_person(token: Token) -> bool:
    is_pronoun = token.low in PRONOUNS or token.low in words("i me my myself we so")
    return is_pronoun or person_of(token) is not None or is_personal_name(token)


def may_be_people(token: Token) -> bool:
    """Whether a noun, in the singular or the plural, may name a person or a group of them."""
    singular = lemmas(token.low).get("NOUN", (token.low,))[0]
    is_agent = singular.endswith(("er", "ist", "ian", "ess", "man")) and singular not in _THINGS
    return is_agent or singular in people() or singular in _GROUPS


def pronouns_for(token: Token) -> frozenset[str]:
    """The singular pronouns that could refer back to this word."""
    if person := person_of(token):
        return frozenset() if is_plural(noun_of(token)) else person.pronouns
    is_name = token.fact.kind == "name" if token.fact else is_personal_name(token)
    return EITHER if is_name else frozenset()


def is_personal_name(token: Token) -> bool:
    """Whether a name, masked or not, acts, owns or is acted on as a person would be."""
    low, before, after = noun_of(token), token.prev, token.next
    if token.low.startswith("[name"):
        return True
    if token.kind is not Kind.WORD or low in FUNCTION_WORDS or not token.text[1:].islower():
        return False
    is_listed = usual_class(low) == "NAME" or low in proper_names()
    acts = is_finite_verb(skip_adverbs(after)) or low != token.low
    if not token.text[0].isupper():
        could_be = is_listed
    elif starts_sentence(token):
        could_be = (is_listed or not is_common_word(low)) and (acts or after.low == "and")
    else:
        could_be = is_listed or acts or not is_common_word(low)
    is_place = before.low in _BEFORE_PLACES and before.prev.low not in _SPEAKING
    is_time = low.endswith("day") or low in words("christmas easter thanksgiving halloween")
    describes = not acts and not after.fixed and usual_class(after.low) == "NOUN"
    return could_be and not (is_place or is_time or describes)


def turns_on_gender(word: Token) -> bool:
    """Whether the sentence would lose its point without the gender of this word."""
    around = sentence_around(word)
    relations = {person.relation for token in around if (person := person_of(token))}
    return any(t.low in _ABOUT_GENDER for t in around) or {"mother", "father"} <= relations
