"""Guess the common word under a spelling that no dictionary here knows.

wordfreq counts misspellings too, and each is a small share of its word's uses. So a spelling that
is more frequent than its kind of slip explains is a word in its own right, and stays.
"""

from collections.abc import Iterator
from functools import cache
from string import ascii_lowercase
from typing import NamedTuple

import regex

from unprofile.text.english import (
    FUNCTION_WORDS,
    frequencies,
    is_common_word,
    proper_names,
    usual_class,
    verb_tags,
    words,
)


class _Slip(NamedTuple):
    typed: regex.Pattern[str]
    #: What may have been meant in its place, where {0} is the first group of `typed`.
    meant: tuple[str, ...]
    #: At most this share of a word's uses are typed with this slip.
    share: float
    #: The shortest word that it applies to. In shorter ones it would too often make another word.
    shortest: int


def _slip(typed: str, meant: str, share: float, shortest: int) -> _Slip:
    return _Slip(regex.compile(typed), tuple(meant.split("|")), share, shortest)


_VOWELS = "a|e|i|o|u"
#: Spellings by sound, and the commonest slips. One word may hold two.
_USUAL = (
    _slip(r"(?<=..)([a-z])\1$", "{0}", 1 / 100, 3),
    _slip(r"(?<=.)([a-z])\1", "{0}", 1 / 30, 5),
    _slip(r"(?<=[aeiou])([b-df-gl-npr-tz])(?!\1)", "{0}{0}", 1 / 30, 5),
    # The first vowel is usually stressed and so spelt right: "smushed" is no slip for "smashed".
    _slip(r"(?<=[aeiou].*)[aeiou](?=..)|(?<=^[bdr])[ei]", _VOWELS, 1 / 200, 7),
    _slip(r"(?<=..)(?:in|n|inn|inq|ig|ign)$", "ing", 1 / 30, 4),
    _slip(r"(?<=[a-z]{2}[^aeiou])(?:a|ah|uh)(?=[sz]?$)", "er", 1 / 200, 4),
    _slip(r"^sum", "some", 1 / 100, 6),
    _slip(r"(?<=..)z$", "s", 1 / 50, 4),
    _slip(r"(?<=[aeiou])(?:cc|kk|k|q)(?!u)", "ck", 1 / 100, 4),
)
_OTHERS = (
    _slip(r"(?<=.)(.)(.)", "{1}{0}", 1 / 800, 4),
    _slip(r"([aeiou])([aeiou])", "{1}{0}", 1 / 60, 5),
    _slip(r"^d(?=[aeiou])|(?<=[aeiou])(?:d|dd|f)(?=$|er)", "th", 1 / 2000, 4),
    _slip(r"(?:ite|yte?)(?=s?$)", "ight", 1 / 100, 4),
    _slip(r"(?<=[^aeiou])[yx](?=[^aeiou])", "i|u", 1 / 300, 4),
    _slip(r"^w(?=[aei])", "wh", 1 / 200, 5),
    _slip(r"ieing$", "ying", 1 / 30, 5),
    _slip(r"^k|q(?!u)", "c|g", 1 / 1000, 5),
    _slip(r"(?<=..)(?:[sc]|sc)(?=[eiy])|(?<=..)sh(?=[aeiou]n)", "s|c|sc|ti", 1 / 80, 7),
    # A vowel left out, and any letter left out of a longer word or slipped into it.
    _slip(r"(?<=[^aeiouy])(?=[^aeiouy])", f"{_VOWELS}|ou|ea|oo|ee", 1 / 500, 3),
    _slip(r"(?<=..)(?=.)", "|".join(ascii_lowercase), 1 / 300, 6),
    _slip(r"(?<=..).(?=..)(?!ed$|ing$)", "", 1 / 300, 8),
    _slip(r"e(?=ing$|ly$|ment|able$)", "", 1 / 30, 5),
)
_DIGITS = {"0": "o", "1": "one", "2": "to", "4": "for fore", "8": "ate ait eat aight"}
# "4k" and "2pics" count something, and "b1" is a code.
_SOUNDED_DIGIT = regex.compile(
    r"[24][a-z]{2,}[a-rt-z]|[a-z]{3,}1|[a-z]{2,}8[a-z]*|[a-z]+0[a-z]{2,}"
)
_ENDING = regex.compile(r"(?:s|ed|ing|ers?|y|ies?|ish)$")
_RUN_INTO_THE_NEXT = words("i you my so no not all last next this thank")
_LANGUAGES = words("es pt fr it de nl id fil")
#: The frequency taken for a spelling that wordfreq does not list.
_UNLISTED = 8e-9
#: The frequency that two common words reach when typed as one.
_SPLIT = 2e-7
#: How many times likelier than any other the guess must be.
_LEAD = 8


def guess(word: str) -> str | None:
    """Return the word that was clearly meant, if this lower-case spelling is not a word."""
    if _SOUNDED_DIGIT.fullmatch(word):
        digit = next(filter(str.isdigit, word))
        forms = (word.replace(digit, sound) for sound in _DIGITS[digit].split())
        return next(filter(_is_common, forms), None)
    if not (word.isascii() and word.isalpha()) or len(word) > 20 or _is_known(word):
        return None
    likelihoods: dict[str, float] = {}
    for form, share in _readings(word):
        if form in frequencies() and _is_common(form):
            likelihoods[form] = max(likelihoods.get(form, 0), frequencies()[form] * share)
    if split := _split(word):
        likelihoods[split] = _SPLIT
    if not likelihoods:
        return None
    best = max(likelihoods, key=likelihoods.__getitem__)
    likelihood = likelihoods.pop(best)
    is_clear = likelihood >= _LEAD * max(likelihoods.values(), default=0)
    # A long word is misspelt more often. Short strings are often names, slang or initials.
    likelihood *= 4 if len(word) > 6 else 1
    floor = _UNLISTED * 4 ** max(0, 6 - len(word))
    if is_clear and likelihood >= max(_frequency(word), floor) and not _is_foreign(word):
        return best
    return None


def _is_known(word: str) -> bool:
    is_listed = is_common_word(word) or usual_class(word) or word in proper_names()
    return bool(is_listed) or frequencies().get(word, 0) > 3e-6


def _is_common(word: str) -> bool:
    is_listed = is_common_word(word) or usual_class(word) not in ("", "NAME")
    return frequencies().get(word, 0) > (0 if is_listed else 3e-5)


def _readings(word: str) -> Iterator[tuple[str, float]]:
    for form, share in _undo(word, _USUAL):
        yield form, share
        if len(word) > 6 or word.endswith("n"):
            yield from ((again, share * more * 4) for again, more in _undo(form, _USUAL))
    # "Texted" and "tweeters" are made from words that the dictionaries hold.
    stem = _ENDING.sub("", word)
    if not is_common_word(stem) or stem[-1] in "ey":
        yield from _undo(word, _OTHERS)


def _undo(word: str, slips: tuple[_Slip, ...]) -> Iterator[tuple[str, float]]:
    for typed, meant, share, shortest in slips:
        for match in typed.finditer(word, overlapped=True) if len(word) >= shortest else ():
            head, tail = word[: match.start()], word[match.end() :]
            groups = match.groups()
            for letters in meant:
                yield head + (letters.format(*groups) if groups else letters) + tail, share


def _split(word: str) -> str | None:
    """Split two words that were typed as one, such as "lastnight" and "iguess"."""
    for head in _RUN_INTO_THE_NEXT:
        rest = word.removeprefix(head)
        if rest != word and len(rest) > 2 and frequencies().get(rest, 0) > 1e-4:
            follows = head != "i" or rest in FUNCTION_WORDS | {"just"} or verb_tags(rest)
            if follows:
                return f"{head} {rest}"
    return None


def _is_foreign(word: str) -> bool:
    return any(_frequency(word, language) > 5 * _frequency(word) for language in _LANGUAGES)


def _frequency(word: str, language: str = "en") -> float:
    return _frequencies(language).get(word, _UNLISTED)


@cache
def _frequencies(language: str) -> dict[str, float]:
    """Load a language's frequencies. This happens only once a text has a doubtful spelling."""
    import wordfreq

    return wordfreq.get_frequency_dict(language, "large" if language == "en" else "small")
