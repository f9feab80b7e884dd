"""Draw 100 sentences in which `--mask-as general` wrote vaguer words, for someone to read.

Label the sheet as for quality/reading, with bad for one that is false or ungrammatical.
"""

import argparse
import random
from collections import Counter

from benchmarks.common.figures import report
from benchmarks.common.rows import column, read_rows
from benchmarks.common.saving import OUT, TRIAL
from benchmarks.quality.reading import changed_sentences, read_sheet, write_sheet
from unprofile import Rewriter

NEEDS = ["blog", "switchboard", "tweets"]
SHARES = {"blog/test": 50, "switchboard/test": 30, "tweets/train": 20}


def draw(rewriter: Rewriter, texts: list[str], count: int) -> list[tuple[str, str]]:
    pairs = []
    for text in texts:
        result = rewriter.rewrite([text])[0]
        vaguer = [edit.before for edit in result.edits if edit.reason.startswith("generalised")]
        changed = changed_sentences(text, result)
        pairs += [pair for pair in changed if any(words in pair[0] for words in vaguer)][:1]
        if len(pairs) == count:
            break
    return pairs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0)


def main(arguments: argparse.Namespace) -> None:
    sheet, rng = OUT / f"general-{arguments.seed}.csv", random.Random(arguments.seed)
    if not sheet.exists():
        rewriter, pairs = Rewriter(method="none", mask="all", mask_as="general"), []
        for corpus, count in SHARES.items():
            texts = column(read_rows(arguments.data / f"{corpus}.jsonl"))
            pairs += draw(rewriter, rng.sample(texts, len(texts)), 2 if TRIAL else count)
        write_sheet(sheet, pairs)
    labels = Counter(row["label"].strip().lower() for row in read_sheet(sheet))
    if labels.keys() - {"ok", "awkward", "bad"}:
        print(f"Label every row of {sheet} as ok, awkward or bad.")
    else:
        report("true and grammatical, %", 100 - 100 * labels["bad"] / labels.total(), low=95)
