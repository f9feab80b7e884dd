"""Merge constructions that differ by dialect. This is for privacy: none of them is an error."""

from unprofile.text.english import (
    AUXILIARIES,
    DETERMINERS,
    QUESTION_WORDS,
    article_for,
    is_adjective,
    is_boundary,
    is_negated,
    is_noun,
    rest_of_clause,
    skip_adverbs,
    starts_clause,
    verb_tags,
    words,
)
from unprofile.text.tokens import Draft, Kind, Token

REASON = "grammar"
_BE = {"i": "am", "he": "is", "she": "is", "you": "are", "we": "are", "they": "are"}
_AGREEING = {
    **{(who, "was"): "were" for who in ("you", "we", "they")},
    **{(who, "is"): "are" for who in ("we", "they")},
    **{(who, "do"): "does" for who in ("he", "she", "it")},
}
_UNDER_NEGATION = {"nothing": "anything", "nobody": "anybody", "nowhere": "anywhere", "no": "any"}
_CONCORD_VERBS = words("got have know want need see get say tell give seen done")


def merge_constructions(draft: Draft) -> None:
    for token in draft:
        low = token.low
        if (low in _BE or low == "it") and _is_subject(token):
            verb = token.next
            if agreeing := _AGREEING.get((low, verb.low)):
                if token.prev.low not in ("and", "or", "that"):
                    draft.replace(verb, agreeing, REASON)
            elif low in _BE and _lacks_copula(token):
                draft.insert_after(token, _BE[low], REASON)
        elif low == "as" and token.next.low == "well" and is_boundary(token.next.next):
            if token.prev.low not in ("just", "not", "quite", "nearly") and not is_negated(token):
                draft.remove(token.next, REASON)
                draft.replace(token, "too", REASON)
        elif low in ("so", "very") and token.next.low == "much" and is_boundary(token.next.next):
            if token.prev.low in ("you", "thanks", "it", "them") and not is_negated(token):
                draft.remove(token.next, "intensifier")
                draft.remove(token, "intensifier")
        elif low in _UNDER_NEGATION and token.prev.low in _CONCORD_VERBS:
            # "do not know nothing"; but "cannot say no" and "not say nothing" mean what they say.
            doubled = skip_adverbs(token.prev.prev, backwards=True)
            if doubled.low == "not" and doubled.prev.low in words("do does did have has"):
                if token.prev.low != "say" and (low != "no" or is_noun(token.next.low)):
                    draft.replace(token, _UNDER_NEGATION[low], REASON)


def _is_subject(token: Token) -> bool:
    if token.prev.low in ("and", "or", "as", "that", "then"):
        return False
    return starts_clause(token) or (token.prev.low in QUESTION_WORDS and token.low != "you")


def _lacks_copula(subject: Token) -> bool:
    """As in "they going", "she so tired", "you the best"."""
    if subject.prev.text in (",", "-", "(") or AUXILIARIES.intersection(
        rest_of_clause(subject)[:3]
    ):
        return False
    word = subject.next.next if subject.next.low in ("so", "too", "not") else subject.next
    word = skip_adverbs(word)
    tags = verb_tags(word.low)
    if word.low in ("a", "an", "the"):
        return subject.low in ("he", "she", "you") and word is subject.next
    if tags:
        return tags == {"VBG"}
    ends = is_boundary(word.next) or word.next.low in words("as at and but for with to")
    return is_adjective(word.low) and ends and subject.next.low not in DETERMINERS


def fix_articles(draft: Draft) -> None:
    """Choose "a" or "an" afresh wherever the next word has changed."""
    for token in draft:
        if token.low in ("a", "an") and token.next.kind is Kind.WORD:
            after = token.next
            moved = after.start != token.start + len(token.raw or "") + len(after.space)
            if moved or after.low != (after.raw or "").lower():
                draft.replace(token, article_for(after.text), REASON)
