"""Drop words that only turn up the volume. A degree that may be a fact becomes "very"."""

from collections.abc import Iterator
from functools import cache

from unprofile.methods.editing.doubts import neighbours
from unprofile.methods.editing.proposal import Proposal
from unprofile.methods.editing.table import COMPARING
from unprofile.text.clauses import (
    closes_sentence,
    is_boundary,
    is_negated,
    opens_statement,
    rest_of_clause,
    sentence_around,
    skip_adverbs,
    starts_sentence,
)
from unprofile.text.english import (
    ADVERBIALS,
    AUXILIARIES,
    CONJUNCTIONS,
    FUNCTION_WORDS,
    LINKING_VERBS,
    PREPOSITIONS,
    SUBJECTS,
    data_lines,
    is_adjective,
    usual_class,
    words,
)
from unprofile.text.tokens import Kind, Token

REASON = "intensifier"
#: Each of these means "very" before an adjective.
_VERY = words(
    "very extremely incredibly amazingly insanely ridiculously unbelievably exceptionally terribly "
    "awfully exceedingly immensely hella super really so"
)
#: These only stress an opinion, and say something else before other words.
_STRESS = words(
    "absolutely totally truly definitely utterly genuinely seriously downright quite pretty real "
    "fucking freaking damn darn goddamn bloody simply just wonderfully completely"
)
#: Between a subject and its verb, these add nothing.
_EMPHATIC = words(
    "really definitely absolutely totally truly certainly honestly genuinely literally"
)
_FEELINGS = words(
    "love loves loved hate hates hated like likes liked enjoy enjoys enjoyed adore appreciate "
    "appreciated recommend hope wish want wanted miss agree believe think feel felt need"
)
_NOT_GRADABLE = words(
    "first last same next own only little few much many more less most least best worst better "
    "worse far long sure other able unable dead true real right wrong possible impossible free "
    "full empty enough such done over early late later soon close ready worth due new single "
    "pregnant gay married huge tiny massive enormous excellent perfect essential necessary"
)
# These are short for "as fuck", and follow their adjective.
_TRAILING = words("af asf")
_AFTER_SO = words("and but to for about with of at by in on when because right") | ADVERBIALS


@cache
def evaluative() -> frozenset[str]:
    return words(" ".join(data_lines(__package__, "data/evaluative.txt")))


def merge(tokens: list[Token]) -> Iterator[Proposal]:
    for first in tokens:
        low = first.low
        if low in _VERY or low in _STRESS or low in _EMPHATIC:
            if not _is_degree(first.prev) and (proposal := _degree(first) or _emphasis(first)):
                yield proposal
        elif low in _TRAILING:
            if proposal := _trailing(first):
                yield proposal
        elif low == "highly" and first.next.low.startswith("recommend"):
            if first.prev.low in ("i", "we", "would") and not is_negated(first):
                yield Proposal(first, first, ("",), REASON)
        elif (low == "way" and first.next.low == "too" and first.prev.low in LINKING_VERBS) or (
            low == "such" and _only_stresses_a_noun(first)
        ):
            yield Proposal(first, first, ("",), REASON)
        if (
            low in ("so", "very")
            and first.next.low == "much"
            and first.prev.low in ("you", "thanks")
        ):
            if "thank" in first.prev.prev.low + first.prev.low:
                yield Proposal(first, first.next, ("",), REASON)


def _is_degree(token: Token) -> bool:
    return token.low in _VERY or token.low in _STRESS


def is_predicate(word: Token) -> bool:
    """Whether it is an adjective that is said of something: "is long", "so tired"."""
    before = skip_adverbs(word.prev, backwards=True)
    is_linked = before.low.replace("'", "") in LINKING_VERBS | words("im its thats hes shes youre")
    return is_adjective(word.low) and (is_linked or _is_degree(before))


def _trailing(degree: Token) -> Proposal | None:
    """Reword an intensifier after its adjective, as in "long af".

    In "has chronic af" it is a noun.
    """
    word, before = degree.prev, degree.prev.prev
    is_noun = before.low in PREPOSITIONS | words("have has had")
    if not degree.text.islower() or degree.fact or word.kind is not Kind.WORD:
        return None
    if word.low in FUNCTION_WORDS or (is_noun and word.low not in evaluative()):
        return None
    is_plain = word.low not in evaluative() and not _is_degree(before)
    if is_plain and is_adjective(word.low) and before.low not in COMPARING | {"too"}:
        return Proposal(word, degree, (f"very {word.low}",), REASON)
    return Proposal(degree, degree, ("",), REASON)


def _degree(first: Token) -> Proposal | None:
    """Reword a run of intensifiers before an adjective, such as "really, really" or "so damn"."""
    last, run = first, {first.low}
    while True:
        after = (
            last.next.next
            if last.next.text == "," and last.next.next.low == last.low
            else last.next
        )
        if not _is_degree(after) or (after.low in ("pretty", "real") and is_boundary(after.next)):
            break
        last = after
        run.add(last.low)
    adjective, before = last.next, first.prev
    is_opinion = adjective.low in evaluative() and (adjective.low, adjective.next.low) != (
        "kind",
        "of",
    )
    if not (is_opinion or _is_gradable(adjective)) or before.low in ("how", "as", "too", "ever"):
        return None
    if before.low in COMPARING:
        # "The most incredibly cute" is neither "the most cute" nor "the most very cute".
        return None
    if "so" in run and not _so_only_stresses(first, adjective):
        return None
    if run & {"pretty", "real", "just", "simply", "quite"} and not _follows_link(first, adjective):
        return None
    if is_negated(first, reach=3):
        means_very = run <= {"super", "extremely", "terribly"} and before.low == "not"
        return Proposal(first, last, ("very",), REASON) if means_very else None
    if is_opinion and not _is_compared(first, adjective):
        return Proposal(first, last, ("",), REASON)
    # In "is it really cheap?" the word asks for the truth, and not for a degree.
    may_ask = "really" in run and (before.low in SUBJECTS or "?" in _closing_mark(adjective))
    if run <= _VERY and not (may_ask or is_opinion):
        return Proposal(first, last, ("very",), REASON)
    return None


def _is_gradable(word: Token) -> bool:
    low = word.low
    is_comparative = low.endswith(("er", "est")) and low not in (
        "clever",
        "tender",
        "bitter",
        "honest",
    )
    return usual_class(low) == "ADJ" and low not in _NOT_GRADABLE and not is_comparative


def _follows_link(first: Token, adjective: Token) -> bool:
    """Whether it is an intensifier, as in "is pretty good" but not "a pretty little house"."""
    if first.low in ("just", "simply") and adjective.low in ("good", "tired", "curious", "sad"):
        return False
    if first.low == "pretty" and adjective.low in (
        "good",
        "bad",
        "cool",
        "nice",
        "great",
        "awesome",
    ):
        return True
    follows_verb = skip_adverbs(first.prev, backwards=True).low in LINKING_VERBS
    after = adjective.next.low
    return follows_verb and (after in ADVERBIALS or usual_class(after) != "NOUN")


def _so_only_stresses(so: Token, adjective: Token) -> bool:
    """Whether "so" only means "very". It says more in "so cold that we left"."""
    after = adjective.next
    ahead = rest_of_clause(adjective, limit=10)
    if "that" in ahead or "as" in ahead or "?" in _closing_mark(after):
        return False
    if after.text == "," and opens_statement(after.next):
        return False
    if after.low in _AFTER_SO:
        clause = (word for word in ahead[1:] if word in SUBJECTS)
        has_result = after.low not in ("but", "when", "because") and next(clause, None) is not None
        return not has_result and (
            so.prev.low in LINKING_VERBS | {"all", "always", "also", "just"} or starts_sentence(so)
        )
    return is_boundary(after) and so.prev.low not in ("far", "or")


def _closing_mark(token: Token) -> str:
    for _ in range(40):
        if closes_sentence(token):
            break
        token = token.next
    return token.text


def _is_compared(first: Token, adjective: Token) -> bool:
    """Whether the degree sets it apart from a neighbour: "good, even very good"."""
    around = (*neighbours(first, backwards=True), *sentence_around(adjective))
    same = [token for token in around if token.low == adjective.low]
    return any(not _is_degree(token.prev) for token in same) or first.prev.low in (
        "or",
        "to",
        "even",
    )


def _emphasis(token: Token) -> Proposal | None:
    """Drop an adverb that only stresses, as in "I really like it" and "I will definitely go"."""
    before, after = token.prev, token.next
    if token.low not in _EMPHATIC or is_negated(token, reach=3) or "?" in _closing_mark(token):
        return None
    has_subject = before.low in SUBJECTS or before.low in AUXILIARIES
    if not has_subject or is_boundary(after) or _is_degree(after):
        return None
    if token.low in ("definitely", "certainly"):
        is_idle = after.low not in CONJUNCTIONS
    else:
        # In "what I really want" and "he really did", the word marks a contrast and must stay.
        is_idle = after.low in _FEELINGS and before.prev.low not in ("what", "if", "unless", "who")
    is_answer = after.low in AUXILIARIES and is_boundary(after.next)  # "I certainly do."
    return Proposal(token, token, ("",), REASON) if is_idle and not is_answer else None


def _only_stresses_a_noun(such: Token) -> bool:
    article = such.next
    return (
        article.low in ("a", "an")
        and article.next.low in evaluative()
        and such.prev.low in LINKING_VERBS | {"had", "has", "have"}
        and not is_negated(such)
        and closes_sentence(article.next.next.next)
    )
