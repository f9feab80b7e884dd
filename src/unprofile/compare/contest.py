"""The comparison from start to end."""

import os
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from unprofile.audit import Report, audit
from unprofile.compare.advice import Call
from unprofile.compare.candidates import Candidate, plan_candidates
from unprofile.compare.comparison import Comparison
from unprofile.compare.outcome import Outcome
from unprofile.compare.split import ColumnNames, Split, split_rows
from unprofile.errors import InputError, Phrase, UnprofileError
from unprofile.fitting.corpus import author_column, read_corpus
from unprofile.fitting.fit import fit
from unprofile.notices import logger
from unprofile.options import Names, Options, PathName
from unprofile.profiles.store import Profile
from unprofile.rewriter import Rewriter
from unprofile.tables.table import as_table

MIN_SAMPLE = 20
_WARM_UP = "The food was really nice, but we waited for ages."


def compare(
    data: Any,
    attribute: str | Sequence[str],
    *,
    task: str | None = None,
    task_data: Any = None,
    author: str | None = None,
    column: str | None = None,
    method: Names = (),
    pivot: Names = (),
    strength: Names = (),
    translator: PathName | None = None,
    vectors: PathName | None = None,
    label_reading: bool = False,
    sample: int | None = None,
    neural: bool = True,
    seed: int | None = None,
) -> Comparison:
    """Fit on one part of a table or DataFrame, then rewrite and audit a sample of the rest.

    The arguments are the options of `unprofile compare`.
    """
    candidates = plan_candidates(
        method, pivot, strength, translates=translator is not None, label_reading=label_reading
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
    split = split_rows(
        corpus,
        names,
        own_task=rows.labels(own_task) if own_task else None,
        has_task_table=task_data is not None,
        size=sample,
        fits=any(candidate.uses_profile for candidate in candidates),
    )
    shared = Options(translator=translator, vectors=vectors, seed=seed)
    # First, so that data which cannot be audited is refused before any rewriting.
    texts = split.sample[names.text]
    try:
        original = _audit(split, names, texts, neural=False).results
    except InputError as error:
        cause = Phrase("In the sample of {} rows: {}", f"{len(texts):,}", error.cause)
        raise InputError(cause, error.fix) from None
    outcomes: dict[Candidate, Outcome | UnprofileError] = {}
    with tempfile.TemporaryDirectory(prefix="unprofile-") as scratch:
        for number, candidate in enumerate(candidates, 1):
            logger.info(f"[{number}/{len(candidates)}] {candidate.name}")
            try:
                after, speed = _rewrite(candidate, split, names, shared, Path(scratch))
            except UnprofileError as error:
                outcomes[candidate] = error
            else:
                outcomes[candidate] = Outcome(candidate, _audit(split, names, after, neural), speed)
    call = Call(
        _path_or(data, "DATA"),
        names,
        names_text=column is not None,
        task_data=None if task_data is None else _path_or(task_data, "TASK_DATA"),
        translator=shared.translator,
    )
    return Comparison(
        original,
        outcomes,
        call,
        fitted_rows=len(split.fitting.texts),
        task_is_predicted=bool(task and not own_task),
    )


def _rewrite(
    candidate: Candidate, split: Split, names: ColumnNames, shared: Options, scratch: Path
) -> tuple[list[str], float]:
    """The sample's rewritten texts, and the rows a second."""
    options, profile = candidate.options(shared), scratch / ",".join(candidate.methods)
    if candidate.uses_profile and not profile.exists():
        fit(split.fitting, output=profile, method=candidate.methods, seed=shared.seed)
    rewriter = Rewriter(options, profile=profile if candidate.uses_profile else None)
    rewriter.rewrite([_WARM_UP])  # Loading models is not timed.
    known = {"authors": split.sample[names.author]} if names.author else {}
    if candidate.reads_labels:
        # Classes too rare to be fitted are not in the profile.
        classes = Profile.open(profile).attributes[first := names.attributes[0]]
        known["labels"] = [label if label in classes else None for label in split.sample[first]]
    start = time.perf_counter()
    texts = [result.text for result in rewriter.rewrite(split.sample[names.text], **known)]
    return texts, len(texts) / max(time.perf_counter() - start, 1e-6)


def _audit(split: Split, names: ColumnNames, after: Sequence[str | None], neural: bool) -> Report:
    return audit(
        split.sample,
        {names.text: after},
        attribute=names.attributes,
        task=names.task,
        author=names.author,
        column=names.text,
        task_data=split.task_training,
        neural=neural,
    )


def _path_or(source: Any, placeholder: str) -> str:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else placeholder
