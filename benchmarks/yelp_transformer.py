"""Does a gain on Yelp hold against a fine-tuned transformer that guided nothing?

It reads the rewrites that yelp.py saved, so run that first. NAME is such as neutral-standard.

Usage: python benchmarks/yelp_transformer.py DATA NAME... [--encoder MODEL]
"""

import argparse
import json
from pathlib import Path

import numpy as np
from sklearn.metrics import balanced_accuracy_score
from yelp_protocol import OUT, column, edge_removed, read_rows, report

from unprofile.models.finetune import Recipe, TransformerClassifier, finetune
from unprofile.models.hub import fetch
from unprofile.profiles.ngrams import normalise


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="+")
    parser.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
    arguments = parser.parse_args()
    test, attack = (read_rows(arguments.data / f"yelp/{part}.jsonl") for part in ("test", "attack"))

    def trained(name: str, texts: list[str]) -> TransformerClassifier:
        folder = OUT / f"attacker-{Path(arguments.encoder).name}-{name}"
        if not (folder / "tokenizer.json").exists():
            examples, recipe = list(map(normalise, texts)), Recipe(top_layers=None)
            finetune(fetch(arguments.encoder), examples, column(attack, "gender"), recipe).save(
                folder
            )
        return TransformerClassifier.load(folder)

    def score(attacker: TransformerClassifier, texts: list[str]) -> float:
        best = attacker.predict_proba(list(map(normalise, texts))).argmax(axis=1)
        return 100 * balanced_accuracy_score(
            column(test, "gender"), np.array(attacker.classes)[best]
        )

    frozen = trained("original", column(attack))
    original = score(frozen, column(test))
    report("attacker on the original", original)
    for name in arguments.names:
        after, attack_after = (
            json.loads((OUT / f"yelp-{name}-{part}.json").read_text())
            for part in ("test", "attack")
        )
        for kind, attacker in (("frozen", frozen), ("retrained", trained(name, attack_after))):
            report(f"{name}, {kind}", result := score(attacker, after))
            report("  edge removed, %", edge_removed(original, result))


if __name__ == "__main__":
    main()
