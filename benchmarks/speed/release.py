"""CPU time and memory of `release --target 62` on 2,000 Reddit posts, against another checkout."""

import argparse
import os
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

from benchmarks.common.figures import report
from benchmarks.common.rows import Rows, read_rows, write_rows
from benchmarks.common.saving import TRIAL
from benchmarks.common.timing import measure
from unprofile.errors import InputError

NEEDS = ["reddit"]
HERE = Path(__file__).parents[2]
# A trial has too few rows to be sure of meeting a target.
AIM = ["--withhold", 20] if TRIAL else ["--target", 62]


def measure_release(checkout: Path, python: str, posts: Rows, aim: list) -> dict[str, float]:
    source = {"PYTHONPATH": str(checkout.resolve() / "src")}
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, source):
        command = ["-m", "unprofile", "release", write_rows(Path(folder, "posts.jsonl"), posts)]
        command += ["-o", Path(folder, "release"), "--attribute", "gender", "--author", "author"]
        return measure(*command, *aim, "--seed", 0, python=python)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="time this one too")
    parser.add_argument("--python", default=sys.executable, help="one that has its dependencies")
    parser.add_argument("--warm", action="store_true", help="first fetch and convert the models")


def main(arguments: argparse.Namespace) -> None:
    posts = read_rows(arguments.data / "reddit/posts.jsonl")
    sides = {"this checkout": (HERE, sys.executable)}
    if other := arguments.against:
        # Python would fall back on the installed package, and time it twice.
        if not (other / "src/unprofile").is_dir():
            raise InputError(f"{other} is no checkout of unprofile.", "Make one with git worktree.")
        sides["the other"] = other, arguments.python
    times = []
    for name, side in sides.items():
        if arguments.warm:
            measure_release(*side, posts[:: len(posts) // 200], ["--withhold", 20])
        usage = measure_release(*side, posts, AIM)
        times.append(usage["CPU seconds"])
        report(f"{name}, CPU seconds", times[-1])
        report(f"{name}, peak MB", usage["peak MB"], high=2000 if len(times) == 1 else None)
    if other:
        report("times less CPU than the other", times[1] / times[0], low=2.5)
