"""Every method on Yelp, by the measures of Adelani et al. and by the Yelp protocol."""

import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import yelp_protocol as protocol
from entrants import NEUTRAL, Entrant, Rows, back_translation, profile, rewritten
from finetuned import Predictor, finetuned
from published import WORD_LEVEL
from saving import saved
from yelp_protocol import accuracy, column, read_rows

from unprofile import Rewriter
from unprofile.audit import audit
from unprofile.profiles.ngrams import NgramClassifier, normalise
from unprofile.registry import METHODS, TRAINED

#: How many rows of `fit` a trained baseline learns from, and of `task` the fine-tuned reader.
TRAINING_ROWS = 20_000
#: Back-translation is too slow for `attack`, so it is cross-validated on this much of `test`.
SAMPLE_ROWS = 1500
CHECKED = Entrant("plain,backtranslate", {"method": "plain,backtranslate", "pivot": "es,fr"})


def entrants() -> list[Entrant]:
    found = [Entrant("plain", {"method": "plain"}), Entrant("neutral"), NEUTRAL]
    found += [
        Entrant(f"neutral, profile, {strength}", {"strength": strength}, "neutral")
        for strength in ("light", "strong")
    ]
    for name in [*TRAINED, *WORD_LEVEL]:
        fitted = name if name in TRAINED else "word2vec"
        if METHODS[name].reads_labels:
            found.append(Entrant(f"{name}, reads label", {"method": name}, fitted, True))
        found.append(Entrant(name, {"method": name}, fitted))
    return found


def sample_entrants() -> list[Entrant]:
    return [NEUTRAL, *map(back_translation, ("es", "fr")), CHECKED]


class Yelp:
    def __init__(self, data: Path, encoder: str, split: str = "test") -> None:
        self._folder, self._encoder, self._split = data / "yelp", encoder, split
        self._test, self._attack, self._task = map(self._read, (split, "attack", "task"))

    def score(self, entrant: Entrant | None) -> dict[str, float]:
        """None stands for the original text."""
        after = self._rewritten(entrant, self._split, self._test)
        attack = self._rewritten(entrant, "attack", self._attack)
        retrained = NgramClassifier().fit(attack, column(self._attack, "gender"))
        genders = column(self._test, "gender")
        return {
            "frozen": accuracy(self._frozen, after, genders),
            "retrained": accuracy(retrained, after, genders),
            **self._measures(self._test, after),
        }

    def score_sample(self, entrant: Entrant | None) -> dict[str, float]:
        rows = self._test[:SAMPLE_ROWS]
        after = self._rewritten(entrant, self._split, rows)
        return cross_validated(rows, after, "gender") | self._measures(rows, after)

    def speed(self, entrant: Entrant) -> float:
        """Sentences a second, with the models loaded and nothing remembered."""
        rewriter = Rewriter(profile=self.profile(entrant), seed=0, **entrant.settings)
        rewriter.rewrite(["Models load on first use, so my wife said that this is not timed!"])
        done, size, started = 0, 250, time.perf_counter()
        while done < len(self._test) and time.perf_counter() - started < 3:
            done += len(rewriter.rewrite(column(self._test[done : done + size])))
            size *= 2
        return done / (time.perf_counter() - started)

    def profile(self, entrant: Entrant) -> Path | None:
        if entrant.fitted is None:
            return None
        rows, settings = self._read("fit"), {"task": "sentiment", "task_data": self._task}
        if entrant.fitted in TRAINED:
            rows, settings = rows[:TRAINING_ROWS], {}
        return profile(f"yelp-{entrant.fitted}", rows, "gender", method=entrant.fitted, **settings)

    def _read(self, part: str) -> Rows:
        return read_rows(self._folder / f"{part}.jsonl")

    def _rewritten(self, entrant: Entrant | None, part: str, rows: Rows) -> list[str]:
        if entrant is None:
            return column(rows)
        # Never the task label: `attack` has none, and both sides must be rewritten alike.
        known = {"labels": "gender"} if entrant.reads_label else {}
        return rewritten(f"yelp-{part}", entrant, self.profile(entrant), rows, known)

    def _measures(self, rows: Rows, after: list[str]) -> dict[str, float]:
        before, first = column(rows), slice(protocol.MEANING_ROWS)
        attacker, reader = self._finetuned
        meaning = protocol.meaning_kept(before[first], after[first])
        return {
            "attribute F1": protocol.macro_f1(column(rows, "gender"), attacker(after)),
            "utility F1": protocol.macro_f1(column(rows, "sentiment"), reader(after)),
            "meaning": 100 * meaning.mean(),
            "METEOR, other row": protocol.meteor(before[1:500], after[:499]),
            **text_measures(before, after, protocol.SIMILARITY_ROWS),
        }

    @cached_property
    def _frozen(self) -> NgramClassifier:
        return NgramClassifier().fit(column(self._attack), column(self._attack, "gender"))

    @cached_property
    def _finetuned(self) -> list[Predictor]:
        return [
            finetuned(name, self._encoder, column(rows), column(rows, name))
            for name, rows in (("gender", self._attack), ("sentiment", self._task[:TRAINING_ROWS]))
        ]


def cross_validated(rows: Rows, after: list[str], attribute: str) -> dict[str, Any]:
    """The audit's n-gram attackers, in folds by author."""
    author = "author" if "author" in rows[0] else None
    report = audit(rows, after, attribute=attribute, author=author, neural=False)
    found = report.to_dict(text=False)["attribute"]
    return {
        "frozen": found["frozen"]["balanced_accuracy"],
        "retrained": found["retrained"]["balanced_accuracy"],
        "retrained interval": found["retrained"]["interval"],
        "attribute F1": found["frozen"]["f1"],
    }


def text_measures(before: list[str], after: list[str], similarity_rows: int) -> dict[str, float]:
    first = slice(similarity_rows)
    changed = [normalise(a) != normalise(b) for a, b in zip(before, after, strict=True)]
    return {
        "METEOR": protocol.meteor(before, after),
        "GAR": protocol.grammar_rate(after),
        "similarity": float(protocol.similarities(before[first], after[first]).mean()),
        "changed": 100 * float(np.mean(changed)),
    }


def run(yelp: Yelp, part: str, wanted: Callable[[str], bool]) -> None:
    everyone = {each.name: each for each in [*entrants(), *sample_entrants()]}.values()
    measure, field = {
        "yelp": (yelp.score, [None, *entrants()]),
        "yelp-sample": (yelp.score_sample, [None, *sample_entrants()]),
        "speed": (yelp.speed, [each for each in everyone if not each.reads_label]),
    }[part]
    for entrant in field:
        if wanted(name := entrant.name if entrant else "original"):
            saved(f"papers/{part}/{name}", lambda entrant=entrant: measure(entrant))
