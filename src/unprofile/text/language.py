"""Tell text that is clearly not English from short, misspelt or dialect English."""

import gzip
import re
import unicodedata
from functools import cache
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

from unprofile.text import english
from unprofile.text.spans import prose_of

_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
_CODE_WORD = re.compile(r"\b[a-z]*\d[a-z\d]*", re.ASCII)
_PLAIN_WORD = re.compile(r"[a-z']+")
# Common in English and in no other language.
_ENGLISH_ONLY = english.words(
    """the and you your with this that they them their there have has had were are been not but
    what when who how why would could should very really just from about out it it's its my she
    his our if or at get got like love good great food place don't didn't can't i'm ain't n't
    know some one back here too always never people going"""
)
# Chat and dialect spellings that are everyday words elsewhere. They count for no language.
_ALSO_ENGLISH = english.words(
    """da dat dats dis dem dey den der dere doe dont im ima imma ya yu yuh yo yall ur u r n b c d
    e g j k o s t v w x y z ta na nah naw ma mi meh sum wit wen wat wut wid fo fa fi ol bout af
    ah aw eh ha haha hahaha hehe ho hoe ok oh lol lmao omg rt smh tho cuz coz bae bro bruh
    aint ion jus nd bak luv gud gon neva eva lil ppl sho sed tha dey ja mo po bo hu em ay aye"""
)
_LATIN_LANGUAGES = english.words(
    "ca cs da de es fi fil fr hu id is it lt lv nb nl pl pt ro sh sk sl sv tr vi"
)
_LAST_LATIN = 0x24F
_SAMPLE = 4000
# Frequencies are Zipf values: log10 of uses in a billion words.
_RAREST_FOREIGN, _RAREST_ENGLISH, _UNLISTED = 3.9, 3.3, 3.2
_TELLING_LEAD, _TOTAL_LEAD, _LEAD_PER_WORD = 1.0, 4.5, 0.8


def is_clearly_foreign(text: str) -> bool:
    """Whether the text is surely not English. A false alarm would leave a row as it was."""
    if len(text) > _SAMPLE:
        # A long text is foreign only if it is so throughout.
        starts = range(0, len(text), max(_SAMPLE, len(text) // 8))
        parts = [text[start : start + _SAMPLE] for start in starts]
        return all(map(is_clearly_foreign, filter(_WORD.search, parts)))
    words = _PLAIN_WORD.findall(text.lower())
    if text.isascii() and _has_english_words(words):
        return False
    # NFKC turns full-width and "mathematical" letters into plain ones.
    prose = unicodedata.normalize("NFKC", prose_of(text)).casefold().replace("’", "'")
    words = _WORD.findall(_CODE_WORD.sub(" ", prose))
    if not prose.isascii() and _is_mostly_other_script(prose):
        return True
    return len(words) > 1 and not _has_english_words(words) and _fits_another_language(words)


def _has_english_words(words: list[str]) -> bool:
    return 5 * sum(map(_ENGLISH_ONLY.__contains__, words)) >= len(words)


def _is_mostly_other_script(prose: str) -> bool:
    letters = list(filter(str.isalpha, prose))
    other = [c for c in letters if ord(c) > _LAST_LATIN and "LATIN" not in unicodedata.name(c, "")]
    # One or two distinct foreign letters are usually a face, as in ¯\_(ツ)_/¯, unless they are most
    # of the text.
    if len(set(other)) <= 2:
        return 2 * len(other) > len("".join(prose.split()).strip(".!?。")) > 0
    return 2 * len(other) > len(letters)


def _fits_another_language(words: list[str]) -> bool:
    listed = _frequencies("en", _RAREST_ENGLISH)
    # French and Italian join words with an apostrophe, so a word is split there unless English
    # lists it whole.
    pieces = {piece for word in words for piece in ([word] if word in listed else word.split("'"))}
    telling = [piece for piece in pieces if piece not in _ALSO_ENGLISH]
    in_english = [listed.get(piece, _UNLISTED) for piece in telling]
    if sum(zipf < 4.5 for zipf in in_english) < 2:
        return False
    for language in _LATIN_LANGUAGES:
        foreign = _frequencies(language, _RAREST_FOREIGN)
        leads = [
            foreign.get(piece, _UNLISTED) - zipf
            for piece, zipf in zip(telling, in_english, strict=True)
        ]
        needed = max(_TOTAL_LEAD, _LEAD_PER_WORD * len(pieces))
        if sum(leads) >= needed and sum(lead >= _TELLING_LEAD for lead in leads) >= 2:
            return True
    return False


@cache
def _frequencies(language: str, rarest: float) -> dict[str, float]:
    """Read the top of a wordfreq list directly, since its own loader takes seconds."""
    import msgpack

    package = find_spec("wordfreq")
    assert package and package.origin
    with gzip.open(Path(package.origin).with_name("data") / f"small_{language}.msgpack.gz") as file:
        # The format is a header, then one list of words for each centibel below frequency 1.
        unpacker = msgpack.Unpacker(file, read_size=16384)
        unpacker.read_array_header()
        lists = islice(unpacker, 1, round(100 * (9 - rarest)))
        return {word: 9 - rank / 100 for rank, words in enumerate(lists) for word in words}
