"""Hide from a translator what must come back exactly, or what it cannot write."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

import regex

from unprofile.text.spans import find_spans

_UNIT = regex.compile(r"[\w\p{M}]+|\X")
_PICTURE = regex.compile(r"(?![©®™])\p{Extended_Pictographic}")
_WORD_BEFORE = regex.compile(r"\w*", regex.REVERSE)
_WORD_AFTER = regex.compile(r"\w*")
_PLAIN_MARKS = {"“": '"', "”": '"', "„": '"', "‘": "'", "’": "'", "–": "-", "—": " - ", "…": "..."}
# Anything longer is a hash or a key, which the translator would only garble.
_LONGEST_WORD = 40


@dataclass(frozen=True)
class Shielded:
    #: What the translator sees.
    text: str
    #: (stand-in, original), in the text's order.
    hidden: tuple[tuple[str, str], ...] = ()

    def restore(self, translation: str) -> str | None:
        """Put the originals back. Return None if a stand-in was lost, doubled or reordered."""
        if not self.hidden:
            return translation
        originals = {stand_in.lower(): original for stand_in, original in self.hidden}
        pattern = re.compile(rf"\b(?:{'|'.join(originals)})\b", re.IGNORECASE | re.ASCII)
        found = [stand_in.lower() for stand_in in pattern.findall(translation)]
        if found != [stand_in.lower() for stand_in, _ in self.hidden]:
            return None
        return pattern.sub(lambda match: originals[match[0].lower()], translation)


def shield(text: str, can_write: Callable[[str], bool]) -> Shielded:
    stretches = _stretches(text, can_write)
    codes, lowered = _codes(text), text.lower()
    stand_ins: dict[str, str] = {}
    parts, hidden, position = [], [], 0
    for start, end in stretches:
        original = text[start:end]
        if original not in stand_ins:
            # "jalapeno" translates better than a code does.
            bare = _without_accents(original)
            taken = bare.lower() in lowered or bare.lower() in map(str.lower, stand_ins.values())
            fits = bare.isascii() and bare.isalpha() and 2 < len(bare) <= _LONGEST_WORD
            stand_ins[original] = bare if fits and not taken and can_write(bare) else next(codes)
        parts += [_plain_marks(text[position:start], can_write), stand_ins[original]]
        hidden.append((stand_ins[original], original))
        position = end
    return Shielded("".join([*parts, _plain_marks(text[position:], can_write)]), tuple(hidden))


def _stretches(text: str, can_write: Callable[[str], bool]) -> list[tuple[int, int]]:
    """Find what to hide from the translator, as whole words. Neighbours are joined into one."""
    found = [(span.start, span.end) for span in find_spans(text)]
    found += [
        unit.span()
        for unit in _UNIT.finditer(text)
        if not unit[0].isspace()
        and unit[0] not in _PLAIN_MARKS
        and (len(unit[0]) > _LONGEST_WORD or _PICTURE.match(unit[0]) or not can_write(unit[0]))
    ]
    merged: list[tuple[int, int]] = []
    for start, end in sorted(found):
        start = _WORD_BEFORE.match(text, 0, start).start()
        end = _WORD_AFTER.match(text, end).end()
        if merged and not text[merged[-1][1] : start].strip():
            start, last_end = merged.pop()
            end = max(end, last_end)
        merged.append((start, end))
    return merged


def _codes(text: str) -> Iterator[str]:
    """Yield codes of letters, which translators copy as they do acronyms. Digits get reworded."""
    upper = text.upper()
    for length in range(1, 9):
        for letters in product("QXKVJ", repeat=length):
            if (code := "Z" + "".join(letters)) not in upper:
                yield code


def _without_accents(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def _plain_marks(text: str, can_write: Callable[[str], bool]) -> str:
    if text.isascii():
        return text
    return "".join(_PLAIN_MARKS[c] if c in _PLAIN_MARKS and not can_write(c) else c for c in text)
