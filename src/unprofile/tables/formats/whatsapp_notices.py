"""WhatsApp's own notices. The finder reads only English, so their names are told by a word list."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from functools import cache
from itertools import groupby

from unprofile.tables.pieces import Role
from unprofile.tables.turns import DocumentRow, Segment, SegmentKind
from unprofile.text import english
from unprofile.text.identifiers import MASK

DIRECTION = "\u200e\u200f\u202a-\u202e\u2066-\u2069"
_WORD = re.compile(r"(?:[^\W\d_][\u0300-\u036f]*)+")
_STAND_IN = rf"{MASK}|\b(?:id|person)-[\da-f]{{8,16}}\b"
_TOKEN = re.compile(
    rf"(?P<quoted>[\"“„«「].*?[\"“”»」](?![^\W\d_]))|(?P<mask>{_STAND_IN})"
    r"|(?P<phone>\+?\(?\d(?:[\d\s()\u2011-]{5,20})\d)"
    rf"|(?P<word>[^\s,;:.!?()<>'’{DIRECTION}]+(?:['’.][^\s,;:.!?()<>{DIRECTION}]+)*)|(?s:.)"
)
#: A notice about people is short. A longer one explains a feature, in words that vary.
_MAX_ABOUT_PEOPLE = 12
_MAX_NAME_TOKENS = 15


class Notices:
    def __init__(self, senders: Collection[str]) -> None:
        self._senders = senders
        self._names = {word.lower() for name in senders for word in _WORD.findall(name)}

    def is_one(self, text: str) -> bool:
        """English that the app would not write is someone's own, whatever marks it has."""
        said = _TOKEN.sub(lambda token: "" if token["quoted"] or token["mask"] else token[0], text)
        words = [w for w in _WORD.findall(said) if w.islower() and w not in self._names]
        own = [w for w in words if w not in _wording() and english.is_common_word(w)]
        return len(own) < 2 or 4 * len(own) <= len(words)

    def add(self, turn: DocumentRow, notice: str, is_opening: bool = False) -> None:
        """`is_opening`: it names nobody if it is in brackets, or is long and about WhatsApp."""
        words = _WORD.findall(re.sub(_STAND_IN, "", notice))
        is_known = any(len(word) > 3 and word in _wording() for word in words)
        is_long = len(words) > _MAX_ABOUT_PEOPLE
        is_general = is_opening and (notice[-1] in ">)" or (is_long and "WhatsApp" in notice))
        tokens = list(self._tokens(notice, is_known and not is_long, is_general))
        for kind, run in groupby(_with_whole_names(tokens), lambda token: token[0]):
            text = "".join(text for _, text in run)
            if kind == "quoted":
                name = text[1:-1].strip()
                before, _, after = text.partition(name) if name else (text, "", "")
                turn.add_mark(before)
                is_masked = re.fullmatch(_STAND_IN, name)
                turn.add_piece(name, Role.LABEL if is_masked else Role.PERSON, "id")
                turn.add_mark(after)
            elif kind:
                self.add_someone(turn, text)
            else:
                self.add_wording(turn, text)

    def add_someone(self, turn: DocumentRow, raw: str) -> None:
        if (name := plain_name(raw)) in self._senders:
            turn.segments.append(Segment(SegmentKind.MENTION, raw, name))
        else:
            is_number = not _WORD.search(name) and sum(map(str.isdigit, name)) > 6
            turn.add_piece(raw, Role.FIELD, "Phone" if is_number else "Name", name)

    def add_wording(self, turn: DocumentRow, text: str) -> None:
        """It stays, but for a foreign word that the run has hidden as a name somewhere else."""
        for index, part in enumerate(re.split(rf"({_WORD.pattern})", text)):
            if index % 2 and len(part) > 2 and not english.is_common_word(part.lower()):
                turn.add_piece(part, Role.LABEL)
            elif part:
                turn.add_mark(part)

    def _tokens(self, notice: str, is_strict: bool, is_general: bool) -> Iterator[tuple[str, str]]:
        """Each with its kind: "quoted", "name", or none for the app's wording."""
        tokens, at = list(_TOKEN.finditer(notice)), 0
        while at < len(tokens):
            token, start = tokens[at], tokens[at].start()
            stops = range(min(len(tokens), at + _MAX_NAME_TOKENS), at, -1)
            ends = (stop for stop in stops if token.lastgroup and plain_name(tokens[stop - 1][0]))
            spans = ((stop, notice[start : tokens[stop - 1].end()]) for stop in ends)
            at, sender = next((s for s in spans if plain_name(s[1]) in self._senders), (at + 1, ""))
            if sender:
                yield "name", sender
            elif token["word"]:
                yield "name" if self._is_name(token[0], is_strict, is_general) else "", token[0]
            else:
                yield "quoted" if token["quoted"] else "name" if token.lastgroup else "", token[0]

    def _is_name(self, token: str, is_strict: bool, is_general: bool) -> bool:
        words = _WORD.findall(token)
        if not words:
            # An emoji is a part of a name, and so is a long number.
            return len(token) > 3 or any(ord(char) > 0x2500 or char == "~" for char in token)
        unknown = [word for word in words if word not in _wording()]
        if any(w.lower() in self._names or w.lower() in english.proper_names() for w in unknown):
            return any(len(word) > 3 or not word.islower() for word in unknown)
        is_open = is_strict or not all(map(str.islower, unknown))
        return bool(unknown) and is_open and not is_general


def plain_name(name: str) -> str:
    return " ".join(re.sub(f"[{DIRECTION}]", "", name).split())


def is_wording(text: str) -> bool:
    words = _WORD.findall(text)
    return bool(words) and _wording().issuperset(words)


def _with_whole_names(tokens: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """A space between two words of a name belongs to it."""
    kinds = ["", *(kind for kind, _ in tokens), ""]
    for at, (kind, text) in enumerate(tokens):
        is_inside = text.isspace() and kinds[at] == kinds[at + 2] == "name"
        yield "name" if is_inside else kind, text


@cache
def _wording() -> frozenset[str]:
    listing = " ".join(english.data_lines(__package__, "data/whatsapp.txt"))
    listing = f"{listing} {unicodedata.normalize('NFD', listing)}"
    return english.words(f"{listing} {listing.lower()}")
