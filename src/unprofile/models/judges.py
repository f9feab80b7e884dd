"""The grammar judge behind GAR: a classifier trained on CoLA, where label 1 is acceptable."""

import json
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from unprofile.errors import InputError, ModelError
from unprofile.models.finetune import Recipe, finetune
from unprofile.models.hub import ModelUnavailableError, fetch
from unprofile.models.scorers import load_classifier
from unprofile.models.store import cache_folder
from unprofile.publish import atomic_output

PUBLISHED_JUDGE = "textattack/roberta-base-CoLA"
DEFAULT_ENCODER = "google-bert/bert-base-uncased"
_FORMAT = 1
_MANIFEST = "judge.json"


class GrammarJudge:
    def __init__(self, model: str, name: str) -> None:
        self.name = name
        self._classifier = load_classifier(model)
        if len(self._classifier.classes) != 2:
            raise InputError(f"{name} is no CoLA judge. Name one whose label 1 is acceptable.")

    @classmethod
    def load(cls, model: str | None = None) -> "GrammarJudge":
        """The named judge, or else the one trained here, or else the published one."""
        if model is not None:
            return cls(model, Path(model).name)
        folder = trained_judge_folder()
        try:
            manifest = json.loads((folder / _MANIFEST).read_text("utf-8"))
            trained = manifest["name"] if manifest["format"] == _FORMAT else None
        except (OSError, ValueError, KeyError, TypeError):
            trained = None
        if trained:
            return cls(str(folder), trained)
        try:
            return cls(PUBLISHED_JUDGE, PUBLISHED_JUDGE)
        except ModelUnavailableError as error:
            raise ModelError(
                f"{PUBLISHED_JUDGE} could not be had, and no judge has been trained here."
            ) from error

    def accepts(self, sentences: Sequence[str]) -> np.ndarray:
        return self._classifier.predict_proba(sentences)[:, 1] > 0.5


def trained_judge_folder() -> Path:
    return cache_folder() / "judge"


def train_judge(
    texts: Sequence[str],
    acceptable: Sequence[bool],
    encoder: str = DEFAULT_ENCODER,
    epochs: int = 1,
    progress: Callable[[int, int], None] | None = None,
) -> Path:
    """Fine-tune a judge and keep it in the cache, in place of any earlier one."""
    # GAR is the plain share of accepted sentences, so CoLA's classes are not reweighted.
    recipe = Recipe(epochs=epochs, top_layers=5, max_tokens=128, balanced=False)
    labels = ["1" if value else "0" for value in acceptable]
    classifier = finetune(fetch(encoder), texts, labels, recipe, progress)
    folder = trained_judge_folder()
    with atomic_output(folder, force=True) as made:
        classifier.save(made)
        name = f"{Path(encoder).name}+cola({len(texts)} rows,{recipe})"
        (made / _MANIFEST).write_text(json.dumps({"format": _FORMAT, "name": name}), "utf-8")
        # safetensors makes its file readable only by its owner, so the usual mode is restored.
        shutil.copymode(made / _MANIFEST, made / "model.safetensors")
    return folder
