"""A trial: the rows that a label is learned from and tested on."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from unprofile.audit import folds
from unprofile.audit.pairs import Pairs
from unprofile.errors import InputError

MIN_ROWS = 20
MIN_GROUPS_A_CLASS = folds.FOLDS
MAX_CLASSES = 200


@dataclass(frozen=True)
class Trial:
    name: str
    classes: list[str]
    tested: Pairs
    #: The labelled rows of `tested`. `truth`, `groups` and `authors` have one entry for each.
    rows: np.ndarray
    truth: np.ndarray
    groups: np.ndarray
    authors: list[str | None] | None
    #: `tested` itself under cross-validation.
    trained: Pairs
    #: Each row's class in `trained`, or -1.
    trained_truth: np.ndarray
    #: For each fold, rows of `trained` to learn from, and positions in `rows` to test.
    splits: list[tuple[np.ndarray, np.ndarray]]
    skipped: dict[str, int]
    #: For the report. Each measurement adds its own.
    notes: list[str]

    @property
    def cross_validated(self) -> bool:
        return self.trained is self.tested

    @property
    def signature(self) -> str:
        split = f"{folds.FOLDS}-fold" if self.cross_validated else f"train={len(self.splits[0][0])}"
        return f"{split}|test={len(self.rows)}|groups={'author+' if self.authors else ''}text"

    @property
    def summary(self) -> dict[str, Any]:
        """The fields of `results.Labelled`."""
        sizes = dict(zip(self.classes, np.bincount(self.truth).tolist(), strict=True))
        return {
            "name": self.name,
            "classes": sizes,
            "rows": len(self.rows),
            "skipped": self.skipped,
        }

    def texts(self) -> Iterator[str]:
        """Every normalised text that is tested or learned from, before and after."""
        learned = np.unique(np.concatenate([learn for learn, _ in self.splits]))
        for pairs, rows in ((self.tested, self.rows), (self.trained, learned)):
            for plain in (pairs.plain_before, pairs.plain_after):
                yield from (plain[row] for row in rows)


def plan_trial(name: str, tested: Pairs, author: str | None, trained: Pairs | None) -> Trial:
    labels = tested.labels(name)
    everyone = tested.authors(author) if author else []
    rows = [i for i, label in enumerate(labels) if label and tested.plain_before[i]]
    skipped = {"unlabelled": labels.count(None)}
    skipped["empty"] = len(labels) - len(rows) - skipped["unlabelled"]
    _check_labels(name, tested, [str(labels[i]) for i in rows])

    def of(rows: list[int]) -> tuple[list[str], list[str | None] | None]:
        return [tested.plain_before[i] for i in rows], [everyone[i] for i in rows if author] or None

    memberships = set(zip(folds.group_rows(*of(rows))[0], (labels[i] for i in rows), strict=True))
    sizes = Counter(str(label) for _, label in memberships)
    classes = sorted(label for label, size in sizes.items() if size >= MIN_GROUPS_A_CLASS)
    unit = "authors" if author else "rows with distinct texts"
    if len(classes) < 2:
        counts = ", ".join(f"{label!r} has {size}" for label, size in sizes.most_common(4))
        raise InputError(
            f"Too few {unit} to measure {name!r}: two classes need at least "
            f"{MIN_GROUPS_A_CLASS} each, and {counts}.",
            "Label more, or merge small classes.",
        )
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"Column {name!r} has {len(classes):,} classes, and an audit takes {MAX_CLASSES}.",
            "Group its values into fewer.",
        )
    notes: list[str] = []
    learnable = _training_labels(name, tested, trained, author, rows, notes) if trained else labels
    if trained and len(classes := [c for c in classes if c in set(learnable)]) < 2:
        raise InputError(
            f"{trained.original.name} must hold at least two of the classes of {name!r} "
            f"({', '.join(sorted(sizes)[:10])}), in rows whose text and author are not in "
            f"{tested.original.name}.",
            "Give separate training rows, or none to cross-validate.",
        )
    index = {label: i for i, label in enumerate(classes)}
    kept = [i for i in rows if labels[i] in index]
    skipped["rare_class"], rows = len(rows) - len(kept), kept
    if skipped["rare_class"]:
        notes.append(
            f"Left out of {name!r}: {len(sizes) - len(classes):,} classes "
            f"({skipped['rare_class']:,} rows) with fewer than {MIN_GROUPS_A_CLASS} {unit}, or "
            "nothing to train on. The audit says nothing about them."
        )
    truth = np.array([index[str(labels[i])] for i in rows])
    trained_truth = np.array([index.get(label or "", -1) for label in learnable])
    texts, authors = of(rows)
    (groups, joins_duplicates), positions = folds.group_rows(texts, authors), np.array(rows)
    splits = [(np.flatnonzero(trained_truth >= 0), np.arange(len(rows)))]
    if not trained:
        splits = folds.cross_validation(texts, groups, truth)
        splits = [(positions[learn], test) for learn, test in splits]
        if any(len(set(trained_truth[learn])) < 2 for learn, _ in splits):
            raise InputError(
                f"Too few distinct texts to measure {name!r}: most rows copy one another.",
                "Remove the duplicates, or label more rows.",
            )
        if not joins_duplicates:
            notes.append(
                f"So many authors share texts that the folds for {name!r} follow authors alone. "
                f"Copies of a tested text of {folds.COPY_TOKENS} or more tokens were kept out of "
                "training."
            )
    return Trial(
        name=name,
        classes=classes,
        tested=tested,
        rows=positions,
        truth=truth,
        groups=groups,
        authors=authors,
        trained=trained or tested,
        trained_truth=trained_truth,
        splits=splits,
        skipped=skipped,
        notes=notes,
    )


def _check_labels(name: str, tested: Pairs, labels: list[str]) -> None:
    if len(set(labels)) == 1:
        raise InputError(
            f"Column {name!r} of {tested.original.name} has a single class, {labels[0]!r}.",
            "An audit needs rows of at least two.",
        )
    if len(labels) < MIN_ROWS:
        raise InputError(
            f"Too few rows: {len(labels)} of {tested.original.name} have both a text and a label "
            f"in {name!r}.",
            f"An audit needs {MIN_ROWS}, and several hundred to be conclusive.",
        )


def _training_labels(
    name: str, tested: Pairs, trained: Pairs, author: str | None, rows: list[int], notes: list[str]
) -> list[str | None]:
    """The labels of `trained`, blanked where a row shares its text or author with a tested one."""
    labels = trained.labels(name)
    texts = {tested.plain_before[i] for i in rows}
    # A short text that recurs may be learned from, but only if it is known to be another author's.
    by_others = bool(author and trained.has(author))
    shared = [t in texts and (folds.is_long(t) or not by_others) for t in trained.plain_before]
    if author and by_others:
        authors = set(map(tested.authors(author).__getitem__, rows)) - {None}
        shared = [a or b in authors for a, b in zip(shared, trained.authors(author), strict=True)]
    if overlap := sum(1 for label, hit in zip(labels, shared, strict=True) if label and hit):
        notes.append(
            f"{overlap:,} training rows for {name!r} share a text or an author with the audited "
            "rows, and were not learned from."
        )
    usable = zip(labels, shared, trained.plain_before, strict=True)
    return [label if text and not hit else None for label, hit, text in usable]
