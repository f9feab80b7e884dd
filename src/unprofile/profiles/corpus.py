"""Labelled text for `fit` to learn from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Corpus:
    texts: Sequence[str]
    #: For each attribute, one class a text; None where the text is unlabelled.
    attributes: Mapping[str, Sequence[str | None]]
    authors: Sequence[str | None] | None = None
    #: The downstream task's own texts and labels; empty without a task.
    task_texts: Sequence[str] = field(default_factory=list)
    task_labels: Sequence[str] = field(default_factory=list)
    task_authors: Sequence[str | None] | None = None
