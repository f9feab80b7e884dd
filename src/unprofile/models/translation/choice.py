"""Which translator to use. One that the user named is never replaced, and nor is a pivot."""

import contextlib
import os
import re
import time
from collections.abc import Sequence
from pathlib import Path

from unprofile.errors import InputError, Phrase, Setting
from unprofile.extras import MissingExtraError
from unprofile.models import hub, store
from unprofile.models.hub import ModelRefusedError, ModelUnavailableError
from unprofile.models.translation.families import ENGLISH, MBART50_PIVOTS, T5_PIVOTS
from unprofile.models.translation.routes import PAPER_PIVOTS, Route, open_routes
from unprofile.notices import logger

DEFAULT_PIVOT = PAPER_PIVOTS[0]
MBART50 = "facebook/mbart-large-50-many-to-many-mmt"
STAND_IN = "google/flan-t5-base"
ALIASES = {
    "mbart50": MBART50,
    "m2m100": "facebook/m2m100_418M",
    "nllb": "facebook/nllb-200-distilled-600M",
    "t5": STAND_IN,
}
OPUS_ALIAS = "opus-mt"
_PIVOT_CODE = re.compile(r"[a-z]{2,3}(?:_[a-z]{2,4})?")
_RETRY_AFTER_SECONDS = 24 * 3600
#: These errors mean that no new translator can be had now, though a converted one would run.
_NOT_NOW = (ModelUnavailableError, MissingExtraError)


def choose_routes(translator: str | None, pivots: Sequence[str]) -> list[Route]:
    """The routes to try, in order."""
    pivots = list(dict.fromkeys(pivots))
    for pivot in pivots:
        if pivot == ENGLISH or not _PIVOT_CODE.fullmatch(pivot):
            raise InputError(
                f"{pivot!r} is not a pivot. Give the code of a language other than English, "
                f"such as {', '.join(sorted(PAPER_PIVOTS))}."
            )
    if translator is None:
        return _best_available(pivots)
    alias = "" if os.path.isdir(translator) else translator.lower()
    try:
        if alias == OPUS_ALIAS:
            wanted = pivots or [DEFAULT_PIVOT]
            return [open_routes(_opus_name(pivot), [pivot])[0] for pivot in wanted]
        return open_routes(ALIASES.get(alias, translator), pivots)
    except ModelUnavailableError as error:
        raise type(error)(error.phrase, _what_would_work(translator)) from error


def forget_refusals() -> None:
    """Make the next choice ask the hub again."""
    for note in _refusals().glob("*"):
        note.unlink(missing_ok=True)


def _best_available(pivots: Sequence[str]) -> list[Route]:
    try:
        return _best_routes(pivots)
    except _NOT_NOW:
        # The hub is only busy or out of reach, so a cached translator is used and no other is
        # downloaded.
        with hub.offline(), contextlib.suppress(*_NOT_NOW):
            return _best_routes(pivots)
        raise


def _best_routes(pivots: Sequence[str]) -> list[Route]:
    wanted = pivots or [DEFAULT_PIVOT]
    found = {pivot: _best_route(pivot, not pivots or pivot in T5_PIVOTS) for pivot in wanted}
    missing = [pivot for pivot, route in found.items() if route is None]
    if not missing:
        return [route for route in found.values() if route]
    if beyond := [pivot for pivot in missing if pivots and pivot not in T5_PIVOTS]:
        raise ModelUnavailableError(
            f"No translator for the pivot {', '.join(beyond)} could be had: neither OPUS-MT nor "
            "mBART50 is cached or served by the hub for it.",
            _what_would_work(),
        )
    stand_ins = open_routes(STAND_IN, missing if pivots else ())
    logger.info(
        f"OPUS-MT and mBART50 could not be had; using {STAND_IN} through "
        f"{', '.join(route.pivot for route in stand_ins)}."
    )
    if not pivots:
        return stand_ins
    found.update((route.pivot, route) for route in stand_ins)
    return [route for route in found.values() if route]


def _best_route(pivot: str, has_stand_in: bool) -> Route | None:
    # OPUS-MT has no English to Japanese model but one trained on the Bible.
    names = [MBART50] if pivot == "ja" else [_opus_name(pivot), MBART50]
    for name in names:
        if name == MBART50 and pivot not in MBART50_PIVOTS:
            continue
        if has_stand_in and _refused_lately(name):
            continue
        try:
            return open_routes(name, [pivot])[0]
        except ModelRefusedError:
            with contextlib.suppress(OSError):
                _refusals().mkdir(parents=True, exist_ok=True)
                _refusal_note(name).touch()
        except _NOT_NOW:
            if not hub.downloads_forbidden():
                raise
    return None


def _opus_name(pivot: str) -> str:
    return f"Helsinki-NLP/opus-mt-en-{pivot}"


def _what_would_work(failed: str = "") -> Phrase:
    ready = [m.name for m in store.stored_models() if m.kind == "translator" and m.name != STAND_IN]
    ways: list[object] = [Setting("translator", name) for name in ready if name != failed]
    if ALIASES.get(failed.lower(), failed) != STAND_IN:
        pivot = Setting("pivot", ", ".join(T5_PIVOTS))
        ways.insert(0, Phrase("{} with {}", Setting("translator", STAND_IN), pivot))
    template = "This would work: " + "{}; or " * len(ways) + "a model's folder as {}."
    return Phrase(template, *ways, Setting("translator"))


def _refusals() -> Path:
    return store.cache_folder() / "refused-v1"


def _refusal_note(name: str) -> Path:
    return _refusals() / name.replace("/", "--")


def _refused_lately(name: str) -> bool:
    """Whether the hub refused this model within a day, so that it need not be asked again."""
    try:
        age = time.time() - _refusal_note(name).stat().st_mtime
    except OSError:
        return False
    return (
        0 <= age < _RETRY_AFTER_SECONDS
        and store.find(STAND_IN, "translator") is not None
        and store.find(name, "translator") is None
    )
