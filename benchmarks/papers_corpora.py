"""Back-translation beside `neutral` on samples of the other corpora."""

import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yelp_protocol as protocol
from corpora import CORPORA, fitted, splits
from entrants import NEUTRAL, Entrant, Rows, back_translation, rewritten
from papers_yelp import cross_validated, text_measures
from saving import saved
from yelp_protocol import column, read_rows

from unprofile.profiles.ngrams import NgramClassifier

#: The rows in each sample, and the column that measures utility.
SAMPLES = {
    "tweets": (600, "sentiment"),
    "switchboard": (1000, "act"),
    "reddit": (300, "subreddit"),
    "blog": (60, None),
}
ENTRANTS = (NEUTRAL, back_translation("es"))
_TASK_ROWS = 20_000
_SIMILARITY_ROWS = 100


def score(data: Path, corpus: str, entrant: Entrant | None, scale: int) -> dict[str, Any]:
    size, task = SAMPLES[corpus]
    learned, held_out = splits(data, corpus, "test")[0]
    rows = _sample(held_out, size * scale)

    def rewrite(name: str, given: Rows) -> list[str]:
        if entrant is None:
            return column(given)
        profile = fitted(corpus, 0, learned) if entrant.fitted else None
        known = {"authors": "author"} if "author" in given[0] else {}
        return rewritten(f"{corpus}-{name}", entrant, profile, given, known)

    after = rewrite("sample", rows)
    scores = {"rows": len(rows), **cross_validated(rows, after, CORPORA[corpus][0][0])}
    if task:
        examples, tested, texts = learned, rows, after
        if task not in rows[0]:
            examples = read_rows(data / corpus / "task.jsonl")
            tested = _sample(read_rows(data / corpus / "task-test.jsonl"), len(rows) // 2)
            texts = rewrite("task", tested)
        examples = _sample(examples, _TASK_ROWS)
        reader = NgramClassifier().fit(column(examples), column(examples, task))
        scores["utility F1"] = protocol.macro_f1(column(tested, task), reader.predict(texts))
    return scores | text_measures(column(rows), after, _SIMILARITY_ROWS)


def _sample(rows: Rows, size: int) -> Rows:
    return random.Random(0).sample(rows, len(rows))[:size]


def run(data: Path, scale: int, wanted: Callable[[str], bool]) -> None:
    for corpus in SAMPLES:
        for entrant in (None, *ENTRANTS):
            if wanted(name := entrant.name if entrant else "original"):
                saved(
                    f"papers/{corpus}/{name}",
                    lambda corpus=corpus, entrant=entrant: score(data, corpus, entrant, scale),
                )
