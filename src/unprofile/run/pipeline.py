"""Move chunks through an executor in order, with a bounded number in flight."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

from unprofile.errors import UnprofileError
from unprofile.notices import logger
from unprofile.run.checkpoint import Checkpoint
from unprofile.run.chunks import Chunk
from unprofile.run.executors import Executor
from unprofile.run.recorder import Recorder


def run_chunks(
    chunks: Iterator[Chunk],
    executor: Executor,
    checkpoint: Checkpoint | None,
    recorder: Recorder,
    report: Callable[[], None],
    check_cancel: Callable[[], None],
) -> None:
    # The journal comes first in the zip, so that no chunk is taken once it has run out.
    for saved, chunk in zip(checkpoint.replay() if checkpoint else (), chunks, strict=False):
        check_cancel()
        recorder.record(chunk, saved)
        recorder.summary.resumed = recorder.summary.rows
        report()

    in_flight: deque[tuple[Chunk, Any]] = deque()
    told: set[str] = set()

    def finish_oldest() -> None:
        check_cancel()
        chunk, ticket = in_flight.popleft()
        outcomes = executor.collect(ticket, check_cancel)
        if isinstance(outcomes, UnprofileError):
            raise outcomes
        for level, message in outcomes.notices:
            if message not in told:
                told.add(message)
                logger.log(level, message)
        for name, value in outcomes.details.items():
            # As when a resumed run, or one worker of a cluster, can reach another default model.
            if (earlier := recorder.summary.details.get(name, value)) != value and name not in told:
                told.add(name)
                logger.warning(f"Earlier rows had {earlier} as their {name}; later ones {value}.")
        recorder.withhold(chunk, outcomes)
        if checkpoint:
            checkpoint.save(outcomes)
        recorder.record(chunk, outcomes)
        report()

    for chunk in chunks:
        in_flight.append((chunk, executor.submit(chunk.batch)))
        while len(in_flight) >= executor.window:
            finish_oldest()
    while in_flight:
        finish_oldest()
    check_cancel()
