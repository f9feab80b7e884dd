"""A release's folder. What is in it changes only when a whole new release is ready beside it."""

import hashlib
import json
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from unprofile.errors import InputError, Phrase, Setting
from unprofile.notices import logger
from unprofile.publish import atomic_output, private_file, private_folder
from unprofile.release.corrections import Corrections
from unprofile.release.key import Key

FORMAT = 2
KEY, STATE, REWRITING = "key.json", "release.json", "rewriting.jsonl"
SHEETS = ("review.xlsx", "review.csv", "review.jsonl")
#: These can't be made again, so a fresh start sets them aside.
_PRECIOUS = (KEY, STATE, *SHEETS, "rows.csv", "changes.csv")
#: These are not made by every run, and would mislead if they were left.
_PASSING = (*SHEETS, "withheld.txt", "curve.svg", "missed-report.html")
_RESUME, _FORCE = Setting("resume"), Setting("force")


@dataclass
class State:
    #: A keyed digest of the input and of the settings that decide the rewriting.
    run: str = ""
    #: The keywords of `plan_release` that a resumed run keeps.
    settings: dict[str, Any] = field(default_factory=dict)
    corrections: Corrections = field(default_factory=Corrections)
    #: The digest of each file that a run wrote and a person may edit, by its path in the folder.
    written: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path) -> "State":
        try:
            stored = json.loads(path.read_text("utf-8"))
            if stored.pop("format") == FORMAT:
                return cls(**stored | {"corrections": Corrections(**stored["corrections"])})
        except (ValueError, KeyError, TypeError, AttributeError):
            fix = Phrase("Restore it, or start again with {}.", _FORCE)
            raise InputError(f"{path} is damaged.", fix) from None
        raise InputError(f"{path} is of a later format.", "Upgrade unprofile.")

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)}, indent=1, default=str) + "\n"


class Workspace:
    """Use it only while holding the lock of its private half."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.public, self.private = folder, folder / "public", folder / "private"
        #: A fresh start works here until it is whole, if the folder holds an earlier release.
        self._unfinished = self.private / "unfinished"
        self._ready = folder / ".ready"
        self.work = self.private

    @property
    def holds_release(self) -> bool:
        return (self.private / KEY).exists() or self._ready.exists()

    def check(self, resume: bool, force: bool) -> None:
        """Refuse a folder that holds anything but an earlier release, or one not to be touched."""
        if self.folder.exists() and not self.folder.is_dir():
            raise InputError(f"{self.folder} is a file.", "Name a new folder.")
        if self.holds_release and not (resume or force):
            fix = Phrase("Go on with {}, or start again with {}.", _RESUME, _FORCE)
            raise InputError(f"{self.folder} already holds a release.", fix)
        inside = (path for half in (self.public, self.private) for path in half.rglob("[!.]*"))
        if not self.holds_release and any(map(Path.is_file, inside)):
            raise InputError(f"{self.folder} holds files of another kind.", "Name a new folder.")

    def open(self, resume: bool) -> bool:
        """Whether there is a run to go on with."""
        self._move_in()
        if self.holds_release and (not resume or (self._unfinished / KEY).exists()):
            self.work = self._unfinished
        return resume and (self.work / KEY).exists()

    def save(self, state: State, key: Key | None = None) -> None:
        private_folder(self.private)
        private_folder(self.work)
        for name, content in {KEY: key and key.to_json(), STATE: state.to_json()}.items():
            if content:
                with atomic_output(self.work / name, force=True, private=True) as draft:
                    draft.write_text(content, encoding="utf-8")

    def is_as_written(self, path: Path, state: State) -> bool:
        return (
            state.written.get(path.relative_to(self.folder).as_posix()) == digest_of([path]).hex()
        )

    @contextmanager
    def next_release(self, state: State, key: Key, earlier: State) -> Iterator[tuple[Path, Path]]:
        """Gives a place for each half. They replace the earlier ones if the block ends well."""
        draft = self.folder / ".next"
        shutil.rmtree(draft, ignore_errors=True)
        public, private = draft / "public", private_folder(draft / "private")
        try:
            yield public, private
            editable = [*public.rglob("*"), *(private / name for name in SHEETS)]
            state.written = {
                path.relative_to(draft).as_posix(): digest_of([path]).hex()
                for path in filter(Path.is_file, editable)
            }
            (private / KEY).write_text(key.to_json(), encoding="utf-8")
            (private / STATE).write_text(state.to_json(), encoding="utf-8")
            self._keep_what_people_wrote(public, private, earlier)
            if self.work == self._unfinished:
                shutil.copyfile(self.work / REWRITING, private / REWRITING)
                (draft / "is-fresh").touch()
            (draft / "has-stale-files").touch()
            private_folder(private)
            # From here on, a run that is killed is finished by the next one.
            draft.rename(self._ready)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        self._move_in()
        self.work = self.private

    def _keep_what_people_wrote(self, public: Path, private: Path, earlier: State) -> None:
        def set_aside(path: Path) -> None:
            name = f"earlier-{time.strftime('%Y%m%d-%H%M%S')}-{path.name}"
            shutil.copyfile(path, private_file(private / name))
            logger.info(f"The earlier {path.name} is kept as {self.private / name}.")

        is_fresh = self.work == self._unfinished
        for path in filter(Path.exists, (self.private / name for name in _PRECIOUS)):
            is_edited = path.name in SHEETS and not self.is_as_written(path, earlier)
            if is_fresh or is_edited:
                set_aside(path)
        own = []
        for path in self.public.rglob("*") if public.exists() else ():
            new = public / path.relative_to(self.public)
            if path.is_symlink() or (path.is_file() and not self.is_as_written(path, earlier)):
                if new.exists() or path.relative_to(self.folder).as_posix() in earlier.written:
                    set_aside(path)
                else:
                    new.parent.mkdir(parents=True, exist_ok=True)
                    own.append(shutil.copy2(path, new, follow_symlinks=False))
        if own:
            logger.warning(
                f"Files of your own in {self.public}, which are not checked: {len(own):,}."
            )

    def _move_in(self) -> None:
        """Each step can be taken again after a kill."""
        if not self._ready.exists():
            return
        public, private = self._ready / "public", self._ready / "private"
        if public.exists():
            if self.public.exists():
                self.public.rename(self._ready / "replaced")
            public.rename(self.public)
        if (stale := self._ready / "has-stale-files").exists():
            for name in _PASSING:
                (self.private / name).unlink(missing_ok=True)
            stale.unlink()
        for path in list(private.glob("*")):
            path.replace(self.private / path.name)
        if (self._ready / "is-fresh").exists():
            shutil.rmtree(self._unfinished, ignore_errors=True)
        shutil.rmtree(self._ready)


def digest_of(paths: Sequence[Path]) -> bytes:
    total = hashlib.blake2b()
    for path in paths:
        with path.open("rb") as stream:
            total.update(hashlib.file_digest(stream, "blake2b").digest())
    return total.digest()
