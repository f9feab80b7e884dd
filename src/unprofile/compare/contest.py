"""The comparison from start to end."""

import os
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from unprofile.audit import audit
from unprofile.audit.pairs import Pairs
from unprofile.audit.report import Report
from unprofile.compare.advice import Call
from unprofile.compare.candidates import (
    ALL,
    Candidate,
    chains_of,
    left_out_of_all,
    plan_candidates,
    told_apart,
)
from unprofile.compare.comparison import Comparison
from unprofile.compare.outcome import Outcome
from unprofile.compare.split import ColumnNames, Split, split_rows
from unprofile.errors import InputError, Phrase, UnprofileError
from unprofile.facts.policy import Policy
from unprofile.fitting.corpus import author_column, read_corpus
from unprofile.fitting.fit import fit
from unprofile.notices import logger
from unprofile.options import CONTACT_KINDS, Names, Options, PathName
from unprofile.profiles.store import Profile
from unprofile.registry import find_method, policy_of
from unprofile.rewriter import Rewriter
from unprofile.tables.table import Table, as_table

MIN_SAMPLE = 20
#: The details of a method that belong in the report.
_NOTED = ("language model",)
_WARM_UP = "The food was really nice, but we waited for ages."


def compare(
    data: Any,
    attribute: str | Sequence[str],
    *,
    task: str | None = None,
    task_data: Any = None,
    author: str | None = None,
    column: str | None = None,
    method: Any = (),
    pivot: Names = (),
    strength: Names = (),
    translator: PathName | None = None,
    vectors: PathName | None = None,
    label_reading: bool = False,
    sample: int | None = None,
    neural: bool = True,
    seed: int | None = None,
    rewritten: Mapping[str, Any] | Sequence[PathName] | PathName = (),
    **settings: Any,
) -> Comparison:
    """Fit on one part of a table, and then rewrite and audit a sample of the rest with each method.

    Args:
        data: Labelled text, as the path of a table or a DataFrame.
        attribute: The columns of labels to hide, such as gender.
        task: A column of labels that the text should still predict.
        task_data: Another table to learn the task from.
        author: The column that says who wrote each row. By default it is found by its name.
        column: The column that holds the text, where that is not obvious.
        method: The methods, chains or functions to try in place of the defaults, or "all".
        pivot: Run `backtranslate` once through each of these languages.
        strength: Run `neutral` once at each of these strengths.
        translator: The name or the folder of a translation model.
        vectors: Word vectors for the word-level methods.
        label_reading: Also run the baselines on the true labels, to show what that leaks.
        sample: How many rows to rewrite. The default is about 30,000 words.
        neural: Measure similarity, entailment and grammar too, which needs models.
        seed: Makes the split and the rewrites repeatable.
        rewritten: Other tools' rewrites of the whole table, as paths or as tables by name.
        **settings: Other fields of `Options`, such as `llm`.
    """
    shared = Options(translator=translator, vectors=vectors, seed=seed, **settings)
    chains = chains_of(method)
    candidates = plan_candidates(
        chains,
        pivot,
        strength,
        translates=translator is not None,
        label_reading=label_reading,
        shared=shared,
    )
    if sample is not None and sample < MIN_SAMPLE:
        raise InputError(
            f"A sample of {sample} rows is too small.", f"Ask for {MIN_SAMPLE} or more."
        )
    wanted = [attribute] if isinstance(attribute, str) else attribute
    rows = as_table(data, "the data", [*wanted, task, author, column])
    text = rows.find(column) if column else rows.text_column()
    author = author_column(rows, author, text)
    corpus = read_corpus(
        rows, attribute, task=task, task_data=task_data, author=author, column=text
    )
    own_task = rows.match(task) if task else None
    names = ColumnNames(text, list(corpus.attributes), own_task or task, author)
    ready, notes = _read_outputs(rewritten, rows, text)
    candidates = told_apart([*candidates, *(Candidate((), title=name) for name in ready)])
    split = split_rows(
        corpus,
        names,
        own_task=rows.labels(own_task) if own_task else None,
        has_task_table=task_data is not None,
        size=sample,
        fits=any(candidate.uses_profile for candidate in candidates),
    )
    # The original is audited first, so that unusable data is refused before any rewriting.
    texts = split.sample[names.text]
    try:
        original = _audit(split, names, texts, shared, neural=False).results
    except InputError as error:
        cause = Phrase("In the sample of {} rows: {}", f"{len(texts):,}", error.cause)
        raise InputError(cause, error.fix) from None
    outputs = iter(ready.values())
    outcomes: dict[Candidate, Outcome | UnprofileError] = {}
    with tempfile.TemporaryDirectory(prefix="unprofile-") as scratch:
        for number, candidate in enumerate(candidates, 1):
            logger.info(f"[{number}/{len(candidates)}] {candidate.name}")
            try:
                if candidate.methods:
                    after, speed, details = _rewrite(candidate, split, names, shared, Path(scratch))
                    notes += [
                        f"{name.capitalize()}: {details[name]}."
                        for name in _NOTED
                        if name in details
                    ]
                else:
                    whole = next(outputs)
                    after, speed = [whole[row] for row in split.sample_rows], None
            except UnprofileError as error:
                outcomes[candidate] = error
            else:
                report = _audit(split, names, after, shared, neural)
                outcomes[candidate] = Outcome(candidate, report, speed)
    notes += _on_hiding(shared, [c for c, found in outcomes.items() if isinstance(found, Outcome)])
    if (ALL,) in chains:
        notes += _left_out(shared, candidates)
    call = Call(
        _path_or(data, "DATA"),
        names,
        names_text=column is not None,
        task_data=None if task_data is None else _path_or(task_data, "TASK_DATA"),
        translator=shared.translator,
        settings=settings,
    )
    return Comparison(
        original,
        outcomes,
        call,
        fitted_rows=len(split.fitting.texts),
        task_is_predicted=bool(task and not own_task),
        notes=list(dict.fromkeys(notes)),
    )


def _read_outputs(
    given: Any, original: Table, column: str
) -> tuple[dict[str, list[str]], list[str]]:
    """Each ready-made output's texts by its name, and notes on them."""
    if not isinstance(given, Mapping):
        paths = [given] if isinstance(given, str | os.PathLike) else list(given)
        if not all(isinstance(path, str | os.PathLike) for path in paths):
            raise InputError("An output that is no file needs a name.", "Give {name: output}.")
        given = {os.fspath(path): path for path in paths}
    outputs, notes = {}, []
    for name, output in given.items():
        pairs = Pairs(original, as_table(output, f"the output {name}", [column]), column)
        if not pairs.kept.all():
            cause = f"The output {name} lacks {int((~pairs.kept).sum()):,} of the table's rows."
            raise InputError(cause, "Give one rewritten row for each original row.")
        notes += [f"{name}: {warning}" for warning in pairs.check_order()]
        outputs[str(name)] = pairs.after
    if outputs:
        notes.append("A ready-made output scores too well if its tool learned from these rows.")
    return outputs, notes


def _on_hiding(shared: Options, candidates: Sequence[Candidate]) -> list[str]:
    """Note which candidates hid facts too, since that moves every score."""
    hiders = [
        one
        for one in candidates
        if one.methods and policy_of(one.options(shared)).kinds.difference(CONTACT_KINDS)
    ]
    if not hiders:
        return []
    others = ", ".join(one.name for one in candidates if one not in hiders)
    but = f", but for those of {others}" if others else ""
    return [
        f"The scores include the hiding of stated facts{but}. To compare wording alone, mask only "
        "the kind email."
    ]


def _left_out(shared: Options, candidates: Sequence[Candidate]) -> list[str]:
    tried = {name for candidate in candidates for name in candidate.methods}
    by_reason: dict[str, list[str]] = {}
    for name, reason in left_out_of_all(shared).items():
        if name not in tried:
            by_reason.setdefault(reason, []).append(name)
    return [f"Left out: {', '.join(them)} ({reason})." for reason, them in by_reason.items()]


def _rewrite(
    candidate: Candidate, split: Split, names: ColumnNames, shared: Options, scratch: Path
) -> tuple[list[str], float | None, dict[str, str]]:
    """The sample's rewritten texts, the rows a second, and the methods' details."""
    fitted = [name for name in candidate.methods if find_method(name).takes_profile]
    options, profile = candidate.options(shared), scratch / ",".join(fitted)
    if candidate.uses_profile and not profile.exists():
        fit(split.fitting, output=profile, method=fitted, seed=shared.seed)
    rewriter = Rewriter(options, profile=profile if candidate.uses_profile else None)
    rewriter.rewrite([_WARM_UP])  # Loading models is not timed.
    known = {"authors": split.sample[names.author]} if names.author else {}
    if candidate.reads_labels:
        # Classes too rare to be fitted are not in the profile.
        classes = Profile.open(profile).attributes[first := names.attributes[0]]
        known["labels"] = [label if label in classes else None for label in split.sample[first]]
    start = time.perf_counter()
    texts = [result.text for result in rewriter.rewrite(split.sample[names.text], **known)]
    return texts, len(texts) / max(time.perf_counter() - start, 1e-6), rewriter.details


def _audit(
    split: Split, names: ColumnNames, after: Sequence[str | None], shared: Options, neural: bool
) -> Report:
    return audit(
        split.sample,
        {names.text: after},
        attribute=names.attributes,
        task=names.task,
        author=names.author,
        column=names.text,
        task_data=split.task_training,
        neural=neural,
        policy=Policy.of(shared),
    )


def _path_or(source: Any, placeholder: str) -> str:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else placeholder
