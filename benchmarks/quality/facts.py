"""Stated facts that `--method none --mask all` removes, and other words that it keeps.

A fact is gone when its text, and for a name each of its words, is nowhere in the output.
Even rows are for tuning, and odd rows for the reported figure.
"""

import argparse
import re
from collections import Counter
from typing import Any

from benchmarks.common.figures import report
from benchmarks.common.maskers import (
    add_presidio_argument,
    load_presidio,
    load_unprofile,
    without_spans,
)
from benchmarks.common.rows import Rows, column, read_rows
from benchmarks.common.saving import TRIAL
from unprofile.text.identifiers import MASK

NEEDS = ["facts"]
#: Percent of facts gone, and of other words kept.
TARGETS = {"posts": (90, 95), "comments": (75, 95), "cases": (90, 92)}
SPLITS = {"dev": slice(0, None, 2), "test": slice(1, None, 2), "all": slice(None)}


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", re.sub(MASK, " ", text).casefold())


def is_gone(fact: dict[str, Any], output: str) -> bool:
    parts = [fact["text"]]
    if fact["kind"] == "name":
        # An initial is not looked for, since "A" is also a word.
        parts += [word for word in words_of(fact["text"]) if len(word) > 1]
    left = re.sub(MASK, "\0", output)
    return not any(re.search(rf"(?<!\w){re.escape(part)}(?!\w)", left, re.I) for part in parts)


def percent_kept(rows: Rows, outputs: list[str]) -> float:
    """Of the words outside the marked facts."""
    kept = total = 0
    for row, output in zip(rows, outputs, strict=True):
        spans = [(fact["start"], fact["end"]) for fact in row["facts"]]
        others = Counter(words_of(without_spans(row["text"], spans)))
        kept += (others & Counter(words_of(output))).total()
        total += others.total()
    return 100 * kept / total


def score(name: str, rows: Rows, outputs: list[str], targets: tuple[Any, Any]) -> None:
    stated, gone = Counter[str](), Counter[str]()
    for row, output in zip(rows, outputs, strict=True):
        stated.update(fact["kind"] for fact in row["facts"])
        gone.update(fact["kind"] for fact in row["facts"] if is_gone(fact, output))
    report(f"{name}: facts gone, %", 100 * gone.total() / stated.total(), low=targets[0])
    report(f"{name}: words kept, %", percent_kept(rows, outputs), low=targets[1])
    print(" ", ", ".join(f"{kind} {gone[kind]}/{count}" for kind, count in stated.most_common()))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--split", default="test", choices=SPLITS)
    add_presidio_argument(parser)


def main(arguments: argparse.Namespace) -> None:
    presidio = load_presidio() if arguments.presidio else None
    ours = load_unprofile()
    for corpus, targets in TARGETS.items():
        rows = read_rows(arguments.data / f"facts/{corpus}.jsonl")[SPLITS[arguments.split]]
        rows = rows[: 5 if TRIAL and corpus == "cases" else None]
        score(corpus, rows, ours(column(rows)), targets)
        if presidio:
            score(f"{corpus}, Presidio", rows, presidio(column(rows)), (None, None))
