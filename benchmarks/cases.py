"""Check hard inputs: each output must match every `keep` pattern and no `absent` one.

Usage: python benchmarks/cases.py CASES.jsonl [METHOD ...] [--profile DIR]
"""

import argparse
import re
import sys
from pathlib import Path

from yelp_protocol import column, read_rows

import unprofile


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("methods", nargs="*", default=["plain", "neutral", "plain,backtranslate"])
    parser.add_argument("--profile")
    arguments = parser.parse_args()
    cases, failures = read_rows(arguments.cases), 0
    for method in arguments.methods:
        results = unprofile.rewrite(column(cases), method=method, profile=arguments.profile)
        failed = [
            f"  {case['id']}: {result.text[:200]!r}"
            for case, result in zip(cases, results, strict=True)
            if not all(re.search(pattern, result.text) for pattern in case["keep"])
            or any(re.search(pattern, result.text) for pattern in case["absent"])
        ]
        print(f"{method}: {len(cases) - len(failed)} of {len(cases)} hold", *failed, sep="\n")
        failures += len(failed)
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
