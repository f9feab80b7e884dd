"""What the search of the output for originals adds to a `plain` run of a million rows."""

import argparse
import resource
import tempfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.common.figures import report
from benchmarks.common.rows import column, read_rows
from benchmarks.common.saving import TRIAL
from benchmarks.common.timing import peak_megabytes
from benchmarks.speed.scale import MEMORY_GROWTH, SENTENCES, distinct_texts, save
from unprofile import Options
from unprofile.run import pipeline, rewrite_file
from unprofile.run.last_check import Originals

MOST_PERCENT = 15


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", default="jsonl", choices=["jsonl", "csv", "json", "parquet"])


def main(arguments: argparse.Namespace) -> None:
    sentences = (
        column(read_rows(arguments.data / "yelp/dev.jsonl")) if arguments.data else SENTENCES
    )
    many, peaks, spent = 5000 if TRIAL else 1_000_000, [], 0.0

    def timed(function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*given: Any) -> Any:
            nonlocal spent
            started = time.process_time()
            result = function(*given)
            spent += time.process_time() - started
            return result

        return call

    for rows in (many // 10, many):
        with (
            tempfile.TemporaryDirectory() as folder,
            patch.object(pipeline, "check_outputs", timed(pipeline.check_outputs)),
            patch.object(Originals, "add_row", timed(Originals.add_row)),
        ):
            path = Path(folder, f"in.{arguments.format}")
            save(path, islice(distinct_texts(sentences), rows))
            spent, started = 0.0, time.process_time()
            rewrite_file(path, path.with_stem("out"), Options(method="plain"))
            total = time.process_time() - started
        peaks.append(peak_megabytes(resource.getrusage(resource.RUSAGE_SELF)))
    report("the last check, CPU seconds", spent)
    report("added to the run, %", 100 * spent / (total - spent), high=MOST_PERCENT)
    report("ten times the rows: peak memory, times", peaks[1] / peaks[0], high=MEMORY_GROWTH)
