"""Hard inputs: each output must match every `keep` pattern and no `absent` one.

DATA is the file of cases, or a folder that holds cases.jsonl.
"""

import argparse
import re
from pathlib import Path

import unprofile
from benchmarks.common.figures import report
from benchmarks.common.rows import column, read_rows
from benchmarks.common.saving import TRIAL

METHODS = ["plain", "neutral", "plain,backtranslate"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--method", action="append", help=f"default: {' '.join(METHODS)}")
    parser.add_argument("--profile")


def main(arguments: argparse.Namespace) -> None:
    path = arguments.data or Path()
    cases = read_rows(path / "cases.jsonl" if path.is_dir() else path)
    for method in arguments.method or (METHODS[:2] if TRIAL else METHODS):
        results = unprofile.rewrite(
            column(cases), method=method, mask="email", profile=arguments.profile
        )
        failed = [
            f"  {case['id']}: {result.text[:200]!r}"
            for case, result in zip(cases, results, strict=True)
            if not all(re.search(pattern, result.text) for pattern in case["keep"])
            or any(re.search(pattern, result.text) for pattern in case["absent"])
        ]
        report(f"{method}: cases that hold", len(cases) - len(failed), low=len(cases))
        for line in failed:
            print(line)
