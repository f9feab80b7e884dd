"""Rewrite a study's texts once. Review changes only what stands in their masks."""

import json
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import astuple, dataclass, field, replace
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

from unprofile.errors import UnprofileError
from unprofile.facts.finder import Finder
from unprofile.options import Options
from unprofile.publish import private_file
from unprofile.registry import policy_of
from unprofile.release.files import StudyFile
from unprofile.release.key import Key
from unprofile.release.plan import Plan
from unprofile.run.batch import Batch, Hidden, Outcomes
from unprofile.run.checkpoint import stamp_of
from unprofile.run.chunks import Cell, ChunkRecord, cut_chunks, default_chunk_size
from unprofile.run.executors import Executor
from unprofile.run.known import Known
from unprofile.run.pipeline import Hooks, in_order
from unprofile.run.pseudonyms import keyed
from unprofile.run.review_sheet import why_of
from unprofile.run.speakers import mask_speakers
from unprofile.run.sweeping import learn
from unprofile.tables.pieces import Piece
from unprofile.tables.source import Record

#: Given the options and the number of rows, it starts an executor.
Start = Callable[[Options, int], Executor]


@dataclass(eq=False, slots=True, repr=False)
class Text:
    """A cell or a piece, as the rewriting left it. Each of its facts has a numbered mask."""

    cell: Cell | Piece
    rewritten: str
    hidden: list[Hidden]
    status: str
    reason: str
    flags: list[str]
    why: str


@dataclass(eq=False, slots=True, repr=False)
class RewrittenRecord:
    """A record of a file. One that is no row, such as a header, has the number 0."""

    file: StudyFile
    record: Record
    #: Counted through the study, from 1.
    number: int
    entry: ChunkRecord
    texts: list[Text]

    @property
    def cells(self) -> Iterator[tuple[Cell, Text]]:
        return zip(self.entry.cells, self.texts, strict=False)


@dataclass
class Rewriting:
    finder: Finder
    known: Known
    rows: list[RewrittenRecord] = field(default_factory=list)

    @cached_property
    def rows_of(self) -> dict[StudyFile, list[RewrittenRecord]]:
        return {file: list(rows) for file, rows in groupby(self.rows, lambda row: row.file)}


def rewrite_study(
    plan: Plan, key: Key, store: Path, hooks: Hooks, start: Start, size: int | None
) -> Rewriting:
    """`store` keeps each finished batch, so that no later run of this release repeats it."""
    options = replace(plan.options, seed=key.seed("rewrite"))
    if policy_of(options).style == "label":
        options = replace(options, mask_as="numbered")
    finder = Finder(policy_of(options))
    done = Rewriting(finder, Known(finder.terms.kept.headings))
    files = {id(file.part): file for file in plan.files}
    for file in plan.files:
        mask_speakers(file.source, options, done.known)
    chunks = cut_chunks([file.part for file in plan.files], size or default_chunk_size(options))
    stamp = json.dumps(stamp_of(options), default=str)
    number = 0
    executor = _Stored(store, key, stamp, lambda: start(options, plan.rows))
    with closing(executor):
        hooks.report(0, plan.rows)
        for chunk, outcomes in in_order(chunks, executor, hooks):
            for entry, first in chunk.placed():
                if record := entry.record:
                    learn(done.known, entry, outcomes, first)
                    number += record.row is not None
                    texts = [_text(plan, c, outcomes, i) for i, c in enumerate(entry.texts, first)]
                    place = number * (record.row is not None)
                    done.rows.append(
                        RewrittenRecord(files[id(entry.part)], record, place, entry, texts)
                    )
            hooks.report(number, plan.rows)
    return done


def _text(plan: Plan, cell: Cell | Piece, outcomes: Outcomes, index: int) -> Text:
    new, reason = outcomes.texts[index], outcomes.reasons[index]
    flags = [flag for flag in outcomes.flags[index] if flag in plan.flags]
    left = [(kind, is_unsure) for *_, kind, is_unsure in outcomes.remains[index]]
    found = outcomes.concealed[index], outcomes.statuses[index], reason
    return Text(cell, cell.text if new is None else new, *found, flags, why_of(flags, reason, left))


class _Stored:
    """An executor that starts another only for a batch that the store lacks."""

    window = 1

    def __init__(self, path: Path, key: Key, stamp: str, start: Callable[[], Executor]) -> None:
        self._path, self._key, self._stamp, self._start = private_file(path), key, stamp, start
        self._inner: Executor | None = None
        self._saved: dict[str, Any] = {}
        for line in path.read_bytes().splitlines():
            # A kill may have cut a line short.
            with suppress(ValueError):
                self._saved.update(json.loads(line))

    def submit(self, batch: Batch) -> tuple[str, Any]:
        turns = [turn and astuple(turn)[1:] for turn in batch.turns]
        content = json.dumps([batch.texts, batch.authors, batch.setups, turns])
        if (name := keyed(self._key.secret, self._stamp, content)) in self._saved:
            return name, None
        self._inner = self._inner or self._start()
        self.window = self._inner.window
        return name, self._inner.submit(batch)

    def collect(self, ticket: Any, check_cancel: Callable[[], None]) -> Outcomes | UnprofileError:
        name, inner = ticket
        if inner is None or self._inner is None:
            return Outcomes.from_json(self._saved[name])
        if isinstance(outcomes := self._inner.collect(inner, check_cancel), Outcomes):
            with self._path.open("a", encoding="utf-8") as stream:
                stream.write("\n" + json.dumps({name: outcomes.to_json()}))
        return outcomes

    def close(self) -> None:
        if self._inner:
            self._inner.close()
