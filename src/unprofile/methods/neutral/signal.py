"""How strongly a text still points to some class, without saying which."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from unprofile.methods.neutral.steering import probabilities
from unprofile.profiles.guide import Guide


class Signal:
    def __init__(self, guide: Guide) -> None:
        self._guide = guide

    @classmethod
    def load(cls, profile: str | Path) -> "Signal":
        return cls(Guide.load(profile))

    def strength(self, texts: Sequence[str]) -> list[float]:
        """Score how clearly each text shows its most telling attribute, from 0 (chance) to 1."""
        return [self._strength(text) if text.strip() else 0.0 for text in texts]

    def _strength(self, text: str) -> float:
        guide = self._guide
        views = guide.score(guide.weights, text).mean(axis=0)
        chances = [
            probabilities(scores)
            for view in views
            for scores in np.split(view, np.cumsum(guide.widths)[:-1])
        ]
        return max(float((p.max() * len(p) - 1) / (len(p) - 1)) for p in chances)
