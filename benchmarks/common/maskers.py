"""Two tools that mask facts: as functions from texts to texts, and as whole processes."""

import argparse
import json
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.common.rows import column, read_rows
from benchmarks.common.timing import measure
from unprofile import Rewriter

Masker = Callable[[list[str]], list[str]]


def add_presidio_argument(parser: argparse.ArgumentParser) -> None:
    needs = "presidio-analyzer and spaCy's en_core_web_lg"
    parser.add_argument("--presidio", metavar="PYTHON", help=f"of an environment with {needs}")


def load_unprofile(**options: str) -> Masker:
    rewriter = Rewriter(**({"method": "none", "mask": "all", "seed": 0} | options))
    return lambda texts: [result.text for result in rewriter.rewrite(texts)]


def run_process(
    texts: list[str], presidio: str | None, *flags: str
) -> tuple[list[str], dict[str, float]]:
    """The masked texts and what the process cost: Presidio's, or else `unprofile rewrite`."""
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "in.jsonl"), Path(folder, "out.jsonl")
        source.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        if presidio:
            script = Path(__file__).with_name("with_presidio.py")
            cost = measure("-P", script, source, target, python=presidio)
        else:
            cost = measure("-m", "unprofile", "rewrite", source, "-o", target, *flags)
        return column(read_rows(target)), cost
