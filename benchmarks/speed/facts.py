"""CPU time to mask and to flag the facts of 1,000 blog posts, and its growth with a text's length.

Models are loaded first. The tools take turns at each batch, so that all meet the same machine.
"""

import argparse
import time
from collections import Counter

from benchmarks.common.figures import report
from benchmarks.common.maskers import Masker, add_presidio_argument, load_presidio, load_unprofile
from benchmarks.common.rows import column, read_rows
from benchmarks.common.saving import TRIAL
from unprofile.options import DEFAULT_METHOD

NEEDS = ["blog"]
BATCH = 100
#: How many times as fast as Presidio.
TARGETS = {"--mask all": 1, "default": 2}
SHORT_TEXT = 5_000 if TRIAL else 100_000
#: What each long text repeats. Most give the rules a place to start at every word.
DENSE = {
    "facts": "I'm 34, a nurse at St Mary's in Leeds, and my son Tom has asthma ",
    "names": "Ann Lee Mr Tom ",
    "digits": "12 345-",
    "addresses": "a.b at c@",
    "one word": "a",
}


def cpu_seconds(masker: Masker, texts: list[str]) -> float:
    started = time.process_time()
    masker(texts)
    return time.process_time() - started


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--posts", type=int, default=10 if TRIAL else 1000)
    add_presidio_argument(parser)


def main(arguments: argparse.Namespace) -> None:
    posts = column(read_rows(arguments.data / "blog/test.jsonl"))[: arguments.posts]
    maskers = {"Presidio": load_presidio()} if arguments.presidio else {}
    maskers["--mask all"] = load_unprofile()
    maskers["default"] = load_unprofile(method=DEFAULT_METHOD, mask="email")
    seconds = Counter[str]()
    for masker in maskers.values():
        masker(["Models load on first use, so my wife Zorvath said that this isn't timed!"])
    for start in range(0, len(posts), BATCH):
        for name, masker in maskers.items():
            seconds[name] += cpu_seconds(masker, posts[start : start + BATCH])
    report("words", sum(len(post.split()) for post in posts))
    for name in maskers:
        report(f"{name}: CPU seconds", seconds[name])
        if arguments.presidio and name in TARGETS:
            report(f"{name}: times as fast", seconds["Presidio"] / seconds[name], low=TARGETS[name])

    general = load_unprofile(mask_as="general")
    for name, piece in DENSE.items():
        short = piece * (SHORT_TEXT // len(piece))
        growth = cpu_seconds(general, [short * 4]) / cpu_seconds(general, [short]) / 4
        report(f"{name}: time a character at 4× the length", growth, high=1.5)
