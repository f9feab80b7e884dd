"""Whether one text follows from another, by a cross-encoder trained on inference data."""

import math
import os
from collections.abc import Iterator, Sequence

import numpy as np

from unprofile.errors import InputError
from unprofile.models.defaults import DEFAULT_ENTAILMENT
from unprofile.models.encoder import Encoder


class Entailment:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._is_roberta = "roberta" in encoder.config["model_type"]
        self._label = [label.lower() for label in encoder.labels].index("entailment")

    @classmethod
    def load(cls, name: str | os.PathLike[str] = DEFAULT_ENTAILMENT) -> "Entailment":
        encoder = Encoder.load(name)
        if "entailment" not in [label.lower() for label in encoder.labels]:
            raise InputError(f"{name} has no entailment label. Choose {DEFAULT_ENTAILMENT}.")
        return cls(encoder)

    def probabilities(self, premises: Sequence[str], hypotheses: Sequence[str]) -> np.ndarray:
        """Return the probability that each premise entails its hypothesis.

        A pair too long for the model is cut into parts in step, which suits a text and its
        rewrite, and gets the lowest part's probability.
        """
        encoder = self._encoder
        pairs = list(zip(premises, hypotheses, strict=True))
        row_of = {pair: row for row, pair in enumerate(dict.fromkeys(pairs))}
        sequences, type_ids, owners = [], [], []
        for pair, row in row_of.items():
            for premise, hypothesis in self._parts(*pair):
                first = encoder.wrap(premise) + [encoder.end_id] * self._is_roberta
                sequences.append([*first, *hypothesis, encoder.end_id])
                type_ids.append([0] * len(first) + [1] * (len(hypothesis) + 1))
                owners.append(row)
        has_types = encoder.config["model_type"] == "bert"
        lowest = np.ones(len(row_of))
        for index, states in encoder.stream_states(sequences, type_ids if has_types else None):
            probability = encoder.classify(states)[self._label]
            lowest[owners[index]] = min(lowest[owners[index]], probability)
        return lowest[[row_of[pair] for pair in pairs]]

    def _parts(self, premise: str, hypothesis: str) -> Iterator[list[list[int]]]:
        both = [self._encoder.tokenize(text).ids for text in (premise, hypothesis)]
        # Room is left for four special tokens, and for each side to be rounded up by one.
        count = math.ceil(sum(map(len, both)) / (self._encoder.max_length - 6)) or 1
        for part in range(count):
            yield [ids[len(ids) * part // count : len(ids) * (part + 1) // count] for ids in both]
