"""Write contractions out, where it is clear what they stand for."""

from collections.abc import Iterator

from unprofile.methods.editing.doubts import Form
from unprofile.methods.editing.proposal import Proposal, propose
from unprofile.text.apostrophes import NEGATED
from unprofile.text.clauses import is_boundary, main_word, skip_adverbs
from unprofile.text.english import (
    CONJUNCTIONS,
    COPULAS,
    DETERMINERS,
    FUNCTION_WORDS,
    NUMBER_WORDS,
    OBJECTS,
    PREPOSITIONS,
    QUESTION_WORDS,
    SUBJECTS,
    is_plural,
    usual_class,
    verb_tags,
    words,
)
from unprofile.text.tokens import Kind, Token

REASON = "contraction"
_ENDINGS = {"m": "am", "re": "are", "ve": "have", "ll": "will"}
_NEGATIVES = {"won't": "will not", "can't": "cannot", "shan't": "shall not"} | {
    f"{verb}n't{short}": f"{verb} not{long}"
    for verb in NEGATED
    for short, long in (("", ""), ("'ve", " have"))
}
# After any other word, 's may be a possessive.
_S_IS_A_VERB = words("he she it that there here everything nothing what who where")
_SINGULAR = words("he she it that this nobody nothing everybody everyone someone something")
_REPORTS = words("think thought know guess hope say says said believe mean means feel realize")
_ONLY_PERFECT = words("been got gotta gotten had")
_ONE_VERB = Form(lead=2.5, floor=-4)
# "I'd cut it" is as good with "had" as with "would", unless the rest of the sentence says.
_HAD_OR_WOULD = Form(lead=4, floor=-3)
# "it's" and "you're" are often typed for "its" and "your".
_IS_A_VERB_AT_ALL = Form(floor=-3.5)


def expand(tokens: list[Token]) -> Iterator[Proposal]:
    for token in tokens:
        low = token.low
        if low in ("gonna", "wanna", "gotta"):
            proposal = _run_together(token)
        elif "'" not in low or token.kind is not Kind.WORD:
            continue
        else:
            proposal = _negative(token) if "n't" in low else _clitic(token)
        if proposal:
            yield proposal
        if "’" in token.text:
            yield propose(token, token.text.replace("’", "'"), "punctuation")


def _run_together(token: Token) -> Proposal | None:
    before = skip_adverbs(token.prev, backwards=True).low
    takes_thing = token.next.low in DETERMINERS
    if token.low == "gonna":
        return propose(token, "going to", REASON)
    if token.low == "wanna":
        if before in DETERMINERS - {"that"}:
            return None  # Here it is a noun, as in "a wanna be".
        want = "wants" if before in _SINGULAR - {"that"} else "want"
        return propose(token, want if takes_thing else f"{want} to", REASON)
    if takes_thing or "VB" not in verb_tags(skip_adverbs(token.next).low):
        return None
    if before in ("have", "has") or before.endswith(("'ve", "'s")):
        return propose(token, "got to", REASON)
    if before in SUBJECTS | _SINGULAR:
        return propose(token, "has to" if before in _SINGULAR else "have to", REASON)
    if usual_class(before) != "NOUN":
        return None
    return Proposal(token, token, ("has to", "have to"), REASON, (Form(floor=-6),))


def _clitic(token: Token) -> Proposal | None:
    stem, _, ending = token.low.rpartition("'")
    if not stem or "'" in stem or is_boundary(token.next):
        return None
    word = main_word(token.next)
    verbs: tuple[str, ...] = ()
    doubts: tuple[Form, ...] = ()
    if ending in _ENDINGS and (stem in FUNCTION_WORDS or ending in ("ve", "ll")):
        verbs = (_ENDINGS[ending],) if ending != "m" or stem == "i" else ()
    elif ending == "d" and stem in SUBJECTS | {"that", "there", "who"}:
        verbs, doubts = _had_or_would(word), (_HAD_OR_WOULD,)
    elif ending == "s" and stem in _S_IS_A_VERB:
        verbs, doubts = _is_or_has(stem, word), (_ONE_VERB,)
    if len(verbs) == 1:
        may_own = token.low in ("it's", "you're", "they're", "who's") and _may_be_owned(token)
        doubts = (_IS_A_VERB_AT_ALL,) if may_own else ()
    written = "I" if stem == "i" else token.text[: len(stem)]
    wordings = tuple(f"{written} {verb}" for verb in verbs)
    return Proposal(token, token, wordings, REASON, doubts) if verbs else None


def _had_or_would(word: Token) -> tuple[str, ...]:
    tags = verb_tags(word.low)
    if word.low in ("better", "best", "got") or ("VBN" in tags and "VB" not in tags):
        return ("had",)
    if "VBN" in tags:
        return ("had", "would")
    return ("would",) if "VB" in tags or word.low in ("be", "like") else ()


def _is_or_has(stem: str, word: Token) -> tuple[str, ...]:
    if word.low in _ONLY_PERFECT:
        return ("has",)
    if stem in QUESTION_WORDS and word.low in SUBJECTS | {"that", "this"}:
        return ("is", "does", "has")
    if stem in ("there", "here", "where") and not (
        word.low in ("a", "an") and word.next.low != "lot"
    ):
        is_many = word.kind is Kind.NUMBER or word.low in NUMBER_WORDS or is_plural(word.low)
        return ("are",) if is_many and word.low != "one" and stem == "there" else ("is", "are")
    is_participle = bool(verb_tags(word.low) & {"VBN", "VBD"})
    if usual_class(word.low) == "ADJ" and word.next.low not in DETERMINERS | OBJECTS:
        is_participle = False
    return ("is", "has") if is_participle else ("is",)


def _may_be_owned(token: Token) -> bool:
    after = token.next
    if (
        token.prev.low in PREPOSITIONS - words("like since until after before")
        or after.low == "own"
    ):
        return True
    is_object = usual_class(token.prev.low) == "VERB" and token.prev.low not in _REPORTS
    is_object |= token.prev.low in COPULAS or token.prev.low.endswith("'s")
    if not is_object and (is_boundary(after.next) or after.next.low in ("of", "to")):
        return False
    if usual_class(after.low) == "ADJ":
        after = after.next
    return usual_class(after.low) == "NOUN" and "VBG" not in verb_tags(after.low)


def _negative(token: Token) -> Proposal | None:
    if _is_inverted(token):
        # A question keeps its contraction. "Is it not?" is stiff, and would be just as telling.
        return None
    if token.low == "ain't":
        return _aint(token)
    return propose(token, _NEGATIVES[token.low], REASON) if token.low in _NEGATIVES else None


def _is_inverted(token: Token) -> bool:
    before, after = skip_adverbs(token.prev, backwards=True), token.next
    if is_boundary(after):
        return False
    if before.low in SUBJECTS and not (after.low in SUBJECTS and is_boundary(after.next)):
        return False
    if after.low in SUBJECTS or after.low in ("u", "ya"):
        return True
    if before.low in ("why", "how", "where", "when"):
        return True
    opens = is_boundary(before) or before.low in CONJUNCTIONS - {"that"}
    is_verb = usual_class(after.low) in ("VERB", "ADV") or "VB" in verb_tags(after.low)
    return opens and not (is_verb or after.low in ("be", "have", "do", "even"))


def _aint(token: Token) -> Proposal | None:
    subject = skip_adverbs(token.prev, backwards=True)
    person = subject.low
    # In "towns that ain't big" the verb agrees with the noun, so it is left alone.
    if person not in SUBJECTS | _SINGULAR or (person == "that" and is_plural(subject.prev.low)):
        return None
    is_one = person in _SINGULAR
    be, have = "am" if person == "i" else "is" if is_one else "are", "has" if is_one else "have"
    word = main_word(token.next).low
    tags = verb_tags(word)
    if word in ("no", "nothing", "nobody", "never") or token.next.low == "never":
        # "I am not no ..." would be neither the author's dialect nor any other.
        return None
    if word in _ONLY_PERFECT or word in ("seen", "heard"):
        return propose(token, f"{have} not", REASON)
    if tags <= {"VBG"} or (usual_class(word) != "VERB" and "VBN" not in tags and "VB" not in tags):
        return propose(token, f"{be} not", REASON)
    return Proposal(token, token, (f"{be} not", f"{have} not", "did not"), REASON, (_ONE_VERB,))
