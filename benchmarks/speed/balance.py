"""How the time and the memory of `balance` grow from 20,000 to 200,000 rows of Yelp."""

import argparse
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.common.figures import report
from benchmarks.common.rows import read_rows
from benchmarks.common.saving import TRIAL
from unprofile.release import balance

NEEDS = ["yelp"]
SIZES = (200, 400) if TRIAL else (20_000, 200_000)


def measure(data: Path, size: int, neural: bool) -> tuple[float, float]:
    """CPU seconds, and the peak in MB. The corpus is a little short, so some rows recur."""
    files = ("fit", "attack", "extra")
    rows = [row for name in files for row in read_rows(data / f"yelp/{name}.jsonl")]
    rows = (rows + [row | {"text": f"{row['text']} again ."} for row in rows[:20_000]])[:size]
    started = time.process_time()
    balance(rows, "gender", neural=neural, curve=False, seed=0)
    return time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--neural", action="store_true", help="embed too: a fixed cost a row")


def main(arguments: argparse.Namespace) -> None:
    found = []
    for size in SIZES:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            found.append(pool.submit(measure, arguments.data, size, arguments.neural).result())
        report(f"{size:,} rows: CPU seconds", found[-1][0])
        report(f"{size:,} rows: peak MB", found[-1][1])
    for index, name in enumerate(("time", "memory")):
        growth = found[1][index] / found[0][index] / (SIZES[1] / SIZES[0])
        report(f"{name} a row, large against small", growth, high=1.3)
