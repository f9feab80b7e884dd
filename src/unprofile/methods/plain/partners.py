"""Say "my partner" for a husband, wife, boyfriend or girlfriend, with the pronouns that follow.

A partner's pronouns change together or not at all. One that may be someone else's goes to the
language model, and if that cannot tell, every pronoun stays.
"""

from collections.abc import Iterator

from unprofile.methods.editing.proposal import Proposal, propose
from unprofile.methods.plain.pronouns import REASON, partner_pronouns
from unprofile.text.clauses import is_finite_verb, rest_of_clause, skip_adverbs, starts_sentence
from unprofile.text.english import DETERMINERS, PREPOSITIONS, usual_class, verb_tags, words
from unprofile.text.people import PARTNERS, PRONOUNS, noun_of, owner_of, turns_on_gender
from unprofile.text.tokens import Token

_MARRIED = words("husband wife missus")
_BECOMING = words("be being been become becoming became am is was as")


def generalise(tokens: list[Token]) -> Iterator[Proposal]:
    nouns = [token for token in tokens if noun_of(token) in PARTNERS and not token.fixed]
    own = [noun for noun in nouns if _is_own_partner(noun)]
    if not own or any(map(turns_on_gender, own)):
        return
    present = {noun_of(noun) for noun in own if not _is_former(noun) and not _is_role(noun)}
    # With a wife and a girlfriend in one text, one word for both would hide who is who.
    has_two = bool(present & _MARRIED and present & {"boyfriend", "girlfriend", "gf"})
    for noun in own:
        is_spouse = noun_of(noun) in _MARRIED and (has_two or _is_role(noun))
        yield from _rename(noun, "spouse" if is_spouse else "partner")
    for noun in nouns:
        # The author, as the partner's partner: "I regret being his wife".
        if noun not in own and owner_of(noun).low in PRONOUNS and _is_authors_role(noun):
            general = "spouse" if noun_of(noun) in _MARRIED else "partner"
            yield propose(noun, noun.low.replace(noun_of(noun), general), REASON)
    yield from partner_pronouns(tokens, [noun for noun in own if not _is_role(noun)])


def _is_own_partner(token: Token) -> bool:
    after = token.next
    if token.low == "gf" and usual_class(after.low) == "NOUN" and not verb_tags(after.low):
        return False  # Gluten-free.
    owner = owner_of(token)
    if owner.low == "my":
        return token.prev.low not in ("business", "lab", "work")
    if token.low.startswith(("partner", "spouse")):
        return False
    with_author = after.low == "and" and after.next.low in ("i", "me")
    is_pet_name = (token.raw or "").lower().startswith(("hub", "wifey", "missus"))
    if owner.low == "the":
        return with_author or is_pet_name
    is_bare = owner.low not in DETERMINERS and not owner.low.endswith("'s") and owner is token.prev
    acts = is_finite_verb(skip_adverbs(after))
    is_mentioned = acts or token.prev.low in PREPOSITIONS - {"like"}
    return is_bare and (
        with_author or (acts and starts_sentence(token)) or (is_pet_name and is_mentioned)
    )


def _is_former(noun: Token) -> bool:
    return noun.low.startswith("ex-") or noun.prev.low in words("ex former first late then old")


def _is_role(noun: Token) -> bool:
    """As in "wants to be my husband", where the word names what someone would be."""
    return owner_of(noun).prev.low in words("be become becoming")


def _is_authors_role(noun: Token) -> bool:
    earlier = rest_of_clause(owner_of(noun), backwards=True)
    return bool(earlier) and earlier[0] in _BECOMING and ("i" in earlier or "me" in earlier)


def _rename(noun: Token, general: str) -> Iterator[Proposal]:
    if noun_of(noun) in ("partner", "spouse"):
        return
    owner, wording = owner_of(noun), noun.low.replace(noun_of(noun), general)
    me = owner.prev.prev
    leads = (me.low, owner.prev.low) == ("me", "and") and starts_sentence(me)
    if (
        leads
        and owner is noun.prev
        and owner.low == "my"
        and verb_tags(skip_adverbs(noun.next).low)
    ):
        yield Proposal(me, noun, (f"my {wording} and I",), REASON)
    elif owner.low == "my":
        yield Proposal(noun.prev, noun, (f"{noun.prev.text} {wording}",), REASON)
    elif owner.low == "the" and owner is noun.prev:
        yield Proposal(owner, noun, (f"my {wording}",), REASON)
    else:
        yield propose(noun, wording if owner.low == "the" else f"my {wording}", REASON)
