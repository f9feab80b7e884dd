"""Where batches run: in this process, or in worker processes on this machine."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any, Protocol

from unprofile.errors import UnprofileError
from unprofile.options import Options
from unprofile.rewriter import Rewriter
from unprofile.run.batch import Batch, Outcomes, Worker, rewrite_batch

POLL_SECONDS = 0.25


class Executor(Protocol):
    #: How many batches may be in flight.
    window: int

    def submit(self, batch: Batch) -> Any:
        """Start a batch, and give a ticket for `collect`."""

    def collect(self, ticket: Any, check_cancel: Callable[[], None]) -> Outcomes | UnprofileError:
        """Wait for a batch, calling `check_cancel` meanwhile."""

    def close(self) -> None: ...


class InProcess:
    window = 1

    def __init__(self, rewriter: Rewriter) -> None:
        self._rewriter = rewriter

    def submit(self, batch: Batch) -> Batch:
        return batch

    def collect(self, ticket: Batch, check_cancel: Callable[[], None]) -> Outcomes:
        return rewrite_batch(self._rewriter, ticket)

    def close(self) -> None:
        pass


class LocalWorkers:
    """Unlike ProcessPoolExecutor's, these workers stop at once on Ctrl-C and never outlive us."""

    def __init__(self, options: Options, count: int) -> None:
        from unprofile.models.runtime import thread_count

        self.window = 2 * count + 1
        self._idle: SimpleQueue[Connection] = SimpleQueue()
        self._connections, self._processes = [], []
        self._couriers = ThreadPoolExecutor(count)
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
        return self._couriers.submit(self._exchange, batch)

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
            return UnprofileError(
                "A worker process died, perhaps for lack of memory. Try fewer --workers."
            )
        finally:
            self._idle.put(connection)

    def close(self) -> None:
        for process in self._processes:
            process.kill()
        self._couriers.shutdown(cancel_futures=True)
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
