"""Back-translation beside `neutral` on samples of the other corpora, as in Adelani et al."""

import argparse
import random
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.common import judges
from benchmarks.common.entrants import (
    ATTRIBUTES,
    NEUTRAL,
    Entrant,
    back_translation,
    corpus_profile,
    rewritten,
)
from benchmarks.common.judges import cross_validated, text_measures
from benchmarks.common.rows import Rows, column, read_rows, splits
from benchmarks.common.saving import TRIAL
from benchmarks.papers import _published, _running, _tables
from unprofile.profiles.ngrams import NgramClassifier

#: The rows in each sample, and the column that measures utility.
SAMPLES = {
    "tweets": (600, "sentiment"),
    "switchboard": (1000, "act"),
    "reddit": (300, "subreddit"),
    "blog": (60, None),
}
NEEDS = list(SAMPLES)
PRINTED = {"tweets": _published.DIAL, "switchboard": _published.VERBMOBIL}
ENTRANTS = (NEUTRAL, back_translation("es"))
_TASK_ROWS = 20_000
_SIMILARITY_ROWS = 8 if TRIAL else 100


def score(data: Path, corpus: str, scale: int, entrant: Entrant | None) -> dict[str, Any]:
    size, task = SAMPLES[corpus]
    learned, held_out = splits(data, corpus, "test")[0]
    rows = _sample(held_out, 60 if TRIAL else size * scale)

    def rewrite(name: str, given: Rows) -> list[str]:
        if entrant is None:
            return column(given)
        profile = corpus_profile(corpus, 0, learned) if entrant.fitted else None
        known = {"authors": "author"} if "author" in given[0] else {}
        return rewritten(f"{corpus}-{name}", entrant, profile, given, known)

    after = rewrite("sample", rows)
    scores = {"rows": len(rows), **cross_validated(rows, after, ATTRIBUTES[corpus][0])}
    if task:
        examples, tested, texts = learned, rows, after
        if task not in rows[0]:
            examples = read_rows(data / corpus / "task.jsonl")
            tested = _sample(read_rows(data / corpus / "task-test.jsonl"), len(rows) // 2)
            texts = rewrite("task", tested)
        examples = _sample(examples, _TASK_ROWS)
        reader = NgramClassifier().fit(column(examples), column(examples, task))
        scores["utility F1"] = judges.macro_f1(column(tested, task), reader.predict(texts))
    return scores | text_measures(column(rows), after, _SIMILARITY_ROWS)


def _sample(rows: Rows, size: int) -> Rows:
    return random.Random(0).sample(rows, len(rows))[:size]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scale", type=int, default=1, help="multiplies the samples' sizes")
    _running.add_only(parser)


def main(arguments: argparse.Namespace) -> None:
    _running.begin("corpora", scale=arguments.scale)
    judges.grammar_judge(arguments.data)
    only = arguments.only or (["original", NEUTRAL.name] if TRIAL else None)
    sections = []
    for corpus in SAMPLES:
        scorer = partial(score, arguments.data, corpus, arguments.scale)
        _running.measure_each(corpus, [None, *ENTRANTS], scorer, only)
        if scores := _tables.load(corpus, ENTRANTS):
            sections += [f"## {corpus}, {next(iter(scores.values()))['rows']:,} rows"]
            sections += [_tables.scores_table(scores, {})]
            sections += [_tables.printed_table(scores, PRINTED.get(corpus, {}))]
    _tables.write("samples", sections)
