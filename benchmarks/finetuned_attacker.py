"""A fine-tuned attacker on Yelp beside the n-gram one: trained on `attack`, scored on `test`.

The weights are kept under benchmarks/out/, so a second run only scores.
"""

import argparse
import json
import sys
from pathlib import Path

import numpy as np
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from unprofile.models.finetune import Recipe, TransformerClassifier, finetune
from unprofile.models.hub import fetch
from unprofile.profiles.ngrams import NgramClassifier, normalise

OUT = Path(__file__).parent / "out"


def read(path: Path, limit: int | None) -> tuple[list[str], list[str]]:
    rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()[:limit]]
    return [normalise(row["text"]) for row in rows], [row["gender"] for row in rows]


def show_progress(done: int, total: int) -> None:
    if done % 25 == 0:
        print(f"step {done} of {total}", file=sys.stderr, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds yelp/")
    parser.add_argument("--encoder", default="google-bert/bert-base-uncased")
    parser.add_argument("--rows", type=int, help="only this many rows, for a trial")
    args = parser.parse_args()
    train = read(args.data / "yelp/attack.jsonl", args.rows)
    texts, truth = read(args.data / "yelp/test.jsonl", args.rows)

    folder = OUT / f"attacker-{Path(args.encoder).name}-{len(train[0])}"
    if not (folder / "tokenizer.json").exists():
        finetune(fetch(args.encoder), *train, Recipe(), show_progress).save(folder)
    attackers = {
        "n-grams (79.4 expected)": NgramClassifier().fit(*train),
        f"{args.encoder} ({Recipe()})": TransformerClassifier.load(folder),
    }
    results = {}
    for name, attacker in attackers.items():
        probabilities = attacker.predict_proba(texts)
        guesses = np.unique(truth)[probabilities.argmax(axis=1)]
        accuracy = 100 * balanced_accuracy_score(truth, guesses)
        auc = 100 * roc_auc_score(truth, probabilities[:, 1])
        results[name] = {"balanced_accuracy": accuracy, "auc": auc}
        print(f"{name}: balanced accuracy {accuracy:.1f}, AUC {auc:.1f}")
    folder.with_name(f"{folder.name}.json").write_text(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
