"""Score a label-blind method by the Yelp protocol, beside its targets.

With --encoder, a fine-tuned transformer that guided nothing attacks it too.
"""

import argparse
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from sklearn.metrics import balanced_accuracy_score

from benchmarks.common import judges
from benchmarks.common.figures import report
from benchmarks.common.finetuned import ENCODER, Predictor, finetuned
from benchmarks.common.judges import accuracy, edge_removed
from benchmarks.common.rows import Rows, column, read_rows
from benchmarks.common.saving import OUT
from unprofile import Rewriter, UnprofileError
from unprofile.profiles.ngrams import NgramClassifier, normalise

NEEDS = ["yelp"]
#: Edge removed (frozen, retrained) and similarity.
TARGETS = {
    "plain": (20, 12, 0.92),
    "neutral": (32, 22, 0.88),
    "neutral-profile": (60, 26, 0.85),
}


def rewritten(rewriter: Rewriter, texts: list[str], path: Path, reuse: bool) -> list[str]:
    if reuse and path.exists():
        return json.loads(path.read_text())
    outputs = []
    for start in range(0, len(texts), 500):
        outputs += [result.text for result in rewriter.rewrite(texts[start : start + 500])]
    path.write_text(json.dumps(outputs))
    return outputs


def report_attacks(
    name: str,
    train: Callable[[list[str], list[str]], Predictor],
    attack: Rows,
    test: Rows,
    after: tuple[list[str], list[str]],
    targets: tuple[float | None, float | None] = (None, None),
) -> None:
    """`after` holds the rewrites of `attack` and of `test`; `targets` is frozen, retrained."""

    def score(attacker: Predictor, texts: list[str]) -> float:
        return 100 * balanced_accuracy_score(column(test, "gender"), attacker(texts))

    labels = column(attack, "gender")
    attackers = {"frozen": train(column(attack), labels), "retrained": train(after[0], labels)}
    original = score(attackers["frozen"], column(test))
    report(f"{name} on the original", original)
    for (kind, attacker), target in zip(attackers.items(), targets, strict=True):
        report(f"{name}, {kind}", result := score(attacker, after[1]))
        report(f"  {kind}: edge removed, %", edge_removed(original, result), low=target)


def ngram_attacker(texts: list[str], labels: list[str]) -> Predictor:
    return NgramClassifier().fit(texts, labels).predict


def report_grammar(before: list[str], after: list[str]) -> None:
    try:
        original, rewrite = judges.grammar_rate(before), judges.grammar_rate(after)
    except UnprofileError as error:
        print(f"GAR is not measured. {error}")
        return
    report("GAR of the original", original)
    report("GAR, points lost", original - rewrite, high=5)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--method", default="neutral")
    parser.add_argument("--profile")
    parser.add_argument("--strength", default="standard")
    parser.add_argument("--mask", default="", help="default: as with no option")
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    parser.add_argument("--encoder", nargs="?", const=ENCODER, help=f"alone, it is {ENCODER}")
    parser.add_argument("--top-layers", type=int, help="how many to fine-tune; default: all")
    parser.add_argument("--reuse", action="store_true", help="keep an earlier run's rewrites")


def main(arguments: argparse.Namespace) -> None:

    name = arguments.method + "-profile" * bool(arguments.profile)
    targets = TARGETS.get(name) if arguments.strength == "standard" else None
    frozen_target, retrained_target, similarity_target = targets or [None] * 3
    rewriter = Rewriter(
        method=arguments.method,
        profile=arguments.profile,
        strength=arguments.strength,
        mask=arguments.mask,
        seed=0,
    )
    test, attack, task = (
        read_rows(arguments.data / f"yelp/{part}.jsonl")
        for part in (arguments.split, "attack", "task")
    )
    before = column(test)
    OUT.mkdir(parents=True, exist_ok=True)
    after, attack_after = (
        rewritten(
            rewriter,
            column(rows),
            OUT / f"yelp-{name}-{arguments.strength}-{arguments.mask}-{part}.json",
            arguments.reuse,
        )
        for rows, part in ((test, arguments.split), (attack, "attack"))
    )
    texts = attack, test, (attack_after, after)
    report_attacks("n-grams", ngram_attacker, *texts, (frozen_target, retrained_target))
    if arguments.encoder:
        train = partial(finetuned, arguments.encoder, top_layers=arguments.top_layers)
        report_attacks("fine-tuned", train, *texts)
    unchanged = sum(normalise(a) == normalise(b) for a, b in zip(before, after, strict=True))
    report("rows with the same words, %", 100 * unchanged / len(before))

    sentiments = column(test, "sentiment")
    reader = NgramClassifier().fit(column(task), column(task, "sentiment"))
    kept = accuracy(reader, after, sentiments) / accuracy(reader, before, sentiments)
    report("sentiment kept, %", 100 * kept, low=97)
    rows = slice(judges.SIMILARITY_ROWS)
    similarity = judges.similarities(before[rows], after[rows]).mean()
    report("similarity", similarity, low=similarity_target)
    rows = slice(judges.MEANING_ROWS)
    report("meaning kept, %", 100 * judges.meaning_kept(before[rows], after[rows]).mean(), low=90)
    added = judges.fluency_loss(after[rows]) - judges.fluency_loss(before[rows])
    report("GPT-2 loss added", added, high=0.25)
    report_grammar(before, after)
