"""One `fit` of trained baselines: its checkpoints, and whether they may be resumed."""

import hashlib
import json
import secrets
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from unprofile.baselines.trained.sizes import choose_sizes
from unprofile.errors import InputError, UnprofileError
from unprofile.notices import Progress, logger
from unprofile.profiles.corpus import Corpus

if TYPE_CHECKING:
    from unprofile.baselines.trained.learning import Lessons

VERSION = 1
_RECORD = "training.json"


class Training:
    """Use it only while holding the profile's lock."""

    def __init__(
        self,
        names: Sequence[str],
        folder: Path,
        preset: str | None,
        steps: int | None,
        progress: Progress | None,
    ) -> None:
        self._sizes = {name: choose_sizes(name, preset, steps) for name in sorted(names)}
        self._folder, self._progress = folder, progress
        self._lessons: Lessons | None = None

    def start(self, corpus: Corpus, seed: int | None, resume: bool, force: bool) -> int:
        """The seed to learn with. Where none is given, a resumed run finds its first one."""
        given = [corpus.texts, corpus.attributes, corpus.authors, repr(self._sizes), seed]
        fingerprint = hashlib.sha256(json.dumps(given, default=list).encode()).hexdigest()
        has_work = any(self._folder.glob("*.safetensors"))
        if has_work and resume:
            drawn = self._adopt(fingerprint)
        elif has_work and not force:
            raise InputError(
                "An interrupted fit has saved work for this profile. Pass --resume to go on with "
                "it, or --force to start again."
            )
        else:
            if resume:
                logger.info("There is no interrupted fit to resume, so this one starts afresh.")
            self.clear()
            self._folder.mkdir(mode=0o700)
            drawn = secrets.randbits(31)
            record = {"version": VERSION, "fingerprint": fingerprint, "drawn": drawn}
            (self._folder / _RECORD).write_text(json.dumps(record), encoding="utf-8")
        return drawn if seed is None else seed

    def teach(self, name: str, corpus: Corpus, profile: Path, seed: int) -> None:
        from unprofile.baselines.trained.learning import Lessons

        sizes = self._sizes[name]
        self._lessons = self._lessons or Lessons(corpus, sizes.sentences, seed, self._progress)
        try:
            self._lessons.teach(name, sizes, self._folder / f"{name}.safetensors").save(profile)
        except OSError as error:
            raise UnprofileError(
                f"Can't save the training of {name}: {error.strerror}. Fix that and pass --resume."
            ) from None

    def abandon(self) -> None:
        if any(self._folder.glob("*.safetensors")):
            logger.info("The training so far is saved. Run the same command with --resume.")
        else:
            self.clear()

    def clear(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _adopt(self, fingerprint: str) -> int:
        try:
            record = json.loads((self._folder / _RECORD).read_bytes())
            if (record["version"], record["fingerprint"]) == (VERSION, fingerprint):
                return int(record["drawn"])
        except (OSError, ValueError, KeyError, TypeError):
            pass
        raise InputError(
            "The interrupted fit had other data, methods, sizes or seed. Repeat its command, or "
            "pass --force in place of --resume to start again."
        )
