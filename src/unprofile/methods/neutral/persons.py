"""Merge pronouns where the result is still true and nobody is named."""

from unprofile.methods.plain.people import is_gendered_noun
from unprofile.methods.plain.pronouns import PRONOUNS, make_neutral
from unprofile.text import english
from unprofile.text.edits import Edit
from unprofile.text.english import words
from unprofile.text.tokens import Draft, Kind, Token

REASON = "pronoun"
# What is true of "we" with one of these verbs is true of the author.
_SHARED_VERBS = words(
    "love loved like liked enjoy enjoyed hate hated think thought recommend feel felt waited wait "
    "went go came come arrived stayed stopped visited returned return tried ate eat walked sat "
    "left found heard saw wish hope wanted back disappointed impressed pleased happy excited "
    "seated greeted told glad"
)
_COMPANY = words("us our ours ourselves together both each all i my partner")


def singular_first_person(text: str) -> list[Edit]:
    """Say "I" for a "we" whose company the text never mentions."""
    if "we " not in text.lower() or '"' in text:
        return []
    draft = Draft(text)
    subjects = [token for token in draft if token.low == "we"]
    if any(token.low in _COMPANY for token in draft) or not all(map(_holds_for_each, subjects)):
        return []
    for token in subjects:
        draft.retype(token, "I", REASON)
        verb = english.skip_adverbs(token.next)
        if verb.low in ("are", "were"):
            draft.retype(verb, "am" if verb.low == "are" else "was", REASON)
    return draft.edits()


def _holds_for_each(subject: Token) -> bool:
    if subject.prev.low in english.AUXILIARIES:
        return False
    clause = english.rest_of_clause(subject, limit=20)
    helpers = english.AUXILIARIES | english.MID_ADVERBS | {"not"}
    verb = next((word for word in clause if word not in helpers), "")
    second_plural_verb = "and" in clause and {"are", "were"}.intersection(clause[2:])
    return verb in _SHARED_VERBS and not second_plural_verb


def neutral_third_person(text: str) -> list[Edit]:
    """Say "they" for a text's one unnamed "he" or "she"."""
    if PRONOUNS.keys().isdisjoint(text.lower().replace(".", " ").split()) or '"' in text:
        return []
    draft = Draft(text)
    tokens = [token for token in draft if token.kind is Kind.WORD]
    pronouns = [token for token in tokens if token.low in PRONOUNS]
    if len({PRONOUNS[token.low] for token in pronouns}) != 1 or any(map(_names_someone, tokens)):
        return []
    for token in pronouns:
        make_neutral(draft, token, REASON)
    return draft.edits()


def _names_someone(token: Token) -> bool:
    if token.low in ("they", "them", "their") or is_gendered_noun(token.low):
        return True
    return token.text[0].isupper() and not english.is_common_word(token.low)
