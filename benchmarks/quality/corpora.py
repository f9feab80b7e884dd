"""The default with a profile on the other corpora, attacked by cross-validation over authors.

The rows that a profile learned from are never the attackers' rows. A corpus with no training file
is halved by author, and each half is rewritten with the other's profile and attacked alone.
"""

import argparse
from typing import Any

import numpy as np

from benchmarks.common import judges
from benchmarks.common.entrants import ATTRIBUTES, Entrant, corpus_profile, rewritten
from benchmarks.common.figures import report
from benchmarks.common.rows import splits
from benchmarks.common.saving import TRIAL
from unprofile.audit import audit

NEEDS = list(ATTRIBUTES)
DEFAULT = Entrant("default, profile", {"mask": ()}, "neutral")
#: The retrained attacker's edge removed. On the other corpora the leak must not rise.
TARGETS = {"tweets": 15, "blog": 15}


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


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--corpus", action="append", choices=NEEDS, help="default: all")
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    parser.add_argument("--draw-per-row", action="store_true", help="and not one draw an author")
    parser.add_argument("--similarity-rows", type=int, default=4 if TRIAL else 100)


def main(arguments: argparse.Namespace) -> None:
    for corpus in arguments.corpus or NEEDS:
        attributes, target = ATTRIBUTES[corpus], TARGETS.get(corpus)
        for half, (learned, rows) in enumerate(splits(arguments.data, corpus, arguments.split)):
            author = "author" if "author" in rows[0] else None
            known = {"authors": author} if author and not arguments.draw_per_row else {}
            name = f"{corpus}-{arguments.split}-{half}{'-per-row' * arguments.draw_per_row}"
            after = rewritten(name, DEFAULT, corpus_profile(corpus, half, learned), rows, known)
            result = audit(rows, after, attribute=attributes, author=author, neural=False)
            for found in result.to_dict(text=False)["attributes"]:
                show(corpus, found, target)
            if arguments.similarity_rows:
                sample = np.random.default_rng(0).permutation(len(rows))[
                    : arguments.similarity_rows
                ]
                pairs = [rows[i]["text"] for i in sample], [after[i] for i in sample]
                report("  similarity", judges.similarities(*pairs).mean(), low=0.85)
