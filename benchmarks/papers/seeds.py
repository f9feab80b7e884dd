"""Do `dls` and `unmt` train alike over three seeds? Yelp, without the label."""

import argparse
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.common.figures import report
from benchmarks.common.judges import cross_validated, meteor
from benchmarks.common.rows import Rows, column, read_rows
from benchmarks.common.saving import OUT, TRIAL, saved
from unprofile import fit, rewrite
from unprofile.profiles.ngrams import normalise

NEEDS = ["yelp"]
TRAINING_ROWS, TESTED_ROWS = 20_000, 2000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--methods", nargs="+", default=["dls", "unmt"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])


def rewritten(data: Path, method: str, seed: int, test: Rows) -> list[str]:
    rows = read_rows(data / "yelp/fit.jsonl")[:TRAINING_ROWS]
    folder, steps = OUT / f"seeds/{method}-{seed}", 4 if TRIAL else None
    if not folder.exists():
        fit(rows, "gender", output=folder, method=method, seed=seed, steps=steps, resume=True)
    return [r.text for r in rewrite(column(test), method=method, profile=folder, seed=0)]


def main(arguments: argparse.Namespace) -> None:
    test = read_rows(arguments.data / "yelp/test.jsonl")[:TESTED_ROWS]
    before = column(test)
    outputs = {
        method: [
            saved(f"seeds/{method}-{seed}", partial(rewritten, arguments.data, method, seed, test))
            for seed in arguments.seeds
        ]
        for method in arguments.methods
    }
    report("attacker on the original", cross_validated(test, before, "gender")["frozen"])
    for method, runs in outputs.items():
        shares = []
        for seed, after in zip(arguments.seeds, runs, strict=True):
            pairs = zip(before, after, strict=True)
            shares.append(100 * np.mean([normalise(a) != normalise(b) for a, b in pairs]))
            report(f"{method}, seed {seed}: rows changed, %", shares[-1], low=20)
            report(f"{method}, seed {seed}: METEOR", meteor(before, after))
            scores = cross_validated(test, after, "gender")
            for kind in ("frozen", "retrained"):
                report(f"{method}, seed {seed}: {kind}", scores[kind])
        report(f"{method}: spread of rows changed, points", max(shares) - min(shares))
