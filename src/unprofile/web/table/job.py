"""One uploaded file: its latest run, and the user's corrections to it."""

import logging
import secrets
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from unprofile.errors import InputError, UnprofileError
from unprofile.notices import logger
from unprofile.result import Status
from unprofile.run import Cancelled
from unprofile.run.batch import Batch, Outcomes, rewrite_batch
from unprofile.run.executors import InProcess
from unprofile.run.review_sheet import Line
from unprofile.web.engine import MODEL_THREAD, Engine
from unprofile.web.problems import for_page, report_failure
from unprofile.web.table.choices import Wish
from unprofile.web.table.corrections import Corrections
from unprofile.web.table.works import REWRITING, WORKS, Result, Work

# An audit cannot be stopped, so cancelled ones must not pile up.
_FINISHING = threading.Lock()


@dataclass(eq=False)
class Run:
    wish: Wish
    folder: Path
    #: "rewriting", "auditing", "done" or "failed".
    stage: str = "rewriting"
    step: tuple[str, int, int] = (REWRITING, 0, 0)
    #: Set once the rewriting is done.
    work: Work | None = None
    counts: dict[str, int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    error: str = ""
    result: Result | None = None
    #: The corrections and the share withheld that `result` was made with.
    changes: list[Line] = field(default_factory=list)
    withhold: float = 0
    cancelled: threading.Event = field(default_factory=threading.Event)

    @property
    def is_busy(self) -> bool:
        return self.stage in ("rewriting", "auditing")

    def note_progress(self, title: str, done: int, total: int) -> None:
        self.step = title, done, total
        if self.cancelled.is_set():
            raise Cancelled("Cancelled.")


@dataclass(eq=False)
class Job:
    folder: Path
    #: The file's name on the user's machine. Only `upload` is a path.
    name: str
    upload: Path
    #: As the page last asked for it, so that a reloaded page can show it again.
    preview: dict[str, Any] | None = None
    run: Run | None = None
    corrections: Corrections = field(default_factory=Corrections)
    last_seen: float = field(default_factory=time.monotonic)

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def result(self) -> Result | None:
        """None unless it holds every correction."""
        run = self.run
        is_current = run and run.stage == "done" and run.changes == self.corrections.changes
        return run.result if run and is_current else None

    def shown(self, notice: object) -> str:
        """In the page's words, and with the user's name for the file in place of the server's."""
        message = for_page(notice).replace(str(self.upload), self.name)
        return message.replace(str(self.folder), "")

    @contextmanager
    def taking_notices(self, warnings: list[str]) -> Iterator[None]:
        """Send this thread's notices to the page and not to the log: they may name columns."""
        thread = threading.get_ident()

        def divert(record: logging.LogRecord) -> bool:
            if record.thread == thread and record.levelno >= logging.WARNING:
                shown = self.shown(record.getMessage() if record.args else record.msg)
                warnings.extend([shown] if shown not in warnings else [])
            return record.thread != thread

        logger.addFilter(divert)
        try:
            yield
        except InputError as error:
            raise InputError(self.shown(error)) from None
        finally:
            logger.removeFilter(divert)

    def start(self, wish: Wish, engine: Engine) -> None:
        self.forget_run()
        run = self.run = Run(wish, self.folder / secrets.token_hex(4))
        self._in_background(run, partial(self._rewrite, run, engine), partial(self._finish, run, 0))

    def update(self, run: Run, withhold: float) -> None:
        """Make the result again, with the corrections."""
        run.stage, run.error = "auditing", ""
        run.cancelled.clear()
        self._in_background(run, partial(self._finish, run, withhold))

    def cancel(self) -> None:
        """A finished rewrite is kept."""
        if self.run and self.run.stage == "rewriting":
            self.forget_run()
        elif self.run and self.run.is_busy:
            self.run.cancelled.set()

    def forget_run(self) -> None:
        if run := self.run:
            self.run = None
            run.cancelled.set()
            shutil.rmtree(run.folder, ignore_errors=True)

    def _in_background(self, run: Run, *steps: Callable[[], None]) -> None:
        def take_steps() -> None:
            try:
                with self.taking_notices(run.warnings):
                    for step in steps:
                        step()
            except UnprofileError as error:
                run.error = self.shown(error)
            except BaseException as error:
                # Cancelling removes the files under the running job, which may fail in any way.
                run.error = "Cancelled." if run.cancelled.is_set() else report_failure(error)
            if run is not self.run:
                shutil.rmtree(run.folder if self.upload.exists() else self.folder, True)
            run.stage = "failed" if run.error else "done"

        threading.Thread(target=take_steps, name=MODEL_THREAD, daemon=True).start()

    def _rewrite(self, run: Run, engine: Engine) -> None:
        def take_turn(batch: Batch) -> Outcomes:
            """A chunk is one turn of the engine, so that the editor answers in between."""
            return engine.call(partial(rewrite_batch, rewriter, batch), may_refuse=False).result()

        work = WORKS[run.wish.choices.goal](run.wish, run.folder, run.note_progress)
        build = partial(engine.rewriter, run.wish.options)
        rewriter = engine.call(build, may_refuse=False).result()
        summary, lines = work.rewrite(InProcess(take_turn))
        run.note_progress(REWRITING, summary.rows, summary.rows)
        run.counts = {status.value: getattr(summary, status.value) for status in Status}
        self.corrections.attach(lines)
        run.work, run.stage = work, "auditing"

    def _finish(self, run: Run, withhold: float) -> None:
        assert run.work is not None
        with _FINISHING:
            run.note_progress("Finishing", 0, 0)
            changes = self.corrections.changes
            run.result, run.changes = run.work.finish(changes, withhold), changes
            run.withhold = withhold
