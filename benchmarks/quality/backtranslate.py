"""Does checked back-translation keep the meaning, and still reword? flan-t5-base on Yelp."""

import argparse
import json
import re
import time
from collections import Counter

import numpy as np

from benchmarks.common.figures import report
from benchmarks.common.judges import as_prose, meaning_kept, similarities
from benchmarks.common.rows import column, read_rows
from benchmarks.common.saving import OUT, TRIAL
from unprofile import Rewriter
from unprofile.text.english import FUNCTION_WORDS, lemmas

NEEDS = ["yelp"]


def has_new_word(rewrite: str, *sources: str) -> bool:
    """A changed tense or plural does not count as a new word."""
    known = set().union(*(forms for source in sources for forms in content_words(source)))
    return any(known.isdisjoint(forms) for forms in content_words(rewrite))


def content_words(text: str) -> list[set[str]]:
    """Each content word with its dictionary forms."""
    words = [w for w in re.findall(r"[a-z]{3,}", as_prose(text).lower()) if w not in FUNCTION_WORDS]
    return [{word}.union(*lemmas(word).values()) for word in words]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--split", choices=("test", "dev"), default="test")
    parser.add_argument("--rows", type=int, default=4 if TRIAL else 300)
    parser.add_argument("--method", default="backtranslate")


def main(arguments: argparse.Namespace) -> None:
    originals = column(read_rows(arguments.data / "yelp" / f"{arguments.split}.jsonl"))
    originals = originals[: arguments.rows]

    rewriter = Rewriter(
        method=arguments.method, translator="google/flan-t5-base", pivot="es,fr", mask="email"
    )
    started = time.process_time()
    results = rewriter.rewrite(originals)
    seconds = time.process_time() - started
    rewrites = [result.text for result in results]
    plain = [result.text for result in Rewriter(method="plain").rewrite(originals)]
    reworded = np.array(
        [
            has_new_word(rewrite, original, simple)
            for original, simple, rewrite in zip(originals, plain, rewrites, strict=True)
        ]
    )
    cosines, kept = similarities(originals, rewrites), meaning_kept(originals, rewrites)

    report("rows under similarity 0.6, %", 100 * np.mean(cosines < 0.6), high=3)
    report("meaning kept, %", 100 * kept.mean(), low=90)
    report("rows with a new content word, %", 100 * reworded.mean(), low=30)
    report("meaning kept in those rows, %", 100 * kept[reworded].sum() / max(1, reworded.sum()))
    report("mean similarity", cosines.mean())
    report("CPU seconds a row", seconds / len(originals))
    for outcome, count in Counter(f"{r.status} {r.reason}" for r in results).most_common():
        print(f"{count:5}  {outcome}")

    path = OUT / f"backtranslate-quality-{arguments.method}-{arguments.split}.jsonl"
    with path.open("w", encoding="utf-8") as file:
        for index, result in enumerate(results):
            scores = {"similarity": cosines[index], "kept": bool(kept[index])}
            texts = {"original": originals[index], "text": result.text, "reason": result.reason}
            print(json.dumps(texts | scores | {"reworded": bool(reworded[index])}), file=file)
    print(f"Rows are in {path}")
