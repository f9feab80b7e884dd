"""Any named embedder, entailment model or classifier: on CTranslate2 where it can, else torch."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from unprofile.errors import InputError
from unprofile.extras import RESEARCH, require_extra
from unprofile.models import hub
from unprofile.models.embeddings import Embedder
from unprofile.models.encoder import Encoder, is_encoder
from unprofile.models.entailment import Entailment
from unprofile.models.finetune import TransformerClassifier
from unprofile.models.runtime import quiet_transformers

_TORCH_BATCH = 8


class Classifier(Protocol):
    classes: list[str]

    def predict_proba(self, texts: Sequence[str]) -> np.ndarray: ...


class _ConvertedClassifier:
    def __init__(self, name: str) -> None:
        self._encoder = Encoder.load(name)
        if not any(weight.startswith("classifier") for weight in self._encoder.weights):
            raise InputError(f"{name} has no trained classifier head. Name a fine-tuned model.")
        self.classes = self._encoder.labels

    def predict_proba(self, texts: Sequence[str]) -> np.ndarray:
        encoder = self._encoder
        ids = [encoder.wrap(encoder.tokenize(text).ids[: encoder.max_length - 2]) for text in texts]
        result = np.zeros((len(texts), len(self.classes)))
        for index, states in encoder.stream_states(ids):
            result[index] = encoder.classify(states)
        return result


def load_classifier(name: str) -> Classifier:
    if is_encoder(name):
        return _ConvertedClassifier(name)
    return TransformerClassifier.load(_checkpoint(name))


def load_embedder(name: str) -> Callable[[Sequence[str]], np.ndarray]:
    """A function from texts to unit vectors."""
    if is_encoder(name):
        return Embedder.load(name).embed
    folder, transformers = _checkpoint(name), quiet_transformers()
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModel.from_pretrained(folder).requires_grad_(False)

    def embed(texts: Sequence[str]) -> np.ndarray:
        sums = np.zeros((len(texts), model.config.hidden_size))
        order = sorted(range(len(texts)), key=lambda i: len(texts[i]))
        for start in range(0, len(order), _TORCH_BATCH):
            batch = order[start : start + _TORCH_BATCH]
            inputs = tokenizer(
                [texts[i] for i in batch], padding=True, truncation=True, return_tensors="pt"
            )
            states = model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]
            sums[batch] = states.sum(1).float().numpy()
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)

    return embed


def load_entailment(name: str) -> Callable[[Sequence[str], Sequence[str]], np.ndarray]:
    """A function from premises and hypotheses to the probability of entailment."""
    if is_encoder(name):
        return Entailment.load(name).probabilities
    classifier = TransformerClassifier.load(_checkpoint(name))
    labels = [label.lower() for label in classifier.classes]
    if "entailment" not in labels:
        raise InputError(f"{name} has no entailment label. Choose facebook/bart-large-mnli.")
    column = labels.index("entailment")
    return lambda premises, hypotheses: classifier.predict_proba(premises, hypotheses)[:, column]


def _checkpoint(name: str) -> Path:
    require_extra(RESEARCH, f"{name}, which runs on torch,", "torch", "transformers")
    return hub.fetch(name)
