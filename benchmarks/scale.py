"""Memory and time of `unprofile rewrite --method plain` as files, cells and workers grow.

Rows and workers are measured as whole processes. Those figures are kept, so an interrupted
benchmark goes on where it stopped; --fresh forgets them.
"""

import argparse
import hashlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from unprofile import Rewriter
from unprofile.run import rewrite_file
from unprofile.tables.convert import finishing, row_writer

OUT = Path(__file__).parent / "out"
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
    with path.open("wb") as stream:
        writer = row_writer(
            stream, path.suffix[1:], columns, defused=(), all_rows=lambda: [example]
        )
        with finishing(writer):
            for number, text in enumerate(texts):
                writer.write({"id": f"{number:07}", "stars": number % 5 + 1, "text": text})
    return path


def measure(source: Path, *arguments: str) -> dict[str, Any]:
    output = source.with_stem("out")
    command = [sys.executable, "-m", "unprofile", "rewrite", source, "-o", output, "--force"]
    started = time.perf_counter()
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen([*command, "--method", "plain", *arguments], stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            errors.seek(0)
            sys.exit(errors.read().decode())
    seconds = time.perf_counter() - started
    with output.open("rb") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
    return {
        "seconds": seconds,
        "cpu": usage.ru_utime + usage.ru_stime,
        "megabytes": usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
        "digest": digest,
    }


def time_cells(sentences: list[str], lengths: list[int]) -> list[float]:
    """CPU seconds for a CSV file of one cell. Start-up would drown them, so this is in process."""
    rewriter, seconds = Rewriter(method="plain"), []
    rewriter.rewrite(sentences)
    for length in lengths:
        text = " ".join(islice(distinct_texts(sentences), length // 10))[:length]
        with tempfile.TemporaryDirectory(dir=OUT) as folder:
            source = save(Path(folder, "in.csv"), iter([text]))
            started = time.process_time()
            rewrite_file(source, Path(folder, "out.csv"), rewriter=rewriter)
            seconds.append(time.process_time() - started)
        print(f"  one cell of {length:,} characters: {seconds[-1]:.2f} s of CPU")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, help="a folder with yelp/dev.jsonl")
    parser.add_argument("--trial", action="store_true", help="a fiftieth of the rows")
    parser.add_argument("--format", default="jsonl", choices=["jsonl", "csv", "json", "parquet"])
    parser.add_argument("--only", choices=["rows", "cell", "workers"])
    parser.add_argument("--fresh", action="store_true", help="forget earlier measurements")
    arguments = parser.parse_args()
    sentences = SENTENCES
    if arguments.data:
        lines = (arguments.data / "yelp" / "dev.jsonl").read_text().splitlines()
        sentences = [json.loads(line)["text"] for line in lines]
    many, longest = (20_000, 200_000) if arguments.trial else (1_000_000, 1_000_000)

    OUT.mkdir(exist_ok=True)
    kind = ("-trial" if arguments.trial else "") + ("-yelp" if arguments.data else "")
    saved = OUT / f"scale-{arguments.format}{kind}.json"
    results = json.loads(saved.read_text()) if saved.exists() and not arguments.fresh else {}

    def result(name: str, texts: Iterator[str], *flags: str) -> dict[str, Any]:
        if name not in results:
            with tempfile.TemporaryDirectory(dir=OUT) as folder:
                results[name] = measure(save(Path(folder, f"in.{arguments.format}"), texts), *flags)
            saved.write_text(json.dumps(results, indent=1))
        found = results[name]
        print(
            f"  {name}: {found['seconds']:.1f} s, {found['cpu']:.1f} s of CPU, "
            f"{found['megabytes']:.0f} MB"
        )
        return found

    def rows(count: int, workers: int = 1) -> dict[str, Any]:
        name = f"{count:,} rows" + (f", {workers} workers" if workers > 1 else "")
        return result(name, islice(distinct_texts(sentences), count), "--workers", str(workers))

    def show(name: str, figure: float, target: str, is_met: bool) -> None:
        print(f"{name}: {figure:.2f}x (target {target}): {'met' if is_met else 'MISSED'}")

    if arguments.only in (None, "rows"):
        start_up = rows(100)["cpu"]
        small, large = rows(many // 10), rows(many)
        growth = large["megabytes"] / small["megabytes"]
        show(
            "peak memory for ten times the rows",
            growth,
            f"<= {MEMORY_GROWTH}",
            growth <= MEMORY_GROWTH,
        )
        ratio = (large["cpu"] - start_up) / (small["cpu"] - start_up) / 10
        show(
            "time a row for ten times the rows", ratio, f"<= {LINEAR_SLACK}", ratio <= LINEAR_SLACK
        )
    if arguments.only in (None, "workers"):
        one, two = rows(many), rows(many, workers=2)
        speed_up = one["seconds"] / two["seconds"]
        show("two workers against one", speed_up, f">= {SPEED_UP}", speed_up >= SPEED_UP)
        print(f"their outputs are {'equal' if one['digest'] == two['digest'] else 'DIFFERENT'}")
    # Last, since a child's peak memory counts what this process held when it started.
    if arguments.only in (None, "cell"):
        small, large = time_cells(sentences, [longest // 4, longest])
        ratio = large / small / 4
        show(
            "time a character for four times the cell",
            ratio,
            f"<= {LINEAR_SLACK}",
            ratio <= LINEAR_SLACK,
        )


if __name__ == "__main__":
    main()
