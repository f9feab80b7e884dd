"""BERT, RoBERTa and DistilBERT on CTranslate2, with their heads' weights as arrays."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Encoding, Tokenizer

from unprofile.errors import InputError
from unprofile.models import runtime, store

ENCODER_TYPES = ("bert", "roberta", "distilbert", "xlm-roberta")
_BATCH_TOKENS = 512
_SURROGATE = re.compile("[\ud800-\udfff]")

TokenIds = Sequence[int]


class Encoder:
    """A converted encoder. Only equal lengths share a batch, so no result depends on another."""

    def __init__(self, folder: Path) -> None:
        settings = json.loads((folder / "encoder.json").read_text(encoding="utf-8"))
        #: The checkpoint's config.json.
        self.config: dict[str, Any] = settings["config"]
        #: Float32 weights outside the encoder's layers, by transformers' names.
        self.weights: dict[str, np.ndarray] = load_file(folder / "heads.safetensors")
        self.weights |= {alias: self.weights[name] for alias, name in settings["aliases"].items()}
        #: The most ids in a sequence, its start and end included.
        self.max_length: int = settings["max_length"]
        self.start_id: int = settings["start_id"]
        self.end_id: int = settings["end_id"]
        self.mask_id: int = settings["mask_id"]
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        # A "[SEP]" or "<mask>" in a user's text is read as plain text, not as a control token.
        self.tokenizer.encode_special_tokens = True
        self._folder = folder
        self._engines = {os.getpid(): runtime.open_engine("Encoder", folder)}

    @property
    def _engine(self) -> Any:
        """This process's engine. A fork needs its own, since it lacks its parent's threads."""
        if os.getpid() not in self._engines:
            self._engines[os.getpid()] = runtime.open_engine("Encoder", self._folder)
        return self._engines[os.getpid()]

    @classmethod
    def load(cls, name: str | os.PathLike[str]) -> "Encoder":
        """Fetch and convert on first use. Callers in one process share the loaded model."""
        return store.load(cls, prepare_encoder(name))

    @property
    def labels(self) -> list[str]:
        """The names of a classification head's outputs, in order."""
        names = self.config["id2label"]
        return [names[key] for key in sorted(names, key=int)]

    @cached_property
    def word_embeddings(self) -> np.ndarray:
        """A masked-LM checkpoint's word embeddings: (vocabulary, width)."""
        return next(self.weights[name] for name in self.weights if "word_embeddings" in name)

    def tokenize(self, text: str) -> Encoding:
        """The text's ids and offsets, without a start or an end."""
        return self.tokenizer.encode(_SURROGATE.sub("\ufffd", text), add_special_tokens=False)

    def wrap(self, ids: TokenIds) -> list[int]:
        return [self.start_id, *ids, self.end_id]

    def linear(self, name: str, inputs: np.ndarray) -> np.ndarray:
        """Apply the head's layer `name`, such as "classifier"."""
        return inputs @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def classify(self, states: np.ndarray) -> np.ndarray:
        """Return the probability of each label, given the states of one sequence."""
        family, first = self.config["model_type"], states[0]
        if "roberta" in family:
            hidden, last = np.tanh(self.linear("classifier.dense", first)), "classifier.out_proj"
        elif family == "distilbert":
            hidden, last = np.maximum(self.linear("pre_classifier", first), 0), "classifier"
        else:
            hidden, last = np.tanh(self.linear("bert.pooler.dense", first)), "classifier"
        logits = self.linear(last, hidden)
        powers = np.exp(logits - logits.max())
        return powers / powers.sum()

    def hidden_states(
        self, sequences: Sequence[TokenIds], type_ids: Sequence[TokenIds] | None = None
    ) -> list[np.ndarray]:
        """Return each sequence's last states, as (length, width).

        Give its start and end ids too.
        """
        by_length = defaultdict(list)
        for index, ids in enumerate(sequences):
            if not 0 < len(ids) <= self.max_length:
                raise ValueError(f"A sequence has {len(ids)} ids; give 1 to {self.max_length}.")
            by_length[len(ids)].append(index)
        batches = [
            indices[start : start + size]
            for length, indices in by_length.items()
            for size in [max(1, _BATCH_TOKENS // length)]
            for start in range(0, len(indices), size)
        ]

        def forward(batch: list[int]) -> np.ndarray:
            types = [list(type_ids[index]) for index in batch] if type_ids else None
            inputs = [list(sequences[index]) for index in batch]
            return _as_array(self._engine.forward_batch(inputs, token_type_ids=types))

        states: dict[int, np.ndarray] = {}
        with ThreadPoolExecutor(self._engine.num_encoders) as pool:
            for batch, output in zip(batches, pool.map(forward, batches), strict=True):
                states.update(zip(batch, output, strict=True))
        return [states[index] for index in range(len(sequences))]

    def stream_states(
        self, sequences: Sequence[TokenIds], type_ids: Sequence[TokenIds] | None = None
    ) -> Iterator[tuple[int, np.ndarray]]:
        """Yield (index, states), longest first, with only a few sequences in memory at a time."""
        order = sorted(range(len(sequences)), key=lambda index: len(sequences[index]))
        while order:
            size = max(1, 32 * _BATCH_TOKENS // max(1, len(sequences[order[-1]])))
            part, order = order[-size:], order[:-size]
            types = [type_ids[index] for index in part] if type_ids else None
            states = self.hidden_states([sequences[index] for index in part], types)
            yield from zip(part, states, strict=True)


def is_encoder(name: str | os.PathLike[str]) -> bool:
    """Whether it is of a type that can be converted."""
    is_ready = store.find(name, "encoder") is not None
    return is_ready or store.source_config(name).get("model_type") in ENCODER_TYPES


def prepare_encoder(name: str | os.PathLike[str]) -> Path:
    """The encoder's converted folder, made if need be."""
    if not is_encoder(name):
        raise InputError(f"{name} is of another type.", f"Choose from: {', '.join(ENCODER_TYPES)}.")
    return store.converted(name, "encoder")


def _as_array(output: Any) -> np.ndarray:
    states = output.last_hidden_state
    if states.device != "cpu":
        from ctranslate2 import Device

        states = states.to_device(Device.cpu)
    return np.array(states)
