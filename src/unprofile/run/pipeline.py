"""Run a plan: move its chunks through an executor in order, with a bounded number in flight."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from unprofile.errors import UnprofileError
from unprofile.facts.finder import Finder
from unprofile.notices import logger
from unprofile.registry import policy_of
from unprofile.run import review_sheet
from unprofile.run.batch import Outcomes
from unprofile.run.checkpoint import Checkpoint
from unprofile.run.chunks import Chunk, cut_chunks
from unprofile.run.destination import Destination, Output, move_files
from unprofile.run.executors import Executor
from unprofile.run.file_names import names_in, safe_paths
from unprofile.run.known import Known
from unprofile.run.last_check import Originals, check_outputs, find_known
from unprofile.run.leaks import left_out_of
from unprofile.run.order import RunPlan
from unprofile.run.outputs import open_log, table_format
from unprofile.run.pseudonyms import pseudonym
from unprofile.run.recorder import ChangeHook, FactHook, Recorder, withhold_flagged
from unprofile.run.summary import Cancelled, Summary
from unprofile.tables.convert import write_rows


@dataclass(frozen=True)
class Hooks:
    """How a caller follows a run."""

    progress: Callable[[int, int], None] | None = None
    cancel: threading.Event | Callable[[], bool] | None = None
    on_change: ChangeHook | None = None
    on_fact: FactHook | None = None

    def report(self, done: int, total: int) -> None:
        if self.progress:
            self.progress(done, total)
        self.check_cancel()

    def check_cancel(self) -> None:
        if self.cancel and (self.cancel() if callable(self.cancel) else self.cancel.is_set()):
            raise Cancelled("The run was cancelled.")


@dataclass(frozen=True)
class Places:
    """Where a run writes."""

    output: Path | IO[bytes]
    log: Path | None = None
    review: Path | None = None


def _outcomes(
    plan: RunPlan, executor: Executor | None, hooks: Hooks, checkpoint: Checkpoint | None
) -> Iterator[tuple[Chunk, Outcomes]]:
    """Each chunk in order, from the checkpoint as far as it goes, and then from the executor."""
    hooks.report(0, plan.rows)
    chunks, details = cut_chunks(plan.parts, plan.chunk_size), dict[str, str]()
    # The journal comes first in the zip, so that no chunk is taken once it has run out.
    for saved, chunk in zip(checkpoint.replay() if checkpoint else (), chunks, strict=False):
        details |= saved.details
        yield chunk, saved
        hooks.report(chunk.batch.last_row, plan.rows)
    for chunk, outcomes in in_order(chunks, executor, hooks) if executor else ():
        _require_same_models(details, outcomes.details)
        details |= outcomes.details
        withhold_flagged(plan.order, chunk, outcomes)
        if checkpoint:
            checkpoint.save(outcomes)
        yield chunk, outcomes
        hooks.report(chunk.batch.last_row, plan.rows)


def run_plan(
    plan: RunPlan,
    places: Places,
    executor: Executor,
    hooks: Hooks,
    checkpoint: Checkpoint | None,
    key: bytes,
) -> Summary:
    """`key` makes the pseudonyms."""
    finder = Finder(policy_of(plan.order.options))
    known = Known(finder.terms.kept.headings)

    def write(chunks: Iterator[tuple[Chunk, Outcomes]], hooks: Hooks, is_again: bool) -> Recorder:
        with ExitStack() as stack:
            destination = stack.enter_context(Destination(plan.parts, plan.target, places.output))
            recorder = Recorder(destination, plan.order, Originals(plan.rows), known, key, is_again)
            recorder.on_change, recorder.on_fact = hooks.on_change, hooks.on_fact
            recorder.log = stack.enter_context(open_log(places.log)) if places.log else None
            recorder.review_rows = [] if places.review else None
            for chunk, outcomes in chunks:
                recorder.record(chunk, outcomes)
        return recorder

    recorder = write(_outcomes(plan, executor, hooks, checkpoint), hooks, False)
    resumed = recorder.summary.resumed
    survivor = find_known(known, recorder.destination.outputs)
    if survivor and checkpoint:
        # A name was missed in one place, and only found in a later one.
        chunks = _outcomes(plan, None, Hooks(cancel=hooks.cancel), checkpoint)
        recorder = write(chunks, Hooks(), True)
        survivor = find_known(known, recorder.destination.outputs)
    plan.require_unchanged_input()

    summary, outputs = recorder.summary, recorder.destination.outputs
    summary.resumed, summary.warnings = resumed, list(map(str, plan.warnings))
    summary.columns = list(dict.fromkeys(c for part in plan.parts for c in part.columns))
    summary.pseudonymised = list(dict.fromkeys(c for part in plan.parts for c in part.replaced))
    summary.left_out = left_out_of(plan.parts) if plan.target.format is None else []
    survivor = survivor if checkpoint else None
    if warning := check_outputs(recorder.originals, outputs, plan.order.allow_originals, survivor):
        summary.warnings.append(warning)
    if plan.target.mirrors and isinstance(places.output, Path):
        summary.renamed = _rename(places.output, outputs, finder, known, key)
    if places.review:
        rows = recorder.review_rows or []
        write_rows(places.review, table_format(places.review), review_sheet.COLUMNS, rows)
    return summary


def _rename(
    folder: Path, outputs: list[Output], finder: Finder, known: Known, key: bytes
) -> dict[str, str]:
    paths = [output.file.path.relative_to(folder) for output in outputs if output.file.path]
    safe = safe_paths(names_in(paths, finder, known), lambda _, f: pseudonym(key, f.kind, f.text))
    moves = {old: new for old, new in safe.items() if old != new}
    move_files(folder, moves)
    return {str(old): str(new) for old, new in moves.items()}


def in_order(
    chunks: Iterator[Chunk], executor: Executor, hooks: Hooks
) -> Iterator[tuple[Chunk, Outcomes]]:
    in_flight: deque[tuple[Chunk, Any]] = deque()
    told: set[str] = set()
    while True:
        while len(in_flight) < executor.window and (chunk := next(chunks, None)):
            in_flight.append((chunk, executor.submit(chunk.batch)))
        if not in_flight:
            return
        chunk, ticket = in_flight.popleft()
        outcomes = executor.collect(ticket, hooks.check_cancel)
        if isinstance(outcomes, UnprofileError):
            raise outcomes
        for level, message in outcomes.notices:
            if str(message) not in told:
                told.add(str(message))
                logger.log(level, message)
        yield chunk, outcomes


def _require_same_models(earlier: dict[str, str], later: dict[str, str]) -> None:
    """A resumed run, or one worker of a cluster, may come by another default model."""
    for name, value in later.items():
        if earlier.get(name, value) != value:
            raise UnprofileError(
                f"Earlier rows had {earlier[name]} as their {name}; the next would have {value}.",
                "Make the first available wherever the run works, or name one and start again.",
            )
