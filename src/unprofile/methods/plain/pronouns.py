"""Turn "he" and "she" into singular "they", with verbs that agree."""

from unprofile.text.english import (
    FUNCTION_WORDS,
    MODALS,
    QUESTION_WORDS,
    SENTENCE_ENDS,
    SUBJECTS,
    is_adverb,
    is_boundary,
    is_noun,
    lemmas,
    skip_adverbs,
    verb_tags,
    words,
)
from unprofile.text.tokens import Draft, Kind, Token

#: Each gendered pronoun's subject form.
PRONOUNS = {
    **dict.fromkeys(("he", "him", "his", "himself"), "he"),
    **dict.fromkeys(("she", "her", "hers", "herself"), "she"),
}
_FIXED = {"him": "them", "hers": "theirs", "himself": "themselves", "herself": "themselves"}
_PLURAL = {"is": "are", "was": "were", "has": "have", "does": "do"}
_TAKE_BARE_VERB = words("let lets make makes made help helps helped saw see watch watched hear")
_TAKE_TWO_OBJECTS = words(
    "give gave gives given giving buy bought send sent bring brought offer offered tell told"
)


def make_neutral(draft: Draft, pronoun: Token, reason: str) -> None:
    low = pronoun.low
    if low in ("he", "she"):
        draft.replace(pronoun, "they", reason)
        for verb in _verbs_of(pronoun):
            draft.replace(verb, _PLURAL.get(verb.low) or lemmas(verb.low)["VERB"][0], reason)
    elif low in _FIXED:
        draft.replace(pronoun, _FIXED[low], reason)
    elif _owns_next_word(pronoun):
        draft.replace(pronoun, "their", reason)
    else:
        draft.replace(pronoun, "theirs" if low == "his" else "them", reason)


def _owns_next_word(pronoun: Token) -> bool:
    word, before = pronoun.next, pronoun.prev.low
    if is_boundary(word) and word.text != '"':
        return False
    if word.low in FUNCTION_WORDS:
        return word.low in ("very", "many", "few", "most")
    if pronoun.low == "his":
        return word.low not in words("tasted came looked arrived too instead")
    if word.low in words("again today yesterday tonight now away home back anymore once twice"):
        return word.low in ("home", "back") and before in FUNCTION_WORDS
    if before in _TAKE_BARE_VERB and (word.low in ("happy", "sad", "sick", "angry", "mad")):
        return False
    if before in _TAKE_BARE_VERB and "VB" in verb_tags(word.low) and word.low != "day":
        return False
    if before in _TAKE_TWO_OBJECTS and word.next.low not in ("to", "back", "for"):
        return False
    return is_noun(word.low) or not (is_adverb(word.low) and word.low.endswith("ly"))


def _verbs_of(subject: Token) -> list[Token]:
    """The singular verbs of a subject: "is she", "she never cooks", "she cooks and cleans"."""
    before = subject.prev.prev if subject.prev.low == "not" else subject.prev
    asks = is_boundary(before.prev) or before.prev.low in QUESTION_WORDS | {"and", "but", "so"}
    if before.low in _PLURAL and asks:
        return [before]
    if before.low in ("and", "or") and before.prev.low == "i":
        return []
    verb = skip_adverbs(subject.next)
    if verb.low.endswith("ly") and is_adverb(verb.low):
        verb = verb.next
    verbs = [verb] if _is_singular(verb) else []
    present = bool(verbs) and verb.low != "was"
    token = verb.next
    for _ in range(25):
        if (
            token.kind is Kind.BREAK
            or token.text in SENTENCE_ENDS
            or token.low in SUBJECTS - {"it"}
        ):
            break
        if token.low in ("that", "which", "who", "because") or token.low in MODALS:
            break
        if token.low in ("and", "but", "or", ",", "then"):
            joined = skip_adverbs(token.next)
            if _is_singular(joined) and joined not in verbs:
                if joined.low in _PLURAL or (present and _reads_as_verb(joined, token.prev, verb)):
                    verbs.append(joined)
        token = token.next
    return verbs


def _is_singular(verb: Token) -> bool:
    return verb.low in _PLURAL or "VBZ" in verb_tags(verb.low)


def _reads_as_verb(word: Token, left: Token, first_verb: Token) -> bool:
    """As in "cooks and cleans" joins verbs; "likes books and films" joins nouns."""
    if left is first_verb or not is_noun(word.low):
        return True
    takes_object = word.next.low in words("the a an my me us it them his her their to that")
    return takes_object or not (left.low.endswith("s") and is_noun(left.low))
