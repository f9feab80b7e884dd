"""Sentences a second and peak memory of one method, on Yelp."""

import argparse
import math
import resource

from benchmarks.common.figures import report
from benchmarks.common.rows import column, read_rows
from benchmarks.common.timing import peak_megabytes, throughput
from unprofile import Rewriter

NEEDS = ["yelp"]
#: Sentences a second.
TARGETS = {"plain": 3000, "neutral": 40}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--method", default="neutral")
    parser.add_argument("--profile")
    parser.add_argument("--strength", default="standard")


def main(arguments: argparse.Namespace) -> None:
    rewriter = Rewriter(
        method=arguments.method, profile=arguments.profile, strength=arguments.strength, seed=0
    )
    texts = column(read_rows(arguments.data / "yelp/test.jsonl"))
    for name, value in throughput(rewriter, texts, math.inf).items():
        report(name, value, low=None if "CPU" in name else TARGETS.get(arguments.method))
    report("peak MB", peak_megabytes(resource.getrusage(resource.RUSAGE_SELF)), high=2000)
