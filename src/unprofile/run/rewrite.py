"""Rewrite a file or a folder from end to end."""

import os
import secrets
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import IO, cast

from unprofile.errors import InputError, Phrase, Setting
from unprofile.options import Names, Options
from unprofile.publish import PathName, atomic_output, beside, is_device
from unprofile.rewriter import Rewriter
from unprofile.run.checkpoint import Checkpoint
from unprofile.run.executors import Executor, Placement
from unprofile.run.order import Order, plan_run
from unprofile.run.outputs import Recovery, require_distinct, table_format
from unprofile.run.pipeline import Hooks, Places, run_plan
from unprofile.run.pseudonyms import key_of_seed
from unprofile.run.recorder import ChangeHook, FactHook
from unprofile.run.resources import resource_files
from unprofile.run.summary import Summary
from unprofile.tables import Reading
from unprofile.tables.files import InputFile


def rewrite_file(
    input: PathName | InputFile,
    output: PathName | IO[bytes],
    options: Options | None = None,
    *,
    columns: Sequence[str] = (),
    drop: Sequence[str] = (),
    keep_columns: Sequence[str] = (),
    author: str | None = None,
    speakers: Sequence[str] = (),
    label_column: str | None = None,
    task_column: str | None = None,
    reading: Reading | None = None,
    malformed: str = "stop",
    flagged: str = "keep",
    flag: Names = (),
    log: PathName | None = None,
    review: PathName | None = None,
    review_all: bool = False,
    workers: int = 1,
    scheduler: str | None = None,
    chunk_size: int | None = None,
    allow_originals: bool = False,
    resume: bool = False,
    force: bool = False,
    rewriter: Rewriter | None = None,
    executor: Executor | None = None,
    progress: Callable[[int, int], None] | None = None,
    cancel: threading.Event | Callable[[], bool] | None = None,
    on_change: ChangeHook | None = None,
    on_fact: FactHook | None = None,
) -> Summary:
    """Rewrite the text columns of `input` into `output`, a path or a binary stream.

    Keywords are the flags of `unprofile rewrite`. A ready `rewriter` takes the place of `options`,
    and an `executor` that of the workers.
    `progress` is called with the rows done and the rows in all. `cancel` is polled between chunks,
    and raises `Cancelled`. `on_change` gets each changed text's row number, original and rewrite,
    and `on_fact` the row number, kind and words of each fact that is left.
    """
    options = rewriter.options if rewriter else options or Options()
    roles = author, label_column, task_column
    order = Order(options, columns, drop, *roles, reading, malformed, flagged, flag, chunk_size)
    order = replace(order, speakers=speakers, allow_originals=allow_originals)
    order = replace(order, keep_columns=keep_columns, review_all=review_all)
    placement = Placement(workers, scheduler, rewriter)
    path = Path(output) if isinstance(output, str | os.PathLike) else None
    paths = [path, *(None if name is None else Path(name) for name in (log, review))]
    is_resumable = path is not None and not is_device(path)
    if resume and not is_resumable:
        cause = Phrase("{} goes on with an output file.", Setting("resume"))
        raise InputError(cause, Phrase("Name it with {}.", Setting("output")))
    if review_all and review is None:
        cause = Phrase("{} is of no use alone.", Setting("review_all"))
        raise InputError(cause, Phrase("Name the sheet with {}.", Setting("review")))
    if review is not None:
        table_format(Path(review))
        if flagged == "drop":
            fix = Phrase("With {}, use {}.", Setting("review"), Setting("flagged", "blank"))
            raise InputError("Dropped rows can't be merged back.", fix)
    require_distinct([each for each in paths if each])
    inputs = [None if isinstance(input, InputFile) else input, *resource_files(options).values()]

    with Recovery() as recovery, ExitStack() as stack:
        # Claimed first, so that a wrong path is refused before a large input is read.
        draft, log_draft, review_draft = (
            each
            and stack.enter_context(
                atomic_output(each, force=force, inputs=inputs, private=private)
            )
            for each, private in zip(paths, (False, False, True), strict=True)
        )
        plan = plan_run(input, path, order)
        secret = secrets.randbits(128)
        if path and is_resumable:
            checkpoint = Checkpoint(beside(path, "checkpoint"), plan)
            checkpoint.start(resume, force)
            recovery.checkpoint, secret = checkpoint, checkpoint.secret
            options = checkpoint.with_chosen_models(options)
        # Workers must share one secret, or an author would get a draw from each.
        seeded = replace(options, seed=secret if options.seed is None else options.seed)
        with closing(executor or placement.start(seeded, plan.rows)) as executor:
            hooks = Hooks(progress, cancel, on_change, on_fact)
            places = Places(
                cast(IO[bytes], output) if draft is None else draft, log_draft, review_draft
            )
            key = key_of_seed(seeded.seed or 0)
            return run_plan(plan, places, executor, hooks, recovery.checkpoint, key)
