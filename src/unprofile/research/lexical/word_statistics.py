"""How often each class uses each word, and what follows from it: lists and association."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from unprofile.profiles.store import damaged
from unprofile.profiles.vocabulary import shareable

FILE_NAME = "words.json"
#: About the length of the paper's lists.
MAX_LIST_LENGTH = 3000
#: A listed word's excess in its class is significant at 5%, one-sided.
_MIN_Z_SCORE = 1.645


@dataclass(frozen=True, eq=False)
class WordCounts:
    classes: Sequence[str]
    words: Sequence[str]
    #: There is a row for each word, and a column for each class.
    counts: np.ndarray
    #: Each class's number of words, including those too rare to be held.
    totals: np.ndarray

    @classmethod
    def from_rows(
        cls,
        rows: Sequence[Sequence[str]],
        labels: Sequence[str | None],
        authors: Sequence[str | None] | None = None,
    ) -> "WordCounts":
        labelled = {i: label for i, label in enumerate(labels) if label is not None}
        writers = None if authors is None else [authors[i] for i in labelled]
        words = sorted(shareable([rows[i] for i in labelled], writers))
        used: dict[str, Counter[str]] = {name: Counter() for name in sorted(set(labelled.values()))}
        for index, label in labelled.items():
            used[label].update(rows[index])
        counts = np.array([[tally[word] for tally in used.values()] for word in words], float)
        totals = np.array([max(tally.total(), 1) for tally in used.values()], float)
        return cls(list(used), words, counts.reshape(len(words), len(used)), totals)

    @cached_property
    def position(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words)}

    def association(self) -> np.ndarray:
        """Assoc(word, class): its nPMI with the class, less its mean nPMI with the others."""
        joint = self.counts / self.totals.sum()
        expected = joint.sum(axis=1, keepdims=True) * self.totals / self.totals.sum()
        with np.errstate(divide="ignore", invalid="ignore"):
            npmi = np.where(joint > 0, np.log(joint / expected) / -np.log(joint), -1.0)
        others = (npmi.sum(axis=1, keepdims=True) - npmi) / (len(self.classes) - 1)
        # The scores are rounded, so that a word that is used evenly leans neither way.
        return np.round(npmi - others, 12)

    def word_lists(self) -> dict[str, list[str]]:
        """For each class, the words that it uses more than chance explains, strongest first."""
        share = self.totals / self.totals.sum()
        expected = self.counts.sum(axis=1, keepdims=True) * share
        z_scores = (self.counts - expected) / np.sqrt(expected * (1 - share))
        strongest, owner = z_scores.max(axis=1), z_scores.argmax(axis=1)
        ranked = [i for i in np.argsort(-strongest, kind="stable") if strongest[i] >= _MIN_Z_SCORE]
        return {
            name: [self.words[i] for i in ranked if owner[i] == column][:MAX_LIST_LENGTH]
            for column, name in enumerate(self.classes)
        }

    def predict(self, words: Iterable[str]) -> str:
        """The likeliest class by naive Bayes, all classes being equally likely beforehand."""
        known = [self.position[word] for word in words if word in self.position]
        likelihood = (self.counts[known] + 1) / (self.totals + len(self.words))
        return self.classes[int(np.log(likelihood).sum(axis=0).argmax())]


@dataclass(frozen=True)
class WordStatistics:
    attributes: Mapping[str, WordCounts]
    task: WordCounts | None = None

    def save(self, folder: Path) -> None:
        content = {
            "attributes": {name: _to_json(counts) for name, counts in self.attributes.items()},
            "task": _to_json(self.task) if self.task else None,
        }
        (folder / FILE_NAME).write_text(json.dumps(content), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "WordStatistics":
        try:
            content = json.loads((folder / FILE_NAME).read_bytes())
            attributes = {name: _from_json(part) for name, part in content["attributes"].items()}
            return cls(attributes, _from_json(content["task"]) if content["task"] else None)
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            raise damaged(folder, f"{FILE_NAME} cannot be read") from None


def _to_json(table: WordCounts) -> dict[str, Any]:
    return {
        "classes": list(table.classes),
        "totals": table.totals.astype(int).tolist(),
        "counts": dict(zip(table.words, table.counts.astype(int).tolist(), strict=True)),
    }


def _from_json(part: Mapping[str, Any]) -> WordCounts:
    classes, counts = part["classes"], part["counts"]
    return WordCounts(
        classes,
        list(counts),
        np.array(list(counts.values()), float).reshape(len(counts), len(classes)),
        np.array(part["totals"], float).reshape(len(classes)),
    )
