"""How well words fit a gap in a text, by a RoBERTa masked language model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import erf

from unprofile.models.defaults import DEFAULT_MASKED_LM
from unprofile.models.encoder import Encoder


class Gap(NamedTuple):
    left: str
    right: str


class MaskedLM:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder

    @classmethod
    def load(cls) -> "MaskedLM":
        return cls(Encoder.load(DEFAULT_MASKED_LM))

    def scores(
        self, gaps: Sequence[Gap], words: Sequence[Sequence[str]]
    ) -> list[dict[str, float | None]]:
        """Each word's logit in its gap, or None for a word of several tokens.

        Only differences within a gap have a meaning: they are log ratios of probability.
        """
        encoder, weights = self._encoder, self._encoder.weights
        distinct = list(dict.fromkeys(gaps))
        sequences, positions = [], []
        for gap in distinct:
            left, right = encoder.tokenize(gap.left.rstrip()).ids, encoder.tokenize(gap.right).ids
            room = encoder.max_length // 2 - 2
            sequences.append(encoder.wrap([*left[-room:], encoder.mask_id, *right[:room]]))
            positions.append(len(left[-room:]) + 1)
        vectors = {
            distinct[index]: self._transform(states[positions[index]])
            for index, states in encoder.stream_states(sequences)
        }

        def logit(gap: Gap, word: str) -> float | None:
            first, *others = encoder.tokenize(" " * gap.left.endswith(" ") + word).ids
            if others:
                return None
            return float(
                encoder.word_embeddings[first] @ vectors[gap] + weights["lm_head.bias"][first]
            )

        return [
            {word: logit(gap, word) for word in row} for gap, row in zip(gaps, words, strict=True)
        ]

    def _transform(self, state: np.ndarray) -> np.ndarray:
        weights = self._encoder.weights
        hidden = self._encoder.linear("lm_head.dense", state)
        hidden = hidden * (1 + erf(hidden / 2**0.5)) / 2
        hidden = (hidden - hidden.mean()) / np.sqrt(hidden.var() + 1e-5)
        return hidden * weights["lm_head.layer_norm.weight"] + weights["lm_head.layer_norm.bias"]
