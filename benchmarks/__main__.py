"""Usage: python -m benchmarks NAME [DATA] [--trial] [OPTIONS]

NAME is a benchmark below, a group such as `speed`, or `all`. `NAME --help` shows its options.
DATA is the folder of corpora, and `python -m benchmarks fetch DATA` puts Yelp in it.
Results are kept in benchmarks/out/. The exit status is 3 if a target was missed.
"""

import argparse
import ast
import importlib
import os
import subprocess
import sys
from pathlib import Path

from benchmarks import TRIAL_VARIABLE
from unprofile.errors import InputError, UnprofileError

ROOT = Path(__file__).parent
GROUPS = ("papers", "quality", "speed")
TARGET_MISSED = 3
OUTCOMES = {0: "done", InputError.exit_status: "could not start", TARGET_MISSED: "missed a target"}


def summaries() -> dict[str, str]:
    """Each benchmark's first line, read without loading its libraries."""
    paths = [path for group in GROUPS for path in sorted((ROOT / group).glob("[!_]*.py"))]
    docstrings = [ast.get_docstring(ast.parse(path.read_bytes())) or "" for path in paths]
    return {
        f"{path.parent.name}/{path.stem}": docstring.partition("\n")[0]
        for path, docstring in zip(paths, docstrings, strict=True)
    }


def common_parser(name: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        f"python -m benchmarks {name}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("data", nargs="?", type=Path, metavar="DATA", help="the folder of corpora")
    parser.add_argument("--trial", action="store_true", help="a tiny size, to see that it runs")
    return parser


def run_one(name: str, words: list[str]) -> int:
    if "--trial" in words:
        os.environ[TRIAL_VARIABLE] = "1"
    from benchmarks.common import figures

    benchmark = importlib.import_module(f"benchmarks.{name.replace('/', '.')}")
    parser = common_parser(name)
    parser.description = benchmark.__doc__
    if hasattr(benchmark, "add_arguments"):
        benchmark.add_arguments(parser)
    arguments = parser.parse_intermixed_args(words)
    for folder in getattr(benchmark, "NEEDS", ()):
        if not arguments.data or not (arguments.data / folder).is_dir():
            raise InputError(
                f"{name} needs DATA/{folder}.", "docs/results.md says what that folder holds."
            )
    benchmark.main(arguments)
    figures.save(name, words)
    return TARGET_MISSED if figures.any_missed() and not arguments.trial else 0


def run_each(names: list[str], words: list[str]) -> int:
    """One process each, so that no benchmark's memory or failure reaches the next."""
    statuses = {}
    for name in names:
        print(f"\n== {name}", flush=True)
        command = [sys.executable, "-m", "benchmarks", name, *words]
        statuses[name] = subprocess.call(command)
    print()
    for name, status in statuses.items():
        print(f"{name:24} {OUTCOMES.get(status, 'FAILED')}")
    if set(statuses.values()) - OUTCOMES.keys():
        return 1
    return max(statuses.values())


def main(words: list[str]) -> int:
    known = summaries()
    if not words or words[0] in ("list", "-h", "--help"):
        print(__doc__, *(f"{name:24} {line}" for name, line in known.items()), sep="\n")
        return 0
    name, *rest = words
    if name in known or name == "fetch":
        return run_one(name, rest)
    if name not in (*GROUPS, "all"):
        raise InputError(f"There is no benchmark {name!r}.", "`python -m benchmarks` lists them.")
    common_parser(name).parse_args(rest)
    return run_each([each for each in known if name in ("all", each.partition("/")[0])], rest)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except UnprofileError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_status)
