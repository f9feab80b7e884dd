"""`neutral,llm` beside `neutral`, on Yelp and Reddit, with a model that you serve.

Each answer is kept, so a run can be stopped and repeated. Speed counts the wall time of the rows'
first run; with --server-pid (Linux) it counts the CPU time of this process and the server.
"""

import argparse
import time
from collections import Counter
from functools import partial
from typing import Any

import psutil

from benchmarks.common.figures import report
from benchmarks.common.judges import cross_validated, edge_removed, similarities
from benchmarks.common.rows import Rows, column, read_rows, write_rows
from benchmarks.common.saving import OUT, TRIAL, saved
from unprofile import InputError, Rewriter
from unprofile.text.sentences import split_sentences

NEEDS = ["yelp", "reddit"]
#: Rows to a saved part.
PARTS = {"yelp": 50, "reddit": 5}
SIMILARITY_ROWS = 300


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--llm", help="the model's name")
    parser.add_argument("--llm-url", help="its server")
    parser.add_argument("--llm-tries", type=int, default=3)
    parser.add_argument("--server-pid", type=int)
    parser.add_argument("--split", choices=("test", "dev"), default="test")
    parser.add_argument("--yelp", type=int, default=50 if TRIAL else 1500, help="rows")
    parser.add_argument("--reddit", type=int, default=0 if TRIAL else 50, help="posts")


def clock(server_pid: int | None) -> float:
    if server_pid is None:
        return time.perf_counter()
    return time.process_time() + sum(psutil.Process(server_pid).cpu_times()[:2])


def run_part(
    first: Rewriter, chain: Rewriter, texts: list[str], server_pid: int | None
) -> dict[str, Any]:
    part: dict[str, Any] = {}
    for name, rewriter in (("neutral", first), ("neutral,llm", chain)):
        started = clock(server_pid)
        results = rewriter.rewrite(texts)
        part[name] = {"texts": [r.text for r in results], "seconds": clock(server_pid) - started}
    part["faults"] = [each.reason for result in results for each in result.fallbacks]
    return part


def report_corpus(corpus: str, rows: Rows, parts: list[dict[str, Any]]) -> None:
    before = column(rows)
    after = {
        name: [text for part in parts for text in part[name]["texts"]]
        for name in ("neutral", "neutral,llm")
    }
    sentences = sum(len(split_sentences(text)) for text in after["neutral"])
    faults = Counter(fault for part in parts for fault in part["faults"])
    report(f"{corpus}: sentences", sentences)
    report(f"{corpus}: accepted, %", 100 * (1 - faults.total() / sentences))
    reworded = sum(a != b for a, b in zip(*after.values(), strict=True))
    report(f"{corpus}: rows that the model changed, %", 100 * reworded / len(rows))
    print(*(f"{count:5}  {fault}" for fault, count in faults.most_common(6)), sep="\n")

    original = cross_validated(rows, before, "gender")["frozen"]
    report(f"{corpus}: attacker on the original", original)
    removed = {}
    for name, texts in after.items():
        scores = cross_validated(rows, texts, "gender")
        removed[name] = edge_removed(original, scores["retrained"]) if original != 50 else 0
        for kind in ("frozen", "retrained"):
            report(f"{corpus}, {name}: {kind}", scores[kind])
        print(f"  retrained interval: {scores['retrained interval']}")
        first = slice(SIMILARITY_ROWS)
        report(f"{corpus}, {name}: similarity", similarities(before[first], texts[first]).mean())
        seconds = sum(part[name]["seconds"] for part in parts)
        report(f"{corpus}, {name}: seconds a sentence", seconds / sentences)
    gain = removed["neutral,llm"] - removed["neutral"]
    report(f"{corpus}: more retrained edge removed", gain, low=5 if corpus == "yelp" else None)
    pairs = zip(before, *after.values(), strict=True)
    listing = (dict(zip(("original", *after), texts, strict=True)) for texts in pairs)
    print(f"Rows are in {write_rows(OUT / f'llm-{corpus}.jsonl', listing)}")


def main(arguments: argparse.Namespace) -> None:
    if not arguments.llm or not arguments.llm_url:
        raise InputError("It needs a served model.", "Give --llm and --llm-url.")
    settings = {name: getattr(arguments, name) for name in ("llm", "llm_url", "llm_tries")}
    first, chain = (
        Rewriter(mask="email", seed=0),
        Rewriter(method="neutral,llm", mask="email", seed=0, **settings),
    )
    paths = {"yelp": f"yelp/{arguments.split}.jsonl", "reddit": "reddit/posts.jsonl"}
    for corpus, size in PARTS.items():
        rows = read_rows(arguments.data / paths[corpus])
        count = getattr(arguments, corpus) // size * size
        # Reddit has one file, sorted by label. Each split takes its own posts, at even steps.
        step = len(rows) // max(count, 1) if corpus == "reddit" else 1
        offset = step // 2 if arguments.split == "test" else 0
        rows = rows[offset :: step or 1][:count]
        run = f"llm/{arguments.llm.replace('/', '-')}-{arguments.llm_tries}-{arguments.split}"
        parts = [
            saved(
                f"{run}/{corpus}-{start}",
                partial(
                    run_part, first, chain, column(rows[start : start + size]), arguments.server_pid
                ),
            )
            for start in range(0, count, size)
        ]
        if parts:
            report_corpus(corpus, rows, parts)
