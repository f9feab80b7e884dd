"""Run a plan: move its chunks through an executor in order, with a bounded number in flight."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from unprofile.errors import UnprofileError
from unprofile.notices import logger
from unprofile.run import review_sheet
from unprofile.run.batch import Outcomes
from unprofile.run.checkpoint import Checkpoint
from unprofile.run.chunks import Chunk, cut_chunks
from unprofile.run.destination import Destination
from unprofile.run.executors import Executor
from unprofile.run.last_check import Originals, check_outputs
from unprofile.run.order import Plan
from unprofile.run.outputs import open_log, table_format
from unprofile.run.recorder import ChangeHook, FactHook, Recorder
from unprofile.run.summary import Cancelled, Summary
from unprofile.tables.convert import write_rows


@dataclass(frozen=True)
class Hooks:
    """How a caller follows a run. See `rewrite_file`."""

    progress: Callable[[int, int], None] | None = None
    cancel: threading.Event | Callable[[], bool] | None = None
    on_change: ChangeHook | None = None
    on_fact: FactHook | None = None

    def check_cancel(self) -> None:
        if self.cancel and (self.cancel() if callable(self.cancel) else self.cancel.is_set()):
            raise Cancelled("The run was cancelled.")


def run_plan(
    plan: Plan,
    place: Path | IO[bytes],
    executor: Executor,
    hooks: Hooks,
    checkpoint: Checkpoint | None = None,
    log: Path | None = None,
    review: Path | None = None,
    review_all: bool = False,
) -> Summary:
    columns = list(dict.fromkeys(column for part in plan.parts for column in part.columns))
    summary = Summary(columns=columns, warnings=list(map(str, plan.warnings)))

    def report() -> None:
        if hooks.progress:
            hooks.progress(summary.rows, plan.rows)
        hooks.check_cancel()

    with ExitStack() as stack:
        destination = stack.enter_context(Destination(plan.parts, plan.target, place))
        recorder = Recorder(
            destination, summary, plan.order, Originals(plan.rows), review_all=review_all
        )
        recorder.on_change, recorder.on_fact = hooks.on_change, hooks.on_fact
        recorder.log = stack.enter_context(open_log(log)) if log else None
        recorder.review_rows = [] if review else None
        report()
        chunks = cut_chunks(plan.parts, plan.chunk_size)
        # The journal comes first in the zip, so that no chunk is taken once it has run out.
        for saved, chunk in zip(checkpoint.replay() if checkpoint else (), chunks, strict=False):
            recorder.record(chunk, saved)
            summary.resumed = summary.rows
            report()
        for chunk, outcomes in _rewritten(chunks, executor, hooks):
            _require_same_models(summary.details, outcomes.details)
            recorder.withhold(chunk, outcomes)
            if checkpoint:
                checkpoint.save(outcomes)
            recorder.record(chunk, outcomes)
            report()
    plan.require_unchanged_input()
    if warning := check_outputs(
        recorder.originals, destination.outputs, plan.order.allow_originals
    ):
        summary.warnings.append(warning)
    if review:
        write_rows(review, table_format(review), review_sheet.COLUMNS, recorder.review_rows or [])
    return summary


def _rewritten(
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
