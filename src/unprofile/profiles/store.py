"""A profile on disk: a folder of plain data files and a manifest that vouches for them."""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from unprofile.errors import InputError, Phrase, Setting

FORMAT = "unprofile-profile"
VERSION = 1
MANIFEST = "profile.json"
_MAX_MANIFEST_BYTES = 10_000_000
#: File browsers drop these into any folder.
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class Profile:
    """What `fit` learned. It can stand wherever the path of its folder can."""

    folder: Path
    #: The methods that it was fitted for.
    methods: tuple[str, ...]
    #: The classes of each attribute.
    attributes: Mapping[str, Sequence[str]]
    task_classes: tuple[str, ...]
    #: The SHA-256 of each file, by its path within the folder.
    files: Mapping[str, str] = field(repr=False)

    def __fspath__(self) -> str:
        return os.fspath(self.folder)

    @classmethod
    def open(cls, folder: str | os.PathLike[str]) -> "Profile":
        """Check the manifest and every file that it lists."""
        profile = _read_manifest(Path(folder).expanduser())
        for name, digest in profile.files.items():
            if not (profile.folder / name).is_file():
                raise damaged(profile.folder, f"{name} is missing")
            if _digest(profile.folder / name) != digest:
                raise damaged(profile.folder, f"{name} has changed since it was written")
        return profile

    def require(self, method: str) -> None:
        if method not in self.methods:
            raise InputError(
                f"The profile {self.folder} serves {', '.join(self.methods)}, but not {method}.",
                Phrase("Fit one with {}.", Setting("method", method)),
            )


def damaged(folder: Path, cause: str) -> InputError:
    return InputError(
        f"The profile {folder} is damaged: {cause}. "
        "Copy it again, or make a new one with `unprofile fit`."
    )


def check_destination(folder: Path, force: bool) -> None:
    """Refuse a place where writing a profile would destroy anything else."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise InputError(f"{folder} is a file. A profile is a folder: choose another name.")
    if all(path.name in _LITTER for path in folder.iterdir()):
        if folder.resolve() == Path.cwd().resolve():
            raise InputError("A profile needs a folder of its own.", "Name a new one.")
        return
    try:
        listed = _read_manifest(folder).files
    except InputError:
        raise InputError(
            f"{folder} holds files and is not a readable profile, so it is never replaced. "
            "Choose a new folder, or delete this one yourself."
        ) from None
    present = {name for name in _file_names(folder) if Path(name).name not in _LITTER}
    if foreign := present - {MANIFEST, *listed}:
        raise InputError(
            f"{folder} holds {min(foreign)}, which is no part of the profile and would be lost. "
            "Move it, or choose a new folder."
        )
    if not force:
        fix = Phrase("Pass {} to replace it.", Setting("force", True))
        raise InputError(f"The profile {folder} exists.", fix)


def seal(
    folder: Path,
    *,
    methods: Sequence[str],
    attributes: Mapping[str, Sequence[str]],
    task_classes: Sequence[str] = (),
) -> None:
    """Make a profile of the files in `folder`, by writing their manifest."""
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "methods": list(methods),
        "attributes": {name: list(classes) for name, classes in attributes.items()},
        "task_classes": list(task_classes),
        "files": {name: _digest(folder / name) for name in _file_names(folder)},
    }
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")


def _read_manifest(folder: Path) -> Profile:
    from pydantic import TypeAdapter, ValidationError

    path = folder / MANIFEST
    if not folder.exists():
        raise InputError(
            f"There is no profile at {folder}. Check the path, or make one with `unprofile fit`."
        )
    not_one = InputError(
        f"{folder} is not a profile. Give the folder that `unprofile fit` wrote, "
        f"which holds {MANIFEST}."
    )
    if not path.is_file() or path.stat().st_size > _MAX_MANIFEST_BYTES:
        raise not_one
    try:
        manifest = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        raise damaged(folder, f"{MANIFEST} is not valid JSON") from None
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise not_one
    version = manifest.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError(
            f"The profile {folder} has format version {version}, and this unprofile reads up to "
            f"{VERSION}. Upgrade unprofile, or fit the profile again."
        )
    try:
        profile = TypeAdapter(Profile).validate_python(manifest | {"folder": folder})
    except ValidationError:
        profile = None
    if version != VERSION or not profile or not all(map(_stays_inside, profile.files)):
        raise damaged(folder, f"{MANIFEST} lacks a field or has a wrong one")
    return profile


def _stays_inside(name: str) -> bool:
    path = PurePosixPath(name)
    return not (path.is_absolute() or ".." in path.parts or set(name) & set("\\:\0"))


def _file_names(folder: Path) -> list[str]:
    paths = (path for path in folder.rglob("*") if not path.is_dir() or path.is_symlink())
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
