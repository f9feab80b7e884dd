"""A private folder for uploads, which a later server clears if this one is killed."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_PREFIX = "unprofile-uploads-"
_LOCK = "in-use.lock"


@contextmanager
def upload_folder() -> Iterator[Path]:
    _clear_abandoned()
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX))
    try:
        with FileLock(folder / _LOCK, thread_local=False):
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _clear_abandoned() -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        # A lock's Timeout is an OSError, as is another user's folder.
        with suppress(OSError):
            # A folder without uploads may be that of a server which is about to take its lock.
            if folder.is_symlink() or not any(path.is_dir() for path in folder.iterdir()):
                continue
            with FileLock(folder / _LOCK, timeout=0):
                pass
            shutil.rmtree(folder)
