"""Run every attacker on every attribute, with the extra attacks that a balanced table needs."""

from collections.abc import Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from unprofile.audit.attack.attackers import OUTSIDE_PROBE, Attacker, EmbeddingProbe, guess
from unprofile.audit.attack.exposure import accuracy_of, measure_exposure, measure_task, row_cases
from unprofile.audit.attack.learner import Learner
from unprofile.audit.attack.replay import Replay, follows_labels
from unprofile.audit.attack.scores import Guesses
from unprofile.audit.attack.trial import Trial
from unprofile.audit.pairs import Pairs
from unprofile.audit.results import Attribute, Task, Withheld
from unprofile.notices import logger
from unprofile.withholding.guide import guide_embedders
from unprofile.withholding.ranking import Material
from unprofile.withholding.units import Units, count_words

_NO_WHOLE = (
    "The withholding was replayed on the original text, which overstates the leak if the text was "
    "also rewritten. For a closer figure, also give the whole rewrite from before the withholding."
)


def run_campaign(
    pairs: Pairs,
    trials: list[Trial],
    task: Trial | None,
    attackers: Sequence[Attacker],
    whole: list[str] | None,
    neural: bool,
) -> tuple[list[Attribute], Task | None, Withheld | None]:
    """`whole` is the rewrite from before anything was withheld."""
    ngrams, *others = attackers
    guesses: list[list[Guesses]] = []
    if everything := [*trials, task] if task else trials:
        logger.info(f"Training classifiers for {', '.join(trial.name for trial in everything)}.")
        guesses = guess(ngrams, everything)
    withheld = _withheld(pairs, whole, list(zip(trials, guesses, strict=False)))
    is_balanced = bool(trials and withheld and withheld.by_label)
    if is_balanced and neural and not any(isinstance(other, EmbeddingProbe) for other in others):
        others.append(EmbeddingProbe(OUTSIDE_PROBE))
    for attacker in others:
        for found, more in zip(guesses, guess(attacker, trials), strict=False):
            found += more

    if withheld and is_balanced and trials[0].cross_validated:
        logger.info("Replaying the withholding on each half of the table.")
        replay, share = _replay(trials, task, withheld, whole, neural), withheld.share / 100
        for trial, found in zip(trials, guesses, strict=False):
            found[:] = with_outsiders(found, trial, [ngrams, *others], replay, share)
    elif is_balanced:
        for trial, found in zip(trials, guesses, strict=False):
            found.append(_guess_inside(ngrams, trial))
    utility = measure_task(task, guesses[-1]) if task else None
    return measure_attributes(trials, guesses), utility, withheld


def measure_attributes(trials: list[Trial], guesses: list[list[Guesses]]) -> list[Attribute]:
    with threadpool_limits(1):
        return [measure_exposure(t, guesses[i], len(trials)) for i, t in enumerate(trials)]


def with_outsiders(
    found: list[Guesses], trial: Trial, attackers: Sequence[Attacker], replay: Replay, share: float
) -> list[Guesses]:
    """The cross-validated guesses that still count after withholding, and those of the replay."""
    learners = [attacker for attacker in attackers if isinstance(attacker, Learner)]
    counting = [made for made in found if not _is_cancelled(made, trial, learners)]
    return counting + [made for each in learners for made in replay.guess(each, trial, share)]


def _guess_inside(attacker: Attacker, trial: Trial) -> Guesses:
    """An attacker who knows the labels of most released rows, and guesses the others."""
    (made,) = guess(attacker, [trial.inside()], only_retrained=True)[0]
    probabilities = np.zeros((len(trial.rows), len(trial.classes)))
    probabilities[trial.kept] = made.probabilities
    return made._replace(probabilities=probabilities, tested=trial.kept)


def _withheld(
    pairs: Pairs, whole: list[str] | None, guessed: list[tuple[Trial, list[Guesses]]]
) -> Withheld | None:
    if pairs.kept.all() and not pairs.has_gaps:
        return None
    texts = whole or pairs.before
    if pairs.has_gaps:
        share = 1 - sum(map(count_words, pairs.after)) / max(sum(map(count_words, texts)), 1)
    else:
        share = 1 - np.mean([kept for kept, t in zip(pairs.kept, texts, strict=True) if t.strip()])
    return Withheld(
        unit="sentence" if pairs.has_gaps else "row",
        rows=int((~pairs.kept).sum()),
        share=round(100 * max(float(share), 0), 2),
        by_label=(bool(guessed) and pairs.has_gaps)
        or any(follows_labels(trial, found[0]) for trial, found in guessed),
    )


def _replay(
    trials: list[Trial],
    task: Trial | None,
    withheld: Withheld,
    whole: list[str] | None,
    neural: bool,
) -> Replay:
    pairs = trials[0].tested
    if whole is None and not pairs.is_only_cut:
        trials[0].notes.append(_NO_WHOLE)
    units = Units(whole or pairs.before, withheld.unit)
    embedders = guide_embedders(withheld.unit, neural)
    attributes = [trial.labels for trial in trials]
    return Replay(
        Material(units, attributes, trials[0].everyone, task.labels if task else None, embedders)
    )


def _is_cancelled(made: Guesses, trial: Trial, learners: Sequence[Learner]) -> bool:
    """A frozen attacker that learned from this table's originals is much like the guide itself.

    The withholding turned it wrong, which nobody can use without holding those originals.
    """
    if made.condition != "frozen" or made.attacker not in {each.name for each in learners}:
        return False
    return all(accuracy_of(case) < 100 / len(trial.classes) + 5 for case in row_cases(made, trial))
