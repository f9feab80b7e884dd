"""Run every attacker on every attribute, with the extra attacks that a balanced table needs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from unprofile.audit.attack.attackers import OUTSIDE_PROBE, Attacker, EmbeddingProbe, guess
from unprofile.audit.attack.black_box import BlackBox
from unprofile.audit.attack.exposure import accuracy_of, measure_exposure, measure_task, row_cases
from unprofile.audit.attack.language_model import LanguageModel
from unprofile.audit.attack.replay import Replay, follows_labels
from unprofile.audit.attack.scores import Guesses
from unprofile.audit.attack.trial import Trial
from unprofile.audit.pairs import Pairs
from unprofile.audit.results import Attribute, Task, Withheld
from unprofile.notices import logger
from unprofile.withholding.guide import guide_embedders
from unprofile.withholding.ranking import Material
from unprofile.withholding.units import Units, count_words

# Attackers that learn nothing from the table.
_Untrained = BlackBox | LanguageModel
_NO_WHOLE = (
    "The withholding was replayed on the original text, which overstates the leak if the text was "
    "also rewritten. For a closer figure, also give the whole rewrite from before the withholding."
)


def run_campaign(
    pairs: Pairs,
    trials: list[Trial],
    task: Trial | None,
    attackers: Sequence[Attacker],
    whole: list[str] | Replay | None,
    neural: bool,
) -> tuple[list[Attribute], Task | None, Withheld | None]:
    """`whole` is the rewrite from before anything was withheld, or a replay already made of it."""
    ngrams, *others = attackers
    guesses: list[list[Guesses]] = []
    if everything := [*trials, task] if task else trials:
        logger.info(f"Training classifiers for {', '.join(trial.name for trial in everything)}.")
        # The solver's vectors are too short for threads to help; they only spin.
        with threadpool_limits(1):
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
        replay = (
            whole if isinstance(whole, Replay) else _replay(trials, task, withheld, whole, neural)
        )
        for trial, found in zip(trials, guesses, strict=False):
            found[:] = [made for made in found if not _is_cancelled(made, trial, others)]
            for attacker in (a for a in (ngrams, *others) if not isinstance(a, _Untrained)):
                found += replay.guess(attacker, trial, withheld.share / 100)
    elif is_balanced:
        for trial, found in zip(trials, guesses, strict=False):
            found.append(guess_inside(ngrams, trial, pairs))
    with threadpool_limits(1):
        attributes = [measure_exposure(t, guesses[i], len(trials)) for i, t in enumerate(trials)]
    return attributes, measure_task(task, guesses[-1]) if task else None, withheld


def guess_inside(attacker: Any, trial: Trial, pairs: Pairs) -> Guesses:
    """An attacker who knows the labels of most released rows, and guesses the others."""
    with threadpool_limits(1):
        (made,) = guess(attacker, [trial.inside(pairs)], only_retrained=True)[0]
    kept = pairs.kept[trial.rows]
    probabilities = np.zeros((len(kept), len(trial.classes)))
    probabilities[kept] = made.probabilities
    return made._replace(probabilities=probabilities, tested=kept)


def _withheld(
    pairs: Pairs, whole: list[str] | Replay | None, guessed: list[tuple[Trial, list[Guesses]]]
) -> Withheld | None:
    if pairs.kept.all() and not pairs.has_gaps:
        return None
    texts = whole.material.units.texts if isinstance(whole, Replay) else whole or pairs.before
    if pairs.has_gaps:
        share = 1 - sum(map(count_words, pairs.after)) / max(sum(map(count_words, texts)), 1)
    else:
        share = 1 - np.mean([kept for kept, t in zip(pairs.kept, texts, strict=True) if t.strip()])
    return Withheld(
        unit="sentence" if pairs.has_gaps else "row",
        rows=int((~pairs.kept).sum()),
        share=round(100 * max(float(share), 0), 2),
        by_label=isinstance(whole, Replay)
        or (bool(guessed) and pairs.has_gaps)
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


def _is_cancelled(made: Guesses, trial: Trial, attackers: Sequence[Any]) -> bool:
    """A frozen attacker that learned from this table's originals is much like the guide itself.

    The withholding turned it wrong, which nobody can use without holding those originals.
    """
    is_untrained = any(
        isinstance(a, _Untrained) and made.attacker.startswith(a.name) for a in attackers
    )
    if made.condition != "frozen" or is_untrained:
        return False
    return all(accuracy_of(case) < 100 / len(trial.classes) + 5 for case in row_cases(made, trial))
