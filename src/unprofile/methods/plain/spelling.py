"""One spelling a word: stretched letters, chat and dialect spellings, British forms, slips."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product

from unprofile.methods.editing.proposal import Proposal, propose
from unprofile.methods.plain import slips
from unprofile.text import english
from unprofile.text.apostrophes import with_apostrophe
from unprofile.text.clauses import is_boundary
from unprofile.text.english import (
    ARTICLES,
    FUNCTION_WORDS,
    POSSESSIVES,
    PREPOSITIONS,
    frequencies,
    is_common_word,
    verb_tags,
    words,
)
from unprofile.text.tokens import Kind, Token

REASON = "spelling"
_RUN = re.compile(r"([a-z])\1+")
_TRIPLE = re.compile(r"([a-z])\1\1")
_ROMAN = re.compile(r"[ivxlc]+|w+|(.)\1{2,}")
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
_SHORT_CHAT = words("u ur ya yo")
# Words that only look British to those patterns.
_NOT_BRITISH = words(
    "timbre cadre macabre stalled installed installing installer recalled recalling compelled "
    "compelling expelled excelled propelled propeller rebelled smelled smelling spelled spelling "
    "smaller swelling dwelling shelled bestseller glamour detour contour devour velour scour amour "
    "flour flours floury paradise prise prised prising analyses selling telling"
)


@cache
def _table(name: str = "spellings") -> dict[str, str]:
    table = {}
    for line in english.data_lines(__package__, f"data/{name}.txt"):
        for entry in line.split(";"):
            standard, _, variants = entry.partition(":")
            table.update(dict.fromkeys(variants.split(), standard.strip()))
    return table


@cache
def interjections() -> frozenset[str]:
    """Words that carry tone and no meaning, wherever they stand."""
    return words(" ".join(english.data_lines(__package__, "data/interjections.txt")))


def is_chat_word(word: str) -> bool:
    is_respelt = _is_listed(word) or _restore_g(word) or (len(word) > 6 and _guess(word))
    return bool(is_respelt or is_stretched(word) or LAUGHTER.fullmatch(word))


def respell(tokens: list[Token]) -> Iterator[Proposal]:
    for token in tokens:
        text = token.text
        if token.kind not in (Kind.WORD, Kind.NUMBER) or len(text) > 200:
            continue
        if text.isupper() and len(text) > 1 and text.isalpha():
            continue
        if standard := _standard_form(token.low) or _slip_in(token):
            is_glued = not token.space and token.prev.text in ("/", ".", "-", "_", "=")
            is_glued |= token.next.text == "/" and not token.next.space and "'" in standard
            # In "a alot", the text has the first word of "a lot" already.
            standard = standard.removeprefix(f"{token.prev.low} ")
            # In "an fyi" the letters are a noun, which the phrase is not.
            is_noun = token.prev.low in ARTICLES and standard.partition(" ")[0] in PREPOSITIONS
            is_noun |= bool(with_apostrophe(token.low)) and _is_no_contraction(token)
            if not is_glued and not is_noun and not _may_be_a_name(token):
                yield propose(token, standard, REASON)


def _is_no_contraction(token: Token) -> bool:
    """Whether it is a real word, as in "the whys", "as is her wont" and "wont to complain"."""
    before = token.prev.low
    is_owned = before in POSSESSIVES and (before != "her" or is_boundary(token.next))
    return before in ARTICLES or is_owned or (token.low, token.next.low) == ("wont", "to")


def _slip_in(token: Token) -> str | None:
    is_joined = token.next.text in ("/", "_", "=", "(") and not token.next.space
    # A short word with a capital is likelier a name than a slip, even where it opens a sentence.
    if token.fact or is_joined or (token.text[0].isupper() and len(token.text) < 5):
        return None
    return _guess(token.low)


@lru_cache(maxsize=100_000)
def _guess(word: str) -> str | None:
    if word in interjections() or LAUGHTER.fullmatch(word) or not (form := slips.guess(word)):
        return None
    return _standard_form(form) or form


def _may_be_a_name(token: Token) -> bool:
    """Whether a word that opens a sentence may be a name: "Grey said", "Honour is four"."""
    if not token.text[0].isupper() or with_apostrophe(token.low):
        return False
    is_word = is_common_word(token.low) or english.usual_class(token.low) != ""
    is_british = token.low in _table("british") or _americanise(token.low) is not None
    is_name = english.usual_class(token.low) == "NAME" or token.low in english.proper_names()
    return is_british or (is_word and is_name and "'" not in _table().get(token.low, ""))


def _is_listed(word: str) -> bool:
    return word in _table() or word in interjections() or bool(with_apostrophe(word))


def is_stretched(word: str) -> bool:
    is_code = any(map(str.isdigit, word)) or _ROMAN.fullmatch(word)
    return bool(_TRIPLE.search(word)) and not is_code


@lru_cache(maxsize=100_000)
def _standard_form(word: str) -> str | None:
    if word in interjections() or LAUGHTER.fullmatch(word):
        return None
    if word[0].isdigit():
        return _table().get(word)
    form = word if _is_listed(word) else _unstretch(word)
    stem, possessive = form.removesuffix("'s"), "'s" * form.endswith("'s")
    american = _table("british").get(stem) or _americanise(stem)
    listed = _table().get(form) or with_apostrophe(form) or _restore_g(form)
    form = listed or (american + possessive if american else form)
    return None if form == word else form


def _unstretch(word: str) -> str:
    """The commonest word left when runs of a letter are cut to two or one."""
    doubled_end = len(word) > 4 and word[-1] == word[-2] and word not in frequencies()
    if not is_stretched(word) and not (doubled_end and not is_common_word(word)):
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
    if not is_stretched(word):
        # Names often end in a doubled letter, so it is undone only if that gives a very common
        # word.
        return best if _plausibility(best) > 5e-5 else word
    # A noise such as "brrrr" has no word under it, and keeps two of each letter.
    is_word = is_common_word(best) or _is_listed(best) or _restore_g(best)
    return best if is_word or frequencies().get(best, 0) > 1.5e-5 else _RUN.sub(r"\1\1", word)


def _plausibility(word: str) -> float:
    if word in _SHORT_CHAT or word in FUNCTION_WORDS or is_common_word(word):
        # "Soooo" and "toooo" look alike, so a spelling with "oo" wins if it is a real word.
        return (1000 if "oo" in word else 1) * frequencies().get(word, 1e-8)
    return 1e-6 if _is_listed(word) or _restore_g(word) else frequencies().get(word, 0) / 100


def _restore_g(word: str) -> str | None:
    stem = word.removesuffix("'")
    if not stem.endswith("in") or len(stem) < 4:
        return None
    is_name = english.usual_class(stem) == "NAME" or stem in english.proper_names()
    # "Palin" is not short for "paling".
    is_commoner = frequencies().get(stem, 0) > frequencies().get(stem + "g", 0)
    is_a_word = is_common_word(stem) or is_name or is_commoner
    if (stem != word or not is_a_word) and "VBG" in verb_tags(stem + "g"):
        return stem + "g"
    return None


def _americanise(word: str) -> str | None:
    if word in _NOT_BRITISH or word in english.proper_names():
        return None
    for pattern, ending in _BRITISH:
        form = pattern.sub(ending, word)
        if form == word or not is_common_word(form):
            continue
        if frequencies().get(form, 1e-7) > frequencies().get(word, 0) / 2:
            return form
    return None
