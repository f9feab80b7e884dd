"""Rewrite a file or a folder from end to end."""

import os
import secrets
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import asdict, replace
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any

from unprofile import __version__
from unprofile.errors import InputError
from unprofile.notices import logger
from unprofile.options import Names, Options
from unprofile.publish import PathName, atomic_output, beside, is_device
from unprofile.registry import find_method
from unprofile.rewriter import Rewriter
from unprofile.run import review_sheet
from unprofile.run.checkpoint import Checkpoint, digest_files
from unprofile.run.chunks import cut_chunks, default_chunk_size
from unprofile.run.destination import Destination, Target, choose_target
from unprofile.run.executors import Executor, InProcess, LocalWorkers
from unprofile.run.flags import chosen_flags
from unprofile.run.outputs import Recovery, open_log, require_distinct, table_format
from unprofile.run.pipeline import run_chunks
from unprofile.run.plan import Part, leak_warnings, plan_parts
from unprofile.run.recorder import FLAGGED_ACTIONS, MALFORMED_ACTIONS, ChangeHook, Recorder
from unprofile.run.resources import resource_files
from unprofile.run.summary import Cancelled, Summary
from unprofile.tables.convert import write_rows
from unprofile.tables.files import InputFile
from unprofile.tables.formats import open_source, open_sources
from unprofile.tables.source import Reading, Source

MAX_WORKERS = 256


def rewrite_file(
    input: PathName | InputFile,
    output: PathName | IO[bytes],
    options: Options | None = None,
    *,
    columns: Sequence[str] = (),
    drop: Sequence[str] = (),
    author: str | None = None,
    label_column: str | None = None,
    task_column: str | None = None,
    reading: Reading | None = None,
    malformed: str = "stop",
    flagged: str = "keep",
    flag: Names = (),
    log: PathName | None = None,
    review: PathName | None = None,
    workers: int = 1,
    scheduler: str | None = None,
    chunk_size: int | None = None,
    resume: bool = False,
    force: bool = False,
    rewriter: Rewriter | None = None,
    progress: Callable[[int, int], None] | None = None,
    cancel: threading.Event | Callable[[], bool] | None = None,
    on_change: ChangeHook | None = None,
) -> Summary:
    """Rewrite the text columns of `input` into `output`, a path or a binary stream.

    Keywords are the flags of `unprofile rewrite`. A ready `rewriter` takes the place of `options`.
    `progress` is called with the rows done and the rows in all. `cancel` is polled between chunks,
    and raises `Cancelled`. `on_change` gets each changed text's row number, original and rewrite.
    """
    options = rewriter.options if rewriter else options or Options()
    input_path = None if isinstance(input, InputFile) else Path(input)
    output_path = Path(output) if isinstance(output, str | os.PathLike) else None
    log_path, review_path = (None if name is None else Path(name) for name in (log, review))
    checkpoint_path = None
    if output_path is not None and not is_device(output_path):
        checkpoint_path = beside(output_path, "checkpoint")
    elif resume:
        raise InputError("--resume goes on with an output file. Name it with -o.")
    size = default_chunk_size(options) if chunk_size is None else chunk_size
    flags = chosen_flags(flag)
    _check_actions(malformed, flagged, review_path)
    _check_scale(options, workers, scheduler, size, rewriter)
    require_distinct([path for path in (output_path, log_path, review_path) if path is not None])
    resources = resource_files(options)

    def check_cancel() -> None:
        if cancel is not None and (cancel() if callable(cancel) else cancel.is_set()):
            raise Cancelled("The run was cancelled.")

    with Recovery() as recovery, ExitStack() as stack:

        def claim(path: Path) -> Path:
            inputs = [input_path, *resources.values()]
            return stack.enter_context(atomic_output(path, force=force, inputs=inputs))

        place: Any = output if output_path is None else claim(output_path)
        log_partial = log_path and claim(log_path)
        review_partial = review_path and claim(review_path)

        named = tuple(name for name in (*columns, author, label_column, task_column) if name)
        reading = replace(reading or Reading(), expected=named)
        stamps = _stamps(input_path)
        if isinstance(input, InputFile):
            sources = [open_source(input, reading)]
        else:
            sources = open_sources(input, reading)
        problems = _admit(sources, malformed)
        parts = plan_parts(sources, columns, drop, author, label_column, task_column)
        target = choose_target(parts, input_path, output_path)
        if malformed == "keep" and target.format and any(s.problem_count for s in sources):
            raise InputError("A malformed record can't be converted. Use --malformed skip.")
        summary = _opening_summary(parts, target, problems)

        secret = secrets.randbits(128)
        if checkpoint_path is not None:
            settings = {
                **{name: value for name, value in asdict(options).items() if name != "seed"},
                **{name: value for name, value in asdict(reading).items() if name != "expected"},
                "the profile or word lists": digest_files(
                    (n, InputFile(n, p)) for n, p in resources.items()
                ).hex(),
                "columns": [[p.columns, p.drop, p.author, p.label, p.task] for p in parts],
                "flagged": [flagged, sorted(flags)],
                "malformed": malformed,
                "chunk size": size,
                "the version of unprofile": __version__,
            }
            checkpoint = Checkpoint(
                checkpoint_path, _digest(sources, input_path), settings, options.seed
            )
            checkpoint.start(resume, force)
            recovery.checkpoint, secret = checkpoint, checkpoint.secret
        # Workers must share one secret, or an author would get a draw from each.
        seeded = replace(options, seed=secret if options.seed is None else options.seed)
        total = sum(source.rows for source in sources)

        def report() -> None:
            if progress is not None:
                progress(summary.rows, total)

        with (
            closing(_executor(seeded, rewriter, min(workers, total), scheduler)) as executor,
            Destination(parts, target, place) as destination,
        ):
            recorder = Recorder(
                destination, summary, flagged, flags, malformed, on_change=on_change
            )
            recorder.log = stack.enter_context(open_log(log_partial)) if log_partial else None
            recorder.review_rows = [] if review_partial else None
            report()
            chunks = cut_chunks(parts, size)
            run_chunks(chunks, executor, recovery.checkpoint, recorder, report, check_cancel)
        if _stamps(input_path) != stamps:
            raise InputError(
                f"{input_path} changed during the run. Run it again once it is at rest."
            )
        if review_partial:
            format = table_format(review_partial)
            write_rows(review_partial, format, review_sheet.COLUMNS, recorder.review_rows or [])
    return summary


def _check_actions(malformed: str, flagged: str, review: Path | None) -> None:
    for flag, action, allowed in (
        ("--malformed", malformed, MALFORMED_ACTIONS),
        ("--flagged", flagged, FLAGGED_ACTIONS),
    ):
        if action not in allowed:
            raise InputError(
                f"Unknown action {action!r} for {flag}. Choose from: {', '.join(allowed)}."
            )
    if review is not None:
        table_format(review)
        if flagged == "drop":
            raise InputError(
                "Dropped rows can't be merged back. With --review, use --flagged blank."
            )


def _check_scale(
    options: Options, workers: int, scheduler: str | None, size: int, rewriter: Rewriter | None
) -> None:
    for name in options.method:
        find_method(name)
    if not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"--workers is {workers}. Choose from 1 to {MAX_WORKERS}.")
    if size < 1:
        raise InputError(f"--chunk-size is {size}. Choose 1 or more.")
    if workers > 1 and scheduler is not None:
        raise InputError("--workers is for this machine and --scheduler for a cluster. Choose one.")
    if rewriter and (workers > 1 or scheduler is not None):
        raise InputError("A ready rewriter can't be sent to workers. Pass its options instead.")
    if scheduler is not None and find_spec("distributed") is None:
        raise InputError("--scheduler needs Dask. Install it: pip install 'dask[distributed]'")


def _admit(sources: Sequence[Source], malformed: str) -> list[str]:
    """Stop at malformed records, unless the user has said what to do. Gives the warnings."""
    problems = [source.describe_problems() for source in sources if source.problem_count]
    if problems and malformed == "stop":
        raise InputError(
            f"{problems[0]} Fix the file, or pass --malformed skip to leave such records out, "
            "or --malformed keep to copy them unrewritten."
        )
    fate = "Copied to the output UNREWRITTEN." if malformed == "keep" else "Left out of the output."
    return [f"{problem} {fate}" for problem in problems]


def _opening_summary(parts: Sequence[Part], target: Target, problems: list[str]) -> Summary:
    notes = [note for part in parts for note in part.source.notes]
    warnings = [*notes, *problems, *leak_warnings(parts, keeps_format=target.format is None)]
    for warning in warnings:
        logger.warning(warning)
    columns = list(dict.fromkeys(column for part in parts for column in part.columns))
    return Summary(columns=columns, warnings=warnings)


def _executor(
    options: Options, rewriter: Rewriter | None, workers: int, scheduler: str | None
) -> Executor:
    if scheduler is not None:
        from unprofile.run.cluster import Cluster

        return Cluster(options, scheduler)
    return (
        LocalWorkers(options, workers) if workers > 1 else InProcess(rewriter or Rewriter(options))
    )


def _digest(sources: Sequence[Source], input: Path | None) -> bytes:
    is_folder = input is not None and input.is_dir()
    return digest_files(
        (source.file.name.removeprefix(str(input)) if is_folder else "", source.file)
        for source in sources
    )


def _stamps(input: Path | None) -> list[tuple[int, int]]:
    """Enough to notice that an input was saved again between the passes over it."""
    if input is None:
        return []
    paths = sorted(input.rglob("[!.~]*")) if input.is_dir() else [input]
    return [(path.stat().st_size, path.stat().st_mtime_ns) for path in paths if path.is_file()]
