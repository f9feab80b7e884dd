"""Does a gain on Yelp hold against a fine-tuned transformer that guided nothing?

It reads the rewrites that yelp.py saved, so run that first. NAME is such as neutral-standard.

Usage: python benchmarks/yelp_transformer.py DATA NAME... [--encoder MODEL]
"""

import argparse
import json
from pathlib import Path

from finetuned import ENCODER, Predictor, finetuned
from saving import OUT
from sklearn.metrics import balanced_accuracy_score
from yelp_protocol import column, edge_removed, read_rows, report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="+")
    parser.add_argument("--encoder", default=ENCODER)
    arguments = parser.parse_args()
    test, attack = (read_rows(arguments.data / f"yelp/{part}.jsonl") for part in ("test", "attack"))

    def trained(name: str, texts: list[str]) -> Predictor:
        return finetuned(name, arguments.encoder, texts, column(attack, "gender"))

    def score(attacker: Predictor, texts: list[str]) -> float:
        return 100 * balanced_accuracy_score(column(test, "gender"), attacker(texts))

    frozen = trained("gender", column(attack))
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
