"""What the attackers learn about one attribute."""

from collections.abc import Iterator
from itertools import combinations
from typing import cast

import numpy as np

from unprofile.audit.attack.columns import attack_columns
from unprofile.audit.attack.scores import Attempt, Bootstrap, Guesses, score_guesses
from unprofile.audit.attack.trial import MIN_GROUPS_A_CLASS, Trial
from unprofile.audit.attack.verdict import ALPHA, judge, strongest
from unprofile.audit.attack.words import leaking_words
from unprofile.audit.results import CONDITIONS, AttackScore, Attribute, PairScore, Task
from unprofile.folds import number

# Keeps one certain guess from outvoting all of an author's other texts.
_LEAST_PROBABILITY = 0.01
_PAIRED_CLASSES = 8


#: Guesses, and the true class and the group of each.
Case = tuple[Guesses, np.ndarray, np.ndarray]


def measure_task(trial: Trial, guessed: list[Guesses]) -> Task:
    bootstrap = Bootstrap(trial.groups, trial.truth, trial.cross_validated)
    scores = {
        made.condition: score_guesses(
            made, trial.truth, trial.groups, trial.classes, bootstrap
        ).score
        for made in guessed
    }
    if "retrained" not in scores:
        trial.notes.append(
            "The retrained task score is not measured, as the task's training rows were given only "
            "in the original. Rewrite them too, and give both."
        )
    return Task.model_validate(trial.summary | {name: scores.get(name) for name in CONDITIONS})


def measure_exposure(trial: Trial, guessed: list[Guesses], attributes: int) -> Attribute:
    bootstrap = Bootstrap(trial.groups, trial.truth, trial.cross_validated)
    cases = [case for made in guessed if not made.pooled for case in row_cases(made, trial)]
    cases += [case for guesses in guessed for case in author_cases(guesses, trial, trial.notes)]
    attempts = [score_guesses(*case, trial.classes, bootstrap) for case in cases]
    before = [found for found in attempts if found.score.condition == "original"]
    after = [found for found in attempts if found.score.condition != "original"]
    verdict, leaked, leaks, change = judge(before, after, bootstrap, attributes)
    bound = max(found.upper_bound for found in after)
    pair = _best_pair(cases, trial, attributes)
    if pair and pair.leaks:
        leaks, bound = True, max(bound, 50 + max(abs(end - 50) for end in pair.interval))
        verdict = "inconclusive" if verdict == "no_signal" else verdict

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

    # A replay's rows are not the released ones.
    best = strongest([a for a in after if not a.score.pooled and not a.score.outside])
    guesses = next(case[0] for case, found in zip(cases, attempts, strict=True) if found is best)
    risk = guesses.probabilities[np.arange(len(trial.truth)), trial.truth]
    riskiest = np.argsort(-risk if best.accuracy[0] >= best.chance else risk, kind="stable")
    riskiest = riskiest[trial.kept[riskiest]]
    released = trial if trial.kept.all() else trial.inside()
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
        upper_bound=round(bound, 2),
        attackers=[described(found) for found in attempts],
        released=trial.tested.rewritten.match(trial.name) is not None,
        columns=attack_columns(released, attributes),
        leaking_words=leaking_words(released),
        # With no leak, the attacker's surest guesses are right by chance.
        riskiest_rows=trial.tested.first_distinct(trial.rows[riskiest]) if leaks else [],
        pair=pair,
        too_small=trial.too_small,
        kept=released.summary["classes"],
    )


def row_cases(guesses: Guesses, trial: Trial) -> Iterator[Case]:
    """The guesses of the tested rows, unless a class has none."""
    tested = slice(None) if guesses.tested is None else guesses.tested
    if len(np.unique(trial.truth[tested])) == len(trial.classes):
        yield guesses, trial.truth, trial.groups


def author_cases(guesses: Guesses, trial: Trial, notes: list[str]) -> Iterator[Case]:
    """One guess an author, from the mean of the log probabilities of their texts."""
    if trial.authors is None:
        return
    owners = number([author or row for row, author in enumerate(trial.authors)])
    if np.bincount(owners).max() == 1:
        return
    first_rows = np.unique(owners, return_index=True)[1]
    truth, groups = trial.truth[first_rows], trial.groups[first_rows]
    usable = np.bincount(owners, weights=trial.truth != truth[owners]) == 0
    if mixed := int((~usable).sum()):
        notes.append(
            f"{mixed:,} authors have more than one class of {trial.name!r}, and are left out of "
            "the attack that pools each author's texts."
        )
    tested = np.ones(len(owners), bool) if guesses.tested is None else guesses.tested
    texts = np.bincount(owners, tested)
    usable &= texts > 0
    if np.bincount(truth[usable], minlength=len(trial.classes)).min() < MIN_GROUPS_A_CLASS:
        notes.append(f"Too few authors have one class of {trial.name!r} to pool their texts.")
        return
    logs = np.zeros((len(truth), len(trial.classes)))
    floored = np.maximum(guesses.probabilities[tested], _LEAST_PROBABILITY)
    np.add.at(logs, owners[tested], np.log(floored))
    means = np.exp(logs[usable] / texts[usable, None])
    means /= means.sum(axis=1, keepdims=True)
    yield (
        guesses._replace(probabilities=means, tested=None, pooled=True),
        truth[usable],
        groups[usable],
    )


def pair_cases(case: Case, trial: Trial) -> Iterator[tuple[list[int], Case]]:
    """The same guesses as a choice between two of the largest classes, for each such pair."""
    guesses, truth, groups = case
    if len(trial.classes) > 2:
        largest = np.argsort(-np.bincount(trial.truth), kind="stable")[:_PAIRED_CLASSES]
        for pair in map(list, combinations(sorted(largest), 2)):
            rows = np.isin(truth, pair) & (True if guesses.tested is None else guesses.tested)
            both = guesses.probabilities[rows][:, pair] + 1e-12
            choice = guesses._replace(probabilities=both / both.sum(axis=1)[:, None], tested=None)
            yield pair, (choice, (truth[rows] == pair[1]).astype(int), number(groups[rows]))


def accuracy_of(case: Case) -> float:
    """The balanced accuracy alone, with no interval."""
    guesses, truth, _ = case
    tested = slice(None) if guesses.tested is None else guesses.tested
    right = (guesses.probabilities.argmax(axis=1) == truth)[tested]
    return 100 * float(np.mean(np.bincount(truth[tested], right) / np.bincount(truth[tested])))


def _best_pair(cases: list[Case], trial: Trial, attributes: int) -> PairScore | None:
    """A class that nobody can guess lowers the mean recall, and could hide a leak of others."""
    after = (case for case in cases if case[0].condition != "original")
    pairs = [found for case in after for found in pair_cases(case, trial)]
    if not pairs:
        return None

    def evidence(case: Case) -> float:
        """The edge, less what so few rows could show by chance."""
        return (abs(accuracy_of(case) - 50) - 100 / np.sqrt(np.bincount(case[1]).min())).item()

    pair, case = max(pairs, key=lambda found: evidence(found[1]))
    classes = [trial.classes[i] for i in pair]
    bootstrap = Bootstrap(case[2], case[1], trial.cross_validated)
    found = score_guesses(*case, classes, bootstrap)
    leaks = found.leaks(bootstrap, ALPHA / attributes / len(pairs))
    return PairScore(classes=classes, leaks=bool(leaks), **dict(found.score))
