"""CPU time and memory to mask 1,000 blog posts, and the time's growth with a text's length.

Each tool runs as a whole process, three times in turns, and its median counts.
"""

import argparse
import time
from statistics import median

from benchmarks.common.figures import report
from benchmarks.common.maskers import Masker, add_presidio_argument, load_unprofile, run_process
from benchmarks.common.rows import column, read_rows
from benchmarks.common.saving import TRIAL

NEEDS = ["blog"]
RUNS = 1 if TRIAL else 3
SHORT_TEXT = 5_000 if TRIAL else 25_000
#: What each long text repeats. Most give the patterns a place to start at every word.
DENSE = {
    "facts": "I'm 34, a nurse at St Mary's in Leeds, and my son Tom has asthma ",
    "names": "Ann Lee Mr Tom ",
    "digits": "12 345-",
    "addresses": "a.b at c@",
    "one word": "a",
    "letters": "A B, c-d for e ",
    "secrets": "password=a1/b2+pin:",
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
    tools = {"--mask all": None} | ({"Presidio": arguments.presidio} if arguments.presidio else {})
    runs = [{name: run_process(posts, tools[name])[1] for name in tools} for _ in range(RUNS)]
    seconds = {name: median(run[name]["CPU seconds"] for run in runs) for name in tools}
    report("words", sum(len(post.split()) for post in posts))
    for name in tools:
        report(f"{name}: CPU seconds", seconds[name])
        peak = max(run[name]["peak MB"] for run in runs)
        report(f"{name}: peak MB", peak, high=None if tools[name] else 600)
    if arguments.presidio:
        report("times as fast as Presidio", seconds["Presidio"] / seconds["--mask all"], low=1.1)

    general = load_unprofile(mask_as="general")
    general(["The tagger loads on first use, which is not timed."])
    for name, piece in DENSE.items():
        short = piece * (SHORT_TEXT // len(piece))
        growth = cpu_seconds(general, [short * 4]) / cpu_seconds(general, [short]) / 4
        report(f"{name}: time a character at 4× the length", growth, high=1.5)
