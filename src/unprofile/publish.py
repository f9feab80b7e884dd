"""Outputs that appear whole or not at all, and never in the place of an input."""

import gzip
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, cast

from unprofile.errors import InputError, Phrase, Setting

PathName = str | os.PathLike[str]


@contextmanager
def atomic_output(
    path: PathName,
    *,
    force: bool = False,
    inputs: Iterable[PathName | None] = (),
    private: bool = False,
) -> Iterator[Path]:
    """Yield a path at which to make a file or folder, which becomes `path` if the block ends well.

    The yielded path has the same extension. `inputs` are never replaced, even with `force`.
    A `private` output is a file that only its owner can read, whatever it replaces.
    """
    named = Path(path)
    refuse_inputs(named, inputs)
    if is_device(named):
        with tempfile.TemporaryDirectory() as folder:
            yield (partial := Path(folder, named.name))
            # Appending, since /dev/stdout may lead to a file that holds earlier output.
            with partial.open("rb") as finished, named.open("ab") as device:
                shutil.copyfileobj(finished, device)
        return
    target = named.resolve()
    with locked(named), replacing(target, private=private) as partial:
        _refuse_existing(named, force)
        yield partial
        _refuse_existing(named, force)


@contextmanager
def replacing(target: Path, purpose: str = "partial", private: bool = False) -> Iterator[Path]:
    """The last step of `atomic_output`, for a caller that already keeps other writers away."""
    partial = beside(target, purpose)
    _remove(partial)
    try:
        yield private_file(partial) if private else partial
        _publish(partial, target, keeps_mode=not private)
    finally:
        _remove(partial)


def private_file(path: Path) -> Path:
    """Make it its owner's alone before it is written, as whoever has it open could read on."""
    os.close(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600))
    path.chmod(0o600)
    return path


def beside(target: Path, purpose: str) -> Path:
    """A hidden neighbour. It is on the same disk, so it can be renamed into place."""
    target = target.resolve()
    # The end of the name is kept for its extension, within the usual limit of 255 bytes.
    return target.with_name(f".{purpose}.{os.fsdecode(os.fsencode(target.name)[-230:])}")


def is_device(path: Path) -> bool:
    """Such as /dev/null, /dev/stdout or a named pipe, which must be written to, not replaced."""
    if path.parent in (Path("/dev"), Path("/dev/fd")):
        return path.exists()
    return path.exists() and not path.is_file() and not path.is_dir()


def refuse_inputs(path: Path, inputs: Iterable[PathName | None]) -> None:
    target = path.resolve()
    for source in (Path(name).resolve() for name in inputs if name is not None):
        same = target.is_file() and source.is_file() and target.samefile(source)
        if same or (target == source and not is_device(path)):
            raise InputError(f"{path} is an input, and is never overwritten. Choose another name.")
        if target.is_relative_to(source) or source.is_relative_to(target):
            raise InputError(
                f"The output {path} and the input {source} lie one inside the other. "
                "Choose another place."
            )


@contextmanager
def open_output(path: Path, packed: bool) -> Iterator[IO[bytes]]:
    with path.open("wb") as stream:
        if not packed:
            yield stream
            return
        # With no name or time in the header, equal runs give equal bytes.
        with gzip.GzipFile("", "wb", compresslevel=6, fileobj=stream, mtime=0) as packer:
            yield cast(IO[bytes], packer)


@contextmanager
def locked(named: Path) -> Iterator[None]:
    """Keep other runs from writing a file or a folder."""
    from filelock import FileLock, Timeout

    target = named.resolve()
    lock_path = beside(target, "lock")
    lock = FileLock(lock_path)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"Another run is writing {named}. Wait for it, or choose another name."
        ) from None
    except (PermissionError, NotADirectoryError, FileExistsError, FileNotFoundError) as error:
        raise InputError(
            f"Can't write in {target.parent}: {error.strerror}. Choose another place."
        ) from None
    try:
        yield
    finally:
        # Unlinked while held: filelock rejects a lock that it wins on an unlinked file.
        with suppress(OSError):
            lock_path.unlink()
        lock.release()


def _refuse_existing(path: Path, force: bool) -> None:
    if not force and path.exists() and not (path.is_dir() and not any(path.iterdir())):
        fix = Phrase("Pass {} to replace it, or choose another name.", Setting("force", True))
        raise InputError(f"{path} already exists.", fix)


def _publish(partial: Path, target: Path, keeps_mode: bool) -> None:
    if target.exists() and target.is_dir() != partial.is_dir():
        kind = "folder" if target.is_dir() else "file"
        raise InputError(f"{target} is a {kind}. Choose another name.")
    for file in partial.rglob("*") if partial.is_dir() else [partial]:
        if file.is_file():
            with file.open("r+b") as stream:
                os.fsync(stream.fileno())
    if keeps_mode and target.exists():
        shutil.copymode(target, partial)
    if not target.is_dir():
        partial.replace(target)
        return
    old = beside(target, "replaced")
    _remove(old)
    target.replace(old)
    try:
        partial.replace(target)
    except BaseException:
        old.replace(target)
        raise
    _remove(old)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
