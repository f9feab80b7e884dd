"""One study: its files, the user's choices and corrections, and its latest release."""

import io
import logging
import shutil
import threading
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from starlette.exceptions import HTTPException

from unprofile.errors import InputError, UnprofileError
from unprofile.notices import logger
from unprofile.options import Options
from unprofile.release.draft import Draft, Release
from unprofile.release.plan import Plan, plan_release
from unprofile.release.workspace import REWRITING, Workspace
from unprofile.run import Cancelled
from unprofile.run.batch import Batch, Outcomes, rewrite_batch
from unprofile.run.executors import InProcess
from unprofile.tables import Reading
from unprofile.web.engine import MODEL_THREAD, Engine, turn_size
from unprofile.web.offer import Offer
from unprofile.web.problems import as_control, for_page, report_failure
from unprofile.web.study import view
from unprofile.web.study.choices import StudyChoices
from unprofile.web.study.review import Review, ReviewDecision
from unprofile.web.study.uploads import Uploads

# An audit can't be stopped at every step, so those of deleted jobs must not pile up.
_AUDITING = threading.Lock()
_listener: ContextVar[Callable[[object], None] | None] = ContextVar("listener", default=None)


class Job:
    """Every method that changes it, or reads its draft, is called within a `turn`."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.uploads, self.last_seen = folder, Uploads(folder), time.monotonic()
        self.choices, self.withhold, self.review = StudyChoices(), 0.0, Review()
        self.draft: Draft | None = None
        self._workspace = Workspace(folder / "release")
        self._plan: Plan | None = None
        self._keywords: dict[str, Any] = {}
        #: None unless it holds every choice and correction.
        self._release: Release | None = None
        self._step: tuple[str, int, int] | None = None
        self._has_run = self._is_deleted = False
        self._lock, self._cancelled = threading.Lock(), threading.Event()
        #: What the page draws. A plan that fails leaves the last one's columns to be corrected.
        self._shown: dict[str, Any] = {"plan": None, "problem": "", "error": "", "curve": []}
        self._notices: list[str] = []

    @property
    def state(self) -> dict[str, Any]:
        """It takes no turn, so that the page can follow a run."""
        # A run clears its step last, so all that is read after it is at least as new.
        step, plan, release = self._step, self._plan, self._release
        return self._shown | {
            "step": step,
            "is_stopping": self._cancelled.is_set(),
            "files": sorted(self.uploads.sizes),
            "key": self.uploads.key_name,
            "choices": self.choices.model_dump(exclude_unset=True),
            "withhold": self.withhold,
            "steps": replace(plan, withhold=self._share(plan)).steps if plan else [],
            "has_run": self._has_run,
            "has_draft": self.draft is not None,
            "notices": list(dict.fromkeys(self._notices)),
            "result": release and view.result_of(release),
        }

    @contextmanager
    def turn(self) -> Iterator[None]:
        self._require_idle()
        with self._lock, self._taking_notices([]):
            # A run may have started while this request waited.
            self._require_idle()
            yield

    def change_files(self) -> Uploads:
        if self._has_run:
            raise InputError("A study's files are fixed once it has run.", "Start a new study.")
        self._plan, self._shown["plan"] = None, None
        return self.uploads

    def choose(self, choices: StudyChoices, offer: Offer) -> None:
        if choices == self.choices and self._plan:
            return
        self.choices, self._plan, self._release, notices = choices, None, None, list[str]()
        self._shown |= {"problem": "", "error": ""}
        try:
            with self._taking_notices(notices):
                self._keywords = choices.keywords(offer)
                reading: dict[str, Any] = {"reading": Reading(**self._keywords["reading"])}
                plan = plan_release(self.uploads.inputs, **self._keywords | reading)
        except InputError as error:
            self._shown["problem"] = str(error)
            return
        cautions = dict.fromkeys([*notices, *map(self._worded, plan.cautions)])
        self._plan, self._shown["plan"] = plan, view.plan_of(plan) | {"cautions": [*cautions]}

    def set_share(self, withhold: float) -> None:
        if withhold != self.withhold:
            self.withhold, self._release = withhold, None

    def correct(self, change: ReviewDecision) -> None:
        draft, notices = self.require_draft(), list[str]()
        self.review.take(change, draft.lines)
        self._release = None
        with self._taking_notices(notices):
            draft.revise(self.review.corrections())
            # The new wording is made here, where its notices are heard.
            _ = draft.lines
        self._notices = notices

    def require_draft(self) -> Draft:
        if not self.draft:
            raise HTTPException(409, "The study is not rewritten yet.")
        return self.draft

    def packed(self, half: str) -> bytes:
        """The command's own folder, as a zip file."""
        if not self._release:
            raise HTTPException(409, "The files lack your latest changes. Update the release.")
        folder, stream = self._workspace.folder, io.BytesIO()
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            for path in [folder / half, *sorted((folder / half).rglob("*"))]:
                archive.write(path, path.relative_to(folder))
        return stream.getvalue()

    def start(self, engine: Engine) -> None:
        if not (plan := self._plan):
            raise InputError(self._shown["problem"] or "There is no plan yet. Add the files.")
        if not self._release:
            self._cancelled.clear()
            self._step, self._has_run, self._shown["error"] = ("Starting", 0, 0), True, ""
            run = partial(self._run, plan, engine)
            threading.Thread(target=run, name=MODEL_THREAD, daemon=True).start()

    def cancel(self) -> None:
        self._cancelled.set()

    def delete(self) -> None:
        self._is_deleted = True
        self.cancel()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _require_idle(self) -> None:
        if self._step:
            raise HTTPException(409, "The release is being made. Wait for it, or cancel it.")

    def _run(self, plan: Plan, engine: Engine) -> None:
        try:
            with self._lock, self._taking_notices(self._notices):
                if not (self.draft and self.draft.plan is plan):
                    self._rewrite(plan, engine)
                self._publish(self.require_draft())
        except UnprofileError as error:
            self._shown["error"] = self._worded(error)
        except BaseException as error:
            # Deleting a job takes the files from under its run, which may then fail in any way.
            self._shown["error"] = "" if self._is_deleted else report_failure(error)
        if self._is_deleted:
            self.delete()
        self._step = None

    def _rewrite(self, plan: Plan, engine: Engine) -> None:
        """Each run starts afresh from the job's key. It takes over only the stored rewriting."""
        self.draft, workspace = None, self._workspace
        self._notices.clear()
        shutil.rmtree(workspace.public, ignore_errors=True)
        for path in workspace.private.glob("*"):
            if path.name != REWRITING:
                path.unlink()
        draft = Draft(plan, workspace, False, self.uploads.key, self._keywords, self._progress)
        draft.rewrite(partial(_through, engine), turn_size(plan.options))
        self.review.attach(plan)
        draft.revise(self.review.corrections())
        if count := self.review.count_unused(draft.entities):
            logger.warning(f"Corrections that fit nothing with these settings: {count:,}.")
        self.draft = draft

    def _publish(self, draft: Draft) -> None:
        plan, share = draft.plan, self._share(draft.plan)
        with _AUDITING:
            self._progress("Auditing", 0, 0)
            # The curve comes first, so that a share which fails can be taken back.
            self._shown["curve"] = view.curve_of(draft.curve() if plan.can_withhold else [], plan)
            release = draft.publish(share, word=as_control)
            if release.balance:
                self._shown["curve"] = view.curve_of(release.balance.curve, plan)
            self._release = release

    def _share(self, plan: Plan) -> float:
        return self.withhold if plan.can_withhold else 0

    def _progress(self, title: str, done: int, total: int) -> None:
        self._step = title, done, total
        if self._cancelled.is_set():
            raise Cancelled("You cancelled the run. What it had rewritten is kept.")

    def _worded(self, notice: object) -> str:
        """In the page's words, and without the server's own folders."""
        message = for_page(notice)
        for folder in (self.uploads.folder, self._workspace.folder, self.folder):
            message = message.replace(str(folder / "_")[:-1], "")
        return message

    @contextmanager
    def _taking_notices(self, notices: list[str]) -> Iterator[None]:
        """Send this block's notices to the page and not to the log, as they may name files."""
        token = _listener.set(lambda notice: notices.append(self._worded(notice)))
        try:
            yield
        except InputError as error:
            raise InputError(self._worded(error)) from None
        finally:
            _listener.reset(token)


def _is_for_the_log(record: logging.LogRecord) -> bool:
    if (listener := _listener.get()) and record.levelno >= logging.WARNING:
        listener(record.getMessage() if record.args else record.msg)
    return not listener


logger.addFilter(_is_for_the_log)


def _through(engine: Engine, options: Options, rows: int) -> InProcess:
    """A batch is one turn of the engine, so that the text tab and the API answer in between."""
    rewriter = engine.call(partial(engine.rewriter, options), may_refuse=False).result()

    def take_turn(batch: Batch) -> Outcomes:
        return engine.call(partial(rewrite_batch, rewriter, batch), may_refuse=False).result()

    return InProcess(take_turn)
