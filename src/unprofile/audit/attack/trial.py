"""A trial: the rows that a label is learned from and tested on."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, cast

import numpy as np

from unprofile import folds
from unprofile.audit.pairs import Pairs
from unprofile.errors import InputError
from unprofile.notices import logger
from unprofile.tables.classes import find_classes

MIN_ROWS = 20
MIN_GROUPS_A_CLASS = folds.FOLDS
MAX_CLASSES = 200
# A class of fewer groups is guessed so badly that it would pull down the mean of the large ones.
_SMALL_CLASS = 30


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
    #: The class and the author of every row of `tested`.
    labels: list[str | None]
    everyone: list[str | None] | None
    #: `tested` itself under cross-validation.
    trained: Pairs
    #: Each row's class in `trained`, or -1.
    trained_truth: np.ndarray
    #: For each fold, rows of `trained` to learn from, and positions in `rows` to test.
    splits: list[tuple[np.ndarray, np.ndarray]]
    skipped: dict[str, int]
    too_small: dict[str, int]
    #: For the report. Each measurement adds its own.
    notes: list[str]
    #: The same plan for another withholding, which may leave a class too small to measure.
    against: Callable[[Pairs], "Trial"]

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

    @property
    def kept(self) -> np.ndarray:
        """A mask of `rows`."""
        return self.tested.kept[self.rows]

    def inside(self) -> "Trial":
        """The kept rows alone, cross-validated."""
        tested, kept = self.tested, self.kept
        rows, truth, groups = self.rows[kept], self.truth[kept], folds.number(self.groups[kept])
        labels = np.full(len(tested), -1)
        labels[rows] = truth
        plain = [tested.plain_before[row] for row in rows]
        splits = [(rows[a], b) for a, b in folds.cross_validation(plain, groups, truth)]
        authors = self.authors and [self.authors[i] for i in np.flatnonzero(kept)]
        own = {"rows": rows, "truth": truth, "groups": groups, "authors": authors, "splits": splits}
        return replace(self, trained=tested, trained_truth=labels, **cast(Any, own))

    def texts(self, only_after: bool) -> Iterator[str]:
        """Every normalised text that is tested or learned from, before and after."""
        learned = np.unique(np.concatenate([learn for learn, _ in self.splits]))
        for pairs, rows in ((self.tested, self.rows), (self.trained, learned)):
            for plain in [pairs.plain_before, pairs.plain_after][only_after:]:
                yield from (plain[row] for row in rows)


def plan_trial(
    name: str, tested: Pairs, author: str | None, trained: Pairs | None, is_task: bool = False
) -> Trial:
    labels, learnable = tested.labels(name), trained.labels(name) if trained else []
    notes: list[str] = []
    if not is_task:
        found = find_classes(name, labels + learnable)
        labels, learnable, notes = found.labels(labels), found.labels(learnable), found.notes
        for note in notes:
            logger.info(note)
    return _plan(name, author, trained, is_task, labels, learnable, notes, tested)


def _plan(
    name: str,
    author: str | None,
    trained: Pairs | None,
    is_task: bool,
    labels: list[str | None],
    learnable: list[str | None],
    notes: list[str],
    tested: Pairs,
) -> Trial:
    against = partial(_plan, name, author, trained, is_task, labels, learnable, notes)
    notes = list(notes)
    everyone = tested.authors(author) if author else []
    rows = [i for i, label in enumerate(labels) if label and tested.plain_before[i]]
    skipped = {"unlabelled": labels.count(None)}
    skipped["empty"] = len(labels) - len(rows) - skipped["unlabelled"]
    _check_labels(name, tested, [str(labels[i]) for i in rows])

    def of(rows: list[int]) -> tuple[list[str], list[str | None] | None]:
        return [tested.plain_before[i] for i in rows], [everyone[i] for i in rows if author] or None

    placed = zip(folds.group_rows(*of(rows))[0], rows, strict=True)
    sizes = Counter(
        str(c) for _, c in {(group, labels[i]) for group, i in placed if tested.kept[i]}
    )
    second = sorted([0, 0, *sizes.values()])[-2]
    least = max(MIN_GROUPS_A_CLASS, 0 if is_task else min(_SMALL_CLASS, second / 4))
    classes = sorted(label for label, size in sizes.items() if size >= least)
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
    learnable = _unshared(learnable, tested, trained, author, rows, notes) if trained else labels
    if trained and len(classes := [c for c in classes if c in set(learnable)]) < 2:
        raise InputError(
            f"{trained.original.name} must hold at least two of the classes of {name!r} "
            f"({', '.join(sorted(sizes)[:10])}), in rows whose text and author are not in "
            f"{tested.original.name}.",
            "Give separate training rows, or none to cross-validate.",
        )
    index = {label: i for i, label in enumerate(classes)}
    kept = [i for i in rows if labels[i] in index]
    too_small = Counter(str(labels[i]) for i in rows if labels[i] not in index)
    skipped["rare_class"], rows = len(rows) - len(kept), kept
    if skipped["rare_class"]:
        notes.append(
            f"Left out of {name!r}: {len(sizes) - len(classes):,} classes "
            f"({skipped['rare_class']:,} rows) with fewer than {least:.0f} {unit}, or "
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
        labels=[label if label in index else None for label in labels],
        everyone=everyone or None,
        trained=trained or tested,
        trained_truth=trained_truth,
        splits=splits,
        skipped=skipped,
        too_small=dict(too_small.most_common()),
        notes=notes,
        against=against,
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


def _unshared(
    labels: list[str | None],
    tested: Pairs,
    trained: Pairs,
    author: str | None,
    rows: list[int],
    notes: list[str],
) -> list[str | None]:
    """The labels of `trained`, blanked where a row shares its text or author with a tested one."""
    texts = {tested.plain_before[i] for i in rows}
    # A short text that recurs may be learned from, but only if it is known to be another author's.
    by_others = bool(author and trained.has(author))
    shared = [t in texts and (folds.is_long(t) or not by_others) for t in trained.plain_before]
    if author and by_others:
        authors = set(map(tested.authors(author).__getitem__, rows)) - {None}
        shared = [a or b in authors for a, b in zip(shared, trained.authors(author), strict=True)]
    if overlap := sum(1 for label, hit in zip(labels, shared, strict=True) if label and hit):
        notes.append(
            f"{overlap:,} training rows share a text or an author with the audited "
            "rows, and were not learned from."
        )
    usable = zip(labels, shared, trained.plain_before, strict=True)
    return [label if text and not hit else None for label, hit, text in usable]
