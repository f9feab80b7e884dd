"""Attacks on what is released beside the words: the other columns, and the text's layout."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

import numpy as np
from scipy import sparse

from unprofile import folds
from unprofile.audit.attack.scores import Bootstrap, Guesses, score_guesses
from unprofile.audit.attack.trial import Trial
from unprofile.audit.attack.verdict import ALPHA
from unprofile.audit.pairs import ROW_NUMBER
from unprofile.audit.results import ColumnScore
from unprofile.profiles.ngrams import CountClassifier, count_ngrams, normalise
from unprofile.withholding.units import GAP

MAX_COLUMNS = 50
_BINS = 10
# The text attackers are blind to these on purpose, but a tool can leave a label's trace in them.
_LAYOUT = [
    *(r"[A-Z]", r"^[a-z]", r"\b[A-Z]{3}", r"[.!?] [a-z]"),  # Capitals.
    *(r"  ", r"^\s", r"\s$", r"\n", r"\t"),  # White space.
    *(r" [.,!?]", r"[a-z][.,!?][A-Za-z]", r" n't| ' "),  # Spacing around marks.
    *(r"[‘’“”]", r"[\u00a0\u200b-\u200d\u2060\ufeff]", r"&\w{2,6};"),  # Traces of software.
]


def attack_columns(trial: Trial, attributes: int) -> list[ColumnScore]:
    """One result for each other column, for all of them together, and for the layout."""
    attacks = list(_attacks(trial))
    texts = [trial.tested.plain_before[row] for row in trial.rows]
    splits = folds.cross_validation(texts, trial.groups, trial.truth)
    if any(len(set(trial.truth[learn])) < 2 for learn, _ in splits):
        return []
    bootstrap = Bootstrap(trial.groups, trial.truth, cross_validated=True)
    results = []
    for kind, name, features, word_columns in attacks:
        probabilities = np.zeros((len(trial.rows), len(trial.classes)))
        for learn, test in splits:
            model = CountClassifier(word_columns).fit(features[learn], trial.truth[learn])
            probabilities[np.ix_(test, model.classes_)] = model.predict_proba(features[test])
        signature = f"{kind}(logistic,C=1)|{folds.FOLDS}-fold|test={len(trial.rows)}"
        guesses = Guesses(kind, "retrained", signature, probabilities)
        found = score_guesses(guesses, trial.truth, trial.groups, trial.classes, bootstrap)
        # A column's few values, split between folds, give scores below chance that mean nothing.
        leaks = found.accuracy[0] > found.chance
        leaks = leaks and found.leaks(bootstrap, ALPHA / attributes / len(attacks))
        results.append(ColumnScore(name=name, kind=kind, leaks=bool(leaks), **dict(found.score)))
    return sorted(results, key=lambda result: -result.balanced_accuracy)


def _attacks(trial: Trial) -> Iterator[tuple[str, str, sparse.csr_matrix, int]]:
    released, categories = trial.tested.rewritten, []
    own = (trial.tested.rewritten_column, released.match(trial.name), ROW_NUMBER)
    names = [name for name in released.columns if name not in own]
    if unseen := ", ".join(names[MAX_COLUMNS:]):
        trial.notes.append(f"Only {MAX_COLUMNS} columns were attacked, and not: {unseen}.")
    for name in names[:MAX_COLUMNS]:
        column = trial.tested.released(name)
        cells = [column[row] or "" for row in trial.rows]
        if len(set(cells)) == 1:
            continue
        if (bins := _binned(cells)) is not None:
            categories.append(sparse.hstack([_one_hot(cells), *map(_one_hot, bins)], format="csr"))
        elif len(set(cells)) <= len(cells) / 10:
            categories.append(_one_hot(cells))
        else:  # Titles, user names and the like leak through their spelling.
            counts = count_ngrams([normalise(cell) for cell in cells])
            yield "column", name, counts.matrix, len(counts.words)
            continue
        yield "column", name, categories[-1], categories[-1].shape[1]
    if len(categories) > 1:
        together = sparse.hstack(categories, format="csr")
        yield "columns", "the other columns together", together, together.shape[1]
    texts = [trial.tested.after[row] for row in trial.rows]
    marks = [_one_hot([bool(re.search(mark, text)) for text in texts]) for mark in _LAYOUT]
    if trial.tested.has_gaps:
        marks.append(_one_hot([min(text.count(GAP), 10) for text in texts]))
    layout = sparse.hstack(marks, format="csr")
    yield "layout", "capitals and spacing", layout, layout.shape[1]


def _one_hot(values: Sequence | np.ndarray) -> sparse.csr_matrix:
    rows = np.arange(len(values))
    return sparse.csr_matrix((np.ones(len(rows), np.float32), (rows, folds.number(values))))


def _binned(cells: list[str]) -> list[np.ndarray] | None:
    """Numbers as deciles; times as deciles, hours and weekdays. None for anything else."""
    filled = np.array([bool(cell) for cell in cells])
    cycles: list[list[int]] = []
    try:
        values = [float(cell) for cell in cells if cell]
    except ValueError:
        try:
            times = [datetime.fromisoformat(cell.upper()) for cell in cells if cell]
        except ValueError:
            return None
        values = [time.toordinal() + time.hour / 24 for time in times]
        cycles = [[time.hour for time in times], [time.weekday() for time in times]]
    edges = np.sort(values)[np.arange(1, _BINS) * len(values) // _BINS]
    bins = np.full((1 + len(cycles), len(cells)), -1)
    bins[:, filled] = [np.searchsorted(edges, values), *cycles]
    return list(bins)
