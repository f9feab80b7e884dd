"""Memory and time of `unprofile rewrite --method plain` as files, cells and workers grow.

Rows and workers are measured as whole processes. Those figures are kept, so an interrupted
benchmark goes on where it stopped; --fresh forgets them.
"""

import argparse
import hashlib
import json
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from benchmarks.common.figures import expect, report
from benchmarks.common.rows import column, read_rows
from benchmarks.common.saving import OUT, TRIAL
from benchmarks.common.timing import measure
from unprofile import Rewriter
from unprofile.run import rewrite_file
from unprofile.tables.convert import writing_new
from unprofile.tables.source import NewTable

MEMORY_GROWTH, LINEAR_SLACK, SPEED_UP = 1.2, 1.25, 1.6
# Used where no data folder is given.
SENTENCES = [
    "My husband and I finally tried the bakery and it was sooo lovely!!",
    "honestly the queue was a bit long but we didn't mind",
    "The coffee was absolutely amazing, although the cups are pretty small tbh.",
    "Parking is a total nightmare on weekends.",
    "Dude, the bacon roll alone is worth getting out of bed for :)",
    "The music was too loud and nobody seemed to notice.",
]


def distinct_texts(sentences: list[str]) -> Iterator[str]:
    """Numbered, so that no cache of whole texts can help."""
    return (f"Visit {number}: {sentence}" for number, sentence in enumerate(cycle(sentences)))


def save(path: Path, texts: Iterator[str]) -> Path:
    columns, example = ["id", "stars", "text"], {"id": "", "stars": 1, "text": ""}
    table = NewTable(path.suffix[1:], columns, examples=[example])
    with path.open("wb") as stream, writing_new(stream, table) as write:
        for number, text in enumerate(texts):
            write({"id": f"{number:07}", "stars": number % 5 + 1, "text": text})
    return path


def measure_rewrite(source: Path, *arguments: str) -> dict[str, Any]:
    output = source.with_stem("out")
    command = ["-m", "unprofile", "rewrite", source, "-o", output, "--force", "--method", "plain"]
    usage = measure(*command, *arguments)
    with output.open("rb") as stream:
        return usage | {"digest": hashlib.file_digest(stream, "sha256").hexdigest()}


def time_cells(sentences: list[str], lengths: list[int]) -> list[float]:
    """CPU seconds for a CSV file of one cell. Start-up would drown them, so this is in process."""
    rewriter, seconds = Rewriter(method="plain"), []
    rewriter.rewrite(sentences)
    for length in lengths:
        text = " ".join(islice(distinct_texts(sentences), length // 10))[:length]
        with tempfile.TemporaryDirectory(dir=OUT) as folder:
            source = save(Path(folder, "in.csv"), iter([text]))
            started = time.process_time()
            rewrite_file(source, Path(folder, "out.csv"), rewriter.options)
            seconds.append(time.process_time() - started)
        print(f"  one cell of {length:,} characters: {seconds[-1]:.2f} s of CPU")
    return seconds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", default="jsonl", choices=["jsonl", "csv", "json", "parquet"])
    parser.add_argument("--only", choices=["rows", "cell", "workers"])
    parser.add_argument("--fresh", action="store_true", help="forget earlier measurements")


def main(arguments: argparse.Namespace) -> None:
    sentences = SENTENCES
    if arguments.data:
        sentences = column(read_rows(arguments.data / "yelp/dev.jsonl"))
    many, longest = (10_000, 100_000) if TRIAL else (1_000_000, 1_000_000)

    OUT.mkdir(parents=True, exist_ok=True)
    kind = "-yelp" if arguments.data else ""
    path = OUT / f"scale-{arguments.format}{kind}.json"
    results = json.loads(path.read_text()) if path.exists() and not arguments.fresh else {}

    def result(name: str, texts: Iterator[str], *flags: str) -> dict[str, Any]:
        if name not in results:
            with tempfile.TemporaryDirectory(dir=OUT) as folder:
                results[name] = measure_rewrite(
                    save(Path(folder, f"in.{arguments.format}"), texts), *flags
                )
            path.write_text(json.dumps(results, indent=1))
        found = results[name]
        print(
            f"  {name}: {found['seconds']:.1f} s, {found['CPU seconds']:.1f} s of CPU, "
            f"{found['peak MB']:.0f} MB"
        )
        return found

    def rows(count: int, workers: int = 1) -> dict[str, Any]:
        name = f"{count:,} rows" + (f", {workers} workers" if workers > 1 else "")
        return result(name, islice(distinct_texts(sentences), count), "--workers", str(workers))

    if arguments.only in (None, "rows"):
        start_up = rows(100)["CPU seconds"]
        small, large = rows(many // 10), rows(many)
        growth = large["peak MB"] / small["peak MB"]
        report("ten times the rows: peak memory, times", growth, high=MEMORY_GROWTH)
        ratio = (large["CPU seconds"] - start_up) / (small["CPU seconds"] - start_up) / 10
        report("ten times the rows: time a row, times", ratio, high=LINEAR_SLACK)
    if arguments.only in (None, "workers"):
        one, two = rows(many), rows(many, workers=2)
        report("two workers against one, times", one["seconds"] / two["seconds"], low=SPEED_UP)
        expect("their outputs", "equal" if one["digest"] == two["digest"] else "different", "equal")
    # Last, since a child's peak memory counts what this process held when it started.
    if arguments.only in (None, "cell"):
        small, large = time_cells(sentences, [longest // 4, longest])
        report("four times the cell: time a character, times", large / small / 4, high=LINEAR_SLACK)
