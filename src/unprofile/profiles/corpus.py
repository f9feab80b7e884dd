"""Labelled text for `fit` to learn from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Corpus:
    """Labelled texts, which `fit` takes in place of a table.

    Args:
        texts: The texts to learn the attributes from.
        attributes: For each attribute, the class of each text, or None where it is not known.
        authors: Who wrote each text.
        task_texts: The texts to learn the task from. Leave it empty if there is no task.
        task_labels: The task's label for each of those texts.
        task_authors: Who wrote each of those texts.
    """

    texts: Sequence[str]
    attributes: Mapping[str, Sequence[str | None]]
    authors: Sequence[str | None] | None = None
    task_texts: Sequence[str] = field(default_factory=list)
    task_labels: Sequence[str] = field(default_factory=list)
    task_authors: Sequence[str | None] | None = None
