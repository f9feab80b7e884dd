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
from unprofile.run.checkpoint import Checkpoint
from unprofile.run.executors import Placement
from unprofile.run.order import Order, plan_run
from unprofile.run.outputs import Recovery, require_distinct, table_format
from unprofile.run.pipeline import Hooks, Places, run_plan
from unprofile.run.pseudonyms import key_of_seed
from unprofile.run.resources import resource_files
from unprofile.run.summary import Summary
from unprofile.tables import Reading
from unprofile.tables.files import InputFile


def rewrite_file(
    input: PathName,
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
    progress: Callable[[int, int], None] | None = None,
    cancel: threading.Event | Callable[[], bool] | None = None,
) -> Summary:
    """Rewrite a file or a folder, and leave nothing that was found personal in any part of it.

    Args:
        input: A file, or a folder of files.
        output: A path, whose extension may convert the file, or a binary stream.
        options: What to hide, and how to reword.
        columns: Change only these columns. By default, each column is treated by what it holds.
        drop: Columns to leave out.
        keep_columns: Columns to leave as they are.
        author: The authors' column. Each author, and not each row, gets one random draw.
        speakers: Reword only the turns of these speakers.
        label_column: For word-level methods, each row's true class. It raises the leak.
        task_column: For word-level methods, each row's task label.
        reading: Overrides for how the input is read, such as its encoding.
        malformed: At a malformed record, "stop", "skip" it, or "keep" it as it is.
        flagged: "keep", "blank" or "drop" the texts that need a person's look.
        flag: What flags a text.
        log: A file that gets each text's status, and never the text.
        review: A sheet that gets the flagged texts.
        review_all: Put every text on that sheet.
        workers: How many processes rewrite.
        scheduler: The address of a Dask cluster, which will see the text.
        chunk_size: How many texts are rewritten at a time.
        allow_originals: Only warn if the last check finds an original in the output.
        resume: Go on with an interrupted run.
        force: Replace files that exist.
        progress: Called with the rows done and the rows in all.
        cancel: An event or a function, which stops the run between chunks with `Cancelled`.
    """
    options = options or Options()
    flags = {name: value for name, value in locals().items() if name in Order.__annotations__}
    return carry_out(Order(**flags), input, output, Hooks(progress, cancel))


def carry_out(
    order: Order, input: PathName | InputFile, output: PathName | IO[bytes], hooks: Hooks
) -> Summary:
    options, placement = order.options, Placement(order.workers, order.scheduler)
    path = Path(output) if isinstance(output, str | os.PathLike) else None
    paths = [path, *(None if name is None else Path(name) for name in (order.log, order.review))]
    is_resumable = path is not None and not is_device(path)
    if order.resume and not is_resumable:
        cause = Phrase("{} goes on with an output file.", Setting("resume"))
        raise InputError(cause, Phrase("Name it with {}.", Setting("output")))
    if order.review is not None:
        table_format(Path(order.review))
    require_distinct([each for each in paths if each])
    inputs = [None if isinstance(input, InputFile) else input, *resource_files(options).values()]

    with Recovery() as recovery, ExitStack() as stack:
        # Claimed first, so that a wrong path is refused before a large input is read.
        draft, log, review = (
            each
            and stack.enter_context(
                atomic_output(each, force=order.force, inputs=inputs, private=private)
            )
            for each, private in zip(paths, (False, False, True), strict=True)
        )
        plan = plan_run(input, path, order)
        secret = secrets.randbits(128)
        if path and is_resumable:
            checkpoint = Checkpoint(beside(path, "checkpoint"), plan)
            checkpoint.start(order.resume, order.force)
            recovery.checkpoint, secret = checkpoint, checkpoint.secret
            options = checkpoint.with_chosen_models(options)
        # Workers must share one secret, or an author would get a draw from each.
        seed = secret if options.seed is None else options.seed
        with closing(placement.start(replace(options, seed=seed), plan.rows)) as executor:
            places = Places(cast(IO[bytes], output) if draft is None else draft, log, review)
            return run_plan(plan, places, executor, hooks, recovery.checkpoint, key_of_seed(seed))
