"""The form that a partner's pronoun takes once it has no gender."""

from unprofile.methods.editing import agreement
from unprofile.methods.editing.doubts import Form, Later
from unprofile.methods.editing.proposal import Doubt, Proposal, Wordings
from unprofile.text.clauses import is_boundary, main_word, starts_clause
from unprofile.text.english import (
    AUXILIARIES,
    CONJUNCTIONS,
    DETERMINERS,
    FUNCTION_WORDS,
    OBJECTS,
    PREPOSITIONS,
    is_plural,
    usual_class,
    verb_tags,
    words,
)
from unprofile.text.people import PRONOUNS
from unprofile.text.tokens import Token

REASON = "partner"
_ONE_FORM = {"himself": "themselves", "herself": "themselves", "him": "them", "hers": "theirs"}
# After these, "her" may be an object even before a noun: "gave her flowers", "let her go".
_GIVING = words(
    "give gives gave given giving buy buys bought buying send sends sent sending bring brings "
    "brought offer offered owe owed cost wish wished hand handed cause caused call calls called"
)
_CAUSING = words(
    "make makes made making let lets letting help helps helped see saw seen watch watched hear"
)
_TAKE_TWO = (_GIVING | _CAUSING) | words(
    "tell tells told telling get gets got getting show showed shown ask asked calling pay paid "
    "teach taught find found leave left keep kept cook cooked write wrote feed fed have had"
)
_NO_THINGS = words(
    "today yesterday tonight tomorrow home back everything anything something nothing somebody"
)


def neutral_pronoun(pronoun: Token, partner: str, is_unclear: bool) -> Proposal:
    """Propose a pronoun with no gender.

    `partner` is a phrase such as "my partner", if the pronoun surely means them. It is used where
    "they" would be unclear.
    """
    low, last, doubts = pronoun.low, pronoun, tuple[Doubt, ...]()
    wordings = (_ONE_FORM[low],) if low in _ONE_FORM else _object_or_possessive(pronoun)
    if low.startswith(("he", "she")) and not low.startswith("her"):
        return _subject(pronoun, partner, is_unclear)
    if len(wordings) > 1:
        doubts = (Form(lead=0.5, floor=-12, otherwise=wordings[:1]),)
    elif partner and is_unclear and wordings == ("them",):
        wordings = (partner,)
    elif partner and is_unclear and wordings == ("their",) and starts_clause(pronoun):
        wordings = (f"{partner}'s",)
    return Proposal(pronoun, last, wordings, REASON, doubts)


def _subject(pronoun: Token, partner: str, is_unclear: bool) -> Proposal:
    before, last, doubts = pronoun.prev, pronoun, tuple[Doubt, ...]()
    ending = pronoun.low.removeprefix("s").removeprefix("he").lstrip("'")
    if not ending and pronoun.next.low == "'s":
        ending, last = "s", pronoun.next
    is_paired = last.next.low == "and" or (before.low == "and" and before.prev.low in ("i", "me"))
    noun = partner if is_unclear else ""
    wordings: Wordings
    if ending == "s":
        verbs = ("is", "has") if noun else ("are", "have")
        wordings = tuple(f"{noun or 'they'} {verb}" for verb in verbs)
        wordings = wordings[::-1] if _is_perfect(last.next) else wordings
        if verb_tags(main_word(last.next).low) & {"VBD", "VBN"}:
            doubts = (Form(lead=0.5, floor=-12, otherwise=wordings[:1]),)
    elif ending:
        wordings = (f"they'{ending}",)
    elif before.must_go and before.prev.low == "my" and starts_clause(before.prev):
        wordings = ("",)  # The pronoun only repeats the subject: "My wife she works there."
    elif is_paired or noun:
        wordings = (partner or "my partner",)
    else:
        wordings = ("they",)
        if partner and agreement.doubtful_verbs(pronoun):
            doubts = (Later(otherwise=(partner,)),)
    return Proposal(pronoun, last, wordings, REASON, doubts)


def _is_perfect(word: Token) -> bool:
    """Whether the "'s" before it stands for "has"."""
    word = main_word(word)
    if word.low in words("been got gotten had gotta become"):
        return True
    is_participle = bool(verb_tags(word.low) & {"VBD", "VBN"})
    has_object = word.next.low in DETERMINERS | OBJECTS or verb_tags(word.next.low) == {"VBG"}
    is_state = usual_class(word.low) == "ADJ" or word.low in words(
        "gone done supposed used married"
    )
    return is_participle and (has_object or not (is_state or word.must_go))


def _object_or_possessive(pronoun: Token) -> Wordings:
    """Return the object form, the possessive form or both, with the likelier first."""
    word, before = pronoun.next, pronoun.prev
    if word.low in ("(", "[") and word.next.must_go:
        while not (word.prev.low in (")", "]") or not word.text):
            word = word.next
    alone = "theirs" if pronoun.low == "his" else "them"
    if word.text in ('"', "/") or (word.low in ("or", "and") and word.next.low in PRONOUNS):
        return ("their", alone)
    if is_boundary(word) or word.low in AUXILIARIES - {"will", "being"} or "'" in word.low[:2]:
        return (alone,)
    if word.low in FUNCTION_WORDS - words("very many few most every more all will being"):
        return (alone,)
    part, tags = usual_class(word.low), verb_tags(word.low)
    if pronoun.low == "his" or word.low == "own" or word.fact:
        return ("their",) if part != "ADV" else ("their", alone)
    is_thing = (part == "NOUN" or (not part and is_plural(word.low))) and word.low not in _NO_THINGS
    opens = is_boundary(before) or before.low in CONJUNCTIONS | PREPOSITIONS
    takes_one = bool(verb_tags(before.low)) and before.low not in _TAKE_TWO
    if is_thing and (opens or takes_one) and "VBG" not in tags:
        return ("their",)
    is_caused = before.low in _CAUSING and "VB" in tags and part != "NOUN"
    leads_to_thing = (part == "ADJ" or word.low.isdigit()) and usual_class(word.next.low) in (
        "NOUN",
        "ADJ",
    )
    is_owned = is_thing or leads_to_thing or (is_boundary(before) and part != "ADV")
    is_given = before.low in _GIVING and not leads_to_thing
    return ("their", "them") if is_owned and not (is_given or is_caused) else ("them", "their")
