"""The kinds of classifier that guess a label from text."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from unprofile.audit.attack.black_box import BlackBox
from unprofile.audit.attack.language_model import ChatAttacker, can_pool
from unprofile.audit.attack.learner import Learner
from unprofile.audit.attack.scores import Guesses
from unprofile.audit.attack.trial import Trial
from unprofile.audit.results import CONDITIONS
from unprofile.audit.spacing import detokenise
from unprofile.errors import InputError
from unprofile.extras import RESEARCH, require_extra
from unprofile.models.chat import Chat
from unprofile.models.finetune import Recipe, finetune
from unprofile.models.hub import fetch
from unprofile.models.scorers import load_embedder
from unprofile.notices import logger
from unprofile.options import Options
from unprofile.profiles import ngrams
from unprofile.withholding.guide import embed_in_steps

DEFAULT_PROBE = "sentence-transformers/all-MiniLM-L6-v2"
#: For text that was balanced, since the guide has the default probe's model.
OUTSIDE_PROBE = "sentence-transformers/all-MiniLM-L12-v2"
DEFAULT_ENCODER = "google-bert/bert-base-uncased"
_FINE_TUNING_STEPS = 300


class Ngrams(Learner):
    name = "ngrams"
    signature = f"ngrams({ngrams.SIGNATURE})"

    def represent(self, plain: list[str]) -> Any:
        counts = ngrams.count_ngrams(plain)
        self._word_columns = len(counts.words)
        return counts.matrix

    def fit(self, features: Any, truth: np.ndarray) -> Callable[[Any], np.ndarray]:
        return ngrams.CountClassifier(self._word_columns).fit(features, truth).predict_proba


class EmbeddingProbe(Learner):
    def __init__(self, model: str) -> None:
        super().__init__()
        self.name = f"embeddings:{Path(model).name}"
        self.signature = f"{self.name}(logistic,C=0.01)"
        self._embed = load_embedder(model)
        self._known: dict[str, np.ndarray] = {}

    def represent(self, plain: list[str]) -> np.ndarray:
        if new := [text for text in plain if text not in self._known]:
            stage = f"Reading {len(new):,} texts as an attacker"
            vectors = embed_in_steps(stage, self._embed, [*map(detokenise, new)])
            self._known.update(zip(new, vectors, strict=True))
        return np.array([self._known[text] for text in plain])

    def fit(self, features: Any, truth: np.ndarray) -> Callable[[Any], np.ndarray]:
        probe = LogisticRegression(C=0.01, class_weight="balanced", max_iter=1000)
        return make_pipeline(StandardScaler(), probe).fit(features, truth).predict_proba


class FineTuned(Learner):
    is_small = False

    def __init__(self, model: str) -> None:
        super().__init__()
        self.name = f"transformer:{Path(model).name}"
        self.signature = f"{self.name}({Recipe()};to 5 epochs for {_FINE_TUNING_STEPS} steps)"
        self._folder = fetch(model)

    def represent(self, plain: list[str]) -> np.ndarray:
        return np.array([detokenise(text) for text in plain], dtype=object)

    def fit(self, features: Any, truth: np.ndarray) -> Callable[[Any], np.ndarray]:
        # One epoch over a small corpus is too few steps to learn anything.
        epochs = min(5, -(-_FINE_TUNING_STEPS * Recipe.batch_size // len(truth)))
        logger.info(f"Fine-tuning {self.name} on {len(truth):,} rows (epochs: {epochs}).")
        labels = [f"{label:04}" for label in truth]
        return finetune(self._folder, features, labels, Recipe(epochs=epochs)).predict_proba


Attacker = Learner | BlackBox | ChatAttacker


def make_attackers(wanted: Sequence[str | Callable], chat: Options | None = None) -> list[Attacker]:
    """The n-gram attacker, which always runs, and those that `wanted` names.

    `chat` says which language model to ask, and where.
    """
    chat = chat or Options()
    if any(str(spec).partition(":")[0] == "transformer" for spec in wanted):
        # Now, before another attacker downloads its model.
        require_extra(RESEARCH, "The fine-tuned attacker", "torch", "transformers")
    attackers: list[Attacker] = [Ngrams()]
    for spec in dict.fromkeys(wanted):
        kind, _, argument = str(spec).partition(":")
        if callable(spec):
            attackers.append(BlackBox(f"python:{getattr(spec, '__name__', 'callable')}", spec))
        elif kind == "embeddings":
            attackers.append(EmbeddingProbe(argument or DEFAULT_PROBE))
        elif kind == "transformer":
            attackers.append(FineTuned(argument or DEFAULT_ENCODER))
        elif kind == "hub" and argument:
            attackers.append(BlackBox.from_hub(argument))
        elif kind == "python" and argument:
            attackers.append(BlackBox.from_import(spec))
        elif kind == "llm":
            attackers.append(ChatAttacker(Chat(replace(chat, llm=argument or chat.llm))))
        elif spec != "ngrams":
            raise InputError(
                f"Unknown attacker {spec!r}.",
                "Choose from: ngrams, embeddings[:MODEL], transformer[:MODEL], hub:MODEL, "
                "llm[:MODEL], python:FILE_OR_MODULE:FUNCTION.",
            )
    return attackers


def guess(
    attacker: Attacker, trials: Sequence[Trial], only_retrained: bool = False
) -> list[list[Guesses]]:
    """One attacker's guesses for each trial. A text is represented once, however many use it."""
    if isinstance(attacker, BlackBox):
        return [_named(attacker, trial, attacker.guess(trial)) for trial in trials]
    if isinstance(attacker, ChatAttacker):
        return [_single_and_pooled(attacker, trial) for trial in trials]
    attacker.read(text for trial in trials for text in trial.texts(only_retrained))
    with threadpool_limits(1 if attacker.is_small else None):
        return [_named(attacker, t, _by_fold(attacker, t, only_retrained)) for t in trials]


def _by_fold(attacker: Learner, trial: Trial, only_retrained: bool) -> dict[str, np.ndarray]:
    def of(plain: list[str], rows: np.ndarray) -> list[str]:
        return [plain[row] for row in rows]

    trained, tested, truth = trial.trained, trial.tested, trial.trained_truth
    conditions = CONDITIONS[2 * only_retrained : 2 + trained.is_rewritten]
    classes, differ = len(trial.classes), trained.plain_before != trained.plain_after
    found = {name: np.zeros((len(trial.rows), classes)) for name in conditions}
    for learn, test in trial.splits:
        rows = trial.rows[test]
        after = of(tested.plain_after, rows)
        if not only_retrained:
            lesson = of(trained.plain_before, learn)
            predict = attacker.taught(lesson, truth[learn], classes, recurs=True)
            found["original"][test] = predict(of(tested.plain_before, rows))
            found["frozen"][test] = predict(after)
        if "retrained" in found:
            if differ or only_retrained:
                learn = learn[trained.kept[learn]]
                predict = attacker.taught(of(trained.plain_after, learn), truth[learn], classes)
            found["retrained"][test] = predict(after)
    return found


def _single_and_pooled(attacker: ChatAttacker, trial: Trial) -> list[Guesses]:
    guesses = _named(attacker, trial, attacker.guess(trial))
    if can_pool(trial):
        together = _named(attacker, trial, attacker.guess(trial, pooled=True))
        guesses += [
            g._replace(attacker=f"{g.attacker}, read together", pooled=True) for g in together
        ]
    return [_only_answered(made) for made in guesses]


def _only_answered(made: Guesses) -> Guesses:
    """Scored as a miss, a row that the model could not read would understate the leak."""
    answered = ~np.isnan(made.probabilities).any(axis=1)
    return made._replace(
        probabilities=np.nan_to_num(made.probabilities, nan=1 / made.probabilities.shape[1]),
        tested=answered if made.tested is None else answered & made.tested,
    )


def _named(attacker: Attacker, trial: Trial, found: dict[str, np.ndarray]) -> list[Guesses]:
    signature = f"{attacker.signature}|{trial.signature}"
    return [
        Guesses(attacker.name, name, signature, values, None if name == "original" else trial.kept)
        for name, values in found.items()
    ]
