"""Take facts out of a text, with the words that would be left hanging without them."""

from collections.abc import Iterator

from unprofile.hiding.phrases import hide, is_determiner, opening_of
from unprofile.methods.editing.proposal import Proposal
from unprofile.text.clauses import closes_sentence, is_boundary
from unprofile.text.english import PREPOSITIONS, SUBJECTS, usual_class, words
from unprofile.text.tokens import Token

#: Stands where a sentence can't do without the words, as for its subject.
HOLE = "[…]"
_LINKS = words("and but so because since while when although though")
_NAMING = words("called named aged as")
# "I have been living" is about the longest start that says nothing by itself.
_EMPTY_START = 4


def remove(tokens: list[Token]) -> Iterator[Proposal]:
    for fact in (token for token in tokens if token.must_go):
        first = opening_of(fact)
        first = first.prev if is_determiner(first.prev) else first
        is_attached = first.prev.low in PREPOSITIONS | _NAMING and fact.next.low != "'s"
        if clause := _empty_clause(first.prev if is_attached else first, fact):
            yield clause
        yield hide(first.prev, fact, "") if is_attached else hide(first, fact, HOLE)


def _is_edge(token: Token) -> bool:
    return is_boundary(token) or token.low in _LINKS


def _empty_clause(first: Token, fact: Token) -> Proposal | None:
    """As "I live" and "we are" would be, once the place or the trait had gone."""
    for _ in range(_EMPTY_START):
        word = first.prev
        if _is_edge(word) or (usual_class(word.low) == "NOUN" and word.low not in ("work", "live")):
            break
        first = word
    is_said = first.low.partition("'")[0] in SUBJECTS or first.low == "as"
    if not (is_said and _is_edge(first.prev) and _is_edge(fact.next)):
        return None
    if not closes_sentence(first.prev):
        return hide(first.prev, fact, "")
    return hide(first, fact.next if fact.next.low in _LINKS else fact, "")
