"""Drop interjections and fillers, where the sentence is whole without them."""

from collections.abc import Iterator

from unprofile.methods.editing.proposal import Proposal
from unprofile.methods.plain.spelling import LAUGHTER, interjections
from unprofile.text.clauses import (
    DASHES,
    closes_sentence,
    is_boundary,
    needs_more,
    opens_statement,
    starts_sentence,
)
from unprofile.text.english import (
    CONJUNCTIONS,
    DETERMINERS,
    LINKING_VERBS,
    PREPOSITIONS,
    usual_class,
    words,
)
from unprofile.text.tokens import OPENERS, Kind, Token

REASON = "filler"
#: These add only tone when punctuation sets them off. Longer phrases come first.
_EXCLAMATIONS = (
    "oh my god|oh my gosh|oh my goodness|oh my|oh man|oh boy|oh dear|my god|my goodness|holy cow|"
    "holy crap|holy shit|holy moly|ha ha|to be honest|wow|whoa|oh|ah|ha|dang|gee|damn"
)
#: These add only tone too, unless they are a whole sentence.
_ASIDES = (
    "you know|i mean|let me tell you|no joke|by the way|needless to say|believe me|trust me|"
    "well|like|man|dude|bro|yo|hey|seriously|honestly|literally|basically|actually|frankly|okay"
)
_PHRASES: dict[str, list[list[str]]] = {}
for _phrase in f"{_EXCLAMATIONS}|{_ASIDES}".split("|"):
    _PHRASES.setdefault(_phrase.split()[0], []).append(_phrase.split())
_IS_ASIDE = frozenset(_ASIDES.split("|"))
# Before a statement these need no comma.
_OPENERS = words("well man dude bro okay honestly seriously basically")
# At the end of a sentence these still say nothing.
_CLOSERS = frozenset(
    ["you know", "honestly", "frankly", "actually", "basically", "man", "dude", "bro"]
)
_HESITATIONS = words("um umm uhm uh erm")
_STAMMERED = words("a an the i we they and but my our")
_DOUBLED = words("love loved hate never")
_MENTIONS = words(
    "say says said saying text texts texted type typed typing write writes wrote reply replied "
    "replies answer answered respond responded sent send word words like goes went just only"
)
_LEAD_TO_A_MENTION = (_MENTIONS | LINKING_VERBS | CONJUNCTIONS | PREPOSITIONS) - words(
    "though that up out off down over around"
)


def drop(tokens: list[Token]) -> Iterator[Proposal]:
    proposals: list[Proposal] = []
    covered: set[Token] = set()
    for token in tokens:
        if token.kind is Kind.WORD and token not in covered:
            if proposal := _run_at(token) or _repeats_at(token):
                proposals.append(proposal)
                covered.update(proposal.tokens)
    deletes_all = proposals and not any(proposal.wordings[0] for proposal in proposals)
    if deletes_all and all(t in covered or t.kind in (Kind.MARK, Kind.BREAK) for t in tokens):
        # A text made of nothing else keeps one, so that it does not vanish.
        first = proposals[0]
        first.wordings = ("ha",) if LAUGHTER.fullmatch(first.first.low) else ()
    yield from proposals


def _run_at(first: Token) -> Proposal | None:
    """Propose to drop one filler, or several in a row, as in "wow, oh my god"."""
    candidates: list[tuple[Token, Token, str]] = []
    start = first
    while len(candidates) < 8 and (found := _filler_at(start)):
        candidates.append((start, *found))
        start = found[0].next.next if found[0].next.text == "," else found[0].next
    while candidates:
        last = candidates[-1][1]
        phrases = [phrase for _, _, phrase in candidates]
        if (wording := _left_in_its_place(first, last, phrases)) is not None:
            return Proposal(first, last, (wording,), REASON, waives=("person", "negation"))
        candidates.pop()
    return None


def _filler_at(token: Token) -> tuple[Token, str] | None:
    low = token.low
    if token.kind is not Kind.WORD or token.fixed or (token.text.isupper() and len(low) > 1):
        return None
    if low in interjections() or (low[0] in "hlrabm" and LAUGHTER.fullmatch(low)):
        return token, low
    for phrase in _PHRASES.get(low, ()):
        last = token.prev
        if all((last := last.next).low == word for word in phrase):
            return last, " ".join(phrase)
    return None


def _left_in_its_place(first: Token, last: Token, phrases: list[str]) -> str | None:
    """Return what replaces a filler: nothing, or a full stop. None means that it must stay."""
    before, after = first.prev, last.next
    if all(phrase in _HESITATIONS for phrase in phrases):
        is_listed = before.low in PREPOSITIONS and after.low in ("and", "or")
        is_quoted = before.low in _MENTIONS - {"like", "just"} and after.text != ","
        return None if is_listed or is_quoted else ""
    is_glued = before.kind is Kind.MARK and not first.space and before.text not in OPENERS
    if is_glued or after.text in ("?", ":", '"', "/") or (after.text in DASHES and not after.space):
        return None
    is_aside, ends_aside = phrases[0] in _IS_ASIDE, phrases[-1] in _IS_ASIDE
    follows_lead_in = before.low in ("and", "but", "so") and starts_sentence(before)
    if starts_sentence(first) or follows_lead_in:
        if closes_sentence(after) or after.text in ("*", "**", ")"):
            hangs = follows_lead_in and after.next.kind is not Kind.WORD
            return None if ends_aside or hangs else ""
        if after.text == "," or after.text in DASHES:
            return "" if after.next.kind is Kind.WORD and after.next.low != "not" else None
        if phrases[-1].split()[0] not in _PHRASES:
            # The word stays where the sentence needs it: "Yay for holidays", "Lol is not a word".
            return None if after.low in PREPOSITIONS | LINKING_VERBS | {"and", "or"} else ""
        may_open = not ends_aside or phrases[-1] in _OPENERS
        is_statement = opens_statement(after) or after.low in DETERMINERS - {"no", "a", "an"}
        is_reply = not ends_aside and after.low in words("yes no thanks thank okay so what how")
        is_verb = phrases[-1] in ("damn", "dang") and not opens_statement(after)
        return "" if may_open and (is_statement or is_reply) and not is_verb else None
    if before.text == "," or before.text in DASHES:
        if closes_sentence(after) or after.text == ")":
            return "" if all(p in _CLOSERS or p not in _IS_ASIDE for p in phrases) else None
        may_be_listed = phrases[0] in ("man", "well", "okay", "bro", "dude", "like")
        if after.text == "," and not (may_be_listed and not needs_more(before.prev)):
            return ""
    if is_aside or phrases[0] in _PHRASES or " " in phrases[0]:
        return None
    if before.low in ("and", "but", "because") and opens_statement(after):
        return ""
    if _is_mentioned(before):
        return None
    if is_boundary(after) or after.low in ("and", "but", "because"):
        return ""
    if opens_statement(after) or (after.text[:1].isupper() and after.kind is Kind.WORD):
        return "" if is_boundary(before) else "."
    return None


def _is_mentioned(before: Token) -> bool:
    """Whether the sentence is about the word itself, as in "she texted lol"."""
    is_described = usual_class(before.low) == "ADJ" and before.prev.low in ("a", "an", "the", "(")
    return is_described or before.low in _LEAD_TO_A_MENTION or needs_more(before)


def _repeats_at(word: Token) -> Proposal | None:
    """Drop the repeat in a stammer ("a, a pond") or in a stressed word ("love love it")."""
    if word.low not in _STAMMERED and word.low not in _DOUBLED:
        return None
    last = word
    while True:
        has_comma = last.next.text == ","
        repeat = last.next.next if has_comma else last.next
        if repeat.low != word.low or not (has_comma or word.low in _DOUBLED):
            break
        last = repeat
    if last is word:
        return None
    return Proposal(word, last, (word.text,), REASON, waives=("negation",))
