"""The journal from which an interrupted run goes on.

Its first line identifies the run, and each later line holds one chunk's outcomes. A resumed run
writes its output afresh from the input and the journal, so every format resumes in the same way.

Nothing in it gives the seed away. Each fingerprint, and the secret of a run with no seed, is keyed
by a digest of the whole input, which is not stored.
"""

import hashlib
import hmac
import json
import os
import secrets
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from io import BufferedReader
from pathlib import Path
from typing import IO, Any, cast

from unprofile.errors import InputError
from unprofile.notices import logger
from unprofile.run.batch import Outcomes
from unprofile.tables.files import InputFile

VERSION = 1
#: Without --resume or --force, a journal of more work than this is not thrown away.
PRECIOUS_SECONDS = 60


def digest_files(files: Iterable[tuple[str, InputFile]]) -> bytes:
    total = hashlib.sha256()
    for name, file in files:
        with file.open_packed() as stream:
            digest = hashlib.file_digest(cast(BufferedReader, stream), "sha256")
        total.update(os.fsencode(name) + b"\0" + digest.digest())
    return total.digest()


class Checkpoint:
    """Use it only while holding the output's lock."""

    def __init__(
        self, path: Path, input_digest: bytes, settings: Mapping[str, Any], seed: int | None
    ) -> None:
        self._path, self._input_digest = path, input_digest
        self._settings, self._seed = settings, seed
        self._salt = secrets.token_hex(32)
        self._stream: IO[bytes] | None = None
        self._valid_bytes = 0
        self._started = time.time()
        self.has_work = False

    @property
    def secret(self) -> int:
        """The seed of a run that was given none. A resumed run finds the same one."""
        return int.from_bytes(self._keyed("secret")[:16])

    def start(self, resume: bool, force: bool) -> None:
        header = self._read_header()
        if header is None:
            if resume:
                logger.info("There is no interrupted run to resume, so this one starts at the top.")
        elif resume:
            self._adopt(header)
        elif not force and self._path.stat().st_mtime - header["started"] > PRECIOUS_SECONDS:
            raise InputError(
                "An interrupted run has saved work for this output. Pass --resume to go on with "
                "it, or --force to start again."
            )
        else:
            logger.info("Starting again. With --resume, the interrupted run would have gone on.")

    def replay(self) -> Iterator[Outcomes]:
        """The finished chunks, up to any line that a crash cut short."""
        if not self._valid_bytes:
            return
        with self._path.open("rb") as stream:
            stream.seek(self._valid_bytes)
            for line in stream:
                check, _, body = line.partition(b" ")
                if check != _check(body):
                    return
                self._valid_bytes += len(line)
                yield Outcomes(**json.loads(body))

    def save(self, outcomes: Outcomes) -> None:
        if self._stream is None:
            descriptor = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o600)
            self._stream = os.fdopen(descriptor, "r+b")
            self._stream.truncate(self._valid_bytes)
            self._stream.seek(self._valid_bytes)
            if not self._valid_bytes:
                header = {"version": VERSION, "started": self._started, "salt": self._salt}
                self._stream.write(_line({**header, "fingerprints": self._fingerprints()}))
        body = _line({**vars(outcomes), "notices": []})
        self._stream.write(_check(body) + b" " + body)
        self._stream.flush()
        self.has_work = True

    def close(self) -> None:
        if self._stream is not None:
            # On a full disk the last line is cut short, which `replay` expects.
            with suppress(OSError):
                self._stream.close()

    def remove(self) -> None:
        self.close()
        self._path.unlink(missing_ok=True)

    def _read_header(self) -> dict[str, Any] | None:
        try:
            with self._path.open("rb") as stream:
                line = stream.readline()
            header = json.loads(line)
        except (FileNotFoundError, ValueError):
            return None
        if not line.endswith(b"\n") or not isinstance(header, dict):
            return None
        return {"started": 0, **header, "size": len(line)}

    def _adopt(self, header: dict[str, Any]) -> None:
        changed = "the version of unprofile"
        if header.get("version") == VERSION:
            self._salt, stored = header["salt"], header["fingerprints"]
            names = [n for n, value in self._fingerprints().items() if stored.get(n) != value]
            changed = "the input" if "input" in names else ", ".join(names)
        if changed:
            raise InputError(
                f"Can't resume, as something has changed since the interrupted run: {changed}. "
                "Restore it, or start again with --force in place of --resume."
            )
        self._valid_bytes, self.has_work = header["size"], True

    def _fingerprints(self) -> dict[str, str]:
        prints = {
            name: self._keyed(f"setting {name} {json.dumps(value)}")
            for name, value in {"input": None, **self._settings}.items()
        }
        prints["seed"] = self._keyed("seed")
        if self._seed is not None:
            # Slow on purpose, against someone who has the input too and tries seed after seed.
            seed = str(self._seed).encode()
            prints["seed"] = hashlib.scrypt(seed, salt=prints["seed"], n=2**14, r=8, p=1)
        return {name: value[:16].hex() for name, value in prints.items()}

    def _keyed(self, purpose: str) -> bytes:
        return hmac.digest(self._input_digest, f"{self._salt} {purpose}".encode(), "sha256")


def _line(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode() + b"\n"


def _check(body: bytes) -> bytes:
    return hashlib.sha256(body).hexdigest()[:16].encode()
