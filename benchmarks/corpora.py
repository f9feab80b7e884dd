"""`neutral` with a profile on the other corpora, attacked by cross-validation over authors.

The rows that a profile learned from are never the attackers' rows. A corpus with no training file
is halved by author, and each half is rewritten with the other's profile and attacked alone.

Usage: python benchmarks/corpora.py DATA [CORPUS ...] [--split dev]
"""

import argparse
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import yelp_protocol as protocol
from entrants import NEUTRAL, Rows, profile, rewritten
from yelp_protocol import read_rows, report

from unprofile.audit import audit

#: The attributes, and the target for the retrained attacker's edge removed.
CORPORA = {
    "tweets": (["dialect"], 15),
    "blog": (["gender", "age_group"], 15),
    "reddit": (["gender"], None),
    "switchboard": (["gender"], None),
}


def splits(data: Path, corpus: str, split: str) -> list[tuple[Rows, Rows]]:
    """Pairs of rows to learn from and rows to rewrite and attack."""
    folder = data / corpus
    if (folder / "dev.jsonl").exists():
        return [(read_rows(folder / "train.jsonl"), read_rows(folder / f"{split}.jsonl"))]
    names = ["posts"] if corpus == "reddit" else ["train", "test"][: 1 + (split == "test")]
    halves: tuple[Rows, Rows] = ([], [])
    for row in (row for name in names for row in read_rows(folder / f"{name}.jsonl")):
        halves[zlib.crc32(row.get("author", row["text"]).encode()) % 2].append(row)
    return [halves, halves[::-1]]


def fitted(corpus: str, half: int, rows: Rows) -> Path:
    return profile(f"{corpus}-{half}", rows, CORPORA[corpus][0], method="neutral")


def show(corpus: str, found: dict[str, Any], target: float | None) -> None:
    print(f"{corpus}, {found['name']}: {found['rows']:,} rows, verdict {found['verdict']}")
    for label, scores in (("", found), ("pooled by author: ", found["pooled"])):
        for condition in ("original", "frozen", "retrained") if scores else ():
            score = scores[condition]
            print(f"  {label}{condition} {score['balanced_accuracy']} {score['interval']}", end="")
            removed = score.get("edge_removed"), score.get("edge_removed_interval")
            print(", edge removed {} {}".format(*removed) if removed[0] is not None else "")
    if target and found["retrained"]["edge_removed"] is not None:
        report("  retrained: edge removed, %", found["retrained"]["edge_removed"], low=target)
    elif not target:
        report("  least rise of the strongest attacker", found["change"]["interval"][0], high=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("corpora", nargs="*", default=list(CORPORA))
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    parser.add_argument("--draw-per-row", action="store_true", help="and not one draw an author")
    parser.add_argument("--similarity-rows", type=int, default=100)
    arguments = parser.parse_args()
    for corpus in arguments.corpora:
        attributes, target = CORPORA[corpus]
        for half, (learned, rows) in enumerate(splits(arguments.data, corpus, arguments.split)):
            author = "author" if "author" in rows[0] else None
            known = {"authors": author} if author and not arguments.draw_per_row else {}
            name = f"{corpus}-{arguments.split}-{half}{'-per-row' * arguments.draw_per_row}"
            after = rewritten(name, NEUTRAL, fitted(corpus, half, learned), rows, known)
            result = audit(rows, after, attribute=attributes, author=author, neural=False)
            for found in result.to_dict(text=False)["attributes"]:
                show(corpus, found, target)
            if arguments.similarity_rows:
                sample = np.random.default_rng(0).permutation(len(rows))[
                    : arguments.similarity_rows
                ]
                pairs = [rows[i]["text"] for i in sample], [after[i] for i in sample]
                report("  similarity", protocol.similarities(*pairs).mean(), low=0.85)


if __name__ == "__main__":
    main()
