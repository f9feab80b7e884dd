"""Where batches run: in this process, or in worker processes on this machine."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any, Protocol

from unprofile.errors import InputError, Phrase, Setting, UnprofileError
from unprofile.options import Options, require_between
from unprofile.rewriter import Rewriter
from unprofile.run.batch import POLL_SECONDS, Batch, Outcomes, Worker, rewrite_batch

MAX_WORKERS = 256
_WORKERS, _SCHEDULER = Setting("workers"), Setting("scheduler")


class Executor(Protocol):
    #: How many batches may be in flight.
    window: int

    def submit(self, batch: Batch) -> Any:
        """Start a batch, and give a ticket for `collect`."""

    def collect(self, ticket: Any, check_cancel: Callable[[], None]) -> Outcomes | UnprofileError:
        """Wait for a batch, calling `check_cancel` meanwhile."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Placement:
    """Which executor a run gets. The fields are `rewrite_file`'s."""

    workers: int = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        require_between("workers", self.workers, 1, MAX_WORKERS)
        if self.workers > 1 and self.scheduler is not None:
            cause = Phrase("{} is for this machine and {} for a cluster.", _WORKERS, _SCHEDULER)
            raise InputError(cause, "Choose one.")
        if self.scheduler is not None and find_spec("distributed") is None:
            raise InputError("A cluster needs Dask.", "Install it: pip install 'dask[distributed]'")

    def start(self, options: Options, rows: int) -> Executor:
        if self.scheduler is not None:
            from unprofile.run.cluster import Cluster

            return Cluster(options, self.scheduler)
        if (count := min(self.workers, rows)) > 1:
            return LocalWorkers(options, count)
        return InProcess(partial(rewrite_batch, Rewriter(options)))


@dataclass
class InProcess:
    work: Callable[[Batch], Outcomes]
    window = 1

    def submit(self, batch: Batch) -> Batch:
        return batch

    def collect(self, ticket: Batch, check_cancel: Callable[[], None]) -> Outcomes:
        return self.work(ticket)

    def close(self) -> None:
        pass


class LocalWorkers:
    """Unlike ProcessPoolExecutor's, these workers stop at once on Ctrl-C and never outlive us."""

    def __init__(self, options: Options, count: int) -> None:
        from unprofile.models.runtime import thread_count

        self.window = 2 * count + 1
        self._idle: SimpleQueue[Connection] = SimpleQueue()
        self._connections, self._processes = [], []
        self._senders = ThreadPoolExecutor(count)
        # Forking a process that may have started a model's threads is unsafe.
        context = multiprocessing.get_context("spawn")
        threads = max(1, thread_count() // count)
        with _children_ignore_interrupts():
            for _ in range(count):
                ours, theirs = context.Pipe()
                process = context.Process(
                    target=_serve, args=(theirs, options, threads), daemon=True
                )
                process.start()
                theirs.close()
                self._processes.append(process)
                self._connections.append(ours)
                self._idle.put(ours)

    def submit(self, batch: Batch) -> Any:
        return self._senders.submit(self._exchange, batch)

    def collect(self, ticket: Any, check_cancel: Callable[[], None]) -> Outcomes | UnprofileError:
        while not wait([ticket], POLL_SECONDS).done:
            check_cancel()
        return ticket.result()

    def _exchange(self, batch: Batch) -> Outcomes | UnprofileError:
        connection = self._idle.get()
        try:
            connection.send(batch)
            return connection.recv()
        except (EOFError, OSError):
            fix = Phrase("Try fewer {}.", _WORKERS)
            return UnprofileError("A worker process died, perhaps for lack of memory.", fix)
        finally:
            self._idle.put(connection)

    def close(self) -> None:
        for process in self._processes:
            process.kill()
        self._senders.shutdown(cancel_futures=True)
        for process, connection in zip(self._processes, self._connections, strict=True):
            process.join()
            connection.close()


def _serve(connection: Connection, options: Options, threads: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for name in ("UNPROFILE_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ[name] = str(threads)
    worker = Worker(options)
    # The pipe breaks when the parent is killed.
    with suppress(EOFError, OSError):
        while True:
            connection.send(worker.run(connection.recv()))


@contextmanager
def _children_ignore_interrupts() -> Iterator[None]:
    """A terminal sends Ctrl-C to every process, and a starting worker would print a traceback."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
