"""Run batches on a Dask cluster. Importing this module needs the `dask` extra."""

import os
import shutil
import tempfile
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker, WorkerPlugin, get_worker

from unprofile import __version__
from unprofile.errors import InputError, Phrase, Setting, UnprofileError
from unprofile.notices import logger
from unprofile.options import Options
from unprofile.run.batch import POLL_SECONDS, Batch, Outcomes, Worker
from unprofile.run.resources import code_files, resource_files
from unprofile.tables.limits import in_megabytes
from unprofile.user_code import PREFIX

CONNECT_SECONDS = 10
#: How long a cluster may be without any worker, as while a batch queue starts them.
NO_WORKER_SECONDS = 600
MAX_SHIPPED_BYTES = 2**30


class _Setup(WorkerPlugin):
    """Brings the settings and their files to each worker, also to one that joins later."""

    def __init__(self, options: Options) -> None:
        self.name = f"unprofile-{uuid.uuid4().hex}"
        self.options, self.version = options, __version__
        files = resource_files(options) | code_files(options)
        if sum(path.stat().st_size for path in files.values()) > MAX_SHIPPED_BYTES:
            raise InputError(
                f"The profile and word lists hold over {in_megabytes(MAX_SHIPPED_BYTES)}, the "
                "limit for sending to a cluster.",
                Phrase("Use {}.", Setting("workers")),
            )
        self.files = {name: path.read_bytes() for name, path in files.items()}

    def setup(self, worker: Any) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="unprofile-", dir=worker.local_directory))
        for name, content in self.files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(content)
        methods = [
            f"{PREFIX}{path}:{name.rpartition(':')[2]}"
            if (path := self.folder / f"code/{step}/method.py").exists()
            else name
            for step, name in enumerate(self.options.method)
        ]
        prompt = self.folder / "prompt" if "prompt" in self.files else self.options.llm_prompt
        self.files = {}
        options = replace(
            self.options,
            method=methods,
            llm_prompt=prompt,
            profile=self.options.profile and self.folder / "profile",
            terms=self.options.terms and self.folder / "terms",
            word_lists=tuple(
                f"{entry.partition('=')[0]}={self.folder / 'word-lists' / str(index)}"
                if "=" in entry
                else entry
                for index, entry in enumerate(self.options.word_lists)
            ),
        )
        os.environ.setdefault("UNPROFILE_THREADS", str(worker.state.nthreads))
        self.worker, self.lock = Worker(options), threading.Lock()

    def teardown(self, worker: Any) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def _run(setup_name: str, batch: Batch) -> Outcomes | UnprofileError:
    setup: Any = get_worker().plugins[setup_name]
    if setup.version != __version__:
        return UnprofileError(
            f"A worker has unprofile {__version__}, not {setup.version}. "
            "Install the same version everywhere."
        )
    # One batch at a time in a process: its threads go to the model.
    with setup.lock:
        return setup.worker.run(batch)


class Cluster:
    def __init__(self, options: Options, address: str) -> None:
        self._address, self._setup = address, _Setup(options)
        self._last_seen, self._is_waiting, self.window = time.monotonic(), False, 2
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except ValueError:
            raise InputError(
                f"{address!r} is no scheduler address. Write it as tcp://HOST:8786."
            ) from None
        except OSError:
            raise UnprofileError(
                f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, "
                "or check the address."
            ) from None
        try:
            self._client.register_plugin(self._setup)
            self._count_workers()
        except InputError:
            self.close()
            raise
        except Exception as error:
            self.close()
            raise UnprofileError(
                f"The cluster can't run unprofile ({type(error).__name__}). Install "
                f"unprofile {__version__} on the scheduler and every worker."
            ) from None

    def submit(self, batch: Batch) -> Any:
        # The key is given, or Dask would name the task by a hash of the texts.
        key = f"unprofile-{uuid.uuid4().hex}"
        try:
            return self._client.submit(_run, self._setup.name, batch, key=key, retries=1)
        except Exception as error:
            raise self._lost(error) from None

    def collect(self, ticket: Any, check_cancel: Callable[[], None]) -> Outcomes | UnprofileError:
        while True:
            try:
                self._count_workers()
                return ticket.result(timeout=4 * POLL_SECONDS)
            except TimeoutError:
                pass
            except KilledWorker:
                return UnprofileError(
                    "Every worker that took one chunk died, perhaps for lack of memory.",
                    "Raise the workers' memory limit.",
                )
            except Exception as error:
                return self._lost(error)
            check_cancel()
            if time.monotonic() - self._last_seen > NO_WORKER_SECONDS:
                return UnprofileError(f"The cluster at {self._address} has no workers. Start some.")

    def _count_workers(self) -> None:
        count = len(self._client.nthreads())
        self.window = 2 * count + 2
        if count:
            self._last_seen = time.monotonic()
        elif not self._is_waiting:
            logger.info(f"Waiting for a worker. Start one with `dask worker {self._address}`.")
        self._is_waiting = not count

    def _lost(self, error: Exception) -> UnprofileError:
        return UnprofileError(
            f"The cluster at {self._address} failed ({type(error).__name__}). "
            "Check that its scheduler is running."
        )

    def close(self) -> None:
        # A scheduler that is gone has nothing left to clean up.
        with suppress(Exception):
            if self._client.status == "running":
                self._client.unregister_worker_plugin(self._setup.name)
        with suppress(Exception):
            self._client.close(timeout=CONNECT_SECONDS)
