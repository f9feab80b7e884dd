"""One converted translation model on CTranslate2."""

import contextlib
import json
import math
import os
import time
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event
from typing import Any, NamedTuple

from unprofile.errors import ModelError
from unprofile.extras import TRANSLATE, require_extra
from unprofile.models import runtime, store
from unprofile.models.translation.families import ENGLISH, family_of
from unprofile.models.translation.loops import LoopWatch
from unprofile.models.translation.vocabulary import Vocabulary

# Each step of decoding has a fixed cost equal to about seven rows, so large batches pay.
_BATCH_TOKENS = 2560
_MIN_SHARED_ROWS = 32
# Texts are padded only to the next multiple of eight. More padding alters the rounding, and with it
# one translation in five.
_WIDTH_STEP = 8


class Translation(NamedTuple):
    text: str
    tokens: list[str]
    #: False if the model looped, or if the source was too long for it (`tokens` is then empty).
    finished: bool


class Translator:
    def __init__(self, folder: Path) -> None:
        settings = json.loads((folder / "translator.json").read_text(encoding="utf-8"))
        self.folder = folder
        self.family: str = settings["family"]
        #: The checkpoint's own beam size.
        self.beam: int = settings["beam"]
        self.max_length: int = settings["max_length"]
        #: An OPUS-MT model's one direction. Other families go every way.
        self.source: str = settings.get("source", "")
        self.target: str = settings.get("target", "")
        self.vocabulary = Vocabulary(folder, settings)
        self._languages: dict[str, str] = settings["languages"]
        self._end: str = settings["end_token"]
        self._engine = runtime.open_engine("Translator", folder)

    @classmethod
    def load(cls, name: str | os.PathLike[str]) -> "Translator":
        """Fetch and convert on first use. Callers in one process share the loaded model."""
        if store.find(name, "translator") is None:
            family_before_conversion(os.fspath(name))
        return store.load(cls, store.converted(name, "translator"))

    @property
    def pivots(self) -> list[str]:
        """The languages that it translates English into."""
        codes = list(self._languages) or [self.target]
        return [code for code in codes if code and code.split("_")[0] not in (ENGLISH, "eng")]

    def source_tokens(self, text: str, source: str, target: str) -> list[str]:
        names = self._languages
        if self.family == "T5":
            start = self.vocabulary.encode(f"translate {names[source]} to {names[target]}:")
        elif self.family == "OPUS-MT":
            start = [names[target]] if target in names else []
        else:
            start = [names[source]]
        return [*start, *self.vocabulary.encode(text), self._end]

    def translate(
        self, texts: Sequence[str], source: str, target: str, beam: int = 1, count: int = 1
    ) -> list[list[Translation]]:
        """The `count` best translations of each text. Repeated texts are translated once."""
        prefix = [] if self.family in ("T5", "OPUS-MT") else [self._languages[target]]
        inputs = {text: self.source_tokens(text, source, target) for text in dict.fromkeys(texts)}
        batches, abandoned = self._batches(inputs, beam), Event()

        def run(width: int, members: list[str]) -> list[Any]:
            sources = [inputs[text] for text in members]
            return self._engine.translate_batch(
                sources,
                target_prefix=[prefix] * len(sources) if prefix else None,
                beam_size=beam,
                # Without patience, the search stops at `beam` finished hypotheses, though a better
                # one may follow.
                patience=2 if beam > 1 else 1,
                num_hypotheses=min(count, beam),
                # CTranslate2 would otherwise cut both sides silently.
                max_input_length=0,
                max_decoding_length=min(output_limit(width), self.max_length),
                return_end_token=True,
                callback=LoopWatch(sources, abandoned) if beam == 1 else None,
            )

        results: dict[str, list[Translation]] = {}
        pool = ThreadPoolExecutor(self._engine.num_translators)
        jobs = [pool.submit(run, *batch) for batch in batches]
        try:
            for (_, members), job in zip(batches, jobs, strict=True):
                for text, output in zip(members, job.result(), strict=True):
                    results[text] = [self._read(h[len(prefix) :]) for h in output.hypotheses]
        except RuntimeError as error:
            fix = "Set UNPROFILE_DEVICE=cpu" if self._engine.device == "cuda" else "Free memory"
            raise ModelError(f"Translation failed: {error}.", f"{fix} and run again.") from error
        finally:
            abandoned.set()
            pool.shutdown(wait=False, cancel_futures=True)
            # A batch still running when Python exits aborts the process, so even a second
            # interrupt waits.
            while not all(job.done() for job in jobs):
                with contextlib.suppress(KeyboardInterrupt):
                    time.sleep(0.05)
        return [results.get(text, [Translation("", [], False)]) for text in texts]

    def _batches(self, inputs: dict[str, list[str]], beam: int) -> list[tuple[int, list[str]]]:
        """Group the texts by padded width, the most work first, so that no text affects another."""
        by_width = defaultdict(list)
        for text in sorted(inputs, key=lambda text: len(inputs[text])):
            if len(inputs[text]) <= self.max_length:
                by_width[math.ceil(len(inputs[text]) / _WIDTH_STEP) * _WIDTH_STEP].append(text)
        workers = self._engine.num_translators
        batches = []
        for width, texts in by_width.items():
            parts = min(len(texts), math.ceil(len(texts) * width * beam / _BATCH_TOKENS))
            if len(texts) * beam >= workers * _MIN_SHARED_ROWS:
                # The texts are dealt out evenly, so that the workers finish together.
                parts = min(len(texts), math.ceil(parts / workers) * workers)
            batches += [(width, texts[part::parts]) for part in range(parts)]
        return sorted(batches, key=lambda batch: -batch[0] * len(batch[1]))

    def _read(self, tokens: list[str]) -> Translation:
        finished = tokens[-1:] == [self._end]
        tokens = tokens[:-1] if finished else tokens
        return Translation(self.vocabulary.decode(tokens), tokens, finished)


def family_before_conversion(name: str) -> str:
    """Return the model's family, and refuse one that can't be converted before its download."""
    require_extra(TRANSLATE, "Preparing a translator")
    return family_of(name, store.source_config(name))


def output_limit(source_length: int) -> int:
    """The most tokens that a translation may have; a model that goes on longer has looped."""
    return 2 * source_length + 8
