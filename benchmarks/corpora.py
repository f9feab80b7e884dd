"""`neutral` with a profile on the other corpora, attacked by cross-validation over authors.

The rows that a profile learned from are never the attackers' rows. A corpus with no training file
is halved by author, and each half is rewritten with the other's profile and attacked alone.

Usage: python benchmarks/corpora.py DATA [CORPUS ...] [--split dev] [--method M]
"""

import argparse
import json
import tempfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import yelp_protocol as protocol
from yelp_protocol import OUT, column, read_rows, report

from unprofile import Rewriter
from unprofile.audit import audit
from unprofile.methods.fitting import fit

Rows = list[dict[str, Any]]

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


def rewrite(rows: Rows, profile: Path | None, arguments: argparse.Namespace) -> list[str]:
    rewriter = Rewriter(method=arguments.method, profile=profile, seed=0)
    by_author = "author" in rows[0] and not arguments.draw_per_row
    return [
        result.text
        for start in range(0, len(rows), 200)
        for part in [rows[start : start + 200]]
        for result in rewriter.rewrite(
            column(part), authors=column(part, "author") if by_author else None
        )
    ]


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
    parser.add_argument("--method", default="neutral")
    parser.add_argument("--draw-per-row", action="store_true", help="and not one draw an author")
    parser.add_argument("--reuse", action="store_true", help="keep an earlier run's rewrites")
    parser.add_argument("--similarity-rows", type=int, default=100)
    arguments = parser.parse_args()
    OUT.mkdir(exist_ok=True)
    for corpus in arguments.corpora:
        attributes, target = CORPORA[corpus]
        for half, (learned, rows) in enumerate(splits(arguments.data, corpus, arguments.split)):
            name = f"{corpus}-{arguments.split}-{half}-{arguments.method}"
            saved = OUT / f"{name}{'-per-row' * arguments.draw_per_row}.json"
            if not (arguments.reuse and saved.exists()):
                with tempfile.TemporaryDirectory() as scratch:
                    profile = None
                    if "neutral" in arguments.method:
                        profile = Path(scratch) / "profile"
                        fit(learned, attributes, output=profile, method="neutral", seed=0)
                    saved.write_text(json.dumps(rewrite(rows, profile, arguments)))
            after = json.loads(saved.read_text())
            author = "author" if "author" in rows[0] else None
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
