"""The linear models that guide `neutral`, and their files in a profile."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from unprofile.profiles.guide_folds import FOLDS, FoldTable
from unprofile.profiles.ngrams import normalise
from unprofile.profiles.store import Profile, damaged

_TERMS, _ARRAYS = "guide.json", "guide.safetensors"


def terms_of(text: str) -> list[str]:
    """A text's words and marks, and each adjacent pair of them."""
    tokens = normalise(text).split()
    return [*tokens, *map(" ".join, pairwise(tokens))]


def length_of(terms: list[str]) -> float:
    """What a text's summed weights are divided by."""
    return math.sqrt(len(terms) or 1)


@dataclass(frozen=True)
class Guide:
    """Scores are log odds: one for a two-class attribute, and otherwise one a class."""

    terms: list[str]
    #: How many scores each attribute has.
    widths: list[int]
    #: The shape is (fold, view, term, score), and the last term is the bias. A fold's models never
    #: saw its rows. View 0 learned from the original text, and view 1 from the text after merging.
    weights: np.ndarray
    #: (fold, score): how widely the first view's scores of unseen texts spread.
    spread: np.ndarray
    #: The shape is (term, class), with the bias last. Without a task there are no classes.
    task_weights: np.ndarray
    folds: FoldTable

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {term: position for position, term in enumerate(self.terms)}

    def positions(self, terms: Iterable[str]) -> list[int]:
        known = self._positions
        return [known[term] for term in terms if term in known]

    def score(self, weights: np.ndarray, text: str) -> np.ndarray:
        """Apply any part of the weights whose last two axes are term and score."""
        terms = terms_of(text)
        total = weights[..., self.positions(terms), :].sum(axis=-2)
        return total / length_of(terms) + weights[..., -1, :]

    def save(self, folder: Path) -> None:
        listing = {"terms": self.terms, "widths": self.widths, "salt": self.folds.salt}
        (folder / _TERMS).write_text(json.dumps(listing), encoding="utf-8")
        arrays = {
            "weights": self.weights,
            "spread": self.spread,
            "task_weights": self.task_weights,
            "folds": self.folds.cells,
        }
        content = save({name: np.ascontiguousarray(array) for name, array in arrays.items()})
        (folder / _ARRAYS).write_bytes(content)

    @classmethod
    def load(cls, folder: str | Path) -> "Guide":
        profile = Profile.open(folder)
        profile.require("neutral")
        try:
            listing = json.loads((profile.folder / _TERMS).read_bytes())
            arrays = load_file(profile.folder / _ARRAYS)
            guide = cls(
                listing["terms"],
                listing["widths"],
                arrays["weights"],
                arrays["spread"],
                arrays["task_weights"],
                FoldTable(arrays["folds"], listing["salt"]),
            )
            fits = guide.weights.shape == (FOLDS, 2, len(guide.terms) + 1, sum(guide.widths))
        except (OSError, ValueError, KeyError, TypeError, SafetensorError):
            fits = False
        if not fits:
            raise damaged(profile.folder, f"{_TERMS} and {_ARRAYS} cannot be read together")
        return guide
