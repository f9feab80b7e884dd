"""The journal from which an interrupted run goes on.

Its first line identifies the run, and each later line holds one chunk's outcomes and the models
that made them. A resumed run writes its output afresh from the input and the journal, so every
format resumes in the same way.

Nothing in it gives the seed away. Each fingerprint, and the secret of a run with no seed, is keyed
by a digest of the whole input, which is not stored.
"""

import hashlib
import hmac
import json
import os
import secrets
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from io import BufferedReader
from pathlib import Path
from typing import IO, Any, cast

from unprofile import __version__
from unprofile.errors import InputError, Phrase, Setting
from unprofile.notices import logger
from unprofile.options import Options
from unprofile.publish import private_file
from unprofile.run.batch import Outcomes
from unprofile.run.order import RunPlan
from unprofile.run.resources import resource_files
from unprofile.tables import Reading
from unprofile.tables.files import InputFile

VERSION = 2
#: Unless the user says so, a journal of more work than this is not thrown away.
PRECIOUS_SECONDS = 60
_RESUME, _FORCE = Setting("resume"), Setting("force")


def _digest(files: Iterable[tuple[str, InputFile]]) -> bytes:
    total = hashlib.sha256()
    for name, file in files:
        with file.open_packed() as stream:
            digest = hashlib.file_digest(cast(BufferedReader, stream), "sha256")
        total.update(os.fsencode(name) + b"\0" + digest.digest())
    return total.digest()


class Checkpoint:
    """Use it only while holding the output's lock."""

    def __init__(self, path: Path, plan: RunPlan) -> None:
        folder = str(plan.input) if plan.input and plan.input.is_dir() else None
        files = [part.source.file for part in plan.parts]
        named = ((file.name.removeprefix(folder) if folder else "", file) for file in files)
        self._path, self._input_digest = path, _digest(named)
        self._settings, self._seed = _settings_of(plan), plan.order.options.seed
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
                "An interrupted run has saved work for this output.",
                Phrase("Pass {} to go on with it, or {} to start again.", _RESUME, _FORCE),
            )
        else:
            logger.info(Phrase("Starting again. With {}, the earlier run would go on.", _RESUME))

    def with_chosen_models(self, options: Options) -> Options:
        """The options, with the translator that the saved work used, where the user named none."""
        saved = next(self.replay(), None)
        translator = saved and saved.details.get("translator")
        # A list of several models is no name. The run then only checks that they are the same.
        if not saved or not translator or options.translator or " " in translator:
            return options
        return replace(options, translator=translator, pivot=saved.details["pivots"])

    def replay(self) -> Iterator[Outcomes]:
        """The finished chunks, up to any line that a crash cut short."""
        if not self.has_work:
            return
        with self._path.open("rb") as stream:
            self._valid_bytes = len(stream.readline())
            for line in stream:
                check, _, body = line.partition(b" ")
                if check != _check(body):
                    return
                self._valid_bytes += len(line)
                yield Outcomes.from_json(json.loads(body))

    def save(self, outcomes: Outcomes) -> None:
        if self._stream is None:
            self._stream = private_file(self._path).open("r+b")
            self._stream.truncate(self._valid_bytes)
            self._stream.seek(self._valid_bytes)
            if not self._valid_bytes:
                header = {"version": VERSION, "started": self._started, "salt": self._salt}
                prints = self._fingerprints(self._settings)
                self._stream.write(_line({**header, "fingerprints": prints}))
        body = _line(outcomes.to_json())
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
        return {"started": 0, **header}

    def _adopt(self, header: dict[str, Any]) -> None:
        changed = "the version of unprofile"
        if header.get("version") == VERSION:
            self._salt, stored = header["salt"], header["fingerprints"]
            now = self._fingerprints(self._settings)
            names = [name for name, value in now.items() if stored.get(name) != value]
            changed = "the input" if "input" in names else ", ".join(names)
        if changed:
            raise InputError(
                f"Can't resume, as something has changed since the interrupted run: {changed}.",
                Phrase("Restore it, or start again with {} in place of {}.", _FORCE, _RESUME),
            )
        self.has_work = True

    def _fingerprints(self, settings: dict[str, Any]) -> dict[str, str]:
        prints = {
            name: self._keyed(f"setting {name} {json.dumps(value)}")
            for name, value in {"input": None, **settings}.items()
        }
        prints["seed"] = self._keyed("seed")
        if self._seed is not None:
            # Slow on purpose, against someone who has the input too and tries seed after seed.
            seed = str(self._seed).encode()
            prints["seed"] = hashlib.scrypt(seed, salt=prints["seed"], n=2**14, r=8, p=1)
        return {name: value[:16].hex() for name, value in prints.items()}

    def _keyed(self, purpose: str) -> bytes:
        return hmac.digest(self._input_digest, f"{self._salt} {purpose}".encode(), "sha256")


def stamp_of(options: Options) -> dict[str, Any]:
    """All but the seed that decides how a text is rewritten, by the names that a refusal uses."""
    resources = resource_files(options).items()
    return {
        **{name: value for name, value in asdict(options).items() if name != "seed"},
        "the profile or word lists": _digest((n, InputFile(n, p)) for n, p in resources).hex(),
        "the version of unprofile": __version__,
    }


def _settings_of(plan: RunPlan) -> dict[str, Any]:
    """All that must be the same for a run to go on."""
    order = plan.order
    return {
        **stamp_of(order.options),
        **asdict(replace(order.reading or Reading(), expected=(), dropped=())),
        "columns": [
            [p.columns, p.drop, p.author, p.label, p.task, p.masked, p.replaced] for p in plan.parts
        ],
        "flagged": [order.flagged, order.flag],
        "speakers": list(order.speakers),
        "malformed": order.malformed,
        "chunk size": plan.chunk_size,
    }


def _line(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode() + b"\n"


def _check(body: bytes) -> bytes:
    return hashlib.sha256(body).hexdigest()[:16].encode()
