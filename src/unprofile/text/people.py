"""Words for people, and which of them "he" or "she" could stand for."""

from unprofile.text.clauses import is_finite_verb, sentence_around, skip_adverbs, starts_sentence
from unprofile.text.english import (
    FUNCTION_WORDS,
    is_common_word,
    lemmas,
    proper_names,
    usual_class,
    words,
)
from unprofile.text.tokens import Kind, Token

HE, SHE, EITHER = frozenset(["he"]), frozenset(["she"]), frozenset(["he", "she"])
#: Each gendered pronoun's subject form.
PRONOUNS = {
    **dict.fromkeys(("he", "him", "his", "himself", "he's", "he'd"), "he"),
    **dict.fromkeys(("she", "her", "hers", "herself", "she's", "she'd"), "she"),
}
PARTNERS = {
    **dict.fromkeys(("husband", "boyfriend"), HE),
    **dict.fromkeys(("wife", "girlfriend", "gf", "missus", "fiancee", "fiancée"), SHE),
    **dict.fromkeys(("fiance", "fiancé", "spouse", "partner"), EITHER),
}
_OTHERS = {
    **dict.fromkeys(
        words(
            "man guy boy father dad daddy son brother uncle grandfather grandpa granddad nephew "
            "waiter mr stepdad stepfather stepson stepbrother grandson dude gentleman bro lad king "
            "fil bil priest pastor god jesus groom"
        ),
        HE,
    ),
    **dict.fromkeys(
        words(
            "woman lady girl mother mom mum mommy daughter sister aunt auntie grandmother grandma "
            "granny nan niece waitress hostess mrs ms stepmom stepmother stepdaughter stepsister "
            "granddaughter gal chick sis queen mil sil bride midwife nanny"
        ),
        SHE,
    ),
    **dict.fromkeys(
        words(
            "manager server owner doctor dr nurse friend boss chef bartender driver teacher "
            "cashier neighbor coworker colleague dentist therapist dog cat puppy kitten horse "
            "baby cousin child kid toddler newborn teen teenager ex roommate landlord lawyer "
            "officer cop buddy professor coach counselor supervisor vet surgeon sibling parent "
            "student customer client patient stranger youngest oldest eldest twin receptionist "
            "salesperson mechanic"
        ),
        EITHER,
    ),
}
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
_ROLE_PAIRS = [words("mother mom mothers moms"), words("father dad fathers dads")]


def noun_of(token: Token) -> str:
    return token.low.removesuffix("'s").removeprefix("ex-").removesuffix("-in-law")


def is_person(token: Token) -> bool:
    noun = noun_of(token)
    is_pronoun = noun in PRONOUNS or noun in words("i me my myself we so")
    return is_pronoun or noun in PARTNERS or noun in _OTHERS or is_personal_name(token)


def may_be_people(token: Token) -> bool:
    """Whether a noun, in the singular or the plural, may name a person or a group of them."""
    singular = lemmas(token.low).get("NOUN", (token.low,))[0]
    is_agent = singular.endswith(("er", "ist", "ian", "ess", "man")) and singular not in _THINGS
    return is_agent or singular in PARTNERS or singular in _OTHERS or singular in _GROUPS


def pronouns_for(token: Token) -> frozenset[str]:
    """The subject pronouns that could refer back to this word."""
    noun = noun_of(token)
    if found := _OTHERS.get(noun) or PARTNERS.get(noun):
        return found
    return EITHER if is_personal_name(token) else frozenset()


def is_personal_name(token: Token) -> bool:
    """A name, masked or not, that acts, owns or is acted on as a person is."""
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


def owner_of(noun: Token, reach: int = 3) -> Token:
    """The token before the adjectives and ages that lead up to a noun: "my" in "my old friend"."""
    token = noun.prev
    for _ in range(reach):
        low = token.low
        describes = usual_class(low) == "ADJ" or "-" in low[1:] or token.kind is Kind.NUMBER
        if not (describes or low in words("ex year years yr yo then now working married loving")):
            break
        token = token.prev
    return token


def turns_on_gender(word: Token) -> bool:
    """Whether the sentence would lose its point without the gender of this word."""
    around = {token.low for token in sentence_around(word)}
    return bool(around & _ABOUT_GENDER) or all(around & roles for roles in _ROLE_PAIRS)
