"""A baseline's words. Others travel through the network in numbered slots, and are never stored."""

import zlib
from collections import Counter
from collections.abc import Sequence

from unprofile.profiles.vocabulary import shareable
from unprofile.research.trained.sentences import MAX_TOKENS, TokenisedSentence

PAD, START, END, UNKNOWN, TAG = range(5)
SLOTS = range(TAG + 1, TAG + 1 + MAX_TOKENS)
FIRST_WORD = SLOTS.stop

Ids = list[int]


class TrainedVocabulary:
    def __init__(self, words: Sequence[str], foreign: Sequence[str] = ()) -> None:
        #: The words that it writes, and those of the pivot language, which it only reads.
        self.words, self.foreign = list(words), list(foreign)
        self.written = FIRST_WORD + len(words)
        self.read = self.written + len(foreign)
        self._ids = {word: number for number, word in enumerate(words, FIRST_WORD)}
        self._foreign_ids = {word: number for number, word in enumerate(foreign, self.written)}

    def slots(self, sentence: TokenisedSentence) -> dict[str, int]:
        """Give each unknown token a placeholder. Hashing spreads them, so that all are trained."""
        slots: dict[str, int] = {}
        free = list(SLOTS)
        for token in sentence.tokens:
            if token not in self._ids and token not in slots:
                slots[token] = free.pop(zlib.crc32(token.encode(errors="replace")) % len(free))
        return slots

    def encode(self, sentence: TokenisedSentence) -> Ids:
        slots = self.slots(sentence)
        return [*(slots.get(token) or self._ids[token] for token in sentence.tokens), END]

    def encode_translation(self, sentence: TokenisedSentence, translation: Sequence[str]) -> Ids:
        """Slots that the translator did not copy go at the end, so the decoder still has them."""
        slots = self.slots(sentence)
        ids = [slots.get(token) or self._foreign_ids.get(token, UNKNOWN) for token in translation]
        return [*ids, *(slot for slot in slots.values() if slot not in ids), END]

    def decode(self, ids: Ids, sentence: TokenisedSentence) -> list[str]:
        tokens = {slot: token for token, slot in self.slots(sentence).items()}
        return [tokens[i] if i in SLOTS else self.words[i - FIRST_WORD] for i in ids]


def common_words(
    rows: Sequence[Sequence[str]], authors: Sequence[str | None] | None, limit: int
) -> list[str]:
    """The most frequent of the words that a profile may hold."""
    counts = Counter(word for row in rows for word in row)
    return sorted(shareable(rows, authors), key=lambda word: (-counts[word], word))[:limit]
