"""CPU time and memory to hide the facts of 1,000 blog posts, and how time grows with length.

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
#: Each run's flags, its least speed against Presidio, and its most memory.
OURS = {"default": ((), 0.8, 1000), "--mask all": (("-m", "none", "--mask", "all"), 1.1, 600)}
SHORT_TEXT = 5_000 if TRIAL else 25_000
#: What each long text repeats. Most give the patterns a place to start at every word.
DENSE = {
    "facts": "I'm 34, a nurse at St Mary's in Leeds, and my son Tom has asthma ",
    "partners": "my wife and her mum, she and Tom ",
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
    parser.add_argument("--runs", type=int, default=1 if TRIAL else 3)
    add_presidio_argument(parser)


def main(arguments: argparse.Namespace) -> None:
    posts = column(read_rows(arguments.data / "blog/test.jsonl"))[: arguments.posts]
    tools = {name: (None, *flags) for name, (flags, *_) in OURS.items()}
    tools |= {"Presidio": (arguments.presidio,)} if arguments.presidio else {}
    runs = [
        {name: run_process(posts, *tools[name])[1] for name in tools} for _ in range(arguments.runs)
    ]
    seconds = {name: median(run[name]["CPU seconds"] for run in runs) for name in tools}
    report("words", sum(len(post.split()) for post in posts))
    for name in tools:
        _, least_speed, most_memory = OURS.get(name, (None, None, None))
        report(f"{name}: CPU seconds", seconds[name])
        report(f"{name}: peak MB", max(run[name]["peak MB"] for run in runs), high=most_memory)
        if arguments.presidio and least_speed:
            speed = seconds["Presidio"] / seconds[name]
            report(f"{name}: times as fast as Presidio", speed, low=least_speed)

    general = load_unprofile(mask_as="general")
    general(["The tagger loads on first use, which is not timed."])
    for name, piece in DENSE.items():
        short = piece * (SHORT_TEXT // len(piece))
        growth = cpu_seconds(general, [short * 4]) / cpu_seconds(general, [short]) / 4
        report(f"{name}: time a character at 4× the length", growth, high=1.5)
