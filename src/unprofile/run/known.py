"""The names, numbers and secrets that a run has hidden, to be looked for everywhere else."""

import re
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from itertools import pairwise
from typing import NamedTuple

from unprofile.facts.mentions import TITLES
from unprofile.facts.word_names import word_names
from unprofile.tables.formats.whatsapp_notices import is_wording
from unprofile.text import english
from unprofile.text.identifiers import MASK

_WORD = re.compile(r"[^\W_]+")
_WORD_OR_MASK = re.compile(rf"{MASK}|[^\W_]+")
#: What may stand between two words of one name or number.
_GAP = re.compile(r"[\s_.@+'’()/#!$%&*:=-]{0,3}")
# A name that is commoner than this in English is as likely someone else's, or a well-known one.
_RARE = 1e-5
_SURE = 0.9
_MIN_CHARACTERS = {"email": 6, "handle": 6, "phone": 7, "id": 7, "secret": 6}
#: Past this many, memory would no longer be even, and further ones are not remembered.
MAX_KNOWN = 500_000

Phrase = tuple[str, ...]


class Mention(NamedTuple):
    start: int
    end: int
    kind: str
    phrase: Phrase


class Known:
    def __init__(self, kept_terms: Iterable[str] = ()) -> None:
        self._spared = {word for term in kept_terms for word in _WORD.findall(term)}
        #: Those that the output holds by the user's wish, as in a column that is kept.
        self.allowed: set[Phrase] = set()
        self.kinds: dict[Phrase, str] = {}
        #: The lengths of the phrases that end in each word.
        self._lengths: dict[str, set[int]] = {}

    def add(self, text: str, kind: str, score: float = 1.0, is_document: bool = False) -> None:
        """In a document a name means one person throughout, so a common one is looked for too."""
        words = tuple(_WORD.findall(text.lower()))
        if score < _SURE or len(words) > 12:
            return
        if kind == "name":
            words = tuple(word for word in words if word not in TITLES)
            unusual = [w for w in words if len(w) > 2 and not english.is_common_word(w)]
            # The tagger takes German nouns for names, and WhatsApp's notices need theirs.
            unusual = [word for word in unusual if not is_wording(word)]
            if len(words) > 1 and (unusual or word_names(text)):
                self._add_phrase(words, kind)
            # The tagger takes some slang for a name, and one mistake must not spread.
            for word in unusual if score == 1 or not text.islower() else ():
                is_rare = len(word) > 3 and english.frequencies().get(word, 0) < _RARE
                # "AB12" is also the address of a cell.
                if (is_rare or is_document) and not re.fullmatch(r"[a-z]{0,3}\d+", word):
                    self._add_phrase((word,), kind)
        elif len(whole := "".join(words)) >= _MIN_CHARACTERS.get(kind, len(text) + 1):
            is_date = whole.isdigit() and len(words) > 2 and len(whole) < 9
            if not (is_date or all(map(english.is_common_word, words))):
                self._add_phrase(words, kind)
                if whole.isdigit():
                    self._add_phrase((whole,), kind)

    def add_words(self, text: str, kind: str) -> None:
        """Exactly these words, however common they are."""
        self._add_phrase(tuple(_WORD.findall(text.lower())), kind)

    def allow(self, text: str) -> None:
        """The output holds this text by the user's wish."""
        self.allowed.update(mention.phrase for mention in self.find(text))

    def name_words(self) -> "Known":
        """Each word of each name on its own, however common. A file is often called by one."""
        lone = Known(self._spared)
        for phrase in (phrase for phrase, kind in self.kinds.items() if kind == "name"):
            for word in phrase:
                if len(word) > 2 and word.isalpha() and word not in english.FUNCTION_WORDS:
                    lone.add_words(word, "name")
        return lone

    def copy(self) -> "Known":
        return deepcopy(self)

    def _add_phrase(self, phrase: Phrase, kind: str) -> None:
        if len(self.kinds) < MAX_KNOWN and not self._spared.issuperset(phrase):
            self.kinds.setdefault(phrase, kind)
            self._lengths.setdefault(phrase[-1], set()).add(len(phrase))

    def sweep(self, text: str, mask: Callable[[str, str], str]) -> str:
        """The text with `mask(kind, words)` in the place of each mention."""
        parts, reached, last = [], len(text), ""
        for start, end, kind, _ in self.find(text):
            # Two words of one name were remembered apart.
            if (new := mask(kind, text[start:end])) != last or text[end:reached] != " ":
                parts += [text[end:reached], new]
            reached, last = start, new
        return "".join([text[:reached], *reversed(parts)]) if parts else text

    def find(self, text: str) -> Iterator[Mention]:
        """The longest at each place, from the end of the text to its start."""
        if not self.kinds or self._lengths.keys().isdisjoint(_WORD.findall(text.lower())):
            return
        matches = list(_WORD_OR_MASK.finditer(text))
        words, stop = [match[0].lower() for match in matches], len(matches)
        while stop:
            for length in sorted(self._lengths.get(words[stop - 1], ()), reverse=True):
                run, phrase = matches[stop - length : stop], tuple(words[stop - length : stop])
                gaps = (text[a.end() : b.start()] for a, b in pairwise(run))
                if phrase in self.kinds and all(map(_GAP.fullmatch, gaps)):
                    yield Mention(run[0].start(), run[-1].end(), self.kinds[phrase], phrase)
                    stop -= len(phrase) - 1
                    break
            stop -= 1
