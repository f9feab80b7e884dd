"""The audit from start to end."""

from collections.abc import Callable, Sequence
from importlib.metadata import version
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from unprofile.audit import findings, wording
from unprofile.audit.attackers import Bench, Guesses, make_attackers
from unprofile.audit.columns import MAX_COLUMNS, attack_columns, other_columns
from unprofile.audit.cost import Cost, CostSettings
from unprofile.audit.folds import group_rows
from unprofile.audit.p_mean import measure_p_mean
from unprofile.audit.pairs import Pairs
from unprofile.audit.privacy import CONDITIONS, measure_exposure, score_rows
from unprofile.audit.report import FORMAT, Report
from unprofile.audit.scores import Bootstrap
from unprofile.audit.trial import Trial, plan_trial
from unprofile.audit.verdict import WORST_FIRST
from unprofile.errors import InputError
from unprofile.notices import logger
from unprofile.tables.table import TableLike, as_table

_AUTHOR_COLUMNS = ("author", "author_id", "user", "user_id", "username", "speaker")


def audit(
    original: TableLike,
    rewritten: TableLike,
    *,
    attribute: str | Sequence[str] | None = None,
    task: str | None = None,
    author: str | None = None,
    column: str | None = None,
    rewritten_column: str | None = None,
    train: tuple[TableLike, TableLike] | None = None,
    task_data: TableLike | None = None,
    task_data_rewritten: TableLike | None = None,
    attackers: Sequence[str | Callable] | str | Callable = (),
    neural: bool = True,
    sample: int | None = None,
    similarity_model: str | None = None,
    entailment_model: str | None = None,
    grammar_model: str | None = None,
) -> Report:
    """Measure what `rewritten` still gives away, and what it lost, against `original` row by row.

    Each source is a path, a table, a DataFrame, a mapping of columns, a list of records or a list
    of texts. `attribute`, `task` and `author` name columns of `original`. The other arguments are
    the options of `unprofile audit`; `attackers` may also hold functions from texts to labels.
    """
    names = [attribute] if isinstance(attribute, str) else list(attribute or ())
    wanted = [attackers] if isinstance(attackers, str) or callable(attackers) else attackers
    _check_call(names, task, wanted, train, task_data, task_data_rewritten, sample)

    def paired(before: TableLike, after: TableLike, role: str, like: str | None = None) -> Pairs:
        second = None if after is None else as_table(after, f"the rewritten {role}", [column])
        first = as_table(before, f"the original {role}", [column, *names, task, author])
        pairs = Pairs(first, second, column, rewritten_column, like)
        warnings.extend(pairs.check_order())
        return pairs

    warnings: list[str] = []
    if rewritten is None:
        raise InputError("There is no rewritten table. To audit the original alone, give it twice.")
    pairs = paired(original, rewritten, "table")
    training = paired(train[0], train[1], "training table", pairs.column) if train else None
    task_training = training if training and task and training.has(task) else None
    if task_data is not None:
        task_training = paired(task_data, task_data_rewritten, "task table", pairs.column)
    groups = group_rows(pairs.plain_before, pairs.authors(author) if author else None).groups
    names = list(dict.fromkeys(pairs.holder(name).find(name) for name in names))
    trials = [plan_trial(name, pairs, author, training) for name in names]
    task_trial = plan_trial(task, pairs, author, task_training) if task else None
    if trials and not author and (unused := next(filter(pairs.has, _AUTHOR_COLUMNS), None)):
        warnings.append(
            f"The column {unused!r} was not used. If it says who wrote each row, add --author "
            f"{unused}: without it, attackers are tested on authors whom they learned from."
        )
    guesses, task_guesses = _guess(wanted, trials, task_trial)

    notes = [note for trial in [*trials, task_trial] if trial for note in trial.notes]
    attributes = [
        _attribute(trial, found, len(trials), notes)
        for trial, found in zip(trials, guesses, strict=True)
    ]
    worst = min(attributes, key=_badness, default=None)
    utility = _task(task_trial, task_guesses, notes) if task_trial and task_guesses else None
    models = similarity_model, entailment_model, grammar_model
    meter = Cost(pairs, groups, CostSettings(neural, sample, *models))
    cost = meter.measure()
    cost["p_mean"] = measure_p_mean(worst, utility, cost)
    damaged = sorted(meter.damage, key=meter.damage.__getitem__, reverse=True)
    data = {
        "format": FORMAT,
        "version": version("unprofile"),
        "verdict": worst["verdict"] if worst else "inconclusive",
        "headline": wording.headline(worst),
        "warnings": warnings,
        "upper_bound": max((found["upper_bound"] for found in attributes), default=None),
        "rows": len(pairs),
        "attribute": worst,
        "attributes": attributes,
        "task": utility,
        "cost": cost,
        "most_damaged_rows": findings.top_rows(pairs, damaged),
        "remaining": findings.remaining(pairs),
        "notes": notes,
    }
    warnings += wording.warnings(data)
    return Report(data, pairs.before, pairs.after)


def _check_call(
    names: list[str],
    task: str | None,
    attackers: Sequence[str | Callable],
    train: Sequence[TableLike] | None,
    task_data: TableLike,
    task_data_rewritten: TableLike,
    sample: int | None,
) -> None:
    mistakes = {
        "An attribute is a column's name. Put its labels in a column of the original table.": (
            not all(isinstance(name, str) for name in names)
        ),
        "--attacker needs an attribute to attack. Add --attribute.": attackers and not names,
        "--train takes two tables: the original training rows, and their rewrite.": (
            train is not None and (len(train) != 2 or any(part is None for part in train))
        ),
        "--task-data needs the task's column. Add --task.": task_data is not None and not task,
        "--task-data-rewritten needs its original. Add --task-data.": (
            task_data_rewritten is not None and task_data is None
        ),
        "--sample must be at least 1.": sample is not None and sample < 1,
    }
    for message, made in mistakes.items():
        if made:
            raise InputError(message)


def _guess(
    wanted: Sequence[str | Callable], trials: list[Trial], task: Trial | None
) -> tuple[list[list[Guesses]], Guesses | None]:
    """Every attacker's guesses for each attribute, and the n-gram classifier's for the task."""
    ngrams, *others = make_attackers(wanted)
    everything = [*trials, task] if task else trials
    if not everything:
        return [], None
    logger.info(f"Training classifiers for {', '.join(trial.name for trial in everything)}.")
    # The solver's vectors are too short for threads to help; they only spin.
    with threadpool_limits(1):
        bench = Bench(ngrams, everything)
        guesses = [[bench.run(trial)] for trial in trials]
        task_guesses = bench.run(task) if task else None
    for attacker in others:
        bench = Bench(attacker, trials)
        for found, trial in zip(guesses, trials, strict=True):
            found.append(bench.run(trial))
    return guesses, task_guesses


def _attribute(
    trial: Trial, guesses: list[Guesses], count: int, notes: list[str]
) -> dict[str, Any]:
    exposure = measure_exposure(trial, guesses, count)
    notes += exposure.notes
    if unseen := other_columns(trial)[MAX_COLUMNS:]:
        notes.append(f"Only {MAX_COLUMNS} columns were attacked, and not: {', '.join(unseen)}.")
    with threadpool_limits(1):
        columns = attack_columns(trial, count)
    riskiest = trial.rows[np.argsort(-exposure.risk, kind="stable")]
    leaks = exposure.summary["still_leaks"]
    return exposure.summary | {
        "headline": wording.headline(exposure.summary),
        "released": trial.tested.rewritten.match(trial.name) is not None,
        "columns": columns,
        "leaking_words": findings.leaking_words(trial),
        # With no leak, the attacker's surest guesses are only its luckiest.
        "riskiest_rows": findings.top_rows(trial.tested, riskiest) if leaks else [],
    }


def _badness(attribute: dict[str, Any]) -> tuple[int, float]:
    return WORST_FIRST.index(attribute["verdict"]), attribute["chance"] - attribute["upper_bound"]


def _task(trial: Trial, guesses: Guesses, notes: list[str]) -> dict[str, Any]:
    bootstrap = Bootstrap(trial.groups, trial.truth, trial.cross_validated)
    scores = {score.condition: score.figures for score in score_rows(guesses, trial, bootstrap)}
    if "retrained" not in scores:
        notes.append(
            "The retrained task score is not measured, as the task's training rows were given only "
            "in the original. Rewrite them too, and add --task-data-rewritten FILE."
        )
    return {
        "name": trial.name,
        "classes": dict(zip(trial.classes, np.bincount(trial.truth).tolist(), strict=True)),
        "rows": len(trial.rows),
        "skipped": trial.skipped,
        **{condition: scores.get(condition) for condition in CONDITIONS},
    }
