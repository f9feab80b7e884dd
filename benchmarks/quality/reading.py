"""Draw changed sentences from whole posts for someone to read, and score their labels.

The first run writes a sheet for each corpus. Fill in `label` with ok, awkward or bad (ungrammatical
or changed in meaning), and run it again with the same seed. Another seed draws from posts that no
earlier sheet has used.
"""

import argparse
import csv
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.common.figures import report
from benchmarks.common.rows import column, read_rows
from benchmarks.common.saving import OUT, TRIAL
from unprofile import Rewrite, Rewriter
from unprofile.profiles.ngrams import normalise
from unprofile.text.edits import apply_edits
from unprofile.text.sentences import split_sentences

NEEDS = ["reddit", "blog", "synthpai"]
CORPORA = ["reddit/posts", "blog/dev", "synthpai/comments"]
SENTENCES = 10 if TRIAL else 200
#: So that one long post cannot fill the sample.
PER_TEXT = 2


def changed_sentences(text: str, result: Rewrite) -> Iterator[tuple[str, str]]:
    """Each sentence that differs in more than case and spacing, before and after."""
    for start, end in split_sentences(text):
        edits = [edit for edit in result.edits if start <= edit.start <= end]
        end = max([end, *(edit.end for edit in edits)])
        moved = [replace(edit, start=edit.start - start, end=edit.end - start) for edit in edits]
        before, after = text[start:end], apply_edits(text[start:end], moved)
        if normalise(before) != normalise(after):
            yield before, after


def read_sheet(sheet: Path) -> list[dict[str, str]]:
    with sheet.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def write_sheet(sheet: Path, pairs: list[tuple[str, str]]) -> None:
    sheet.parent.mkdir(parents=True, exist_ok=True)
    with sheet.open("w", encoding="utf-8", newline="") as lines:
        rows = [("before", "after", "label"), *((*pair, "") for pair in pairs)]
        csv.writer(lines).writerows(rows)


def draw(rewriter: Rewriter, texts: list[str], seed: int) -> list[tuple[str, str]]:
    rng, pairs = random.Random(seed), []
    for text in rng.sample(texts, len(texts)):
        changed = list(changed_sentences(text, rewriter.rewrite([text])[0]))
        pairs += rng.sample(changed, min(PER_TEXT, len(changed)))
        if len(pairs) >= SENTENCES:
            break
    return pairs[:SENTENCES]


def score(corpus: str, sheet: Path) -> None:
    labels = Counter(row["label"].strip().lower() for row in read_sheet(sheet))
    if labels.keys() - {"ok", "awkward", "bad"}:
        print(f"Label every row of {sheet} as ok, awkward or bad.")
        return
    report(f"{corpus}: bad, %", 100 * labels["bad"] / labels.total(), high=1)
    report(f"{corpus}: awkward, %", 100 * labels["awkward"] / labels.total(), high=3)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0)


def main(arguments: argparse.Namespace) -> None:
    rewriter = Rewriter(mask="email")
    for corpus in CORPORA:
        sheet = OUT / "reading" / f"{corpus.partition('/')[0]}-{arguments.seed}.csv"
        if not sheet.exists():
            # Rules are tuned on the even rows.
            texts = column(read_rows(arguments.data / f"{corpus}.jsonl"))[1::2]
            seen = {row["before"] for old in sheet.parent.glob("*.csv") for row in read_sheet(old)}
            long_seen = [sentence for sentence in seen if len(sentence) > 20]
            texts = [text for text in texts if not any(old in text for old in long_seen)]
            write_sheet(sheet, draw(rewriter, texts, arguments.seed))
        score(corpus, sheet)
