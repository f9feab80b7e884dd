"""Every method on Yelp, beside Table 4 of Adelani et al.

Each result is saved as it comes, so the same command resumes. Tables and plots go to
benchmarks/out/papers/. Run nothing else during the part `speed`.
"""

import argparse
from functools import cached_property
from pathlib import Path

from benchmarks.common import judges
from benchmarks.common.entrants import NEUTRAL, Entrant, back_translation, profile, rewritten
from benchmarks.common.figures import report
from benchmarks.common.finetuned import ENCODER, Predictor, finetuned
from benchmarks.common.judges import accuracy, cross_validated, text_measures
from benchmarks.common.rows import Rows, column, read_rows
from benchmarks.common.saving import TRIAL
from benchmarks.common.timing import throughput
from benchmarks.papers import _published, _running, _tables
from unprofile.profiles.ngrams import NgramClassifier
from unprofile.registry import METHODS, TRAINED

NEEDS = ["yelp"]
#: How many rows of `fit` a trained baseline learns from, and of `task` the fine-tuned reader.
TRAINING_ROWS = 20_000
#: Back-translation is too slow for `attack`, so it is cross-validated on this much of `test`.
SAMPLE_ROWS = 60 if TRIAL else 1500
PARTS = ("yelp", "yelp-sample", "speed")
CHECKED = Entrant("plain,backtranslate", {"method": "plain,backtranslate", "pivot": "es,fr"})


def entrants() -> list[Entrant]:
    found = [Entrant("plain", {"method": "plain"}), Entrant("neutral"), NEUTRAL]
    found += [
        Entrant(f"neutral, profile, {strength}", {"strength": strength}, "neutral")
        for strength in ("light", "strong")
    ]
    for name in [*TRAINED, *_published.WORD_LEVEL]:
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
        rewriter = entrant.rewriter(self.profile(entrant))
        return throughput(rewriter, column(self._test), seconds=3)["sentences a second"]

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
        before, first = column(rows), slice(judges.MEANING_ROWS)
        attacker, reader = self._finetuned
        meaning = judges.meaning_kept(before[first], after[first])
        return {
            "attribute F1": judges.macro_f1(column(rows, "gender"), attacker(after)),
            "utility F1": judges.macro_f1(column(rows, "sentiment"), reader(after)),
            "meaning": 100 * meaning.mean(),
            "METEOR, other row": judges.meteor(before[1:500], after[:500][:-1]),
            **text_measures(before, after, judges.SIMILARITY_ROWS),
        }

    @cached_property
    def _frozen(self) -> NgramClassifier:
        return NgramClassifier().fit(column(self._attack), column(self._attack, "gender"))

    @cached_property
    def _finetuned(self) -> list[Predictor]:
        return [
            finetuned(self._encoder, column(rows), column(rows, name))
            for name, rows in (("gender", self._attack), ("sentiment", self._task[:TRAINING_ROWS]))
        ]


def tables() -> list[str]:
    """A result that has not been measured yet is left out."""
    whole, sample = _tables.load("yelp", entrants()), _tables.load("yelp-sample", sample_entrants())
    speeds = _tables.load("speed", [*entrants(), *sample_entrants()])
    sections = []
    for title, scores in (("Yelp", whole), ("Yelp sample", sample)):
        if scores:
            sections += [f"## {title}", _tables.scores_table(scores, speeds)]
            sections += [_tables.printed_table(scores, _published.YELP), _tables.verdict(scores)]
    if "original" in whole:
        sections += ["## Trained baselines", _tables.learning_table(whole)]
        _tables.plot_trade_off(whole)
    return sections


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--part", action="append", choices=[*PARTS, "tables"], help="default: all")
    parser.add_argument("--encoder", default=ENCODER, help="for the fine-tuned classifiers")
    _running.add_only(parser)


def main(arguments: argparse.Namespace) -> None:
    _running.begin("yelp", encoder=arguments.encoder)
    yelp = Yelp(arguments.data, arguments.encoder)
    everyone = {each.name: each for each in [*entrants(), *sample_entrants()]}.values()
    parts = {
        "yelp": (yelp.score, [None, *entrants()]),
        "yelp-sample": (yelp.score_sample, [None, *sample_entrants()]),
        "speed": (yelp.speed, [each for each in everyone if not each.reads_label]),
    }
    only = arguments.only or (["original", "plain", NEUTRAL.name] if TRIAL else None)
    for part, (score, field) in parts.items():
        if part in (arguments.part or PARTS):
            judges.grammar_judge(arguments.data)
            _running.measure_each(part, field, score, only)
    _tables.write("yelp", sections := tables())
    report("tables with a missed target", sum("MISSED" in each for each in sections), high=0)
