"""Lists whose items are fragments of one text, such as its words or tokens."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import getitem
from typing import Any

from unprofile.tables.paths import Keys
from unprofile.tables.spreading import spread
from unprofile.text import english

#: Where an item keeps its fragment. A speech recogniser may list its guesses, the best one first.
_FRAGMENT_PATHS: list[Keys] = [
    *((key,) for key in ("text", "word", "token", "punctuated_word")),
    ("alternatives", 0, "content"),
]
_LIST_NAME = re.compile(r"(?i)(?:.*_)?(?:tokens|words|text_entities)")
# Tokenisers spell a space in these ways.
_SPACE_MARKS = "▁Ġ"
_UNCOMPARED = re.compile(r"[\W_Ġ]+")
_MIN_WORDS = 5


@dataclass
class Join:
    places: list[Keys]
    fragments: list[str]
    #: The fragments have no spaces of their own.
    is_spaced: bool
    #: The place of the text that they spell: a string beside them, or else one of its own.
    leader: Keys = ()

    @property
    def text(self) -> str:
        return "".join(self._spelt())

    def spread(self, new: str) -> dict[Keys, str]:
        """As many fragments as before, since times or tags may stand beside them."""
        mark, changes = self._space_mark(), {}
        # Spreading keeps a space with the word after it, but here it must stay on its own side.
        spelt = self._spelt()
        open_ended = [index for index, old in enumerate(spelt[:-1]) if old.endswith(" ")]
        for index in open_ended:
            spelt[index : index + 2] = spelt[index][:-1], " " + spelt[index + 1]
        parts = spread(spelt, new)
        for index in open_ended:
            if parts[index + 1].startswith(" "):
                parts[index : index + 2] = parts[index] + " ", parts[index + 1][1:]
        for place, old, part in zip(self.places, self.fragments, parts, strict=True):
            if self.is_spaced:
                is_joined = old.startswith("##") and part[:1].strip()
                part = "##" + part if is_joined else part.strip()
            if (part := part.replace(" ", mark)) != old:
                changes[place] = part
        return changes

    def _space_mark(self) -> str:
        return next((m for m in _SPACE_MARKS if any(f[:1] == m for f in self.fragments)), " ")

    def _spelt(self) -> list[str]:
        if not self.is_spaced:
            mark = self._space_mark()
            return [fragment.replace(mark, " ") for fragment in self.fragments]
        first, *rest = self.fragments
        return [first, *(f[2:] if f.startswith("##") else f" {f}" for f in rest)]


def joins_in(fields: dict[Any, Any], place: Keys) -> Iterator[Join]:
    """The lists among an object's fields that spell one text, or spell another field again."""
    found = [
        (key, join)
        for key, items in fields.items()
        if type(items) is list and items
        for join in _candidates(str(key), items, (*place, key))
    ]
    if not found:
        return
    texts = {
        _letters(text): (*place, key)
        for key, text in reversed(fields.items())
        if type(text) is str and (" " in text or key == "text")
    }
    # Whisper's segments are known for fragments by the list of words beside them.
    for key, join in sorted(found, key=lambda each: not _is_one_text(*each)):
        letters = _letters(join.text)
        if letters in texts or _is_one_text(key, join):
            join.leader = texts.setdefault(letters, (*join.places[0], -1))
            yield join


def _candidates(name: str, items: list[Any], place: Keys) -> Iterator[Join]:
    if type(items[0]) not in (str, dict):
        return
    for path in _FRAGMENT_PATHS:
        found = {
            (*place, index, *path) if type(item) is dict else (*place, index): text
            for index, item in enumerate(items)
            if type(text := _follow(item, path) if type(item) is dict else item) is str
        }
        if len(found) == len(items):
            fragments = list(found.values())
            has_edges = any(f != f.strip() or f.startswith(tuple(_SPACE_MARKS)) for f in fragments)
            is_styled = name == "text_entities" or len(set(map(len, found))) > 1
            is_styled = is_styled or (name == "text" and dict in map(type, items))
            yield Join(list(found), fragments, not (has_edges or is_styled))
        if dict not in map(type, items):
            return


def _follow(item: Any, path: Keys) -> Any:
    try:
        return reduce(getitem, path, item)
    except (LookupError, TypeError):
        return None


def _is_one_text(key: Any, join: Join) -> bool:
    if _LIST_NAME.fullmatch(str(key)):
        return True
    if key == "text" and not join.is_spaced:
        return True
    return _reads_as_words(join.fragments)


def _reads_as_words(fragments: Sequence[str]) -> bool:
    """Unlike a list of tags, a sentence has words such as "the" and "was"."""
    words = [fragment.strip(" " + _SPACE_MARKS).lower() for fragment in fragments[:50]]
    small = {word for word in words if word in english.FUNCTION_WORDS} - {"no", "other", "none"}
    is_short = 2 * sum(" " in word for word in words) < len(words)
    return len(words) >= _MIN_WORDS and is_short and len(small) > 1


def _letters(text: str) -> str:
    return _UNCOMPARED.sub("", text).lower()
