"""An attacker that learns from the table, and does no work twice."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

#: From normalised texts to the probability of each class.
Predict = Callable[[list[str]], np.ndarray]


class Learner(ABC):
    name: str
    signature: str
    #: Whether its fits are worth keeping in memory, and too short for threads to help.
    is_small = True

    def __init__(self) -> None:
        self._position: dict[str, int] = {}
        self._fits: dict[tuple[tuple[str, ...], bytes, int], Predict] = {}

    @abstractmethod
    def represent(self, plain: list[str]) -> Any:
        """Features for normalised texts, one row each. They must not depend on any label."""

    @abstractmethod
    def fit(self, features: Any, truth: np.ndarray) -> Callable[[Any], np.ndarray]:
        """A function from features to the probability of each class seen, in order."""

    def read(self, plain: Iterable[str]) -> None:
        """Get ready to learn from these texts, or to guess at them. A withheld row is empty."""
        texts = dict.fromkeys([*plain, ""])
        if not texts.keys() <= self._position.keys():
            self._features = self.represent(list(texts))
            self._position, self._fits = {text: row for row, text in enumerate(texts)}, {}

    def taught(
        self, plain: list[str], truth: np.ndarray, classes: int, recurs: bool = False
    ) -> Predict:
        """Its answers have a column for every class, even one that it never saw.

        A lesson `recurs` if it is the same whatever share is withheld, and then it is fitted once.
        """
        if len(seen := np.unique(truth)) < 2:
            return lambda tested: np.full((len(tested), classes), 1 / classes)
        if (lesson := (tuple(plain), truth.tobytes(), classes)) in self._fits:
            return self._fits[lesson]
        fitted = self.fit(self._features_of(plain), truth)

        def predict(tested: list[str]) -> np.ndarray:
            return fitted(self._features_of(tested)) @ np.eye(classes)[seen]

        if recurs and self.is_small:
            self._fits[lesson] = predict
        return predict

    def _features_of(self, plain: list[str]) -> Any:
        return self._features[[self._position[text] for text in plain]]
