"""The user's own classifier. It cannot be retrained, so it attacks only as a frozen one."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from unprofile.audit.attack.trial import Trial
from unprofile.audit.spacing import respace
from unprofile.errors import InputError
from unprofile.folds import assign_folds
from unprofile.models.scorers import load_classifier
from unprofile.notices import logger
from unprofile.text.folding import fold_label
from unprofile.user_code import load_function, short_name


class BlackBox:
    def __init__(self, name: str, classify: Callable[[list[str]], Any]) -> None:
        """`classify` gives, for each text, a label, a score, or the probabilities of its labels."""
        self.name, self.signature, self._classify = name, name, classify
        self._answers: dict[str, dict[str, float]] = {}

    @classmethod
    def from_hub(cls, model: str) -> "BlackBox":
        classifier = load_classifier(model)

        def classify(texts: list[str]) -> list[dict[str, float]]:
            rows = classifier.predict_proba(texts)
            return [dict(zip(classifier.classes, row, strict=True)) for row in rows]

        return cls(f"hub:{Path(model).name}", classify)

    @classmethod
    def from_import(cls, name: str) -> "BlackBox":
        return cls(short_name(name), load_function(name))

    def guess(self, trial: Trial) -> dict[str, np.ndarray]:
        sides = (trial.tested.before, trial.tested.after)
        before, after = ([respace(texts[row]) for row in trial.rows] for texts in sides)
        self._ask([text for text in dict.fromkeys(before + after) if text not in self._answers])
        labels = sorted({label for text in before + after for label in self._answers[text]})
        original, frozen = (
            np.array([[self._answers[text].get(label, 0.0) for label in labels] for text in texts])
            for texts in (before, after)
        )
        named = np.array([[label == name for name in trial.classes] for label in labels], float)
        if named.any(axis=1).all() or named.any(axis=0).all():
            return {"original": original @ named, "frozen": frozen @ named}
        logger.info(
            f"The labels of {self.name} are not those of {trial.name!r}, so each is read as the "
            "class that it goes with most in the originals."
        )
        return _match_labels({"original": original, "frozen": frozen}, trial)

    def _ask(self, texts: list[str]) -> None:
        fix = "It must take a list of texts and return a label, or probabilities, for each."
        try:
            answers = list(map(_as_probabilities, self._classify(texts) if texts else []))
        except Exception as error:
            cause = f"The attacker {self.name} failed ({type(error).__name__}: {error})."
            raise InputError(cause, fix) from error
        if len(answers) != len(texts):
            counts = f"{len(answers):,} answers to {len(texts):,} texts"
            raise InputError(f"The attacker {self.name} gave {counts}.", fix)
        self._answers.update(zip(texts, answers, strict=True))


def _match_labels(answers: dict[str, np.ndarray], trial: Trial) -> dict[str, np.ndarray]:
    """Each fold's labels are matched to classes on the other folds, so matching earns nothing."""
    members = np.eye(len(trial.classes))[trial.truth]
    found = {condition: np.zeros(members.shape) for condition in answers}
    folds = assign_folds(trial.groups, trial.truth)
    for tested in (folds == number for number in set(folds)):
        others = members[~tested]
        rates = answers["original"][~tested].T @ others / np.maximum(others.sum(axis=0), 1)
        to_classes = np.eye(len(trial.classes))[rates.argmax(axis=1)]
        for condition, answer in answers.items():
            found[condition][tested] = answer[tested] @ to_classes
    return found


def _as_probabilities(answer: Any) -> dict[str, float]:
    if isinstance(answer, Mapping) and "label" in answer:  # As transformers' pipelines answer.
        answer = answer["label"]
    if isinstance(answer, float | np.floating) and not float(answer).is_integer():
        answer = [1 - answer, answer]
    if isinstance(answer, list | tuple | np.ndarray):
        answer = dict(enumerate(answer))
    if not isinstance(answer, Mapping):
        return {fold_label(str(answer).removesuffix(".0")) or "": 1.0}
    probabilities = {fold_label(str(label)) or "": float(value) for label, value in answer.items()}
    if not all(0 <= value <= 1 for value in probabilities.values()):
        raise ValueError("a probability lies outside 0 to 1")
    return probabilities
