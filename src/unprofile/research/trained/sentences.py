"""From a user's text to the lower-case tokens that a baseline knows, and back to edits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

import regex

from unprofile.methods.backtranslate.pieces import find_pieces
from unprofile.research.words import word_key
from unprofile.text.edits import Edit, diff_edits
from unprofile.text.sentences import cover_spans
from unprofile.text.spans import find_spans

#: Longer sentences are cut at a clause.
MAX_TOKENS = 24
_TOKEN = regex.compile(r"\w+(?:['’]\w+)*|['’](?i:s|re|ve|ll|d|m)\b|\X(?<!\s)")
_CLINGS = re.compile(r"[.,!?;:%)]|n't|'(?:s|re|ve|ll|d|m)")
_LOOSE_MARK = re.compile(r" [.,!?]")


@dataclass(frozen=True)
class TokenisedSentence:
    text: str
    #: Where it starts in its row, and where each token lies in `text`.
    offset: int
    places: tuple[tuple[int, int], ...]
    tokens: tuple[str, ...]
    #: The tokens that hold a URL, code or a placeholder. They keep their case.
    protected: tuple[str, ...]

    def edits_to(self, output: Sequence[str], reason: str) -> list[Edit]:
        """Return the edits that turn it into `output`.

        Tokens that stay keep their case and spacing.
        """
        if tuple(output) == self.tokens:
            return []
        # The first word's capital may be the sentence's and not its own.
        later = zip(self.tokens[1:], self.places[1:], strict=True)
        spelling = {token: self.text[start:end] for token, (start, end) in later}
        matcher = SequenceMatcher(None, self.tokens, output, autojunk=False)
        kept = {j + n: i + n for i, j, size in matcher.get_matching_blocks() for n in range(size)}
        is_loose = bool(_LOOSE_MARK.search(self.text))
        parts = []
        for place, token in enumerate(output):
            own = kept.get(place)
            if own is not None and kept.get(place - 1) == own - 1:
                parts.append(self.text[self.places[own - 1][1] : self.places[own][0]])
            elif place and (is_loose or not _CLINGS.fullmatch(token)):
                parts.append(" ")
            if own is not None and (own or not place):
                word = self.text[slice(*self.places[own])]
            else:
                word = spelling.get(token, token)
            if token not in self.protected and self.text[0].isupper():
                if not place or token.split("'")[0] == "i":
                    word = word[0].upper() + word[1:]
            parts.append(word)
        return diff_edits(self.text, "".join(parts), reason, self.offset)


def read_sentences(text: str) -> list[TokenisedSentence]:
    pieces = find_pieces(text, lambda word: len(_TOKEN.findall(word)), MAX_TOKENS)
    return [_read(text[start:end], start) for start, end, _ in pieces]


def tokenise(text: str) -> list[str]:
    return [word_key(token) for token in _TOKEN.findall(text)]


def as_prose(tokens: Sequence[str]) -> str:
    text = "".join(token if _CLINGS.fullmatch(token) else f" {token}" for token in tokens).strip()
    return re.sub(r"^\w|\bi\b", lambda match: match[0].upper(), text)


def _read(text: str, offset: int) -> TokenisedSentence:
    starts = [span.start for span in find_spans(text)]
    places = tuple(match.span() for match in _TOKEN.finditer(cover_spans(text)))
    tokens, protected = [], []
    for low, high in places:
        if any(low <= start < high for start in starts):
            protected.append(text[low:high])
            tokens.append(text[low:high])
        else:
            tokens.append(word_key(text[low:high]))
    return TokenisedSentence(text, offset, places, tuple(tokens), tuple(protected))
