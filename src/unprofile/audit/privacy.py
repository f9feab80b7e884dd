"""What the attackers learn about one attribute."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from unprofile.audit.attackers import Guesses
from unprofile.audit.folds import number
from unprofile.audit.scores import Bootstrap, Score, score_guesses
from unprofile.audit.trial import MIN_GROUPS_A_CLASS, Trial
from unprofile.audit.verdict import judge, strongest

CONDITIONS = ("original", "frozen", "retrained")
# Keeps one certain guess from outvoting all of an author's other texts.
_LEAST_PROBABILITY = 0.01


@dataclass(frozen=True)
class Exposure:
    summary: dict[str, Any]
    #: For each tested row, how far the strongest attacker of single texts got with its rewrite.
    risk: np.ndarray
    notes: list[str]


def score_rows(guesses: Guesses, trial: Trial, bootstrap: Bootstrap) -> list[Score]:
    return [
        score_guesses(
            probabilities,
            trial.truth,
            trial.groups,
            trial.classes,
            bootstrap,
            attacker=guesses.name,
            condition=condition,
            signature=f"{guesses.signature}|{trial.signature}",
        )
        for condition, probabilities in guesses.probabilities.items()
    ]


def measure_exposure(trial: Trial, all_guesses: Sequence[Guesses], attributes: int) -> Exposure:
    bootstrap = Bootstrap(trial.groups, trial.truth, trial.cross_validated)
    single = [
        (s, guesses) for guesses in all_guesses for s in score_rows(guesses, trial, bootstrap)
    ]
    notes: list[str] = []
    scores = [score for score, _ in single] + _score_authors(all_guesses, trial, bootstrap, notes)
    judgement = judge(scores, bootstrap, attributes)

    def described(score: Score) -> dict[str, Any]:
        """The score, with its edge removed against the strongest like attacker before."""
        if score.condition == "original":
            return score.to_dict()
        rivals = [s for s in scores if s.condition == "original" and s.pooled == score.pooled]
        known = judgement.leaked_before
        return score.to_dict() | _edge_removed(strongest(rivals), score, bootstrap, known)

    def by_condition(pooled: bool) -> dict[str, Any]:
        alike = [[s for s in scores if s.condition == c and s.pooled == pooled] for c in CONDITIONS]
        return {found[0].condition: described(strongest(found)) for found in alike if found}

    after = [score for score in scores if score.condition != "original"]
    summary = {
        "name": trial.name,
        "verdict": judgement.verdict,
        "classes": dict(zip(trial.classes, np.bincount(trial.truth).tolist(), strict=True)),
        "chance": round(100 / len(trial.classes), 2),
        "rows": len(trial.rows),
        "authors": len(set(trial.authors) - {None}) if trial.authors else None,
        "skipped": trial.skipped,
        "cross_validated": trial.cross_validated,
        **by_condition(pooled=False),
        "pooled": by_condition(pooled=True) or None,
        "strongest_before": described(judgement.before),
        "strongest": described(judgement.after),
        "leaked_before": judgement.leaked_before,
        "still_leaks": judgement.leaks_after,
        "change": {"points": judgement.change, "interval": judgement.change_interval},
        "upper_bound": max(score.upper_bound for score in after),
        "attackers": [described(score) for score in scores],
    }
    best = strongest([score for score in after if not score.pooled])
    guesses = next(guesses for score, guesses in single if score is best)
    risk = guesses.probabilities[best.condition][np.arange(len(trial.truth)), trial.truth]
    return Exposure(summary, risk if best.accuracy[0] >= best.chance else 1 - risk, notes)


def _edge_removed(before: Score, after: Score, bootstrap: Bootstrap, known: bool) -> dict[str, Any]:
    """A share of an edge means nothing where there was no edge."""
    if not known or before.edge < 1e-6:
        return {"edge_removed": None, "edge_removed_interval": None}
    removed = 100 * (1 - after.edges / np.maximum(before.edges, 1e-6))
    return {
        "edge_removed": round(float(removed[0]), 2),
        "edge_removed_interval": bootstrap.interval(removed, least=-np.inf),
    }


def _score_authors(
    all_guesses: Sequence[Guesses], trial: Trial, bootstrap: Bootstrap, notes: list[str]
) -> list[Score]:
    """One guess an author, from the mean of the log probabilities of their texts."""
    if trial.authors is None:
        return []
    owners = number([author or row for row, author in enumerate(trial.authors)])
    if np.bincount(owners).max() == 1:
        return []
    first_rows = np.unique(owners, return_index=True)[1]
    truth = trial.truth[first_rows]
    kept = np.bincount(owners, weights=trial.truth != truth[owners]) == 0
    if mixed := int((~kept).sum()):
        notes.append(
            f"{mixed:,} authors have more than one class of {trial.name!r}, and are left out of "
            "the attack that pools each author's texts."
        )
    if np.bincount(truth[kept], minlength=len(trial.classes)).min() < MIN_GROUPS_A_CLASS:
        notes.append(f"Too few authors have one class of {trial.name!r} to pool their texts.")
        return []
    scores = []
    for guesses in all_guesses:
        for condition, probabilities in guesses.probabilities.items():
            logs = np.zeros((len(truth), len(trial.classes)))
            np.add.at(logs, owners, np.log(np.maximum(probabilities, _LEAST_PROBABILITY)))
            means = np.exp(logs / np.bincount(owners)[:, None])
            scores.append(
                score_guesses(
                    (means / means.sum(axis=1, keepdims=True))[kept],
                    truth[kept],
                    trial.groups[first_rows][kept],
                    trial.classes,
                    bootstrap,
                    attacker=guesses.name,
                    condition=condition,
                    signature=f"{guesses.signature}|{trial.signature}",
                    pooled=True,
                )
            )
    return scores
