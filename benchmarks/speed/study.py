"""How the time of a release grows with its interviews, and what a corrected sheet costs.

The interviews are the example study's, each with other people in it.
"""

import argparse
import logging
import random
import tempfile
import time
from pathlib import Path

import openpyxl

from benchmarks.common.figures import report
from benchmarks.common.saving import TRIAL
from unprofile.release import release

EXAMPLE = Path(__file__).parents[2] / "examples/study/interviews/P03 Anita Patel.txt"
COUNTS, ROUNDS = (2, 4) if TRIAL else (30, 300), 3


def write_study(folder: Path, count: int) -> None:
    from faker import Faker

    faker, (cover, _, talk) = Faker("en_GB"), EXAMPLE.read_text().partition("\n\n")
    faker.seed_instance(0)
    folder.mkdir()
    for number in range(count):
        first, last = faker.first_name(), faker.last_name()
        text = f"{cover}\n\n" + "\n".join(
            talk.replace("Ivy", faker.first_name()).replace("six", str(random.randrange(2, 99)))
            for _ in range(ROUNDS)
        )
        text = text.replace("Anita", first).replace("Patel", last)
        (folder / f"{number} {first} {last}.txt").write_text(text)


def timed(*arguments: Path, **settings: object) -> tuple[float, Path]:
    started = time.process_time()
    done = release(*arguments, **settings)
    return time.process_time() - started, done.review


def main(arguments: argparse.Namespace) -> None:
    logging.disable()
    random.seed(0)
    seconds = []
    with tempfile.TemporaryDirectory() as name:
        timed(EXAMPLE, Path(name, "warm"))
        for count in COUNTS:
            write_study(study := Path(name, f"study {count}"), count)
            first, sheet = timed(study, output := Path(name, f"release {count}"))
            seconds.append(first / count)
            report(f"{count} interviews, CPU seconds", first)
            book = openpyxl.load_workbook(sheet)
            book["Sample"]["C2"] = "It was fine."
            book.save(sheet)
            report("again with a corrected sheet", timed(study, output, review=sheet)[0])
    report("time an interview, largest study to smallest", seconds[-1] / seconds[0], high=1.2)
