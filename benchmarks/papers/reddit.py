"""Deviyani's ten methods on the paper's own 2,000 Reddit posts.

Authors are dealt into three parts. Each in turn gives the word statistics, while the posts of the
other two are rewritten, and attacked in five folds by author. Figures are means of the three turns.
In "fitted on the same rows" the statistics come from the attacked posts themselves, as when a user
fits and rewrites one file.
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import GroupKFold

from benchmarks.common.judges import similarities
from benchmarks.common.rows import Rows, column, read_rows
from benchmarks.common.saving import OUT, TRIAL, saved
from benchmarks.papers import _running, _tables
from benchmarks.papers._published import WORD_LEVEL
from unprofile import Rewriter, Status
from unprofile.fitting.fit import fit
from unprofile.profiles.corpus import Corpus
from unprofile.profiles.ngrams import CountClassifier, count_ngrams, normalise
from unprofile.research.vectors import training as trained_vectors
from unprofile.research.vectors.sources import DEFAULT_VECTORS

NEEDS = ["reddit", "blog"]
#: What follows a method's name in the table, for each way of running it.
READS_LABEL, BLIND, SAME_ROWS = ", reads label", "", ", fitted on the same rows"
TURNS = 3
_SIMILARITY_ROWS = 1 if TRIAL else 33


class Judges:
    """Cross-validated n-gram classifiers for gender and subreddit."""

    def __init__(self, rows: Rows) -> None:
        self._truth = {name: np.array(column(rows, name)) for name in ("gender", "subreddit")}
        self._folds = list(GroupKFold(5).split(rows, groups=column(rows, "author")))
        self._counts = count_ngrams([normalise(text) for text in column(rows)])
        self._frozen = {name: self._train(self._counts, name) for name in self._truth}

    def score(self, texts: list[str]) -> dict[str, float]:
        plain = [normalise(text) for text in texts]
        as_known, afresh = count_ngrams(plain, self._counts), count_ngrams(plain)
        return {
            "frozen": self._test(self._frozen["gender"], as_known, "gender"),
            "retrained": self._test(self._train(afresh, "gender"), afresh, "gender"),
            "subreddit": self._test(self._frozen["subreddit"], as_known, "subreddit"),
        }

    def _train(self, counts: Any, name: str) -> list[CountClassifier]:
        return [
            CountClassifier(len(counts.words)).fit(counts.matrix[rows], self._truth[name][rows])
            for rows, _ in self._folds
        ]

    def _test(self, classifiers: list[CountClassifier], counts: Any, name: str) -> float:
        guesses = self._truth[name].copy()
        for classifier, (_, rows) in zip(classifiers, self._folds, strict=True):
            best = classifier.predict_proba(counts.matrix[rows]).argmax(axis=1)
            guesses[rows] = classifier.classes_[best]
        return 100 * balanced_accuracy_score(self._truth[name], guesses)


def train_background_vectors(data: Path, parses: str | None) -> dict[str, Path]:
    """Vectors for word2vec, trained as `fit` does on the blogs, since the posts are too few."""
    folder = OUT / f"deviyani-vectors-{'parsed' if parses else 'positional'}"
    synsem = trained_vectors.DEPENDENCY_FILE if parses else trained_vectors.POSITIONAL_FILE
    if not (folder / trained_vectors.SKIP_GRAM_FILE).exists():
        folder.mkdir(parents=True, exist_ok=True)
        rows = read_rows(data / "blog/train.jsonl")
        corpus = Corpus(column(rows), {}, column(rows, "author"))
        trained_vectors.train_vectors(corpus, folder, 0, parses)
    return {"vectors": folder / trained_vectors.SKIP_GRAM_FILE, "synsem_vectors": folder / synsem}


def run_turn(
    learned: Rows, attacked: Rows, turn: int, vectors: str, trained: dict[str, Path]
) -> dict[str, Any]:
    judges, texts, first = Judges(attacked), column(attacked), slice(_SIMILARITY_ROWS)
    scores = {"original": judges.score(texts)}
    labels = {"labels": column(attacked, "gender"), "task_labels": column(attacked, "subreddit")}
    with tempfile.TemporaryDirectory() as scratch:
        settings = {"task": "subreddit", "author": "author", "method": "sim"}
        held_out = fit(learned, "gender", output=Path(scratch, "held-out"), **settings)
        same = fit(attacked, "gender", output=Path(scratch, "same"), **settings)
        runs = [(name, mode) for name in WORD_LEVEL for mode in (READS_LABEL, BLIND)]
        for name, mode in [*runs, ("sim60", SAME_ROWS)]:
            sources = trained if name.startswith("word2vec") else {"vectors": vectors}
            profile = same if mode == SAME_ROWS else held_out
            rewriter = Rewriter(method=name, profile=profile, seed=turn, **sources)
            results = rewriter.rewrite(texts, **(labels if mode == READS_LABEL else {}))
            after = [result.text for result in results]
            scores[name + mode] = judges.score(after) | {
                "changed": 100 * np.mean([each.status is Status.REWRITTEN for each in results]),
                "similarity": similarities(texts[first], after[first]).mean(),
            }
    return scores


def measure(data: Path, vectors: str, parses: str | None) -> dict[str, Any]:
    """Each row of the table, as the mean of the turns."""
    trained = train_background_vectors(data, parses)
    rows = read_rows(data / "reddit/posts.jsonl")
    rows = [rows[i] for i in np.random.default_rng(0).permutation(len(rows))]
    turns = []
    for turn, parts in enumerate(GroupKFold(TURNS).split(rows, groups=column(rows, "author"))):
        attacked, learned = ([rows[i] for i in part] for part in parts)
        name = f"deviyani/{Path(vectors).name}-{'parsed' if parses else 'positional'}-{turn}"
        turns.append(saved(name, partial(run_turn, learned, attacked, turn, vectors, trained)))
        if TRIAL:
            break
    return {
        key: {name: float(np.mean([turn[key][name] for turn in turns])) for name in scores}
        for key, scores in turns[0].items()
    }


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--vectors", default=DEFAULT_VECTORS, help="for sim and glove")
    parser.add_argument("--parses", help="a spaCy pipeline, for word2vec's SynSem")


def main(arguments: argparse.Namespace) -> None:
    _running.begin("deviyani", vectors=arguments.vectors, parses=arguments.parses)
    means = measure(arguments.data, arguments.vectors, arguments.parses)
    _tables.write("reddit", ["## Deviyani's methods on Reddit", _tables.deviyani_table(means)])
    _tables.plot_figure_1(means)
