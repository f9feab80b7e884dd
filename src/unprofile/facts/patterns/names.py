"""Names that are spelt out or signed, user names inside paths, and names in other languages."""

import re
from collections.abc import Iterator
from string import ascii_lowercase

from unprofile.facts.lists import gazetteer
from unprofile.facts.word_names import word_names
from unprofile.facts.words import Words
from unprofile.text.identifiers import Span

_LETTERS = re.compile(
    r"(?<![\w'’.-])(?:[A-Z](?P<gap>, |\. | )(?:[A-Z](?P=gap)){1,30}[A-Z]"
    r"|[A-Za-z](?:-[A-Za-z]){2,30})(?![\w'’-])"
)
_BY_WORDS = r"[a-z] (?:for|as in) [a-z]{2,12}(?:-ray)?"
_ALPHABET = re.compile(rf"\b{_BY_WORDS}(?:(?:,? and |[,.]? ){_BY_WORDS}){{1,30}}")
_TWO_WORDS = re.compile(r"(?m)^[ \t]{0,40}(\w{1,20}\.? \w{1,20})[ \t\r]{0,40}$")
_HOME = re.compile(
    r"(?:(?<![\w.])/|[a-z]:[\\/]{1,2}|/mnt/[a-z]/)(?:home|users|documents and settings)[\\/]{1,2}"
    r"(?!(?:public|shared|default|user|username|runner|ubuntu)(?![\w.-]))"
    r"(?P<user>\w[\w.'-]{0,40}(?: \w[\w.'-]{0,40}){1,2}(?=\\)|\w[\w.'-]{0,40}(?<!\.))"
)


def find_names(words: Words) -> Iterator[Span]:
    folded = words.folded
    spelt = set()
    for match in _LETTERS.finditer(words.text):
        letters = re.sub(r"\W", "", match[0]).lower()
        # Three separate letters are often a list or a stammer, so they count only if they spell a
        # word of the text.
        is_word = len(letters) > 3 or letters in words.keys
        if is_word and len(set(letters)) > 1 and letters not in ascii_lowercase:
            spelt.add(letters)
            yield Span(*match.span(), "name")
    for index, word in enumerate(words.keys) if spelt else ():
        if word in spelt and words.typed(index).istitle():
            yield Span(words.starts[index], words.ends[index], "name")
    if " for " in folded or " as in " in folded:
        yield from (Span(*match.span(), "name") for match in _ALPHABET.finditer(folded))
    if "/" in folded or "\\" in folded:
        yield from (Span(*match.span("user"), "name") for match in _HOME.finditer(folded))


def find_signatures(words: Words) -> Iterator[Span]:
    """Find a name of everyday words that has a line to itself, as "A. Winter" does in a letter."""
    for line in _TWO_WORDS.finditer(words.text):
        if word_names(line[1]) and line[1].istitle():
            yield Span(*line.span(1), "name")


def find_foreign_names(words: Words) -> Iterator[Span]:
    """Take capitals inside a foreign sentence for names, since the tagger reads only English."""
    if words.doc.is_foreign:
        for index, word in enumerate(words.keys):
            if words.is_capitalised(index) and not words.opens_sentence(index):
                kind = "place" if word in gazetteer() else "name"
                yield Span(words.starts[index], words.ends[index], kind)
