"""Sentence embeddings: the mean of an encoder's states, as sentence-transformers takes it."""

import os
from collections.abc import Sequence

import numpy as np

from unprofile.models.defaults import DEFAULT_EMBEDDER
from unprofile.models.encoder import Encoder

# These models were trained on at most 256 tokens.
_WINDOW = 254


class Embedder:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder

    @classmethod
    def load(cls, name: str | os.PathLike[str] = DEFAULT_EMBEDDER) -> "Embedder":
        return cls(Encoder.load(name))

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """Return a unit vector for each text. A long text gets the mean of its windows."""
        encoder = self._encoder
        window = min(_WINDOW, encoder.max_length - 2)
        row_of = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        sequences, owners = [], []
        for text, row in row_of.items():
            ids = encoder.tokenize(text).ids
            for start in range(0, max(len(ids), 1), window):
                sequences.append(encoder.wrap(ids[start : start + window]))
                owners.append(row)
        width = encoder.config.get("hidden_size") or encoder.config["dim"]
        sums = np.zeros((len(row_of), width))
        for index, states in encoder.stream_states(sequences):
            sums[owners[index]] += states.sum(axis=0)
        vectors = (sums / np.linalg.norm(sums, axis=1, keepdims=True)).astype(np.float32)
        return vectors[[row_of[text] for text in texts]]
