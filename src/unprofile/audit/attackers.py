"""The kinds of classifier that guess a label from text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from unprofile.audit.black_box import BlackBox
from unprofile.audit.pairs import Pairs
from unprofile.audit.prose import as_prose
from unprofile.audit.trial import Trial
from unprofile.errors import InputError
from unprofile.models.finetune import Recipe, finetune
from unprofile.models.hub import fetch
from unprofile.models.scorers import load_embedder
from unprofile.notices import logger
from unprofile.profiles import ngrams

DEFAULT_PROBE = "sentence-transformers/all-MiniLM-L6-v2"
DEFAULT_ENCODER = "google-bert/bert-base-uncased"
_FINE_TUNING_STEPS = 300


class Learner(Protocol):
    name: str
    signature: str

    def represent(self, plain: list[str]) -> Any:
        """Features for normalised texts, one row each. They must not depend on any label."""

    def fit(self, features: Any, truth: np.ndarray) -> Callable[[Any], np.ndarray]:
        """A function from features to the probability of each class seen, in order."""


class Ngrams:
    name = "ngrams"
    signature = f"ngrams({ngrams.SIGNATURE})"

    def represent(self, plain: list[str]) -> Any:
        counts = ngrams.count_ngrams(plain)
        self._word_columns = len(counts.words)
        return counts.matrix

    def fit(self, features: Any, truth: np.ndarray) -> Callable[[Any], np.ndarray]:
        return ngrams.CountClassifier(self._word_columns).fit(features, truth).predict_proba


class EmbeddingProbe:
    def __init__(self, model: str) -> None:
        self.name = f"embeddings:{Path(model).name}"
        self.signature = f"{self.name}(logistic,C=0.01)"
        self._embed = load_embedder(model)

    def represent(self, plain: list[str]) -> np.ndarray:
        logger.info(f"Embedding {len(plain):,} texts.")
        return self._embed([as_prose(text) for text in plain])

    def fit(self, features: Any, truth: np.ndarray) -> Callable[[Any], np.ndarray]:
        probe = LogisticRegression(C=0.01, class_weight="balanced", max_iter=1000)
        return make_pipeline(StandardScaler(), probe).fit(features, truth).predict_proba


class FineTuned:
    def __init__(self, model: str) -> None:
        self.name = f"transformer:{Path(model).name}"
        self.signature = f"{self.name}({Recipe()};to 5 epochs for {_FINE_TUNING_STEPS} steps)"
        self._folder = fetch(model)

    def represent(self, plain: list[str]) -> np.ndarray:
        return np.array([as_prose(text) for text in plain], dtype=object)

    def fit(self, features: Any, truth: np.ndarray) -> Callable[[Any], np.ndarray]:
        # One epoch over a small corpus is too few steps to learn anything.
        epochs = min(5, -(-_FINE_TUNING_STEPS * Recipe.batch_size // len(truth)))
        logger.info(f"Fine-tuning {self.name} on {len(truth):,} rows (epochs: {epochs}).")
        labels = [f"{label:04}" for label in truth]
        return finetune(self._folder, features, labels, Recipe(epochs=epochs)).predict_proba


Attacker = Learner | BlackBox


def make_attackers(wanted: Sequence[str | Callable]) -> list[Attacker]:
    """The n-gram attacker, which always runs, and those that `wanted` names."""
    attackers: list[Attacker] = [Ngrams()]
    for spec in dict.fromkeys(wanted):
        if callable(spec):
            attackers.append(BlackBox(f"python:{getattr(spec, '__name__', 'callable')}", spec))
            continue
        kind, _, argument = spec.partition(":")
        if kind == "embeddings":
            attackers.append(EmbeddingProbe(argument or DEFAULT_PROBE))
        elif kind == "transformer":
            attackers.append(FineTuned(argument or DEFAULT_ENCODER))
        elif kind == "hub" and argument:
            attackers.append(BlackBox.from_hub(argument))
        elif kind == "python" and argument:
            attackers.append(BlackBox.from_import(argument))
        elif spec != "ngrams":
            raise InputError(
                f"Unknown attacker {spec!r}. Choose from: ngrams, embeddings[:MODEL], "
                "transformer[:MODEL], hub:MODEL, python:FILE_OR_MODULE:FUNCTION."
            )
    return attackers


@dataclass(frozen=True)
class Guesses:
    name: str
    signature: str
    #: By condition (original, frozen, retrained): each tested row's probability of each class.
    probabilities: dict[str, np.ndarray]


class Bench:
    """Runs one attacker on trials, representing each text once however many use it."""

    def __init__(self, attacker: Attacker, trials: Sequence[Trial]) -> None:
        self._attacker = attacker
        if isinstance(attacker, BlackBox):
            return
        texts: dict[str, int] = {}
        self._numbers: dict[Pairs, list[np.ndarray]] = {}
        used: dict[Pairs, set[int]] = {}
        for trial in trials:
            used.setdefault(trial.tested, set()).update(trial.rows.tolist())
            for learn, _ in trial.splits:
                used.setdefault(trial.trained, set()).update(learn.tolist())
        for pairs, rows in used.items():
            self._numbers[pairs] = [np.zeros(len(pairs), dtype=np.int64) for _ in range(2)]
            sides = zip(self._numbers[pairs], (pairs.plain_before, pairs.plain_after), strict=True)
            for numbers, plain in sides:
                for row in sorted(rows):
                    numbers[row] = texts.setdefault(plain[row], len(texts))
        self._features = attacker.represent(list(texts))

    def run(self, trial: Trial) -> Guesses:
        attacker = self._attacker
        if isinstance(attacker, BlackBox):
            return Guesses(attacker.name, attacker.name, attacker.guess(trial))
        learn_before, learn_after = self._numbers[trial.trained]
        test_before, test_after = (numbers[trial.rows] for numbers in self._numbers[trial.tested])
        conditions = ["original", "frozen"] + ["retrained"] * trial.trained.is_rewritten
        found = {name: np.zeros((len(trial.rows), len(trial.classes))) for name in conditions}
        for learn, test in trial.splits:
            truth = trial.trained_truth[learn]
            cells = np.ix_(test, np.unique(truth))
            predict = attacker.fit(self._features[learn_before[learn]], truth)
            found["original"][cells] = predict(self._features[test_before[test]])
            found["frozen"][cells] = predict(self._features[test_after[test]])
            if "retrained" in found:
                if not np.array_equal(learn_before[learn], learn_after[learn]):
                    predict = attacker.fit(self._features[learn_after[learn]], truth)
                found["retrained"][cells] = predict(self._features[test_after[test]])
        return Guesses(attacker.name, attacker.signature, found)
