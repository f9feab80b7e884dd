"""Tables being rewritten for the page. An upload is deleted as soon as its job ends."""

import logging
import secrets
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Self

from unprofile.errors import Phrase, UnprofileError
from unprofile.notices import logger
from unprofile.result import Status
from unprofile.run.batch import Batch, Outcomes, rewrite_batch
from unprofile.run.executors import InProcess
from unprofile.run.flags import FLAGS
from unprofile.run.order import Order, plan_run
from unprofile.run.pipeline import Hooks, run_plan
from unprofile.web.engine import MODEL_THREAD, Busy, Engine
from unprofile.web.limits import JOB_IDLE_SECONDS, MAX_JOBS
from unprofile.web.problems import for_page, report_failure
from unprofile.web.uploads import upload_folder

_SWEEP_SECONDS = 10.0


@dataclass(frozen=True)
class AuditOrder:
    """The audit that follows a rewrite, if `attribute` is given."""

    attribute: str | None = None
    task: str | None = None
    shareable: bool = False
    #: Also run the audit's models of meaning and grammar, where they are cached.
    neural: bool = False


@dataclass(eq=False)
class Job:
    folder: Path
    #: The file's name on the user's machine. It is shown, and never used as a path.
    name: str
    upload: Path
    stage: str = "uploading"
    done: int = 0
    total: int = 0
    counts: dict[str, int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    error: str = ""
    table: bytes = field(default=b"", repr=False)
    report: str = field(default="", repr=False)
    cancelled: threading.Event = field(default_factory=threading.Event)
    last_seen: float = field(default_factory=time.monotonic)

    @property
    def id(self) -> str:
        return self.folder.name

    def shown(self, notice: object) -> str:
        """In the page's words, and with the user's name for the file in place of the server's."""
        message = for_page(notice)
        for path in (str(self.upload), self.upload.name):
            message = message.replace(path, self.name)
        message = message.replace(str(self.folder), "")
        # A cell that is quoted in a message may hold half a character.
        return message.encode(errors="replace").decode()

    @contextmanager
    def taking_notices(self) -> Iterator[None]:
        """Send this thread's notices to the page and not to the log: they may name columns."""
        thread = threading.get_ident()

        def divert(record: logging.LogRecord) -> bool:
            if record.thread == thread and record.levelno >= logging.WARNING:
                self.warn(record.getMessage() if record.args else record.msg)
            return record.thread != thread

        logger.addFilter(divert)
        try:
            yield
        finally:
            logger.removeFilter(divert)

    def warn(self, notice: object) -> None:
        if (shown := self.shown(notice)) not in self.warnings:
            self.warnings.append(shown)

    def delete_files(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


class Jobs:
    """Use as a context manager: leaving it deletes everything."""

    def __init__(self, engine: Engine, idle_seconds: float = JOB_IDLE_SECONDS) -> None:
        self._engine = engine
        self._idle_seconds = idle_seconds
        self._jobs: dict[str, Job] = {}
        self._auditing = threading.Lock()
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

    @contextmanager
    def receiving(self, name: str, suffix: str) -> Iterator[Job]:
        """A job whose `upload` is to be written. It is discarded unless the block starts it."""
        if len(self._jobs) >= MAX_JOBS:
            raise Busy(f"{MAX_JOBS} tables are being worked on. Try again when one is done.")
        folder = self._root / secrets.token_hex(16)
        # A cleaner of temporary files may have removed the root of a long-running server.
        self._root.mkdir(mode=0o700, exist_ok=True)
        folder.mkdir(mode=0o700)
        job = self._jobs[folder.name] = Job(folder, name, folder / f"upload{suffix}")
        try:
            yield job
        finally:
            if job.stage == "uploading":
                self.discard(job)

    def start(self, job: Job, order: Order, audit: AuditOrder) -> None:
        job.stage = "rewriting"
        threading.Thread(
            target=self._run, args=(job, order, audit), name=MODEL_THREAD, daemon=True
        ).start()

    def find(self, job_id: str) -> Job | None:
        if job := self._jobs.get(job_id):
            job.last_seen = time.monotonic()
        return job

    def discard(self, job: Job) -> None:
        job.cancelled.set()
        self._jobs.pop(job.id, None)
        job.delete_files()

    def _expire(self) -> None:
        while not self._closed.wait(min(_SWEEP_SECONDS, self._idle_seconds)):
            for job in list(self._jobs.values()):
                if time.monotonic() - job.last_seen > self._idle_seconds:
                    self.discard(job)

    def _run(self, job: Job, order: Order, audit: AuditOrder) -> None:
        try:
            with job.taking_notices():
                self._rewrite_and_audit(job, order, audit)
        except UnprofileError as error:
            job.error = job.shown(error)
        except BaseException as error:
            # Cancelling removes the files under the running job, which may fail in any way.
            job.error = "Cancelled." if job.cancelled.is_set() else report_failure(error)
        job.delete_files()
        job.stage = "failed" if job.error else "done"

    def _rewrite_and_audit(self, job: Job, order: Order, audit: AuditOrder) -> None:
        def note_progress(done: int, total: int) -> None:
            job.done, job.total = done, total

        def take_turn(batch: Batch) -> Outcomes:
            return engine.call(partial(rewrite_batch, rewriter, batch), may_refuse=False).result()

        engine = self._engine
        output = job.upload.with_name(job.upload.name.replace("upload", "rewritten"))
        plan = plan_run(job.upload, output, order)
        rewriter = engine.call(partial(engine.rewriter, order.options), may_refuse=False).result()
        summary = run_plan(plan, output, InProcess(take_turn), Hooks(note_progress, job.cancelled))
        job.counts = {status.value: getattr(summary, status.value) for status in Status}
        if summary.flagged:
            causes = ", ".join(f"{n:,} {FLAGS[flag]}" for flag, n in summary.flagged.items())
            job.warn(
                f"{summary.flagged_rows:,} of {summary.rows:,} rows may leak as much as before "
                f"({causes}). Look at them before you share the table."
            )
        job.table = output.read_bytes()
        if audit.attribute:
            job.stage = "auditing"
            # An audit cannot be stopped, so cancelled ones must not pile up.
            with self._auditing:
                if not job.cancelled.is_set():
                    _audit(job, order, audit, output)


def _audit(job: Job, order: Order, wanted: AuditOrder, output: Path) -> None:
    from unprofile.audit import audit

    try:
        report = audit(
            job.upload,
            output,
            column=order.columns[0],
            attribute=wanted.attribute,
            author=order.author,
            task=wanted.task,
            neural=wanted.neural,
        )
    except UnprofileError as error:
        # The rewritten table is still good.
        job.warn(Phrase("There is no audit. {}", error))
    else:
        job.report = report.to_html(text=not wanted.shareable)
        if len(order.columns) > 1:
            job.warn(f"The report is about the column {order.columns[0]!r} only.")
