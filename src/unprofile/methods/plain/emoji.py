"""Drop emoji that only decorate, and keep those that say something."""

from collections.abc import Iterator

import regex

from unprofile.methods.editing.doubts import Form
from unprofile.methods.editing.proposal import Proposal, propose
from unprofile.text.clauses import (
    closes_sentence,
    ends_sentence,
    is_boundary,
    needs_more,
    opens_statement,
    skip_adverbs,
)
from unprofile.text.english import (
    CONJUNCTIONS,
    DETERMINERS,
    LINKING_VERBS,
    PREPOSITIONS,
    SUBJECTS,
    usual_class,
    words,
)
from unprofile.text.tokens import Kind, Token, stretch

REASON = "emoji"
_HEARTS = ("❤", "♥", "♡", "<3", "💕", "💖", "💗")
# Without one of these, a sentence may read as the opposite of what was meant.
_SARCASM = regex.compile(r"[🙄🙃😒😏🤡]|eye.?roll|roll.?eyes|upside.down|unamused|smirk")
_JOKE = regex.compile(r"[😉😜😝😛🤪]|^;-?[)DPp]|^[:=]-?[Pp]|wink")
_VERDICT = regex.compile(r"[✅✔☑❌✖❎🚫⛔⭐★☆▪▶➡⬆⬇⚠]|^:(?:x|white_check_mark|star):")
_MOOD = regex.compile(
    r"[\U0001f600-\U0001f64f\U0001f910-\U0001f92f\U0001f970-\U0001f97a\U0001fae0-\U0001faf8"
    r"\U0001f493-\U0001f49f❤♥♡🖤🤍🧡☺☹💀🔥✨💯🎉👍👎👏👌💪🤷🤦👀💅💩♪♫✌]|^[\x00-\xff]"
)
# These parts of an emoji tell the author's skin colour and gender.
_TELLING_PARTS = regex.compile(r"\p{Emoji_Modifier}|\u200d[♀♂]\ufe0f?|:skin-tone-\d:")
_NEEDS_AN_OBJECT = words("i you we so too like love need want have has had got get bought ate gave")


def merge(tokens: list[Token]) -> Iterator[Proposal]:
    for first in tokens:
        if first.kind is Kind.EMOJI and first.prev.kind is not Kind.EMOJI:
            last = first
            while last.next.kind is Kind.EMOJI:
                last = last.next
            text = "".join(token.text for token in stretch(first, last))
            if proposal := _merge_run(first, last, text):
                yield proposal
            else:
                yield from _without_telling_parts(stretch(first, last))


def _merge_run(first: Token, last: Token, text: str) -> Proposal | None:
    before, after = first.prev, last.next
    if text.startswith(_HEARTS) and before.low in SUBJECTS - {"it", "you"}:
        verb = "loves" if before.low in ("he", "she") else "love"
        return None if is_boundary(after) else Proposal(first, last, (verb,), REASON)
    if mark := _SARCASM.search(text):
        return Proposal(first, last, (mark[0] if len(mark[0]) == 1 else "🙄",), REASON)
    if _JOKE.search(text):
        return Proposal(first, last, (";)",), REASON)
    if _VERDICT.search(text) or _stands_for_a_word(before, after, text):
        return None
    if before.kind is Kind.MARK or before.kind is Kind.BREAK or is_boundary(after):
        return Proposal(first, last, ("",), REASON)
    if opens_statement(after) or (after.text[0].isupper() and not after.fixed):
        return Proposal(first, last, ("" if before.low in CONJUNCTIONS else ".",), REASON)
    if after.low in words("and but so because"):
        return Proposal(first, last, ("",), REASON)
    return Proposal(first, last, (".", ","), REASON, (Form(lead=0, floor=-1.5),))


def _stands_for_a_word(before: Token, after: Token, text: str) -> bool:
    if text[:2] in ("<3", "</") and not (after.kind is Kind.BREAK or ends_sentence(before)):
        # Inside a sentence, "<3" is as likely to mean "less than three".
        return not opens_statement(after) or needs_more(before)
    if before.text.startswith("?") and after.kind is Kind.BREAK and text[0] in "👍👎":
        return True
    if closes_sentence(before):
        return after.low in LINKING_VERBS | {"and", "or"}
    word = skip_adverbs(before, backwards=True)
    if needs_more(word) or word.low in LINKING_VERBS or word.low.endswith(("'s", "'m", "'re")):
        return not (text.isascii() and before.low not in LINKING_VERBS)
    if before.text == ":" or (before.kind is Kind.NUMBER and not _MOOD.search(text)):
        return True
    if _MOOD.search(text):
        return not text.isascii() and before.low in _NEEDS_AN_OBJECT - {"you", "too"}
    # A picture of a thing only decorates where the sentence is whole without it.
    is_whole = usual_class(before.low) in ("NOUN", "NAME", "ADV") or bool(before.fixed)
    is_whole &= before.low not in _NEEDS_AN_OBJECT | DETERMINERS | PREPOSITIONS
    return not (is_whole and (closes_sentence(after) or opens_statement(after)))


def _without_telling_parts(run: list[Token]) -> Iterator[Proposal]:
    for token in run:
        if (bare := _TELLING_PARTS.sub("", token.text)) != token.text:
            yield propose(token, bare, REASON)
