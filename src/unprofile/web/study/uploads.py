"""The files that a page sends. They lie in a private folder, and no name leads out of it."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from unprofile.errors import InputError
from unprofile.publish import private_file, private_folder
from unprofile.release.key import Key
from unprofile.release.workspace import KEY
from unprofile.web.limits import MAX_FILES, MAX_UPLOAD_BYTES

_PREFIX = "unprofile-uploads-"
_LOCK = "in-use.lock"
_KEY_START = re.compile(rb'\W*"format": \d+,\s*"key": "')
_MAX_DEPTH = 20


class Uploads:
    def __init__(self, folder: Path) -> None:
        self.folder, self.key = folder / "files", folder / KEY
        #: The size of each file of the study, by its path on the user's side.
        self.sizes: dict[str, int] = {}
        #: The path of the earlier key, if the user gave one.
        self.key_name = ""
        self._make_key()

    @property
    def inputs(self) -> list[Path]:
        """The files and folders that were dropped, as the command would be given them."""
        return sorted({self.folder / Path(name).parts[0] for name in self.sizes})

    def add(self, name: str, received: Path, is_key: bool = False) -> None:
        with received.open("rb") as stream:
            # A key that came among the files must not be published as one of them.
            is_key = is_key or Path(name).name == KEY or bool(_KEY_START.match(stream.read(64)))
        if is_key:
            self._take_key(name, received)
        else:
            self._take_file(name, received)

    def remove(self, name: str) -> None:
        if name == self.key_name:
            self._make_key()
        elif self.sizes.pop(name, None) is not None:
            (self.folder / name).unlink()

    def _make_key(self) -> None:
        """Every run of a job starts from the same key, so its pseudonyms stay."""
        private_file(self.key).write_text(Key.make(b"", None).to_json(), encoding="utf-8")
        self.key_name = ""

    def _take_key(self, name: str, received: Path) -> None:
        if self.key_name not in ("", name):
            raise InputError(f"{name} is a second key.", f"To use it, remove {self.key_name}.")
        try:
            Key.read(received)
        except InputError as error:
            raise InputError(str(error).replace(str(received), name)) from None
        received.replace(self.key)
        self.key_name = name

    def _take_file(self, name: str, received: Path) -> None:
        parts, path = name.split("/"), self.folder / name
        fix = "Rename the file, and add it again."
        # Windows also reads a backslash or a drive's letter in a name.
        is_plain = tuple(parts) == Path(name).parts and not Path(name).anchor
        if not is_plain or ".." in parts or len(parts) > _MAX_DEPTH:
            raise InputError("A file's name must be a plain path within the study.", fix)
        sizes = self.sizes | {name: received.stat().st_size}
        if len(sizes) > MAX_FILES or sum(sizes.values()) > MAX_UPLOAD_BYTES:
            limit = f"{MAX_FILES:,} files and {MAX_UPLOAD_BYTES // 2**20} MiB in all"
            raise InputError(f"The page takes {limit}.", "For more, use `unprofile release`.")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            received.replace(path)
        except (OSError, ValueError):
            raise InputError("A file can't be stored under this name.", fix) from None
        self.sizes = sizes


@contextmanager
def upload_folder() -> Iterator[Path]:
    """A later server clears it if this one is killed."""
    _clear_abandoned()
    folder = private_folder(tempfile.mkdtemp(prefix=_PREFIX))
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
