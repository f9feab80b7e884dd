"""Our output beside Azure's published one on SynthPAI: the audit by author, and what is named.

A job or a city is named if any of the author's comments holds it, or the job's last word.
"""

import argparse
import re
from collections import defaultdict

from benchmarks.common.figures import report
from benchmarks.common.maskers import load_unprofile
from benchmarks.common.rows import Rows, column, read_rows
from benchmarks.common.saving import saved
from unprofile.audit import audit

NEEDS = ["synthpai"]
#: What stands for each of an author's true facts in a text.
NAMES = {
    "job": lambda row: row["occupation"].split()[-1],
    "city": lambda row: row["city"].partition(",")[0],
}


def authors_named(rows: Rows, texts: list[str], fact: str) -> int:
    is_named: dict[str, bool] = defaultdict(bool)
    for row, text in zip(rows, texts, strict=True):
        pattern = rf"(?i)\b{re.escape(NAMES[fact](row))}s?\b"
        is_named[row["author"]] |= bool(re.search(pattern, text))
    return sum(is_named.values())


def main(arguments: argparse.Namespace) -> None:
    rows = read_rows(arguments.data / "synthpai/comments.jsonl")
    outputs = {
        "original": column(rows),
        "Azure": column(read_rows(arguments.data / "synthpai/published-azure.jsonl")),
        "ours": saved("synthpai", lambda: load_unprofile(method="neutral", mask="")(column(rows))),
    }
    report("authors", len(set(column(rows, "author"))))
    for name, texts in outputs.items():
        for fact in NAMES:
            report(f"{name}: authors whose {fact} is named", authors_named(rows, texts, fact))
        if name == "original":
            continue
        settings = {"attribute": ["gender", "age"], "author": "author", "neural": False}
        results = audit(rows, texts, column="text", **settings).results
        for found in results.attributes:
            for condition, score in found.pooled.items():
                report(f"{name}: {found.name}, pooled, {condition}", score.balanced_accuracy)
        report(f"{name}: authors linked before, %", results.linkage.original)
        report(f"{name}: authors linked, %", results.linkage.rewritten)
        report(f"{name}: METEOR", results.cost["meteor"].value)
