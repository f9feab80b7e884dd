"""A run's files: the output, its checkpoint, and the log and review sheet beside it."""

import errno
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import combinations
from pathlib import Path

from unprofile.errors import InputError, UnprofileError
from unprofile.notices import logger
from unprofile.publish import open_output
from unprofile.run.checkpoint import Checkpoint
from unprofile.run.recorder import LOG_LINE
from unprofile.run.summary import Cancelled
from unprofile.tables.convert import RowWriter, finishing, output_format, row_writer
from unprofile.tables.formats import is_gzip_name


def require_distinct(paths: Sequence[Path]) -> None:
    for one, other in combinations([path.resolve() for path in paths], 2):
        if one.is_relative_to(other) or other.is_relative_to(one):
            raise InputError(
                f"{one} and {other} are the same place, or lie one inside the other. The output, "
                "--log and --review each need their own."
            )


def table_format(path: Path, default: str | None = None) -> str:
    """The format of a log or a review sheet, which have several columns."""
    format = output_format(path, default)
    if format not in ("txt", "md"):
        return format
    if default is None:
        raise InputError(f"{path} would hold one column only. End it in .xlsx or .csv.")
    return default


@contextmanager
def open_log(partial: Path) -> Iterator[RowWriter]:
    with ExitStack() as stack:
        stream = stack.enter_context(open_output(partial, is_gzip_name(partial)))
        format = table_format(partial, "jsonl")
        log = row_writer(stream, format, list(LOG_LINE), defused=(), all_rows=lambda: [LOG_LINE])
        stack.enter_context(finishing(log))
        yield log


class Recovery:
    """Wraps a whole run, to tell the user after a failure how to go on."""

    checkpoint: Checkpoint | None = None

    def __enter__(self) -> "Recovery":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self.checkpoint is not None:
            self.checkpoint.close()
            if error is None or isinstance(error, Cancelled):
                self.checkpoint.remove()
            elif self.checkpoint.has_work:
                logger.info("The finished rows are saved. To go on, run it again with --resume.")
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise UnprofileError(
                f"The output could not be written: {error.strerror}. Make room on the disk."
            ) from None
