"""Time and memory of the default audit on 2,000 Reddit posts, and on ten times as many."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from saving import OUT
from yelp_protocol import read_rows, report


def enlarged(rows: list[dict], times: int) -> list[dict]:
    """Copies by new authors with their words shuffled, since exact copies are counted only once."""
    result = list(rows)
    for copy in range(1, times):
        for number, row in enumerate(rows):
            words = row["text"].split()
            random.Random(f"{copy} {number}").shuffle(words)
            result.append(row | {"text": " ".join(words), "author": f"{row['author']}-{copy}"})
    return result


def measure(posts: list[dict], rewrites: list[dict]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("original.jsonl", "rewritten.jsonl")]
        for path, rows in zip(files, (posts, rewrites), strict=True):
            path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        result = Path(folder, "audit.json")
        command = [sys.executable, "-m", "unprofile", "audit", *files, "--json", result]
        command += ["--html", Path(folder, "audit.html")]
        command += ["--attribute", "gender", "--task", "subreddit", "--author", "author"]
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            sys.exit("The audit failed.")
        for name, metric in json.loads(result.read_text())["cost"].items():
            if metric["value"] is None:
                print(f"{name} was not measured, so this time is too low: {metric['fix']}")
    cpu = usage.ru_utime + usage.ru_stime
    return {"seconds": seconds, "CPU seconds": cpu, "peak MB": usage.ru_maxrss / 1024}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds reddit/")
    parser.add_argument("--times", type=int, default=10, help="1 runs only the 2,000 posts")
    parser.add_argument("--warm", action="store_true", help="first fetch and convert the models")
    args = parser.parse_args()
    both = [read_rows(args.data / f"reddit/{name}.jsonl") for name in ("posts", "published-sim60")]
    if args.warm:
        measure(*(rows[::10] for rows in both))
    results = {"1": measure(*both)}
    for name, value in results["1"].items():
        report(f"2,000 posts, {name}", value, high=60 if name == "seconds" else None)
    if args.times > 1:
        results[str(args.times)] = large = measure(*(enlarged(rows, args.times) for rows in both))
        for name, value in large.items():
            report(f"{args.times} times the posts, {name}", value)
            report("  as a multiple", value / results["1"][name], high=1.2 * args.times)
    OUT.mkdir(exist_ok=True)
    (OUT / "audit-speed.json").write_text(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
