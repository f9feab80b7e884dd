"""One spelling a word: stretched letters, chat and dialect spellings, British forms, slips."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import product

from unprofile.text import english
from unprofile.text.english import (
    AUXILIARIES,
    DETERMINERS,
    FUNCTION_WORDS,
    OBJECTS,
    PREPOSITIONS,
    SUBJECTS,
    frequencies,
    is_adjective,
    is_boundary,
    is_common_word,
    is_noun,
    starts_clause,
    verb_tags,
    words,
)
from unprofile.text.tokens import Draft, Kind, Token

REASON = "spelling"
_RUN = re.compile(r"([a-z])\1+")
_TRIPLE = re.compile(r"([a-z])\1\1")
_ROMAN = re.compile(r"[ivxlc]+|w+|(.)\1\1")
LAUGHTER = re.compile(
    r"(?:[abm]|mu|bw)?[ha]*haha[ha]*|ha+h+|he+h+[he]*|l+o+l+[olz]*|lmf?b?a?o+|ro+t?fl\w{0,4}"
)
_BRITISH = [
    (re.compile(british), american)
    for british, american in (
        (r"(?<=...)is(e|es|ed|ing|er|ers|ation|ations|able)$", r"iz\1"),
        (r"lys(e|ed|ing)$", r"lyz\1"),
        (r"(?<=..)our(s|ed|ing|ite|ites|ful|less|able|ably|er|ers|hood|hoods|y|al|ly)?$", r"or\1"),
        (r"(?<=..[tb])re(s?)$", r"er\1"),
        (r"(?<=...[ea])ll(ed|ing|er|ers|or|ors|ous)$", r"l\1"),
    )
]
# Words that only look British to those patterns.
_NOT_BRITISH = words(
    "timbre cadre macabre stalled installed installing installer recalled recalling compelled "
    "compelling expelled excelled propelled propeller rebelled smelled smelling spelled spelling "
    "smaller swelling dwelling shelled bestseller glamour detour contour devour velour scour amour "
    "flour flours floury paradise"
)
_VERBS_OF_SPEECH = words("think thought know guess hope said say swear bet feel heard wish yes")
_PREDICATE_STARTS = DETERMINERS | words(
    "not so too very really just always never gonna been all also what how why probably pretty"
)


@cache
def _table() -> dict[str, str]:
    table = {}
    for line in english.read_table(__package__, "data/spellings.txt"):
        for entry in line.split(";"):
            standard, _, variants = entry.partition(":")
            table.update(dict.fromkeys(variants.split(), standard.strip()))
    return table


@cache
def interjections() -> frozenset[str]:
    """Words that carry tone and no meaning, wherever they stand."""
    return words(" ".join(english.read_table(__package__, "data/interjections.txt")))


def is_chat_word(word: str) -> bool:
    return _is_listed(word) or _is_stretched(word) or bool(LAUGHTER.fullmatch(word))


def respell(draft: Draft) -> None:
    for token in draft:
        if token.kind is not Kind.WORD:
            if token.low in ("2day", "2nite", "2night", "2morrow", "2moro", "4ever", "2getha"):
                token.kind = Kind.WORD
            else:
                continue
        text = token.text
        if len(text) > 1 and text.isupper():
            continue
        if rule := _IN_CONTEXT.get(token.low):
            standard = rule(token) if not _is_name(token) else None
        else:
            standard = _standard_form(token.low) if len(text) < 200 else None
            if standard and _is_name(token) and not _is_surely_a_variant(token):
                continue
        if standard:
            draft.replace(token, standard, REASON)


def _is_name(token: Token) -> bool:
    return token.text[0].isupper() and token.text[0] != "I" and not english.starts_sentence(token)


def _is_surely_a_variant(token: Token) -> bool:
    """Unlike the names in "Labour Party" and "Lil Wayne"."""
    return _is_stretched(token.low) or "'" in _table().get(token.low, "")


def _is_listed(word: str) -> bool:
    return word in _table() or word in interjections()


def _is_stretched(word: str) -> bool:
    return bool(_TRIPLE.search(word)) and not _ROMAN.fullmatch(word)


@lru_cache(maxsize=100_000)
def _standard_form(word: str) -> str | None:
    if word in interjections() or LAUGHTER.fullmatch(word):
        return None
    form = word if word in _table() else _unstretch(word)
    form = _table().get(form) or _restore_g(form) or _americanise(form) or form
    return None if form == word else form


def _unstretch(word: str) -> str:
    """The commonest word left when runs of a letter are cut to two or one."""
    doubled_end = len(word) > 4 and word[-1] == word[-2] and word not in frequencies()
    if not _is_stretched(word) and not (doubled_end and not is_common_word(word)):
        return word
    runs = _RUN.findall(word)
    if len(runs) > 6:
        return _TRIPLE.sub(r"\1\1", _RUN.sub(r"\1\1", word))
    template = _RUN.sub("{}", word)
    choices = [
        (match[1] * 2, match[1]) if len(match[0]) > 2 or match.end() == len(word) else (match[0],)
        for match in _RUN.finditer(word)
    ]
    forms = [template.format(*choice) for choice in product(*choices)]
    best = max(forms, key=_plausibility)
    return best if _plausibility(best) or _is_stretched(word) else word


def _plausibility(word: str) -> float:
    if word in _IN_CONTEXT or word in FUNCTION_WORDS or is_common_word(word):
        # "soo" and "too" stretch alike, so a doubled vowel that makes a word is believed.
        return (1000 if "oo" in word else 1) * frequencies().get(word, 1e-8)
    return 1e-6 if _is_listed(word) or _restore_g(word) else frequencies().get(word, 0) / 100


def _restore_g(word: str) -> str | None:
    stem = word.removesuffix("'")
    if not stem.endswith("in") or len(stem) < 5:
        return None
    is_a_word = is_common_word(stem) or stem in english.proper_names()
    if (stem != word or not is_a_word) and "VBG" in verb_tags(stem + "g"):
        return stem + "g"
    return None


def _americanise(word: str) -> str | None:
    if word in _NOT_BRITISH or word in english.proper_names():
        return None
    for pattern, ending in _BRITISH:
        form = pattern.sub(ending, word)
        known = is_common_word(form) and form in frequencies()
        if form != word and known and frequencies()[form] > frequencies().get(word, 0) / 2:
            return form
    return None


def _is_predicate(token: Token) -> bool:
    """Whether a predicate, rather than a noun phrase, starts here."""
    if token.low in _PREDICATE_STARTS or token.low in PREPOSITIONS:
        return True
    after = token.next
    closed = is_boundary(after) or after.low in FUNCTION_WORDS - AUXILIARIES
    is_gerund = "VBG" in verb_tags(token.low) and frequencies().get(token.low + "s", 0) == 0
    return closed and (is_gerund or (is_adjective(token.low) and not is_noun(token.low)))


def _opens_clause(token: Token) -> bool:
    return starts_clause(token) or token.prev.low in _VERBS_OF_SPEECH


def _is_letter_name(token: Token) -> bool:
    """As in "the letter u", "plan b", "(b)"."""
    labels = words("letter vitamin plan type option grade size row section part")
    return token.prev.low in DETERMINERS - {"that"} | labels or token.next.text in (")", "=")


def _between_words(token: Token) -> bool:
    return token.prev.kind is Kind.WORD and token.next.kind is Kind.WORD


def _when(standard: str, test: Callable[[Token], bool]) -> Callable[[Token], str | None]:
    return lambda token: standard if test(token) else None


def _not_a_noun(token: Token) -> bool:
    return token.prev.low not in DETERMINERS and not is_adjective(token.prev.low)


def _before_verb(token: Token) -> bool:
    verb = english.skip_adverbs(token.next)
    return "VB" in verb_tags(verb.low) and _opens_clause(token)


def _your(token: Token) -> str:
    predicate = _is_predicate(token.next) or token.next.low in ("welcome", "right")
    predicate = predicate and token.next.next.low != "own"
    return "you are" if predicate and token.prev.low not in PREPOSITIONS - {"like"} else "your"


def _you_or_your(token: Token) -> str | None:
    if is_noun(token.next.low) and (token.prev.kind is Kind.WORD or token.low == "ya"):
        return "your" if token.low == "yo" or not verb_tags(token.next.low) else "you"
    return "you" if token.low == "ya" and token.prev.kind is Kind.WORD else None


_CLAUSE_STARTS = SUBJECTS | words("u im i'm it's its you're they're he's she's the my of")
#: Spellings that are also words, letters or names.
_IN_CONTEXT: dict[str, Callable[[Token], str | None]] = {
    "u": _when("you", lambda t: not _is_letter_name(t) and t.next.low not in ("turn", "s", "of")),
    "r": _when(
        "are",
        lambda t: (
            bool({t.prev.low, t.next.low} & {"u", "you", "we", "they"})
            or (t.prev.low.endswith("s") and is_noun(t.prev.low) and _is_predicate(t.next))
        ),
    ),
    "y": _when("why", lambda t: starts_clause(t) and t.next.low in AUXILIARIES - {"is"} | {"u"}),
    "b": _when("be", lambda t: t.prev.low in english.MODALS | {"to"} and _between_words(t)),
    "n": _when("and", lambda t: _between_words(t) and not _is_letter_name(t)),
    "w": _when("with", lambda t: t.next.low in DETERMINERS | OBJECTS),
    "amp": _when("and", lambda t: t.next.low in SUBJECTS and _not_a_noun(t)),
    "wit": _when("with", lambda t: _between_words(t) and _not_a_noun(t) and t.next.low != "and"),
    "cause": _when(
        "because",
        lambda t: (
            t.next.low in _CLAUSE_STARTS - {"the", "my", "of", "you", "it"} and _not_a_noun(t)
        ),
    ),
    "till": _when("until", lambda t: _not_a_noun(t) and t.prev.low != "to"),
    "bout": _when("about", lambda t: _not_a_noun(t) and t.next.low != "of"),
    "em": _when("them", lambda t: _not_a_noun(t) and t.prev.kind is Kind.WORD),
    "da": _when("the", lambda t: _between_words(t) and is_common_word(t.next.low)),
    "ion": _when("I do not", _before_verb),
    "ill": _when("I will", lambda t: _before_verb(t) and t.next.low not in ("will", "people")),
    "id": _when("I would", lambda t: t.next.low == "rather" or _before_verb(t)),
    "lets": _when("let's", lambda t: is_boundary(t.prev) and _before_verb(t)),
    "its": _when("it's", lambda t: _opens_clause(t) and _your(t) == "you are"),
    "your": _when("you are", lambda t: _opens_clause(t) and _your(t) == "you are"),
    "ur": _your,
    "ya": _you_or_your,
    "yo": _you_or_your,
    "gone": _when("gonna", lambda t: t.prev.low in SUBJECTS and "VB" in verb_tags(t.next.low)),
    "of": _when(
        "have",
        lambda t: t.prev.low in ("should", "would", "could") and "VBN" in verb_tags(t.next.low),
    ),
    "def": _when("definitely", lambda t: t.next.kind is Kind.WORD and t.next.next.text != "("),
}
