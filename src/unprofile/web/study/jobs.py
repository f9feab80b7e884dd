"""The studies that pages are working on. Each is deleted when its page says so, or goes silent."""

import secrets
import threading
import time
from contextlib import ExitStack
from typing import Self

from unprofile.publish import private_folder
from unprofile.web.engine import Busy
from unprofile.web.limits import JOB_IDLE_SECONDS, MAX_JOBS
from unprofile.web.study.job import Job
from unprofile.web.study.uploads import upload_folder

_SWEEP_SECONDS = 10.0


class Jobs:
    """Use as a context manager: leaving it deletes everything."""

    def __init__(self, idle_seconds: float = JOB_IDLE_SECONDS) -> None:
        self._idle_seconds = idle_seconds
        self._jobs: dict[str, Job] = {}
        self._stack = ExitStack()
        self._closed = threading.Event()

    def __enter__(self) -> Self:
        self._root = self._stack.enter_context(upload_folder())
        threading.Thread(target=self._expire, daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self._closed.set()
        for job in list(self._jobs.values()):
            self.discard(job)
        self._stack.close()

    def add(self) -> Job:
        if len(self._jobs) >= MAX_JOBS:
            raise Busy(
                f"{MAX_JOBS} studies are being worked on. Delete one on its page, or wait until a "
                f"closed page's goes, after {JOB_IDLE_SECONDS // 60} minutes."
            )
        # A cleaner of temporary files may have removed the root of a long-running server.
        self._root.mkdir(mode=0o700, exist_ok=True)
        folder = private_folder(self._root / secrets.token_hex(16))
        job = self._jobs[folder.name] = Job(folder)
        return job

    def find(self, job_id: str) -> Job | None:
        if job := self._jobs.get(job_id):
            job.last_seen = time.monotonic()
        return job

    def discard(self, job: Job) -> None:
        self._jobs.pop(job.folder.name, None)
        job.delete()

    def _expire(self) -> None:
        while not self._closed.wait(min(_SWEEP_SECONDS, self._idle_seconds)):
            for job in list(self._jobs.values()):
                if time.monotonic() - job.last_seen > self._idle_seconds:
                    self.discard(job)
