"""A method with its settings, and the saved profiles and rewrites that benchmarks share."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.common.rows import Rows, column
from benchmarks.common.saving import OUT, remembered, saved
from unprofile import Rewriter, fit
from unprofile.models.translation.translator import Translation, Translator
from unprofile.registry import TRAINED

#: The attributes that each corpus besides Yelp is labelled with.
ATTRIBUTES = {
    "tweets": ["dialect"],
    "blog": ["gender", "age_group"],
    "reddit": ["gender"],
    "switchboard": ["gender"],
}
_CHUNK = 1000


@dataclass(frozen=True)
class Entrant:
    name: str
    #: Keywords of `Options`.
    settings: dict[str, Any] = field(default_factory=dict)
    #: The methods to fit its profile for, if it has one.
    fitted: str | None = None
    reads_label: bool = False

    def rewriter(self, profile: Path | None) -> Rewriter:
        """Facts stay unless its settings say otherwise, since the papers compare wordings."""
        return Rewriter(profile=profile, seed=0, **{"mask": "email"} | self.settings)


def back_translation(pivot: str) -> Entrant:
    """The paper's method, with no checks."""
    return Entrant(f"BT ({pivot})", {"method": "backtranslate", "pivot": pivot, "verify": False})


NEUTRAL = Entrant("neutral, profile", fitted="neutral")


def profile(name: str, rows: Rows, attribute: str | Sequence[str], **settings: Any) -> Path:
    """Fitted once. The time that took is kept beside it."""
    folder = OUT / "profiles" / name

    def make() -> dict[str, float]:
        started = time.perf_counter(), time.process_time()
        resume = settings["method"] in TRAINED
        with remembered_translations():
            fit(rows, attribute, output=folder, seed=0, force=True, resume=resume, **settings)
        return {"wall": time.perf_counter() - started[0], "cpu": time.process_time() - started[1]}

    saved(f"profiles/{name}-seconds", make)
    return folder


def corpus_profile(corpus: str, half: int, rows: Rows) -> Path:
    return profile(f"{corpus}-{half}", rows, ATTRIBUTES[corpus], method="neutral")


def rewritten(
    name: str, entrant: Entrant, fitted: Path | None, rows: Rows, known: dict[str, str]
) -> list[str]:
    """Each chunk is saved. `known` maps keywords of `Rewriter.rewrite` to the rows' columns."""
    rewriter = cache(lambda: entrant.rewriter(fitted))

    def rewrite(part: Rows) -> list[str]:
        given = {keyword: column(part, source) for keyword, source in known.items()}
        with remembered_translations():
            return [result.text for result in rewriter().rewrite(column(part), **given)]

    parts = [rows[start : start + _CHUNK] for start in range(0, len(rows), _CHUNK)]
    return [
        text
        for number, part in enumerate(parts)
        for text in saved(
            f"rewrites/{entrant.name}/{name}-{number}-{len(part)}", lambda part=part: rewrite(part)
        )
    ]


@contextmanager
def remembered_translations() -> Iterator[None]:
    """Several methods translate the same rows. Nothing is timed inside this block."""
    translate = Translator.translate

    def recall(
        self: Translator, texts: list[str], source: str, target: str, beam: int = 1, count: int = 1
    ) -> list[list[Translation]]:
        way = source, target, beam, count
        found = remembered(
            f"{self.folder.name} {way}", texts, lambda t: translate(self, t, *way), 500
        )
        return [[Translation(*fields) for fields in best] for best in found]

    with patch.object(Translator, "translate", recall):
        yield
