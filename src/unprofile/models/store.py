"""The cache of converted models. A folder appears there whole or not at all."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from unprofile.errors import ModelError, UnprofileError
from unprofile.models import hub
from unprofile.notices import logger
from unprofile.publish import replacing

#: Goes up whenever a converted folder's layout changes; older ones are then converted again.
FORMAT = 1
_MANIFEST = "manifest.json"
_KINDS = ("encoder", "translator")

Loaded = TypeVar("Loaded")


@dataclass(frozen=True)
class StoredModel:
    name: str
    kind: str
    folder: Path

    @property
    def size(self) -> int:
        return sum(path.stat().st_size for path in self.folder.iterdir())


def cache_folder() -> Path:
    """UNPROFILE_CACHE, or else the platform's cache folder for this program."""
    if setting := os.environ.get("UNPROFILE_CACHE"):
        return Path(setting).expanduser().absolute()
    from platformdirs import user_cache_path

    return user_cache_path("unprofile", appauthor=False)


def find(name: str | os.PathLike[str], kind: str) -> Path | None:
    """The model's converted folder, if it is ready. Makes no request."""
    folder = _place(name, kind)
    manifest = _read_manifest(folder)
    is_current = manifest and manifest.get("source") == _fingerprint(_source_name(name))
    return folder if is_current and not _is_damaged(folder) else None


def source_config(name: str | os.PathLike[str]) -> dict:
    """The config.json of a model that is not ready, read before it is converted."""
    try:
        return hub.fetch_config(name)
    except hub.ModelUnavailableError as error:
        for folder in filter(_is_damaged, (_place(name, kind) for kind in _KINDS)):
            raise ModelError(
                f"The cached {name} in {folder} is damaged, and its download cannot be had.",
                f"Copy that folder again, or run `unprofile models fetch {name}` when online.",
            ) from error
        raise


def converted(name: str | os.PathLike[str], kind: str) -> Path:
    """The model's int8 folder, made on first use."""
    if folder := find(name, kind):
        return folder
    source, folder = _source_name(name), _place(name, kind)
    with _locked(folder, source):
        if find(name, kind):
            return folder
        if _is_damaged(folder):
            logger.info(f"The cached {source} is damaged, so it is made again.")
        checkpoint, fingerprint = hub.fetch(name), _fingerprint(source)
        _delete(folder)
        logger.info(f"Converting {source} to int8, once.")
        # The draft has a name of its own, since a killed run's converter may still be writing
        # another.
        with replacing(folder, f"partial-{os.getpid()}") as draft:
            _convert(source, kind, checkpoint, draft)
            manifest = {"format": FORMAT, "name": source, "kind": kind, "source": fingerprint}
            manifest["files"] = _file_sizes(draft)
            (draft / _MANIFEST).write_text(json.dumps(manifest, indent=1), encoding="utf-8")
    return folder


def load(reader: Callable[[Path], Loaded], folder: Path) -> Loaded:
    """Read a converted folder. Callers in one process share the result."""
    return _load(reader, folder, (folder / _MANIFEST).stat().st_mtime_ns)


@lru_cache(maxsize=24)
def _load(reader: Callable[[Path], Loaded], folder: Path, converted_at: int) -> Loaded:
    """`converted_at` only keys the cache, so that a new conversion is loaded afresh."""
    try:
        return reader(folder)
    except (UnprofileError, MemoryError):
        raise
    except Exception as error:  # tokenizers raises nothing more particular.
        raise ModelError(
            f"The cached model in {folder} is damaged or unreadable: {error}.",
            "Delete that folder and run again.",
        ) from error


def stored_models() -> list[StoredModel]:
    manifests = {folder: _read_manifest(folder) for folder in sorted(_root().glob("[!.]*"))}
    return [StoredModel(m["name"], m["kind"], folder) for folder, m in manifests.items() if m]


def remove(model: StoredModel) -> None:
    with _locked(model.folder, model.name):
        _delete(model.folder)


def _root() -> Path:
    return cache_folder() / "models" / f"v{FORMAT}"


def _source_name(name: str | os.PathLike[str]) -> str:
    return os.fspath(hub.local_folder(name) or name)


def _place(name: str | os.PathLike[str], kind: str) -> Path:
    source = _source_name(name)
    digest = hashlib.sha256(os.fsencode(f"{kind} {source}")).hexdigest()[:10]
    return _root() / f"{re.sub(r'[^A-Za-z0-9-]+', '-', Path(source).name)[:60]}-{digest}"


def _fingerprint(source: str) -> str:
    """Return a value that changes with a user's folder. For a hub model it never changes."""
    if not os.path.isabs(source):
        return "hub"
    files = [(path.name, path.stat()) for path in sorted(Path(source).iterdir()) if path.is_file()]
    listing = [(name, stat.st_size, stat.st_mtime_ns) for name, stat in files]
    return hashlib.sha256(repr(listing).encode()).hexdigest()


def _file_sizes(folder: Path) -> dict[str, int]:
    return {path.name: path.stat().st_size for path in folder.iterdir()}


def _is_damaged(folder: Path) -> bool:
    manifest = _read_manifest(folder)
    return folder.is_dir() and not (
        manifest and manifest["files"].items() <= _file_sizes(folder).items()
    )


def _read_manifest(folder: Path) -> dict | None:
    try:
        manifest = json.loads((folder / _MANIFEST).read_text(encoding="utf-8"))
        whole = manifest["format"] == FORMAT and {"name", "kind", "files"} <= manifest.keys()
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return manifest if whole else None


@contextmanager
def _locked(folder: Path, source: str) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(f"{folder}.lock")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=1)
    except Timeout:
        logger.info(f"Waiting for another process that is preparing {source}.")
        lock.acquire()
    except OSError as error:
        raise ModelError(
            f"The cache {cache_folder()} cannot be written to ({error.strerror}). "
            "Set UNPROFILE_CACHE to a folder that can."
        ) from error
    try:
        yield
    finally:
        lock.release()


def _delete(folder: Path) -> None:
    """Delete a model, and whatever interrupted conversions of it left behind."""
    for path in [folder, *folder.parent.glob(f".partial-*.{folder.name}")]:
        shutil.rmtree(path, ignore_errors=True)


def _convert(source: str, kind: str, checkpoint: Path, draft: Path) -> None:
    # Conversion runs in its own process, so that the memory of the float weights and of torch is
    # freed afterwards. -P keeps Python files in the working folder from being imported.
    done = subprocess.run(
        [sys.executable, "-P", "-m", "unprofile.models.conversion", kind, checkpoint, draft],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env={**os.environ, "HF_HUB_OFFLINE": "1", "PYTHONIOENCODING": "utf-8"},
    )
    if done.returncode < 0:
        raise ModelError(
            f"The conversion of {source} was killed, most likely for want of memory. "
            "Free some, or choose a smaller model."
        )
    if done.returncode:
        cause = (done.stderr.strip().splitlines() or ["no cause given"])[-1].rstrip(".")
        raise ModelError(
            f"{source} could not be converted: {cause}. Check that the files in {checkpoint} "
            f"are whole and that {cache_folder()} has room."
        )
