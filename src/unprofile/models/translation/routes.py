"""A route is English to one pivot and back: one multilingual model, or two OPUS-MT models."""

import contextlib
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass

from unprofile.errors import InputError, ModelError, Phrase, Setting
from unprofile.models import hub, store
from unprofile.models.translation.families import ENGLISH, T5_PIVOTS
from unprofile.models.translation.translator import Translator, family_before_conversion

#: The paper's pivots, the one that hid the most first.
PAPER_PIVOTS = ("zh", "ja", "es", "fr", "de", "ru")
#: Sentences that any translator gets right, and the words that must come back.
KNOWN_ANSWERS = {
    "The house is small.": ("house", "small"),
    "My brother has a dog.": ("brother", "dog"),
    "We drink water every day.": ("water", "day"),
}
_BOTH_WAYS = Setting("translator", "FROM_ENGLISH,TO_ENGLISH")
_DIRECTION = re.compile(r"(?<![^\W_])(?:en-(\w+)|(\w+)-en)$")


@dataclass(frozen=True)
class Route:
    pivot: str
    outward: Translator
    homeward: Translator
    #: The model, or both, as the user or the hub names them.
    name: str


def open_routes(name: str, pivots: Sequence[str]) -> list[Route]:
    """The named translator's routes through `pivots`, or through its own best if none is given."""
    # A T5's languages are known before its download.
    is_new = "," not in name and store.find(name, "translator") is None
    if is_new and family_before_conversion(name) == "T5":
        _require_pivots(name, pivots, T5_PIVOTS)
    outward, homeward, names = _open_pair(name)
    _require_pivots(name, pivots, outward.pivots)
    label = " and ".join(dict.fromkeys(names))
    best = _best_pivots(outward)
    routes = {pivot: Route(pivot, outward, homeward, label) for pivot in (*best, *pivots)}
    _check_once(list(routes.values()))
    return [routes[pivot] for pivot in pivots or best]


def _best_pivots(translator: Translator) -> list[str]:
    pivots = translator.pivots
    if translator.family == "T5":
        return pivots[:2]
    return [
        next((code for code in (translator.target, *PAPER_PIVOTS) if code in pivots), pivots[0])
    ]


def _require_pivots(name: str, wanted: Sequence[str], offered: Sequence[str]) -> None:
    if not offered:
        raise InputError(f"{name} does not say what it translates English into. Choose another.")
    if missing := [pivot for pivot in wanted if pivot not in offered]:
        codes = ", ".join(code for code in offered if "_" not in code)
        fix = Phrase(
            "Choose from: {}; or name another model with {}.", codes, Setting("translator")
        )
        raise InputError(f"{name} has no pivot {', '.join(missing)}.", fix)


def _open_pair(name: str) -> tuple[Translator, Translator, list[str]]:
    names = [name] if os.path.isdir(name) else [part.strip() for part in name.split(",")]
    first = Translator.load(names[0])
    if len(names) == 1 and first.family != "OPUS-MT":
        return first, first, names
    if len(names) == 1:
        names.append(_partner(name))
    pair = [Translator.load(part) for part in names]
    if pair[0].target == ENGLISH:
        pair.reverse()
        names.reverse()
    is_pair = len(pair) == 2 and all(model.family == "OPUS-MT" for model in pair)
    if not is_pair or pair[0].source not in (ENGLISH, "") or pair[1].target not in (ENGLISH, ""):
        raise InputError(
            f"{name} is not a way from English and back.",
            Phrase("Give one multilingual model, or two OPUS-MT models: {}.", _BOTH_WAYS),
        )
    if pair[0].target != pair[1].source and pair[1].source not in ("", "mul"):
        raise InputError(
            f"{names[0]} writes {pair[0].target}, but {names[1]} reads {pair[1].source}. "
            "Give both directions of one language."
        )
    return pair[0], pair[1], names


def _partner(name: str) -> str:
    """The OPUS-MT model for the opposite direction: en-de for de-en, and so on."""
    folder = hub.local_folder(name)
    path = os.fspath(folder or name)
    match = _DIRECTION.search(path)
    partner = match and path[: match.start()] + (f"{match[1]}-en" if match[1] else f"en-{match[2]}")
    if not partner or (folder and not os.path.isdir(partner)):
        raise InputError(
            f"{name} translates one way only, and no model for the other way lies beside it.",
            Phrase("Give both: {}.", _BOTH_WAYS),
        )
    return partner


def _check_once(routes: Sequence[Route]) -> None:
    """Run the known-answer round trip, unless both conversions have passed it before.

    One good pivot is enough: a poor one is the model's weakness, not a bad conversion.
    """
    first = routes[0]
    marks = [model.folder / "checked" for model in (first.outward, first.homeward)]
    if all(mark.exists() for mark in marks):
        return
    failure = _known_answer_failure(first)
    if failure and all(map(_known_answer_failure, routes[1:])):
        for model in store.stored_models():
            if model.folder / "checked" in marks and not (model.folder / "checked").exists():
                store.remove(model)
        raise ModelError(
            f"{first.name} failed its known-answer round trip through {first.pivot}: {failure}. "
            "Its conversion was discarded. Choose a model that translates both ways, or download "
            "this one again."
        )
    for mark in marks:
        # In a read-only cache the check simply runs each time.
        with contextlib.suppress(OSError):
            mark.touch()


def _known_answer_failure(route: Route) -> str | None:
    """An example of what went wrong, if more than one sentence did."""
    sentences = list(KNOWN_ANSWERS)
    there = [best[0].text for best in route.outward.translate(sentences, ENGLISH, route.pivot)]
    back = [best[0].text for best in route.homeward.translate(there, route.pivot, ENGLISH)]
    failures = [
        f"{sentence!r} became {middle[:60]!r} and then {end[:60]!r}"
        for sentence, middle, end in zip(sentences, there, back, strict=True)
        if middle == sentence or not any(word in end.lower() for word in KNOWN_ANSWERS[sentence])
    ]
    return failures[0] if len(failures) > 1 else None
