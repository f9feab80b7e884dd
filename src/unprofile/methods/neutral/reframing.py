"""Merge ways of framing one statement: "I love this song" and "This song is great"."""

from collections.abc import Iterator

from unprofile.methods.editing.proposal import Proposal
from unprofile.methods.plain.intensifiers import evaluative
from unprofile.text.clauses import (
    closes_sentence,
    is_boundary,
    opens_statement,
    rest_of_sentence,
    skip_adverbs,
    starts_sentence,
)
from unprofile.text.english import COPULAS, is_common_word, is_plural, usual_class, verb_tags, words
from unprofile.text.people import is_person, may_be_people
from unprofile.text.tokens import Token

REASON = "framing"
_VERDICTS = {"love": ("is", "are"), "loved": ("was", "were")}
_POINTERS = words("this that these those the their")
# Loving one of these is more than liking a thing, or is an idiom, so it is not restated.
_NOT_A_THING = words(
    "people person folks family kids children men women guys girls boys friends fact way idea "
    "thought feeling same most best much hell fuck shit rest thing things one ones part life world "
    "lord country today tonight time times night day morning"
)
#: Sentences that drop their "I", by their first words.
_CLIPPED = [
    tuple(opening.split())
    for opening in [
        "will be back",
        "will not be back",
        "will never be back",
        "will return",
        "will not return",
        "will not be returning",
        "will be returning",
        "will come back",
        "will go back",
        "will never go back",
        "will not be going back",
        "will not be coming back",
        "would recommend",
        "would not recommend",
        "cannot wait",
        "love this",
        "love it",
        "love the",
        "love their",
        "love these",
        "love that",
        "love how",
        "loved it",
        "loved the",
        "loved this",
        "loved their",
    ]
]
_FIRST_WORDS = {opening[0] for opening in _CLIPPED}


def restate_opinions(tokens: list[Token]) -> Iterator[Proposal]:
    """Turn the author's liking for a thing into a statement about that thing."""
    for verb in tokens:
        if verb.low not in _VERDICTS:
            continue
        first = verb.prev if verb.prev.low in ("i", "we") else verb
        phrase = _object_of(verb) if starts_sentence(first) else []
        if not phrase or (first is verb and _follows_another_subject(first)):
            continue
        pointer, *thing = phrase
        place = [thing.pop().text] if thing and thing[-1].low in ("here", "there") else []
        if pointer.low == "it" and not thing:
            parts = ["it", _VERDICTS[verb.low][0], "great", *place]
        elif pointer.low in _POINTERS and thing and _is_simple_thing(thing):
            be = _VERDICTS[verb.low][is_plural(thing[-1].low) or "and" in (t.low for t in thing)]
            is_theirs = pointer.low == "their" and not pointer.is_new
            parts = [
                "the" if is_theirs else pointer.text,
                *(token.text for token in thing),
                *place,
                be,
                "great",
            ]
        else:
            continue
        yield Proposal(first, phrase[-1], (" ".join(parts),), REASON, waives=("person", "command"))


def _object_of(verb: Token) -> list[Token]:
    """The few words after a verb, if a full stop or a new statement ends them."""
    phrase: list[Token] = []
    for token in rest_of_sentence(verb, limit=7):
        joint = token.next if token.text == "," and token.next.low in ("and", "but") else token
        if joint.low in ("and", "but") and opens_statement(joint.next):
            return phrase
        phrase.append(token)
    return phrase if phrase and phrase[-1].next.text == "." else []


def plain_subjects(tokens: list[Token]) -> Iterator[Proposal]:
    """Drop the owner from an opinion: "Their bread was good" becomes "The bread was good"."""
    for owner in tokens:
        # Only the author's own "their" changes. One that hiding wrote for a partner must stay.
        if owner.low in ("their", "our") and not owner.is_new and starts_sentence(owner):
            rest = rest_of_sentence(owner, limit=6)
            for length, verb in enumerate(rest[1:4], 1):
                is_verdict = verb.low in COPULAS and skip_adverbs(verb.next).low in evaluative()
                if is_verdict and _is_simple_thing(rest[:length]):
                    yield Proposal(owner, owner, ("the",), REASON, waives=("person",))


def complete_fragments(tokens: list[Token]) -> Iterator[Proposal]:
    """Give a clipped sentence its subject: "Will not be back."."""
    for first in tokens:
        if first.low in _FIRST_WORDS and starts_sentence(first):
            rest = rest_of_sentence(first)
            opening = (first.low, *(token.low for token in rest[:4]))
            is_clipped = any(opening[: len(clipped)] == clipped for clipped in _CLIPPED)
            is_whole = rest and closes_sentence(rest[-1].next) and rest[-1].next.text != "?"
            if is_clipped and is_whole and not _follows_another_subject(first):
                wording = f"I {first.low}"
                yield Proposal(first, first, (wording,), REASON, waives=("person", "command"))


def _is_simple_thing(phrase: list[Token]) -> bool:
    """Whether the phrase is only adjectives and nouns, with no clause, person or time."""
    if any(
        t.low in _NOT_A_THING or is_person(t) or may_be_people(t) or is_boundary(t) for t in phrase
    ):
        return False
    *describing, head = phrase
    is_noun = usual_class(head.low) == "NOUN" and "VBG" not in verb_tags(head.low)
    is_noun |= not is_common_word(head.low) and head.low.isalpha()
    return is_noun and all(
        usual_class(t.low) in ("ADJ", "NOUN") or t.low == "and" for t in describing
    )


def _follows_another_subject(first: Token) -> bool:
    """Whether the missing subject may be someone else, as in "My dog came too. Loved it"."""
    earlier = rest_of_sentence(first.prev, backwards=True) if first.prev.text else []
    return any(is_person(token) and token.low not in ("i", "me", "my", "we") for token in earlier)


RULES = (restate_opinions, plain_subjects, complete_fragments)
