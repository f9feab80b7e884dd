"""The comparison from start to end."""

import os
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from unprofile.audit import audit
from unprofile.compare.advice import Call
from unprofile.compare.candidates import Candidate, plan_candidates
from unprofile.compare.comparison import Comparison
from unprofile.compare.outcome import Outcome
from unprofile.compare.split import ColumnNames, Split, split_rows
from unprofile.errors import InputError, UnprofileError
from unprofile.fitting.corpus import author_column, read_corpus
from unprofile.fitting.fit import fit
from unprofile.notices import logger
from unprofile.options import Names, Options, PathName
from unprofile.profiles.store import Profile
from unprofile.result import Rewrite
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
        raise InputError(f"A sample of {sample} rows is too small. Ask for {MIN_SAMPLE} or more.")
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
    with tempfile.TemporaryDirectory(prefix="unprofile-") as scratch:
        contest = _Contest(split, names, shared, neural, Path(scratch))
        original = contest.audit_original()
        outcomes = []
        for number, candidate in enumerate(candidates, 1):
            logger.info(f"[{number}/{len(candidates)}] {candidate.name}")
            outcomes.append(contest.run(candidate))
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


class _Contest:
    def __init__(
        self, split: Split, names: ColumnNames, shared: Options, neural: bool, scratch: Path
    ) -> None:
        self._split, self._names, self._shared = split, names, shared
        self._neural, self._scratch = neural, scratch
        self._texts = split.sample[names.text]

    def audit_original(self) -> dict[str, Any]:
        """Comes first, so that data which cannot be audited is refused before any rewriting."""
        try:
            return self._audit(self._texts, neural=False)
        except InputError as error:
            raise InputError(f"In the sample of {len(self._texts):,} rows: {error}") from None

    def run(self, candidate: Candidate) -> Outcome:
        try:
            results, seconds = self._rewrite(candidate)
        except UnprofileError as error:
            return Outcome(candidate, error=str(error))
        report = self._audit([result.text for result in results], self._neural)
        return Outcome(candidate, report, len(results) / max(seconds, 1e-6))

    def _rewrite(self, candidate: Candidate) -> tuple[list[Rewrite], float]:
        options = candidate.options(self._shared)
        if candidate.uses_profile:
            options = replace(options, profile=self._profile(candidate.methods))
        rewriter = Rewriter(options)
        rewriter.rewrite([_WARM_UP])  # Loading models is not timed.
        sample, names = self._split.sample, self._names
        known = {"authors": sample[names.author]} if names.author else {}
        if candidate.reads_labels:
            known["labels"] = self._fitted_only(names.attributes[0], options.profile)
        start = time.perf_counter()
        return rewriter.rewrite(self._texts, **known), time.perf_counter() - start

    def _fitted_only(self, attribute: str, profile: Any) -> list[str | None]:
        """The labels, without those of classes too rare to be fitted."""
        classes = Profile.open(profile).attributes[attribute]
        return [label if label in classes else None for label in self._split.sample[attribute]]

    def _profile(self, methods: Sequence[str]) -> Path:
        folder = self._scratch / ",".join(methods)
        if not folder.exists():
            fit(self._split.fitting, output=folder, method=methods, seed=self._shared.seed)
        return folder

    def _audit(self, rewritten: Sequence[str | None], neural: bool) -> dict[str, Any]:
        names = self._names
        report = audit(
            self._split.sample,
            {names.text: rewritten},
            attribute=names.attributes,
            task=names.task,
            author=names.author,
            column=names.text,
            task_data=self._split.task_training,
            neural=neural,
        )
        return report.to_dict(text=False)


def _path_or(source: Any, placeholder: str) -> str:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else placeholder
