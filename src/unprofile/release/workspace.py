"""The private half of a release's folder, from which an interrupted release goes on."""

import hashlib
import hmac
import json
import secrets
import shutil
from pathlib import Path
from typing import Any

from unprofile.errors import InputError, Phrase, Setting
from unprofile.notices import logger
from unprofile.publish import atomic_output, private_file
from unprofile.tables.formats import is_gzip_name, suffix_of

FORMAT = 1
_RESUME, _FORCE = Setting("resume"), Setting("force")


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.folder, self.public, self.private = folder, folder / "public", folder / "private"
        self.rewritten = self.private / "rewritten.jsonl"
        self.log = self.private / "log.jsonl"
        self._key_file = self.private / "key.json"
        self._state: dict[str, Any] = {}

    @property
    def review(self) -> Path:
        sheets = [self.private / f"review.{format}" for format in ("xlsx", "csv", "jsonl")]
        return next(filter(Path.exists, sheets), sheets[0])

    def check(self, resume: bool, force: bool) -> None:
        """Refuse a folder that holds anything but an earlier release, or one not to be touched."""
        if self.folder.exists() and not self.folder.is_dir():
            raise InputError(f"{self.folder} is a file.", "Name a new folder.")
        if self._key_file.exists():
            if not (resume or force):
                fix = Phrase("Go on with {}, or start again with {}.", _RESUME, _FORCE)
                raise InputError(f"{self.folder} already holds a release.", fix)
        elif any(
            path.is_file() for part in (self.public, self.private) for path in part.rglob("*")
        ):
            raise InputError(f"{self.folder} holds files of another kind.", "Name a new folder.")

    def open(self, input: Path, settings: dict[str, Any], seed: int | None, resume: bool) -> None:
        """`settings` are all that decides the rewrite."""
        with input.open("rb") as stream:
            content = hashlib.file_digest(stream, "blake2b").digest()
        self.seal()
        if resume and self._key_file.exists():
            self._state = self._read()
            if self._state["run"] != self._fingerprint(content, settings) or (
                seed is not None and self._state["key"] != _key_of(content, seed)
            ):
                raise InputError(
                    f"The release in {self.folder} was made from another table or settings.",
                    Phrase("Give the same ones, or start again with {}.", _FORCE),
                )
            return
        self._clear()
        self._state = {"format": FORMAT, "key": _key_of(content, seed)}
        self._save(run=self._fingerprint(content, settings))

    def secret(self, purpose: str, value: str = "") -> str:
        """64 hexadecimal digits that nobody can work out without the key."""
        message = f"{purpose}\0{value}".encode(errors="surrogatepass")
        return hmac.new(bytes.fromhex(self._state["key"]), message, "sha256").hexdigest()

    def seed(self, purpose: str) -> int:
        return int(self.secret(purpose)[:32], 16)

    def adopt(self, sheet: Path) -> None:
        """Keep a corrected sheet in force, so that no later run forgets it."""
        copy = self.private / f"corrections{suffix_of(sheet)}{'.gz' * is_gzip_name(sheet)}"
        if sheet.resolve() == self.review.resolve():
            copy = self.review
        elif sheet.resolve() != copy.resolve():
            shutil.copyfile(sheet, private_file(copy))
        self._save(corrections=copy.name)

    @property
    def sheet(self) -> Path:
        return self.private / self._state.get("corrections", self.review.name)

    def seal(self) -> None:
        """Leave the private half to its owner alone, also if it was copied or edited meanwhile."""
        self.private.mkdir(0o700, parents=True, exist_ok=True)
        self.private.chmod(0o700)
        for path in self.private.iterdir():
            if path.is_file() and not path.is_symlink():
                path.chmod(0o600)

    def withdraw(self) -> None:
        """An earlier public half no longer matches the private one."""
        if self.public.exists():
            shutil.rmtree(self.public)

    def _clear(self) -> None:
        """Sheets may hold hours of a person's work, so they are set aside and not deleted."""
        self.withdraw()
        for sheet in [*self.private.glob("review.*"), *self.private.glob("corrections*")]:
            earlier = sheet.with_name(f"earlier-{sheet.stat().st_mtime:.0f}-{sheet.name}")
            logger.info(f"The earlier review sheet is kept as {sheet.replace(earlier)}.")
        for path in (self.rewritten, self.log):
            path.unlink(missing_ok=True)

    def _fingerprint(self, content: bytes, settings: dict[str, Any]) -> str:
        return self.secret("run", content.hex() + json.dumps(settings, sort_keys=True, default=str))

    def _read(self) -> dict[str, Any]:
        try:
            state = json.loads(self._key_file.read_text("utf-8"))
            if state["format"] == FORMAT:
                return state | {"key": bytes.fromhex(state["key"]).hex(), "run": state["run"]}
        except (ValueError, KeyError, TypeError):
            fix = Phrase("Restore it, or start again with {}.", _FORCE)
            raise InputError(f"{self._key_file} is damaged.", fix) from None
        raise InputError(f"{self._key_file} is of a later format.", "Upgrade unprofile.")

    def _save(self, **changes: str) -> None:
        self._state |= changes
        with atomic_output(self._key_file, force=True, private=True) as draft:
            draft.write_text(json.dumps(self._state, indent=1) + "\n", encoding="utf-8")


def _key_of(content: bytes, seed: int | None) -> str:
    """With the table mixed in, even a short seed can't be guessed from the release alone."""
    if seed is None:
        return secrets.token_hex(32)
    return hmac.new(content, str(seed).encode(), "sha256").hexdigest()
