"""What the attackers learn about one attribute."""

from typing import cast

import numpy as np

from unprofile.audit.attack.columns import attack_columns
from unprofile.audit.attack.scores import Attempt, Bootstrap, Guesses, score_guesses
from unprofile.audit.attack.trial import MIN_GROUPS_A_CLASS, Trial
from unprofile.audit.attack.verdict import judge, strongest
from unprofile.audit.attack.words import leaking_words
from unprofile.audit.folds import number
from unprofile.audit.results import CONDITIONS, AttackScore, Attribute, Task

# Keeps one certain guess from outvoting all of an author's other texts.
_LEAST_PROBABILITY = 0.01


def measure_task(trial: Trial, guessed: list[Guesses]) -> Task:
    bootstrap = Bootstrap(trial.groups, trial.truth, trial.cross_validated)
    scores = {a.score.condition: a.score for a in _score_rows(guessed, trial, bootstrap)}
    if "retrained" not in scores:
        trial.notes.append(
            "The retrained task score is not measured, as the task's training rows were given only "
            "in the original. Rewrite them too, and give both."
        )
    return Task.model_validate(trial.summary | {name: scores.get(name) for name in CONDITIONS})


def measure_exposure(trial: Trial, guessed: list[Guesses], attributes: int) -> Attribute:
    bootstrap = Bootstrap(trial.groups, trial.truth, trial.cross_validated)
    by_row = [guesses for guesses in guessed if not guesses.pooled]
    single = _score_rows(by_row, trial, bootstrap)
    attempts = single + _score_authors(guessed, trial, bootstrap)
    before = [found for found in attempts if found.score.condition == "original"]
    after = [found for found in attempts if found.score.condition != "original"]
    verdict, leaked, leaks, change = judge(before, after, bootstrap, attributes)

    def described(found: Attempt) -> AttackScore:
        """The score, with its edge removed against the strongest attacker of its kind before."""
        score = found.score
        if score.condition != "original":
            rival = strongest([other for other in before if other.score.pooled == score.pooled])
            score.edge_removed = score.edge_removed_interval = None
            if leaked and rival.edge >= 1e-6:
                removed = 100 * (1 - found.edges / np.maximum(rival.edges, 1e-6))
                score.edge_removed = round(float(removed[0]), 2)
                score.edge_removed_interval = bootstrap.interval(removed, least=-np.inf)
        return score

    def by_condition(pooled: bool) -> dict[str, AttackScore]:
        alike = [found for found in attempts if found.score.pooled == pooled]
        met = {c: [found for found in alike if found.score.condition == c] for c in CONDITIONS}
        return {condition: described(strongest(found)) for condition, found in met.items() if found}

    best = strongest([found for found in after if not found.score.pooled])
    guesses = next(g for g, found in zip(by_row, single, strict=True) if found is best)
    risk = guesses.probabilities[np.arange(len(trial.truth)), trial.truth]
    riskiest = np.argsort(-risk if best.accuracy[0] >= best.chance else risk, kind="stable")
    return Attribute(
        **trial.summary,
        **cast(dict, by_condition(pooled=False)),
        verdict=verdict,
        chance=round(100 / len(trial.classes), 2),
        authors=len(set(trial.authors) - {None}) if trial.authors else None,
        cross_validated=trial.cross_validated,
        pooled=by_condition(pooled=True) or None,
        strongest_before=described(strongest(before)),
        strongest=described(strongest(after)),
        leaked_before=leaked,
        still_leaks=leaks,
        change=change,
        upper_bound=max(found.upper_bound for found in after),
        attackers=[described(found) for found in attempts],
        released=trial.tested.rewritten.match(trial.name) is not None,
        columns=attack_columns(trial, attributes),
        leaking_words=leaking_words(trial),
        # With no leak, the attacker's surest guesses are right by chance.
        riskiest_rows=trial.tested.first_distinct(trial.rows[riskiest]) if leaks else [],
    )


def _score_rows(guessed: list[Guesses], trial: Trial, bootstrap: Bootstrap) -> list[Attempt]:
    return [score_guesses(g, trial.truth, trial.groups, trial.classes, bootstrap) for g in guessed]


def _score_authors(guessed: list[Guesses], trial: Trial, bootstrap: Bootstrap) -> list[Attempt]:
    """One guess an author, from the mean of the log probabilities of their texts."""
    if trial.authors is None:
        return []
    owners = number([author or row for row, author in enumerate(trial.authors)])
    if np.bincount(owners).max() == 1:
        return []
    first_rows = np.unique(owners, return_index=True)[1]
    truth, groups = trial.truth[first_rows], trial.groups[first_rows]
    kept = np.bincount(owners, weights=trial.truth != truth[owners]) == 0
    if mixed := int((~kept).sum()):
        trial.notes.append(
            f"{mixed:,} authors have more than one class of {trial.name!r}, and are left out of "
            "the attack that pools each author's texts."
        )
    if np.bincount(truth[kept], minlength=len(trial.classes)).min() < MIN_GROUPS_A_CLASS:
        trial.notes.append(f"Too few authors have one class of {trial.name!r} to pool their texts.")
        return []
    attempts = []
    for guesses in guessed:
        logs = np.zeros((len(truth), len(trial.classes)))
        np.add.at(logs, owners, np.log(np.maximum(guesses.probabilities, _LEAST_PROBABILITY)))
        means = np.exp(logs / np.bincount(owners)[:, None])[kept]
        pooled = guesses._replace(probabilities=means / means.sum(axis=1)[:, None], pooled=True)
        attempts.append(score_guesses(pooled, truth[kept], groups[kept], trial.classes, bootstrap))
    return attempts
