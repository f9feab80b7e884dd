"""The audit's verdicts on Reddit posts: a known leak, no change, and labels drawn at random.

Each draw is saved under benchmarks/out/, so an interrupted run goes on where it stopped.
"""

import argparse
import json
import random
from collections import Counter

from benchmarks.common.figures import expect, report
from benchmarks.common.rows import column, read_rows
from benchmarks.common.saving import OUT, TRIAL
from unprofile.audit import audit

NEEDS = ["reddit"]


def random_draw(posts: list[dict], rewrites: list[dict], draw: int) -> dict:
    """Even draws label authors and name them to the audit; odd draws label single rows."""
    rng, by_author = random.Random(draw), draw % 2 == 0
    owners = column(posts, "author") if by_author else range(len(posts))
    coins = {owner: rng.choice("ab") for owner in owners}
    table = {"text": column(posts), "author": owners, "coin": [coins[o] for o in owners]}
    author = "author" if by_author else None
    found = audit(table, column(rewrites), attribute="coin", author=author, neural=False).to_dict()
    intervals = [found["attribute"][name]["interval"] for name in ("original", "retrained")]
    return {"verdict": found["verdict"], "covered": [low <= 50 <= high for low, high in intervals]}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--draws", type=int, default=2 if TRIAL else 40)
    parser.add_argument("--fresh", action="store_true", help="ignore the saved draws")


def main(arguments: argparse.Namespace) -> None:
    posts = read_rows(arguments.data / "reddit/posts.jsonl")
    rewrites = read_rows(arguments.data / "reddit/published-sim60.jsonl")

    options = {"attribute": "gender", "author": "author", "neural": False}
    found = audit(posts, rewrites, **options).to_dict()
    for condition in ("original", "frozen", "retrained"):
        accuracy = found["attribute"][condition]["balanced_accuracy"]
        report(f"sim60, {condition}", accuracy, low=90 if condition == "retrained" else None)
    expect("sim60, verdict", found["verdict"], "increased")
    for other in found["attribute"]["columns"]:
        report(f"gender from {other['name']}", other["balanced_accuracy"])
    expect("posts against themselves", audit(posts, posts, **options).verdict, "unchanged")

    OUT.mkdir(parents=True, exist_ok=True)
    path = OUT / "audit-draws.json"
    draws = json.loads(path.read_text()) if path.exists() and not arguments.fresh else []
    while len(draws) < arguments.draws:
        draws.append(random_draw(posts, rewrites, len(draws)))
        path.write_text(json.dumps(draws))
    draws = draws[: arguments.draws]
    verdicts = Counter(draw["verdict"] for draw in draws)
    print(f"random labels: {dict(verdicts)}")
    report(
        "draws that are not no_signal, %", 100 - 100 * verdicts["no_signal"] / len(draws), high=10
    )
    covered = [hit for draw in draws for hit in draw["covered"]]
    report("95% intervals that hold chance, %", 100 * sum(covered) / len(covered))
