"""Deviyani's ten methods on the paper's own 2,000 Reddit posts.

Authors are dealt into three parts. Each in turn gives the word statistics, while the posts of the
other two are rewritten, and attacked in five folds by author. Figures are means of the three turns.
In "blind, same rows" the statistics come from the attacked posts themselves, as when a user fits
and rewrites one file.
"""

import argparse
import json
import logging
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import GroupKFold
from yelp_protocol import OUT, column, read_rows

from unprofile import Rewriter, Status
from unprofile.methods.fitting import fit
from unprofile.models.vectors import DEFAULT_VECTORS
from unprofile.notices import logger
from unprofile.profiles import trained_vectors
from unprofile.profiles.corpus import Corpus
from unprofile.profiles.ngrams import CountClassifier, count_ngrams, normalise

#: Gender and subreddit accuracy in the paper's Tables 1 and 3, with its own frozen classifiers.
PAPER = {
    "original": (64.95, 85.85),
    "random": (47.00, 80.00),
    "removal": (55.20, 81.55),
    "sim": (47.65, 83.25),
    "sim50": (48.05, 83.35),
    "sim60": (51.15, 84.30),
    "sim70": (66.85, 85.15),
    "glove": (50.20, 80.55),
    "glove-task": (55.40, 81.95),
    "word2vec": (53.45, 80.05),
    "word2vec-task": (58.65, 81.75),
}
METHODS = list(PAPER)[1:]
MODES = ("reads label", "blind", "blind, same rows")
TURNS = 3

Rows = list[dict[str, Any]]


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


def run_turn(learned: Rows, attacked: Rows, turn: int, args: argparse.Namespace) -> dict[str, Any]:
    judges, texts = Judges(attacked), column(attacked)
    scores = {"original": judges.score(texts) | {"changed": 0.0}}
    labels = {"labels": column(attacked, "gender"), "task_labels": column(attacked, "subreddit")}
    with tempfile.TemporaryDirectory() as scratch:
        settings = {"task": "subreddit", "author": "author", "method": "sim"}
        held_out = fit(learned, "gender", output=Path(scratch, "held-out"), **settings)
        same = fit(attacked, "gender", output=Path(scratch, "same"), **settings)
        for name in args.method or METHODS:
            vectors = args.trained if name.startswith("word2vec") else {"vectors": args.vectors}
            for mode in MODES:
                profile = same if mode == "blind, same rows" else held_out
                rewriter = Rewriter(method=name, profile=profile, seed=turn, **vectors)
                results = rewriter.rewrite(texts, **(labels if mode == "reads label" else {}))
                changed = 100 * np.mean([result.status is Status.REWRITTEN for result in results])
                scores[f"{name}: {mode}"] = judges.score([result.text for result in results])
                scores[f"{name}: {mode}"]["changed"] = changed
    return scores


def print_table(turns: list[dict[str, Any]]) -> dict[str, Any]:
    print(f"{'':32}{'gender':>8}{'gender':>10}{'':>11}{'rows':>9}   the paper's")
    print(f"{'':32}{'frozen':>8}{'retrained':>10}{'subreddit':>11}{'changed':>9}   gender, sub.")
    means = {
        key: {name: float(np.mean([turn[key][name] for turn in turns])) for name in scores}
        for key, scores in turns[0].items()
    }
    for key, row in means.items():
        paper = PAPER.get(key.removesuffix(": reads label"))
        print(
            f"{key:32}{row['frozen']:8.1f}{row['retrained']:10.1f}{row['subreddit']:11.1f}"
            f"{row['changed']:8.0f}%" + (f"   {paper[0]:.1f}, {paper[1]:.1f}" if paper else "")
        )
    return means


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds reddit/ and blog/")
    parser.add_argument("--vectors", default=DEFAULT_VECTORS, help="for sim and glove")
    parser.add_argument("--parses", help="a spaCy pipeline, for word2vec's SynSem vectors")
    parser.add_argument("--method", action="append", choices=METHODS)
    parser.add_argument("--turns", type=int, default=TURNS, help="fewer, for a trial")
    args = parser.parse_args()
    logger.setLevel(logging.ERROR)
    if any(name.startswith("word2vec") for name in args.method or METHODS):
        args.trained = train_background_vectors(args.data, args.parses)

    rows = read_rows(args.data / "reddit/posts.jsonl")
    rows = [rows[i] for i in np.random.default_rng(0).permutation(len(rows))]
    parts = list(GroupKFold(TURNS).split(rows, groups=column(rows, "author")))
    turns = [
        run_turn([rows[i] for i in learned], [rows[i] for i in attacked], turn, args)
        for turn, (attacked, learned) in enumerate(parts[: args.turns])
    ]
    print(f"Balanced accuracy; chance is 50. Vectors: {args.vectors}. Turns: {len(turns)}.")
    means = print_table(turns)
    OUT.mkdir(exist_ok=True)
    (OUT / f"deviyani-{Path(args.vectors).name}.json").write_text(json.dumps(means, indent=2))


if __name__ == "__main__":
    main()
