"""`neutral`, then `balance`, against attackers who have other labelled rows and do the same.

The worst counts, of n-grams and a probe that guided nothing, each trained on all and on the kept
rows, and of n-grams cross-validated inside the release. A corpus with no attacker's file is halved
by author: `--split dev` releases the half that was tuned on, and `test` the other.
"""

import argparse
import hashlib
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from unittest.mock import patch

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.common.entrants import Entrant, rewritten
from benchmarks.common.figures import report
from benchmarks.common.finetuned import ENCODER, finetuned
from benchmarks.common.judges import accuracy, edge_removed
from benchmarks.common.rows import Rows, column, read_rows
from benchmarks.common.saving import OUT
from unprofile import folds
from unprofile.audit import audit
from unprofile.models.scorers import load_embedder
from unprofile.profiles.ngrams import CountClassifier, NgramClassifier, count_ngrams, normalise
from unprofile.release import balance
from unprofile.text.sentences import split_sentences
from unprofile.withholding.units import GAP

NEEDS = ["yelp", "tweets", "reddit", "blog"]
NEUTRAL = Entrant("neutral")
#: For sentences, which n-grams alone guide, the small model has guided nothing either.
PROBES = {"row": "intfloat/e5-small-v2", "sentence": "sentence-transformers/all-MiniLM-L6-v2"}


@dataclass(frozen=True)
class Case:
    file: str
    attribute: str
    unit: str = "row"
    #: Targets: the edge removed, the same when pooled, and the rows and words kept.
    edge: float | None = None
    pooled: float | None = None
    rows: float | None = None
    words: float | None = None


CASES = {
    "yelp": Case("yelp/attack", "gender", edge=75, rows=55),
    "tweets": Case("tweets/train", "dialect", edge=75, rows=45),
    "reddit": Case("reddit/posts", "gender", edge=60, rows=65),
    "blog": Case("blog/train", "gender", "sentence", edge=55, pooled=45, rows=95, words=72),
    "blog-age": Case("blog/train", "age_group", "sentence"),
}


@cache
def stored_embedder(model: str) -> Callable[[Sequence[str]], np.ndarray]:
    path = OUT / f"vectors-{Path(model).name}.npz"
    known = dict(zip(*np.load(path).values(), strict=True)) if path.exists() else {}

    def embed(texts: Sequence[str]) -> np.ndarray:
        keys = [hashlib.sha1(normalise(text).encode()).hexdigest()[:16] for text in texts]
        if new := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
            known.update(zip(new, load_embedder(model)([*new.values()]), strict=True))
            np.savez(path, list(known), np.array([*known.values()], np.float32))
        return np.array([known[key] for key in keys], np.float32)

    return embed


def probe_vectors(texts: list[str], unit: str) -> np.ndarray:
    """A long text is the mean of its sentences, so that each is embedded once."""
    embed = stored_embedder(PROBES[unit])
    if unit == "row":
        return embed(texts)
    texts = [text.replace(GAP, "\n") for text in texts]
    sentences = [[text[a:b] for a, b in split_sentences(text)] or [text] for text in texts]
    flat = [sentence for each in sentences for sentence in each]
    weights = np.array([[len(sentence.split()) + 1] for sentence in flat], np.float32)
    starts = np.cumsum([0, *map(len, sentences)])[:-1]
    return np.add.reduceat(embed(flat) * weights, starts) / np.add.reduceat(weights, starts)


def with_rewrites(data: Path, name: str) -> Rows:
    rows = read_rows(data / f"{name}.jsonl")
    after = rewritten(name.replace("/", "-"), NEUTRAL, None, rows, {})
    return [
        row | {"id": f"{name} {i}", "original": row["text"], "text": after[i]}
        for i, row in enumerate(rows)
        if after[i].strip()
    ]


def sides(data: Path, case: Case, split: str) -> tuple[Rows, Rows]:
    """The rows to release, and the attacker's."""
    rows = with_rewrites(data, case.file)
    if case.file == "yelp/attack":
        names = ["dev"] if split == "dev" else ["test", "dev"]
        return [row for name in names for row in with_rewrites(data, f"yelp/{name}")], rows
    halves: tuple[Rows, Rows] = ([], [])
    for i, row in enumerate(rows):
        halves[zlib.crc32(row["author"].encode()) % 2 if "author" in row else i % 2].append(row)
    return halves if split == "dev" else halves[::-1]


def balanced(rows: Rows, case: Case, arguments: argparse.Namespace) -> Rows:
    task = "sentiment" if "sentiment" in rows[0] else None
    settings = {"column": "text", "task": task, "unit": case.unit, "curve": False}
    settings |= {"seed": arguments.seed, "max_withheld": arguments.max_withheld}
    texts = balance(rows, case.attribute, **settings).texts
    return [row | {"text": text} for row, text in zip(rows, texts, strict=True) if text]


def scores(probabilities: np.ndarray, rows: Rows, attribute: str) -> list[float]:
    """Balanced accuracy by row, and by author if there are authors."""
    truth = np.unique(column(rows, attribute), return_inverse=True)[1]
    found = [100 * balanced_accuracy_score(truth, probabilities.argmax(axis=1))]
    if "author" in rows[0]:
        _, first, owners = np.unique(column(rows, "author"), True, True)
        logs = np.zeros((len(first), probabilities.shape[1]))
        np.add.at(logs, owners, np.log(probabilities))
        found.append(100 * balanced_accuracy_score(truth[first], logs.argmax(axis=1)))
    return found


def ngram_guesses(learned: Rows, tested: Rows, attribute: str, text: str = "text") -> np.ndarray:
    model = NgramClassifier().fit(column(learned, text), column(learned, attribute))
    return model.predict_proba(column(tested, text))


def probe_guesses(learned: Rows, tested: Rows, case: Case) -> np.ndarray:
    model = make_pipeline(StandardScaler(), LogisticRegression(C=0.01, class_weight="balanced"))
    model.fit(probe_vectors(column(learned), case.unit), column(learned, case.attribute))
    return model.predict_proba(probe_vectors(column(tested), case.unit))


def inside_guesses(rows: Rows, attribute: str) -> np.ndarray:
    plain = [*map(normalise, column(rows))]
    truth = np.unique(column(rows, attribute), return_inverse=True)[1]
    groups = folds.group_rows(plain, column(rows, "author") if "author" in rows[0] else None)[0]
    counts, found = count_ngrams(plain), np.zeros((len(rows), truth.max() + 1))
    for learn, test in folds.cross_validation(plain, groups, truth):
        model = CountClassifier(len(counts.words)).fit(counts.matrix[learn], truth[learn])
        found[test] = model.predict_proba(counts.matrix[test])
    return found


def task_kept(data: Path, whole: Rows, kept: Rows) -> float:
    """Against the mean of three random samples as large, on rows from Yelp's `task` file."""
    tested = read_rows(data / "yelp/task.jsonl")[::10]

    def score(rows: Rows) -> float:
        model = NgramClassifier().fit(column(rows), column(rows, "sentiment"))
        return accuracy(model, column(tested), column(tested, "sentiment"))

    draws = [np.random.default_rng(n).permutation(len(whole))[: len(kept)] for n in range(3)]
    return 100 * score(kept) / np.mean([score([whole[i] for i in draw]) for draw in draws])


def run(name: str, arguments: argparse.Namespace) -> None:
    case, attribute = CASES[name], CASES[name].attribute
    whole, others = sides(arguments.data, case, arguments.split)
    kept, others_kept = (balanced(rows, case, arguments) for rows in (whole, others))
    print(f"\n{name}: {len(whole):,} rows to release, and {len(others):,} for the attacker")
    guesses = {"n-grams, inside": inside_guesses(kept, attribute)}
    for source, learned in (("all", others), ("kept", others_kept)):
        guesses[f"n-grams, {source} rows"] = ngram_guesses(learned, kept, attribute)
        guesses[f"probe, {source} rows"] = probe_guesses(learned, kept, case)
    before = scores(ngram_guesses(others, whole, attribute, "original"), whole, attribute)
    alone = scores(ngram_guesses(others, whole, attribute), whole, attribute)
    after = {attacker: scores(found, kept, attribute) for attacker, found in guesses.items()}
    classes = len(set(column(whole, attribute)))
    for i, (kind, target) in enumerate([("", case.edge), (" pooled", case.pooled)][: len(before)]):
        report(f"{name}{kind}, before", before[i])
        report(f"{name}{kind}, n-grams with nothing withheld", alone[i])
        for attacker, found in after.items():
            report(f"{name}{kind}, {attacker}", found[i])
        least = min(edge_removed(before[i], found[i], classes) for found in after.values())
        report(f"{name}{kind}, edge removed", least, low=target)
    words = [sum(len(t.replace(GAP, "").split()) for t in column(rows)) for rows in (kept, whole)]
    report(f"{name}, rows kept", 100 * len(kept) / len(whole), low=case.rows)
    report(f"{name}, words kept", 100 * words[0] / words[1], low=case.words)
    if name == "yelp":
        report("yelp, task score kept", task_kept(arguments.data, whole, kept), low=97)
    if name == "yelp" and arguments.transformer:
        for source, learned in (("all", others), ("kept", others_kept)):
            guessed = finetuned(ENCODER, column(learned), column(learned, attribute))(column(kept))
            score = 100 * balanced_accuracy_score(column(kept, attribute), guessed)
            report(f"yelp, transformer, {source} rows", score)
    if arguments.audit:
        outside = max(found[0] for attacker, found in after.items() if "inside" not in attacker)
        report(f"{name}, the audit's figure", audited(whole, kept, case), low=round(outside, 1))


def audited(whole: Rows, kept: Rows, case: Case) -> float:
    """The audit's strongest attacker of single texts, which has none of the outsider's rows."""
    originals = [row | {"text": row["original"]} for row in whole]
    released = [{"id": row["id"], "text": row["text"]} for row in kept]
    author = "author" if "author" in whole[0] else None
    settings = {"attribute": case.attribute, "author": author, "column": "text", "id": "id"}
    found = audit(originals, released, unbalanced=column(whole), sample=1, **settings).results
    after = found.attributes[0].frozen, found.attributes[0].retrained
    chance = found.attributes[0].chance
    return chance + max(abs(score.balanced_accuracy - chance) for score in after)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--corpus", action="append", choices=CASES, help="default: all")
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--max-withheld", type=float, metavar="PERCENT")
    parser.add_argument("--transformer", action="store_true", help="also fine-tune on Yelp")
    parser.add_argument("--audit", action="store_true", help="compare the audit's figure")


def main(arguments: argparse.Namespace) -> None:
    with (
        patch("unprofile.withholding.guide.load_embedder", stored_embedder),
        patch("unprofile.audit.attack.attackers.load_embedder", stored_embedder),
    ):
        for name in arguments.corpus or CASES:
            run(name, arguments)
