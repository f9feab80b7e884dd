"""How well words fit a gap in a text, by a RoBERTa masked language model."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import erf, logsumexp

from unprofile.models.defaults import DEFAULT_MASKED_LM
from unprofile.models.encoder import Encoder

#: The vocabulary is sorted by frequency, and its start holds nearly all of the probability.
_COMMON_IDS = 8000


class Gap(NamedTuple):
    left: str
    right: str


class MaskedLM:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._ids = lru_cache(maxsize=10_000)(lambda word: encoder.tokenize(word).ids)

    @classmethod
    def load(cls) -> "MaskedLM":
        return cls(Encoder.load(DEFAULT_MASKED_LM))

    def scores(
        self, gaps: Sequence[Gap], words: Sequence[Sequence[str]]
    ) -> list[dict[str, float | None]]:
        """Each word's log probability in its gap, or None for a word of several tokens."""
        distinct = {gap: index for index, gap in enumerate(dict.fromkeys(gaps))}
        if not distinct:
            return []
        vectors = self._vectors(list(distinct))
        embeddings, bias = self._encoder.word_embeddings, self._encoder.weights["lm_head.bias"]
        totals = logsumexp(vectors @ embeddings[:_COMMON_IDS].T + bias[:_COMMON_IDS], axis=1)

        def score(gap: Gap, word: str) -> float | None:
            first, *others = self._ids(" " * (gap.left.endswith(" ") and word[0].isalnum()) + word)
            if others:
                return None
            index = distinct[gap]
            logit = embeddings[first] @ vectors[index] + bias[first]
            # The score is rounded, so that the size of a batch cannot tip a choice.
            return round(min(0.0, float(logit - totals[index])), 2)

        return [
            {word: score(gap, word) for word in row} for gap, row in zip(gaps, words, strict=True)
        ]

    def _vectors(self, gaps: Sequence[Gap]) -> np.ndarray:
        """What the output layer reads at each gap."""
        encoder, weights = self._encoder, self._encoder.weights
        room = encoder.max_length // 2 - 2
        sequences, positions = [], []
        for gap in gaps:
            left, right = encoder.tokenize(gap.left.rstrip()).ids, encoder.tokenize(gap.right).ids
            sequences.append(encoder.wrap([*left[-room:], encoder.mask_id, *right[:room]]))
            positions.append(len(left[-room:]) + 1)
        states = {i: found[positions[i]].copy() for i, found in encoder.stream_states(sequences)}
        hidden = encoder.linear("lm_head.dense", np.stack([states[i] for i in range(len(gaps))]))
        hidden = hidden * (1 + erf(hidden / 2**0.5)) / 2
        hidden -= hidden.mean(axis=1, keepdims=True)
        hidden /= np.sqrt(hidden.var(axis=1, keepdims=True) + 1e-5)
        return hidden * weights["lm_head.layer_norm.weight"] + weights["lm_head.layer_norm.bias"]
