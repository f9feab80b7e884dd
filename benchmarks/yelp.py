"""Score a label-blind method by the Yelp protocol, beside its targets.

Usage: python benchmarks/yelp.py DATA [--method M] [--profile DIR] [--strength S] [--split dev]
"""

import argparse
import json
import resource
import time
from pathlib import Path

import yelp_protocol as protocol
from saving import OUT
from yelp_protocol import accuracy, column, edge_removed, read_rows, report

from unprofile import Rewriter, Status, UnprofileError
from unprofile.profiles.ngrams import NgramClassifier

#: Edge removed (frozen, retrained), similarity and sentences a second.
TARGETS = {
    "plain": (20, 14, 0.92, 3000),
    "neutral": (32, 20, 0.88, 40),
    "neutral-profile": (60, 30, 0.85, 40),
}


def rewritten(rewriter: Rewriter, texts: list[str], path: Path, reuse: bool) -> list[str]:
    if reuse and path.exists():
        return json.loads(path.read_text())
    outputs = []
    for start in range(0, len(texts), 500):
        outputs += [result.text for result in rewriter.rewrite(texts[start : start + 500])]
    path.write_text(json.dumps(outputs))
    return outputs


def report_speed(rewriter: Rewriter, texts: list[str], target: float | None) -> None:
    rewriter.rewrite(["The tables load on first use, so this sentence was really not timed!"])
    started = time.perf_counter()
    results = rewriter.rewrite(texts)
    report("sentences a second", len(texts) / (time.perf_counter() - started), low=target)
    report("peak memory, MB", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, high=2000)
    unchanged = sum(result.status is not Status.REWRITTEN for result in results)
    report("rows not rewritten, %", 100 * unchanged / len(texts))


def report_grammar(before: list[str], after: list[str]) -> None:
    try:
        original, rewrite = protocol.grammar_rate(before), protocol.grammar_rate(after)
    except UnprofileError as error:
        print(f"GAR is not measured. {error}")
        return
    report("GAR of the original", original)
    report("GAR, points lost", original - rewrite, high=5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--method", default="neutral")
    parser.add_argument("--profile")
    parser.add_argument("--strength", default="standard")
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    parser.add_argument("--speed", action="store_true", help="measure only speed and memory")
    parser.add_argument("--reuse", action="store_true", help="keep an earlier run's rewrites")
    arguments = parser.parse_args()

    name = arguments.method + "-profile" * bool(arguments.profile)
    targets = TARGETS.get(name) if arguments.strength == "standard" else None
    frozen_target, retrained_target, similarity_target, speed_target = targets or [None] * 4
    rewriter = Rewriter(
        method=arguments.method, profile=arguments.profile, strength=arguments.strength, seed=0
    )
    test, attack, task = (
        read_rows(arguments.data / f"yelp/{part}.jsonl")
        for part in (arguments.split, "attack", "task")
    )
    before = column(test)
    if arguments.speed:
        report_speed(rewriter, before, speed_target)
        return

    OUT.mkdir(exist_ok=True)
    after, attack_after = (
        rewritten(
            rewriter,
            column(rows),
            OUT / f"yelp-{name}-{arguments.strength}-{part}.json",
            arguments.reuse,
        )
        for rows, part in ((test, arguments.split), (attack, "attack"))
    )
    genders, sentiments = column(test, "gender"), column(test, "sentiment")
    frozen = NgramClassifier().fit(column(attack), column(attack, "gender"))
    retrained = NgramClassifier().fit(attack_after, column(attack, "gender"))
    original = accuracy(frozen, before, genders)
    report("attacker on the original", original)
    for kind, attacker, target in (
        ("frozen", frozen, frozen_target),
        ("retrained", retrained, retrained_target),
    ):
        score = accuracy(attacker, after, genders)
        report(f"{kind} attacker", score)
        report(f"{kind}: edge removed, %", edge_removed(original, score), low=target)

    reader = NgramClassifier().fit(column(task), column(task, "sentiment"))
    kept = accuracy(reader, after, sentiments) / accuracy(reader, before, sentiments)
    report("sentiment kept, %", 100 * kept, low=97)
    rows = slice(protocol.SIMILARITY_ROWS)
    similarity = protocol.similarities(before[rows], after[rows]).mean()
    report("similarity", similarity, low=similarity_target)
    rows = slice(protocol.MEANING_ROWS)
    report("meaning kept, %", 100 * protocol.meaning_kept(before[rows], after[rows]).mean(), low=90)
    added = protocol.fluency_loss(after[rows]) - protocol.fluency_loss(before[rows])
    report("GPT-2 loss added", added, high=0.25)
    report_grammar(before, after)


if __name__ == "__main__":
    main()
