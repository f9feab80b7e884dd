"""Progress on rows and steps, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

# Where there is no terminal, as in a job's log, a line this often.
_SECONDS_BETWEEN_LINES = 10


@contextmanager
def row_progress(
    label: str = "Rewriting", bar: bool = True, unit: str = "rows"
) -> Iterator[Callable[[int, int], None]]:
    """Yields a function to call with the rows done and the rows in all."""
    if not (bar and sys.stderr.isatty()):
        yield _line_reporter(label, unit)
        return
    from rich import progress as rich
    from rich.console import Console

    display = rich.Progress(
        rich.TextColumn(label),
        rich.BarColumn(),
        rich.TextColumn("{task.completed:,.0f} of {task.total:,.0f} " + unit),
        rich.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    )
    task = display.add_task(label, start=False)
    with ExitStack() as stack:

        def report(done: int, total: int) -> None:
            display.update(task, completed=done, total=total)
            # Started at the first call, so that it doesn't fight a model's download bar.
            if not display.live.is_started:
                display.start_task(task)
                stack.enter_context(display)

        yield report


@contextmanager
def stage_progress() -> Iterator[Callable[[str, int, int], None]]:
    """The same for work in stages, each of which gets its own bar."""
    reporters: dict[str, Callable[[int, int], None]] = {}
    with ExitStack() as stack:

        def report(stage: str, done: int, total: int) -> None:
            if stage not in reporters:
                stack.close()
                reporters[stage] = stack.enter_context(row_progress(stage, unit="done"))
            reporters[stage](done, total)

        yield report


def _line_reporter(label: str, unit: str) -> Callable[[int, int], None]:
    last = time.monotonic()

    def report(done: int, total: int) -> None:
        nonlocal last
        if 0 < done < total and time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            print(f"{label}: {done:,} of {total:,} {unit}", file=sys.stderr)

    return report
