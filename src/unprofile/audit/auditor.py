"""The audit from start to end."""

from collections import Counter
from collections.abc import Callable, Sequence
from importlib.metadata import version
from typing import get_args

from threadpoolctl import threadpool_limits

from unprofile.audit.attack.attackers import Attacker, guess, make_attackers
from unprofile.audit.attack.exposure import measure_exposure, measure_task
from unprofile.audit.attack.language_model import LanguageModel
from unprofile.audit.attack.trial import Trial, plan_trial
from unprofile.audit.cost.metrics import Cost
from unprofile.audit.cost.p_mean import measure_p_mean
from unprofile.audit.folds import group_rows
from unprofile.audit.pairs import Pairs
from unprofile.audit.report import Report, sentences
from unprofile.audit.results import FORMAT, Attribute, Remaining, Results, Task, Verdict
from unprofile.errors import InputError, Phrase, Setting
from unprofile.facts.finder import Finder
from unprofile.notices import logger
from unprofile.options import Options
from unprofile.tables.table import TableLike, as_table
from unprofile.text.spans import IDENTIFIER_KINDS, find_identifiers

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
    llm: str | None = None,
    llm_url: str | None = None,
    llm_remote: bool = False,
    llm_timeout: float = Options.llm_timeout,
) -> Report:
    """Measure what `rewritten` still gives away, and what it lost, against `original` row by row.

    Each source is a path, a table, a DataFrame, a mapping of columns, a list of records or a list
    of texts. `attribute`, `task` and `author` name columns of `original`. The other arguments are
    the options of `unprofile audit`; `attackers` may also hold functions from texts to labels.
    """
    names = [attribute] if isinstance(attribute, str) else list(attribute or ())
    wanted = [attackers] if isinstance(attackers, str) or callable(attackers) else attackers
    if rewritten is None:
        raise InputError("There is no rewritten table.", "To audit the original, give it twice.")
    if not all(isinstance(name, str) for name in names):
        raise InputError(
            "An attribute is a column's name.", "Put its labels in the original table."
        )
    if train is not None and (len(train) != 2 or any(part is None for part in train)):
        raise InputError(Phrase("{} takes the training rows and their rewrite.", Setting("train")))
    if sample is not None and sample < 1:
        raise InputError(Phrase("{} must be at least 1.", Setting("sample")))
    _require("attackers", wanted or None, "attribute", names or None)
    _require("llm", llm, "attackers", wanted or None)
    _require("task_data", task_data, "task", task or None)
    _require("task_data_rewritten", task_data_rewritten, "task_data", task_data)

    def paired(before: TableLike, after: TableLike, role: str, like: str | None = None) -> Pairs:
        second = None if after is None else as_table(after, f"the rewritten {role}", [column])
        first = as_table(before, f"the original {role}", [column, *names, task, author])
        pairs = Pairs(first, second, column, rewritten_column, like)
        warnings.extend(pairs.check_order())
        return pairs

    warnings: list[str] = []
    pairs = paired(original, rewritten, "table")
    training = paired(train[0], train[1], "training table", pairs.column) if train else None
    task_training = training if training and task and training.has(task) else None
    if task_data is not None:
        task_training = paired(task_data, task_data_rewritten, "task table", pairs.column)
    groups = group_rows(pairs.plain_before, pairs.authors(author) if author else None)[0]
    names = list(dict.fromkeys(map(pairs.find, names)))
    trials = [plan_trial(name, pairs, author, training) for name in names]
    task_trial = plan_trial(pairs.find(task), pairs, author, task_training) if task else None
    if trials and not author and (unused := next(filter(pairs.has, _AUTHOR_COLUMNS), None)):
        warnings.append(
            f"The column {unused!r} was not used. If it says who wrote each row, name it as the "
            "author: without it, attackers are tested on authors whom they learned from."
        )
    chat = Options(llm=llm, llm_url=llm_url, llm_remote=llm_remote, llm_timeout=llm_timeout)
    ready = make_attackers(wanted, chat)
    asked = [attacker.chat for attacker in ready if isinstance(attacker, LanguageModel)]
    warnings += [f"Both texts were sent to {model}." for model in asked if model.is_remote]
    attributes, utility = _attack(ready, trials, task_trial)
    rank = get_args(Verdict).index
    worst = min(attributes, key=lambda a: (rank(a.verdict), a.chance - a.upper_bound), default=None)
    meter = Cost(pairs, groups, sample)
    cost = meter.measure(neural, similarity_model, entailment_model, grammar_model)
    damaged = sorted(meter.damage, key=meter.damage.__getitem__, reverse=True)
    results = Results(
        format=FORMAT,
        version=version("unprofile"),
        verdict=worst.verdict if worst else "inconclusive",
        headline=sentences.headline(worst),
        warnings=warnings,
        upper_bound=max((found.upper_bound for found in attributes), default=None),
        rows=len(pairs),
        attribute=worst,
        attributes=attributes,
        task=utility,
        cost=cost | {"p_mean": measure_p_mean(worst, utility, cost)},
        most_damaged_rows=pairs.first_distinct(damaged),
        remaining=_remaining(pairs),
        notes=[note for trial in [*trials, task_trial] if trial for note in trial.notes],
    )
    results.warnings += sentences.warnings(results)
    return Report(results, pairs.before, pairs.after)


def _require(name: str, value: object, needed: str, needed_value: object) -> None:
    if value is not None and needed_value is None:
        cause = Phrase("{} is of no use alone.", Setting(name))
        raise InputError(cause, Phrase("Add {}.", Setting(needed)))


def _attack(
    attackers: list[Attacker], trials: list[Trial], task: Trial | None
) -> tuple[list[Attribute], Task | None]:
    """Every attacker on each attribute, and the n-gram classifier on the task."""
    ngrams, *others = attackers
    if not (everything := [*trials, task] if task else trials):
        return [], None
    logger.info(f"Training classifiers for {', '.join(trial.name for trial in everything)}.")
    # The solver's vectors are too short for threads to help; they only spin.
    with threadpool_limits(1):
        guesses = guess(ngrams, everything)
    for attacker in others:
        for found, more in zip(guesses, guess(attacker, trials), strict=False):
            found += more
    with threadpool_limits(1):
        attributes = [measure_exposure(t, guesses[i], len(trials)) for i, t in enumerate(trials)]
    for attribute in attributes:
        attribute.headline = sentences.headline(attribute)
    return attributes, measure_task(task, guesses[-1]) if task else None


def _remaining(pairs: Pairs) -> dict[str, Remaining]:
    texts = list({*pairs.before, *pairs.after})
    identifiers = {text: [span.kind for span in find_identifiers(text)] for text in texts}
    tells = {
        text: [fact.kind for fact in facts if fact.kind not in IDENTIFIER_KINDS]
        for text, facts in zip(texts, Finder().find(texts), strict=True)
    }
    return {"identifiers": _count(pairs, identifiers), "tells": _count(pairs, tells)}


def _count(pairs: Pairs, found: dict[str, list[str]]) -> Remaining:
    old, new = (Counter(k for t in side for k in found[t]) for side in (pairs.before, pairs.after))
    return Remaining(
        kinds={kind: {"original": old[kind], "rewritten": new[kind]} for kind in sorted(old | new)},
        rows=[row for row, text in enumerate(pairs.after, 1) if found[text]],
    )
