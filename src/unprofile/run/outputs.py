"""A run's files: the output, its checkpoint, and the log and review sheet beside it."""

import errno
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import combinations
from pathlib import Path

from unprofile.errors import InputError, Phrase, Setting, UnprofileError
from unprofile.notices import logger
from unprofile.publish import open_output
from unprofile.run.checkpoint import Checkpoint
from unprofile.run.recorder import LOG_LINE
from unprofile.run.summary import Cancelled
from unprofile.tables.convert import output_format, writing_new
from unprofile.tables.formats import FORMATS, is_gzip_name
from unprofile.tables.source import NewTable, Values


def require_distinct(paths: Sequence[Path]) -> None:
    for one, other in combinations([path.resolve() for path in paths], 2):
        if one.is_relative_to(other) or other.is_relative_to(one):
            raise InputError(
                f"{one} and {other} are the same place, or lie one inside the other.",
                Phrase(
                    "The output, {} and {} each need their own.", Setting("log"), Setting("review")
                ),
            )


def table_format(path: Path, default: str | None = None) -> str:
    """The format of a log or a review sheet, which have several columns."""
    format = output_format(path, default)
    if not FORMATS[format].is_prose:
        return format
    if default is None:
        raise InputError(f"{path} would hold one column only.", "End it in .xlsx or .csv.")
    return default


@contextmanager
def open_log(partial: Path) -> Iterator[Callable[[Values], None]]:
    table = NewTable(table_format(partial, "jsonl"), list(LOG_LINE), examples=[LOG_LINE])
    with open_output(partial, is_gzip_name(partial)) as stream, writing_new(stream, table) as write:
        yield write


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
                advice = "The finished rows are saved. To go on, run it again with {}."
                logger.info(Phrase(advice, Setting("resume", True)))
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise UnprofileError(
                f"The output could not be written: {error.strerror}.", "Make room on the disk."
            ) from None
