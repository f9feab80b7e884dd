"""One `fit` of trained baselines: its checkpoints, and whether they may be resumed."""

import hashlib
import json
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from unprofile.errors import InputError, Phrase, Setting, UnprofileError
from unprofile.notices import Progress, logger
from unprofile.profiles.corpus import Corpus
from unprofile.publish import private_folder
from unprofile.research.trained.baseline import find_baseline
from unprofile.research.trained.learning import TrainingSet
from unprofile.research.trained.sizes import choose_sizes
from unprofile.research.trained.training import FORCE

VERSION = 1
_RECORD = "training.json"
_RESUME = Setting("resume", True)


class Training:
    """Keeps its checkpoints in `folder`. Use it only while holding the profile's lock."""

    def __init__(self, names: Sequence[str], folder: Path, preset: str | None, steps: int | None):
        presets = {name: find_baseline(name).presets for name in sorted(names)}
        self._sizes = {name: choose_sizes(each, preset, steps) for name, each in presets.items()}
        self._folder = folder

    @contextmanager
    def begin(self, corpus: Corpus, seed: int | None, resume: bool, force: bool) -> Iterator[int]:
        """Yield the seed to learn with: `seed`, or else the one that the first attempt drew."""
        given = [corpus.texts, corpus.attributes, corpus.authors, repr(self._sizes), seed]
        fingerprint = hashlib.sha256(json.dumps(given, default=list).encode()).hexdigest()
        if self._has_checkpoint() and resume:
            drawn = self._first_seed(fingerprint)
        elif self._has_checkpoint() and not force:
            fix = Phrase("Pass {} to go on with it, or {} to start again.", _RESUME, FORCE)
            raise InputError("An interrupted fit has saved work for this profile.", fix)
        else:
            if resume:
                logger.info("There is no interrupted fit to resume, so this one starts afresh.")
            self.clear()
            private_folder(self._folder)
            drawn = secrets.randbits(31)
            record = {"version": VERSION, "fingerprint": fingerprint, "drawn": drawn}
            (self._folder / _RECORD).write_text(json.dumps(record), encoding="utf-8")
        try:
            yield drawn if seed is None else seed
        except BaseException:
            if self._has_checkpoint():
                logger.info(Phrase("The training so far is saved. Run again with {}.", _RESUME))
            else:
                self.clear()
            raise

    def run(self, corpus: Corpus, profile: Path, seed: int, progress: Progress | None) -> None:
        limit = max(sizes.sentences for sizes in self._sizes.values())
        sentences = TrainingSet(corpus, limit, seed, progress)
        for name, sizes in self._sizes.items():
            try:
                sentences.train(name, sizes, self._folder / f"{name}.safetensors").save(profile)
            except OSError as error:
                cause = f"Can't save the training of {name}: {error.strerror}."
                raise UnprofileError(cause, Phrase("Fix that and pass {}.", _RESUME)) from None

    def clear(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _has_checkpoint(self) -> bool:
        return any(self._folder.glob("[!.]*.safetensors"))

    def _first_seed(self, fingerprint: str) -> int:
        try:
            record = json.loads((self._folder / _RECORD).read_bytes())
            if (record["version"], record["fingerprint"]) == (VERSION, fingerprint):
                return int(record["drawn"])
        except (OSError, ValueError, KeyError, TypeError):
            pass
        fix = Phrase("Repeat it as it was, or start again with {} in place of {}.", FORCE, _RESUME)
        raise InputError("The interrupted fit had other data, methods, sizes or seed.", fix)
