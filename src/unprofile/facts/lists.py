"""The word lists in data/, and a way to look up their phrases in a text.

A list has `[headings]`, each followed by entries with commas between them.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from unprofile.facts.words import Words


class ListedPhrase(NamedTuple):
    """A listed phrase in a text: its words `first:stop`, and the heading that it stands under."""

    first: int
    stop: int
    phrase: str
    heading: str


class Lexicon:
    def __init__(self, *lists: Mapping[str, Iterable[str]]) -> None:
        """Where a phrase is listed twice, the last heading holds."""
        self.headings: dict[str, str] = {}
        for sections in lists:
            for heading, phrases in sections.items():
                self.headings.update(dict.fromkeys(phrases, heading))
        self._openings = {
            phrase.rsplit(" ", cut)[0]
            for phrase in self.headings
            if " " in phrase
            for cut in range(1, phrase.count(" ") + 1)
        }

    def __contains__(self, phrase: str) -> bool:
        return phrase in self.headings

    def find(self, words: Words) -> Iterator[ListedPhrase]:
        """The longest phrase at each place, without overlaps."""
        text, headings, openings = words.keys, self.headings, self._openings
        reached = 0
        for first in [i for i, word in enumerate(text) if word in headings or word in openings]:
            if first < reached:
                continue
            phrase, stop, longest = text[first], first + 1, None
            while True:
                if phrase in headings:
                    longest = ListedPhrase(first, stop, phrase, headings[phrase])
                if phrase not in openings or stop == len(text):
                    break
                phrase, stop = f"{phrase} {text[stop]}", stop + 1
            if longest:
                reached = longest.stop
                yield longest


def key_of(phrase: str) -> str:
    """Return the phrase as the lists hold it: folded words with single spaces between them."""
    is_plain = phrase.isascii() and phrase.replace(" ", "").isalpha()
    return " ".join(phrase.lower().split() if is_plain else Words.of(phrase).keys)


@cache
def read_list(name: str) -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {}
    for line in (files(__package__) / "data" / f"{name}.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            entries = sections.setdefault(line[1:-1], [])
        elif line and not line.startswith("#"):
            entries += line.removesuffix(",").split(", ")
    if name == "gazetteer":
        # The tool that made this list has folded its entries already.
        return sections
    return {heading: list(map(key_of, entries)) for heading, entries in sections.items()}


@cache
def lexicon(*names: str) -> Lexicon:
    return Lexicon(*map(read_list, names))


def gazetteer() -> Lexicon:
    return lexicon("gazetteer", "places")


def is_function_word(word: str) -> bool:
    """Whether it cannot be part of a name or a title: "the", "lol", a comma or the text's end."""
    return not word[:1].isalnum() or word in lexicon("everyday")
