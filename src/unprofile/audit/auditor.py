"""The audit from start to end."""

from collections.abc import Callable, Sequence
from typing import Any, get_args

from unprofile import __version__
from unprofile.audit.attack.attackers import make_attackers
from unprofile.audit.attack.campaign import run_campaign
from unprofile.audit.attack.language_model import ChatAttacker
from unprofile.audit.attack.linkage import MIN_AUTHORS, measure_linkage
from unprofile.audit.attack.trial import Trial, plan_trial
from unprofile.audit.cost.metrics import Cost
from unprofile.audit.cost.p_mean import measure_p_mean
from unprofile.audit.pairs import Pairs
from unprofile.audit.provenance import provenance
from unprofile.audit.report import Report, sentences
from unprofile.audit.results import FORMAT, Attribute, Remaining, Results, Verdict
from unprofile.audit.stated import count_facts, judge_unlabelled
from unprofile.errors import InputError, Phrase, Setting
from unprofile.facts.policy import Policy
from unprofile.folds import group_rows
from unprofile.options import Options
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
    attackers: Sequence[Any] | str | Callable = (),
    neural: bool = True,
    sample: int | None = None,
    similarity_model: str | None = None,
    entailment_model: str | None = None,
    grammar_model: str | None = None,
    llm: str | None = None,
    llm_url: str | None = None,
    llm_remote: bool = False,
    llm_timeout: float = Options.llm_timeout,
    id: str | None = None,
    unbalanced: TableLike | None = None,
    method: str | None = None,
    policy: Policy | None = None,
) -> Report:
    """Measure what a rewrite still gives away, and what it lost, row by row.

    Each table is a path, a DataFrame, a mapping of columns, or a list of records or of texts.

    Args:
        original: The table before the rewrite. Labels and authors are read from it.
        rewritten: The same rows after the rewrite.
        attribute: The columns of labels that should be hidden, such as gender.
        task: A column of labels that the text should still predict.
        author: The column that says who wrote each row. It keeps authors apart in the folds.
        column: The column that holds the text, where that is not obvious.
        rewritten_column: The column of `rewritten` that holds the text, if its name differs.
        train: An original table and its rewrite, to train on in place of cross-validation.
        task_data: The task's own training rows.
        task_data_rewritten: The rewrite of those rows, which the task's retrained score needs.
        attackers: More attackers, each given by its name or as a function from texts to labels.
        neural: Measure similarity, entailment and grammar too, which needs models.
        sample: How many rows those three measures read.
        similarity_model: The name or the folder of another model for similarity.
        entailment_model: The name or the folder of another model for entailment.
        grammar_model: The name or the folder of another model for grammar.
        llm: The model that the "llm" attacker asks, as its server names it.
        llm_url: The address of that server. The default is Ollama's on this machine.
        llm_remote: Let the text go to a model that runs on another machine.
        llm_timeout: The longest wait for an answer, in seconds.
        id: The column that pairs the rows. By default they are paired by their order.
        unbalanced: The whole rewrite, from before any of it was withheld.
        method: How the rewrite was made, for the report to state.
        policy: `Policy.of` the rewrite's `Options`. It decides which facts are counted.
    """
    names = [attribute] if isinstance(attribute, str) else list(attribute or ())
    wanted = [attackers] if isinstance(attackers, str) or callable(attackers) else attackers
    _check_call(rewritten, names, train, sample)
    _require("attackers", wanted or None, "attribute", names or None)
    _require("llm", llm, "attackers", wanted or None)
    _require("task_data", task_data, "task", task or None)
    _require("task_data_rewritten", task_data_rewritten, "task_data", task_data)

    def paired(before: TableLike, after: TableLike, role: str, like: str | None = None) -> Pairs:
        second = None if after is None else as_table(after, f"the rewritten {role}", [column])
        first = as_table(before, f"the original {role}", [column, *names, task, author])
        has_id = id and (not like or (second and first.match(id) and second.match(id)))
        pairs = Pairs(first, second, column, rewritten_column, like, id if has_id else None)
        warnings.extend(pairs.check_order())
        return pairs

    warnings: list[str] = []
    pairs = paired(original, rewritten, "table")
    training = paired(train[0], train[1], "training table", pairs.column) if train else None
    task_training = training if training and task and training.has(task) else None
    if task_data is not None:
        task_training = paired(task_data, task_data_rewritten, "task table", pairs.column)
    whole = None
    if unbalanced is not None:
        whole = _all_texts(paired(pairs.original, unbalanced, "table", pairs.column))
    authors = pairs.authors(author) if author else None
    names = list(dict.fromkeys(map(pairs.find, names)))
    trials = [plan_trial(name, pairs, author, training) for name in names]
    task_trial = plan_trial(pairs.find(task), pairs, author, task_training, True) if task else None
    if trials and not author and (unused := next(filter(pairs.has, _AUTHOR_COLUMNS), None)):
        warnings.append(
            f"The column {unused!r} was not used. If it says who wrote each row, name it as the "
            "author: without it, attackers are tested on authors whom they learned from."
        )
    chat = Options(llm=llm, llm_url=llm_url, llm_remote=llm_remote, llm_timeout=llm_timeout)
    ready = make_attackers(wanted, chat)
    asked = [attacker.chat for attacker in ready if isinstance(attacker, ChatAttacker)]
    warnings += [f"Both texts were sent to {model}." for model in asked if model.is_remote]
    remaining = count_facts(pairs, policy or Policy.of(Options()))
    attributes, utility, withheld = run_campaign(pairs, trials, task_trial, ready, whole, neural)
    meter = Cost(pairs, group_rows(pairs.plain_before, authors)[0], sample)
    cost = meter.measure(neural, similarity_model, entailment_model, grammar_model)
    damaged = sorted(meter.damage, key=meter.damage.__getitem__, reverse=True)
    worst = min(attributes, key=_badness, default=None)
    settings = {"attributes": names, "task": task, "author": author, "id": id, "sample": sample}
    tried = sorted({score.attacker for found in attributes for score in found.attackers})
    more = {"attackers": tried, "training table": bool(train), "neural metrics": neural}
    return conclude(
        pairs,
        authors,
        [*trials, task_trial],
        attributes,
        remaining,
        warnings=warnings,
        task=utility,
        cost=cost | {"p_mean": measure_p_mean(worst, utility, cost)},
        most_damaged_rows=pairs.first_distinct(damaged),
        provenance=provenance(original, rewritten, pairs, method, **settings, **more),
        withheld=withheld,
    )


def conclude(
    pairs: Pairs,
    authors: list[str | None] | None,
    trials: Sequence[Trial | None],
    attributes: list[Attribute],
    remaining: dict[str, Remaining],
    **fields: Any,
) -> Report:
    """Measure linkage, and give the verdict in words. `fields` are the rest of `Results`."""
    notes = [note for trial in trials if trial for note in trial.notes]
    linkage = measure_linkage(pairs, authors) if authors else None
    if authors and not linkage:
        notes.append(f"Linkage is not measured, as under {MIN_AUTHORS} authors have two texts.")
    if worst := min(attributes, key=_badness, default=None):
        verdict, bound = worst.verdict, max(found.upper_bound for found in attributes)
    else:
        verdict, bound = judge_unlabelled(remaining, linkage, int(pairs.kept.sum()))
    results = Results(
        format=FORMAT,
        version=__version__,
        verdict=verdict,
        headline="",
        upper_bound=bound,
        rows=len(pairs),
        attribute=worst,
        attributes=attributes,
        remaining=remaining,
        notes=list(dict.fromkeys(notes)),
        linkage=linkage,
        **fields,
    )
    sentences.put_in_words(results)
    return Report(results, pairs.before, pairs.after)


def _check_call(
    rewritten: TableLike, names: list[str], train: Sequence[TableLike] | None, sample: int | None
) -> None:
    if rewritten is None:
        raise InputError("There is no rewritten table.", "To audit the original, give it twice.")
    if not all(isinstance(name, str) for name in names):
        raise InputError("An attribute is a column's name.", "Put its labels in the original.")
    if train is not None and (len(train) != 2 or any(part is None for part in train)):
        raise InputError(Phrase("{} takes the training rows and their rewrite.", Setting("train")))
    if sample is not None and sample < 1:
        raise InputError(Phrase("{} must be at least 1.", Setting("sample")))


def _require(name: str, value: object, needed: str, needed_value: object) -> None:
    if value is not None and needed_value is None:
        cause = Phrase("{} is of no use alone.", Setting(name))
        raise InputError(cause, Phrase("Add {}.", Setting(needed)))


def _all_texts(pairs: Pairs) -> list[str]:
    if not pairs.kept.all():
        cause = Phrase("{} lacks some rows.", Setting("unbalanced"))
        raise InputError(cause, "Give the whole rewrite, from before any row was withheld.")
    return pairs.after


def _badness(attribute: Attribute) -> tuple[bool, int, float]:
    """One that still leaks comes before any that only might."""
    rank = get_args(Verdict).index(attribute.verdict)
    return not attribute.still_leaks, rank, attribute.chance - attribute.upper_bound
