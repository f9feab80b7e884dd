"""Outputs that appear whole or not at all, and never in the place of an input."""

import ctypes
import gzip
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import IO, cast

from unprofile.errors import InputError, Phrase, Setting
from unprofile.notices import logger

PathName = str | os.PathLike[str]

_ON_WINDOWS = os.name == "nt"
# Windows takes "nul.csv" for a device and "a:b.csv" for a hidden part of the file "a".
_RESERVED_ON_WINDOWS = re.compile(
    r'[<>:"|?*\x00-\x1f]|[. ]$|^(?:con|prn|aux|nul|(?:com|lpt)[1-9¹²³]) *(?:\.|$)', re.IGNORECASE
)
#: Seconds before each new try of a rename. Virus scanners hold a new file open for a moment.
_RENAME_WAITS = (0.1, 0.4, 1.5)
_UTF8_CONTINUATIONS = bytes(range(0x80, 0xC0))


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
    _refuse_reserved(named)
    refuse_inputs(named, inputs)
    if is_device(named):
        with tempfile.TemporaryDirectory() as folder:
            # On Windows, a device's bare name leads to the device from any folder.
            yield (partial := Path(folder, f"partial-{named.name}"))
            # The file is appended to, since /dev/stdout may lead to one that holds earlier output.
            with partial.open("rb") as finished, named.open("ab") as device:
                shutil.copyfileobj(finished, device)
        return
    target = named.resolve()
    with locked(named), replacing(target, private=private) as partial:
        _refuse_existing(named, force)
        if _ON_WINDOWS and target.is_file():
            # A file that Excel has open can't be replaced, which is best known before the work.
            with _explaining_refusal(target):
                target.open("r+b").close()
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
    """Make a file private before it is written, since whoever opened it earlier could read on."""
    os.close(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600))
    if not _restrict(path):
        _warn_of_open_folder(path.resolve().parent)
    return path


def private_folder(path: PathName) -> Path:
    """Make a folder, or an existing one and all that is in it, its owner's alone."""
    folder = Path(path)
    _refuse_reserved(folder)
    with _writing_in(folder):
        folder.mkdir(0o700, parents=True, exist_ok=True)
    root = folder.resolve()
    # What a link leads to may lie elsewhere, and is not ours to change.
    inside = (p for p in root.rglob("*") if not p.is_symlink() and p.resolve().is_relative_to(root))
    failures = (not _restrict(root)) + sum(not _restrict(entry) for entry in inside)
    if failures:
        _warn_of_open_folder(root)
    return folder


def beside(target: Path, purpose: str) -> Path:
    """Name a hidden file next to the target.

    Being on the same disk, it can be renamed into place.
    """
    target = target.resolve()
    # The end of the name is kept for its extension, within the usual limit of 255 bytes.
    # Windows and macOS refuse a name that holds half a character.
    end = os.fsencode(target.name)[-230:].lstrip(_UTF8_CONTINUATIONS)
    return target.with_name(f".{purpose}.{os.fsdecode(end)}")


def is_device(path: Path) -> bool:
    """Whether the path is a device or a pipe, such as /dev/null, which must not be replaced."""
    if path.parent in (Path("/dev"), Path("/dev/fd")):
        return path.exists()
    return path.exists() and not path.is_file() and not path.is_dir()


def refuse_inputs(path: Path, inputs: Iterable[PathName | None]) -> None:
    target = path.resolve()
    for source in (Path(name).resolve() for name in inputs if name is not None):
        same = target.is_file() and source.is_file() and target.samefile(source)
        if same or (target == source and not is_device(path)):
            raise InputError(f"{path} is an input, and is never overwritten. Choose another name.")
        if _lies_in(target, source) or _lies_in(source, target):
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

    _refuse_reserved(named)
    target = named.resolve()
    lock_path = beside(target, "lock")
    lock = FileLock(lock_path)
    with _writing_in(target.parent):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise InputError(
                f"Another run is writing {named}. Wait for it, or choose another name."
            ) from None
    try:
        yield
    finally:
        # It is deleted while it is still held, since filelock rejects a lock on a deleted file.
        with suppress(OSError):
            lock_path.unlink()
        lock.release()


@contextmanager
def _writing_in(folder: Path) -> Iterator[None]:
    try:
        yield
    except (PermissionError, NotADirectoryError, FileExistsError, FileNotFoundError) as error:
        raise InputError(
            f"Can't write in {folder}: {error.strerror}. Choose another place."
        ) from None


def _lies_in(path: Path, folder: Path) -> bool:
    """Whether the path is in the folder.

    The disk is asked too, since on macOS "Data" and "data" are one folder.
    """
    return path.is_relative_to(folder) or (
        folder.is_dir() and any(p.is_dir() and p.samefile(folder) for p in (path, *path.parents))
    )


def _refuse_reserved(path: Path) -> None:
    if _ON_WINDOWS and str(path).upper() not in ("NUL", "CON"):
        for name in path.parts[bool(path.anchor) :]:
            if name != ".." and _RESERVED_ON_WINDOWS.search(name):
                raise InputError(
                    f"Windows doesn't allow the name {name!r}.",
                    "Choose one that is not a device's, such as AUX, holds none of < > : \" | ? * "
                    "and ends in neither a dot nor a space.",
                )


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
    # On Windows a mode says only "read-only", and such a file could not be removed again.
    if keeps_mode and target.exists() and not _ON_WINDOWS:
        shutil.copymode(target, partial)
    with _explaining_refusal(target):
        if not target.is_dir():
            _rename(partial, target)
            return
        old = beside(target, "replaced")
        _remove(old)
        _rename(target, old)
        try:
            _rename(partial, target)
        except BaseException:
            _rename(old, target)
            raise
    _remove(old)


def _rename(source: Path, target: Path) -> None:
    for wait in _RENAME_WAITS:
        with suppress(PermissionError):
            os.replace(source, target)
            return
        time.sleep(wait)
    os.replace(source, target)


@contextmanager
def _explaining_refusal(target: Path) -> Iterator[None]:
    try:
        yield
    except PermissionError:
        raise InputError(
            f"Can't replace {target}, which is open in another program or is protected.",
            "Close it, or choose another name.",
        ) from None


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _restrict(path: Path) -> bool:
    """Take access away from other users, and say whether the disk will hold them to it."""
    path = path.resolve()
    if sys.platform == "win32":
        return _restrict_on_windows(path)
    # A FAT disk or a network share refuses a mode, or ignores it.
    with suppress(OSError):
        path.chmod(0o700 if path.is_dir() else 0o600)
    is_kept = not path.stat().st_mode & 0o077
    return is_kept and (sys.platform != "darwin" or _restrict_on_macos(path))


def _restrict_on_macos(path: Path) -> bool:
    """An inherited access list outranks the mode, and most external disks ignore owners."""
    cleared = subprocess.run(["/bin/chmod", "-N", path], capture_output=True, check=False)
    mounts = os.fsdecode(subprocess.run(["/sbin/mount"], capture_output=True, check=False).stdout)
    ownerless = re.findall(r" on (/.*) \(.*\bnoowners\b", mounts)
    return cleared.returncode == 0 and not any(map(path.is_relative_to, ownerless))


def _restrict_on_windows(path: Path) -> bool:
    """Windows ignores modes. This access list names the user, the system and administrators."""
    if sys.platform != "win32":
        return False
    security, kernel, out = ctypes.windll.advapi32, ctypes.windll.kernel32, ctypes.byref
    own_token, token_user = ctypes.c_void_p(-4), 1
    uninherited_list, keeps_lists = ctypes.c_ulong(0x80000004), 0x8
    account, user, descriptor = (ctypes.c_void_p * 32)(), ctypes.c_wchar_p(), ctypes.c_void_p()
    disk, unused = ctypes.c_ulong(), out(ctypes.c_ulong())
    try:
        return bool(
            # The user is named, since an elevated prompt's files belong to the administrators.
            security.GetTokenInformation(
                own_token, token_user, account, ctypes.sizeof(account), unused
            )
            and security.ConvertSidToStringSidW(ctypes.c_void_p(account[0]), out(user))
            and security.ConvertStringSecurityDescriptorToSecurityDescriptorW(
                "D:P" + "".join(f"(A;OICI;FA;;;{who})" for who in (user.value, "SY", "BA")),
                1,
                out(descriptor),
                None,
            )
            # This does not change the files that a folder holds already, so each needs its own
            # call.
            and security.SetFileSecurityW(str(path), uninherited_list, descriptor)
            and kernel.GetVolumeInformationW(path.anchor, None, 0, None, None, out(disk), None, 0)
            and disk.value & keeps_lists
        )
    finally:
        kernel.LocalFree(user)
        kernel.LocalFree(descriptor)


@cache
def _warn_of_open_folder(folder: Path) -> None:
    logger.warning(
        f"Other users of this computer may be able to read the private files in {folder}, as "
        "their permissions could not be set. USB sticks and network shares often keep none. "
        "Write to a folder of your own on the computer's own disk."
    )
