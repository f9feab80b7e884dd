"""Time and memory of the default audit on 2,000 Reddit posts, and on ten times as many."""

import argparse
import json
import random
import tempfile
from pathlib import Path

from benchmarks.common.figures import report
from benchmarks.common.rows import read_rows, write_rows
from benchmarks.common.saving import TRIAL
from benchmarks.common.timing import measure

NEEDS = ["reddit"]


def enlarged(rows: list[dict], times: int) -> list[dict]:
    """Copies by new authors with their words shuffled, since exact copies are counted only once."""
    result = list(rows)
    for copy in range(1, times):
        for number, row in enumerate(rows):
            words = row["text"].split()
            random.Random(f"{copy} {number}").shuffle(words)
            result.append(row | {"text": " ".join(words), "author": f"{row['author']}-{copy}"})
    return result


def measure_audit(posts: list[dict], rewrites: list[dict]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        files = [
            write_rows(Path(folder, f"{name}.jsonl"), rows)
            for name, rows in (("original", posts), ("rewritten", rewrites))
        ]
        result = Path(folder, "audit.json")
        command = ["-m", "unprofile", "audit", *files, "--json", result]
        command += ["--html", Path(folder, "audit.html")]
        command += ["--attribute", "gender", "--task", "subreddit", "--author", "author"]
        usage = measure(*command)
        for name, metric in json.loads(result.read_text())["cost"].items():
            if metric["value"] is None:
                print(f"{name} was not measured, so this time is too low: {metric['fix']}")
    return usage


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--times", type=int, default=2 if TRIAL else 10, help="1 runs only the 2,000 posts"
    )
    parser.add_argument("--warm", action="store_true", help="first fetch and convert the models")


def main(arguments: argparse.Namespace) -> None:
    both = [
        read_rows(arguments.data / f"reddit/{name}.jsonl") for name in ("posts", "published-sim60")
    ]
    if arguments.warm:
        measure_audit(*(rows[::10] for rows in both))
    small = measure_audit(*both)
    for name, value in small.items():
        report(f"{len(both[0]):,} posts, {name}", value, high=60 if name == "seconds" else None)
    if arguments.times > 1:
        large = measure_audit(*(enlarged(rows, arguments.times) for rows in both))
        for name, value in large.items():
            report(f"{arguments.times} times the posts, {name}", value)
            report("  as a multiple", value / small[name], high=1.2 * arguments.times)
