"""Merge "I" and "we", where the result is still true and nobody is named."""

from collections.abc import Iterator

from unprofile.methods.editing.proposal import Proposal
from unprofile.text.clauses import rest_of_clause, starts_sentence
from unprofile.text.english import AUXILIARIES, MID_ADVERBS, words
from unprofile.text.tokens import Token

REASON = "pronoun"
_SINGULAR = {"we": "I", "us": "me", "our": "my"}
# What is true of "we" with one of these verbs is true of the author.
_SHARED_VERBS = words(
    "love loved like liked enjoy enjoyed hate hated think thought recommend feel felt waited wait "
    "went go came come arrived stayed stopped visited returned return tried ate eat walked sat "
    "left found heard saw wish hope wanted back disappointed impressed pleased happy excited "
    "seated greeted told glad been surprised asked decided noticed expected knew coming going "
    "returning try eating"
)
_COMPANY = words("both each all of between two three four")
_NAMES_COMPANY = words("together ourselves ours partner spouse i me my other apart")
# What was done to "us" with one of these verbs was done to the author.
_DONE_TO_EACH = words(
    "told tell gave give offered ignored treated helped help seated served greeted asked ask showed"
)
_EACH_HAS = words("first last previous next visit experience stay favorite time way")


def couple_as_we(tokens: list[Token]) -> Iterator[Proposal]:
    """Say "we" for a partner whom the text mentions only once."""
    mentions = [token for token in tokens if token.low.startswith("partner")]
    if len(mentions) != 1 or any(token.low in ("they", "them", "their") for token in tokens):
        return
    my, me = mentions[0].prev, mentions[0].next.next
    if (my.low, me.prev.low, me.low) == ("my", "and", "i") and starts_sentence(my):
        yield Proposal(my, me, ("we",), REASON, waives=("person", "gender or kin"))


def singular_first_person(tokens: list[Token]) -> Iterator[Proposal]:
    """Say "I" for a "we" whose company the text never mentions."""
    plural = [token for token in tokens if token.low in _SINGULAR and token.text != "US"]
    if not plural or any(token.low in _NAMES_COMPANY for token in tokens):
        return
    if all(map(_holds_for_each, plural)):
        for token in plural:
            wording = (_SINGULAR[token.low],)
            yield Proposal(token, token, wording, REASON, group=REASON, waives=("person",))


def _holds_for_each(pronoun: Token) -> bool:
    if _COMPANY.intersection((pronoun.prev.low, pronoun.next.low)):
        return False
    if pronoun.low == "us":
        return pronoun.prev.low in _DONE_TO_EACH
    if pronoun.low == "our":
        return pronoun.next.low in _EACH_HAS
    if pronoun.prev.low in AUXILIARIES:
        return False
    clause = rest_of_clause(pronoun, limit=20)
    verb = next((word for word in clause if word not in AUXILIARIES | MID_ADVERBS | {"not"}), "")
    has_second_plural_verb = "and" in clause and {"are", "were"}.intersection(clause[2:])
    return verb in _SHARED_VERBS and not has_second_plural_verb and _COMPANY.isdisjoint(clause[:3])
