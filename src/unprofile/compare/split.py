"""Divide the user's rows, so that no method is judged on rows or authors that it learned from."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

import numpy as np

from unprofile import folds
from unprofile.errors import InputError, Phrase, Setting
from unprofile.profiles.corpus import Corpus
from unprofile.profiles.ngrams import NgramClassifier, normalise

#: About 2,500 sentences, which `neutral` rewrites in under a minute.
SAMPLE_WORDS = 30_000
MIN_SAMPLE_ROWS = 300
FITTING_WORDS = 300_000
#: How many of the five folds go to fitting. The sample is drawn from the others.
_FITTING_FOLDS = 2

Labels = Sequence[str | None]
Columns = dict[str, list[str | None]]


@dataclass(frozen=True)
class ColumnNames:
    """The user's columns, as their table spells them."""

    text: str
    attributes: Sequence[str]
    task: str | None
    author: str | None


@dataclass(frozen=True)
class Split:
    #: What profiles learn from.
    fitting: Corpus
    #: What is rewritten and audited.
    sample: Columns
    #: What the task's judge learns from, where the task has a table of its own.
    task_training: Columns | None
    #: Where the sample's rows lie in the user's table.
    sample_rows: list[int]


def split_rows(
    corpus: Corpus,
    names: ColumnNames,
    *,
    own_task: Labels | None,
    has_task_table: bool,
    size: int | None,
    fits: bool,
) -> Split:
    """`own_task` is the task column of the corpus's own table, if it has one."""
    texts, authors = corpus.texts, corpus.authors
    by_row = zip(*corpus.attributes.values(), strict=True)
    labels = [next(filter(None, row), None) for row in by_row]
    learned, judged = _divide(texts, labels, authors) if fits else ([], _labelled(texts, labels))
    judged = _balanced(judged, labels)
    judged = sorted(judged[: size or max(_within(judged, texts, SAMPLE_WORDS), MIN_SAMPLE_ROWS)])
    learned = _at_most(learned, texts)

    sample = {name: _pick(column, judged) for name, column in corpus.attributes.items()}
    sample[names.text] = _pick(texts, judged)
    if names.author and authors:
        sample[names.author] = _pick(authors, judged)
    task_rows: list[int] = []
    task_training: Columns | None = None
    if names.task and has_task_table:
        task_rows, judge_rows = _divide_task(corpus, judged, fits)
        judge_texts = [corpus.task_texts[i] for i in judge_rows]
        judge_labels = [corpus.task_labels[i] for i in judge_rows]
        task_training = {names.text: [*judge_texts], names.task: [*judge_labels]}
        if own_task is None:
            judge = NgramClassifier().fit(judge_texts, judge_labels)
            sample[names.task] = judge.predict([texts[i] for i in judged]).tolist()
    elif names.task:
        task_rows = learned
    if names.task and own_task is not None:
        sample[names.task] = _pick(own_task, judged)

    fitting = Corpus(
        texts=[texts[i] for i in learned],
        attributes={name: _pick(column, learned) for name, column in corpus.attributes.items()},
        authors=_pick(authors, learned) if authors else None,
        task_texts=[corpus.task_texts[i] for i in task_rows],
        task_labels=[corpus.task_labels[i] for i in task_rows],
        task_authors=_pick(corpus.task_authors, task_rows) if corpus.task_authors else None,
    )
    return Split(fitting, sample, task_training, judged)


def _divide(
    texts: Sequence[str], labels: Labels, authors: Labels | None
) -> tuple[list[int], list[int]]:
    """Two parts of the labelled rows, which share no author and no text but stock phrases."""
    if not (rows := _labelled(texts, labels)):
        return [], []
    plain = [normalise(texts[i]) for i in rows]
    groups = folds.group_rows(plain, _pick(authors, rows) if authors else None)[0]
    first = folds.assign_folds(groups, folds.number(_pick(labels, rows))) < _FITTING_FOLDS
    placed = list(zip(rows, plain, first, strict=True))
    # Where authors share many texts, the groups follow authors alone and copies can straddle them.
    copies = {text for _, text, early in placed if not early and folds.is_long(text)}
    return (
        [row for row, text, early in placed if early and text not in copies],
        [row for row, _, early in placed if not early],
    )


def _divide_task(corpus: Corpus, judged: Sequence[int], fits: bool) -> tuple[list[int], list[int]]:
    """Rows of the task's table for profiles and for the task's judge; none is in the sample."""
    texts, writers = corpus.task_texts, corpus.task_authors
    sampled = {normalise(corpus.texts[i]) for i in judged}
    sampled_authors = set(_pick(corpus.authors, judged)) - {None} if corpus.authors else set()
    labels = [
        None if normalise(text) in sampled or (writers and writers[i] in sampled_authors) else label
        for i, (text, label) in enumerate(zip(texts, corpus.task_labels, strict=True))
    ]
    learned, rest = _divide(texts, labels, writers) if fits else ([], _labelled(texts, labels))
    if len({labels[i] for i in rest}) < 2:
        raise InputError(
            "The task data needs rows of two classes whose texts and authors are not in the "
            "compared table.",
            Phrase("Give other rows, or leave out {}.", Setting("task_data")),
        )
    return _at_most(learned, texts), _at_most(rest, texts)


def _labelled(texts: Sequence[str], labels: Labels) -> list[int]:
    """Return the labelled rows in a fixed random order, so that the first few are a fair sample."""
    order = np.random.default_rng(0).permutation(len(texts)).tolist()
    return [row for row in order if labels[row] and texts[row].strip()]


def _balanced(rows: Sequence[int], labels: Labels) -> list[int]:
    """Order the rows so that classes take turns, and a small sample still holds the rare ones."""
    by_class: dict[str | None, list[int]] = {}
    for row in rows:
        by_class.setdefault(labels[row], []).append(row)
    return [row for row in chain(*zip_longest(*by_class.values())) if row is not None]


def _within(rows: Sequence[int], texts: Sequence[str], words: int) -> int:
    """Return how many rows, from the first on, it takes to reach that many words."""
    return int(np.searchsorted(np.cumsum([len(texts[i].split()) for i in rows]), words)) + 1


def _at_most(rows: Sequence[int], texts: Sequence[str]) -> list[int]:
    return sorted(rows[: _within(rows, texts, FITTING_WORDS)])


def _pick(column: Labels, rows: Sequence[int]) -> list[str | None]:
    return [column[row] for row in rows]
