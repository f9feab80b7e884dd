"""Merge pronouns where the result is still true and nobody is named."""

import re

from unprofile.methods.plain.people import is_gendered_noun
from unprofile.methods.plain.pronouns import PRONOUNS, make_neutral
from unprofile.text import english
from unprofile.text.edits import Edit
from unprofile.text.english import words
from unprofile.text.tokens import Draft, Kind, Token

REASON = "pronoun"
_SINGULAR = {"we": "I", "us": "me", "our": "my"}
# What is true of "we" with one of these verbs is true of the author.
_SHARED_VERBS = words(
    "love loved like liked enjoy enjoyed hate hated think thought recommend feel felt waited wait "
    "went go came come arrived stayed stopped visited returned return tried ate eat walked sat "
    "left found heard saw wish hope wanted back disappointed impressed pleased happy excited "
    "seated greeted told glad been surprised asked decided noticed expected knew got coming going "
    "returning try eating"
)
_COMPANY = words("both each all of between two three four")
# What was done to "us" with one of these verbs was done to the author.
_DONE_TO_EACH = words(
    "told tell gave give offered ignored treated helped help seated seat served greeted asked ask "
    "alert accommodate showed made make let to for at on with"
)
_SHARED_THINGS = words(
    "first last previous visit experience stay server waiter waitress food order table room meal "
    "dinner lunch drinks favorite time reservation bill check bags way business money go-to"
)
_COUPLE = re.compile(r"(?:^|(?<=[.?] ))My partner and I\b")


def couple_as_we(text: str) -> list[Edit]:
    """Say "we" for a partner whom the text mentions only once."""
    match = _COUPLE.search(text)
    if not match or text.count("partner") > 1 or re.search(r'(?i)"|\bthe(?:y|m|ir)\b', text):
        return []
    return [Edit(*match.span(), match[0], "We", REASON)]


def singular_first_person(text: str) -> list[Edit]:
    """Say "I" for a "we" whose company the text never mentions."""
    if not re.search(r"(?i)\b(?:we|us|our)\b", text) or '"' in text:
        return []
    draft = Draft(text)
    plural = [token for token in draft if token.low in _SINGULAR and token.text != "US"]
    has_company = any(_COMPANY.intersection((t.prev.low, t.next.low)) for t in plural)
    if has_company or any(
        token.low in ("together", "ourselves", "partner", "i") for token in draft
    ):
        return []
    if not all(map(_holds_for_each, plural)):
        return []
    for token in plural:
        draft.replace(token, _SINGULAR[token.low], REASON)
        verb = english.skip_adverbs(token.next)
        if token.low == "i" and verb.low in ("are", "were"):
            draft.retype(verb, "am" if verb.low == "are" else "was", REASON)
    return draft.edits()


def _holds_for_each(pronoun: Token) -> bool:
    if pronoun.low == "us":
        return pronoun.prev.low in _DONE_TO_EACH
    if pronoun.low == "our":
        return pronoun.next.low in _SHARED_THINGS
    if pronoun.prev.low in english.AUXILIARIES:
        return False
    clause = english.rest_of_clause(pronoun, limit=20)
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
    # Someone mentioned often is the text's subject, and their gender may be part of the point.
    in_passing = len(pronouns) <= 3 and len({PRONOUNS[token.low] for token in pronouns}) == 1
    if not in_passing or any(map(_names_someone, tokens)):
        return []
    for token in pronouns:
        make_neutral(draft, token, REASON)
    return draft.edits()


def _names_someone(token: Token) -> bool:
    if token.low in ("they", "them", "their") or is_gendered_noun(token.low):
        return True
    return token.text[0].isupper() and not english.is_common_word(token.low)
