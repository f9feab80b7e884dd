"""Load and run, before the first request, everything that a request may choose."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from unprofile.errors import InputError, UnprofileError
from unprofile.extras import TRANSLATE, MissingExtraError, require_extra
from unprofile.methods.neutral.signal import Signal
from unprofile.models import hub
from unprofile.models.translation.routes import PAPER_PIVOTS
from unprofile.notices import logger
from unprofile.options import DEFAULT_METHOD, STRENGTHS, Names, Options, split_names
from unprofile.profiles.store import Profile
from unprofile.registry import (
    BASIC_METHOD,
    METHODS,
    find_method,
    first_to_read,
    reads,
    require_extras,
)
from unprofile.user_code import ENTRY_POINT_GROUP, PREFIX
from unprofile.web.engine import Engine
from unprofile.web.offer import Offer
from unprofile.web.schema import Choices

_TRANSLATING = first_to_read("pivot")
_SAMPLE = "My husband and I thought that the new restaurant in Leeds was really wonderful!"


def load_offer(
    engine: Engine,
    *,
    options: Options | None = None,
    chains: Sequence[str] = (),
    profiles: Sequence[Path] = (),
    find_names: bool = True,
) -> Offer:
    """The first of `chains` is the default. `options` gives the strength, pivots and translator."""
    options = replace(options or Options(), method=chains[0] if chains else DEFAULT_METHOD)
    asked_for = [n for n, e in METHODS.items() if any(getattr(options, o) for o in e.loaded_by)]
    methods = list(dict.fromkeys([*options.method, *split_names(chains), BASIC_METHOD, *asked_for]))
    for name in methods:
        find_method(name)
        if name.startswith(PREFIX):
            cause = "The server offers methods by name, and no request may name code."
            raise InputError(cause, f"Install yours as an entry point of {ENTRY_POINT_GROUP}.")
    require_extras(methods)
    opened = _open_profiles(profiles)

    logger.info("Loading models.")
    for name in methods:
        _warm(engine, replace(options, method=name), list(opened.values()))
    details = {}
    if _TRANSLATING in methods or not chains:
        details = _try_back_translation(engine, options, options.pivot)
    default_pivots = split_names(details.get("pivots", ()))
    wanted = [*default_pivots, *(PAPER_PIVOTS if details and not options.pivot else ())]
    pivots = [p for p in dict.fromkeys(wanted) if _try_back_translation(engine, options, [p])]
    if pivots:
        methods.append(_TRANSLATING)
        logger.info(f"Back-translation uses {details['translator']}, through {', '.join(pivots)}.")
    elif not chains:
        logger.info(_how_to_offer_back_translation())
    offer = Offer(
        defaults=replace(options, pivot=default_pivots),
        methods=tuple(dict.fromkeys(methods)),
        profiles={name: str(profile.folder) for name, profile in opened.items()},
        pivots=tuple(pivots),
        translator=details.get("translator"),
        marks_public_names=find_names,
        signals={
            str(profile.folder): _load_signal(profile)
            for profile in opened.values()
            if first_to_read("strength") in profile.methods
        },
    )
    # A first profile that does not serve the default method should fail now, not on each request.
    engine.rewriter(offer.resolve(Choices()))
    return offer


def _open_profiles(folders: Sequence[Path]) -> dict[str, Profile]:
    profiles: dict[str, Profile] = {}
    for folder in folders:
        profile = Profile.open(folder)
        name = profile.folder.resolve().name
        if name in profiles:
            raise InputError(f"Two profiles are named {name!r}. Rename one of the folders.")
        profiles[name] = profile
    return profiles


def _warm(engine: Engine, options: Options, profiles: Sequence[Profile]) -> None:
    """Run each variant once, since a method may load a model only when a variant needs it."""
    (name,) = options.method
    fitted = [profile for profile in profiles if name in profile.methods]
    others = [s for s in STRENGTHS if reads([name], "strength") and s != options.strength]
    # The papers' methods cannot run without their profile.
    folders = [] if fitted and find_method(name).is_baseline else [None]
    for folder in [*folders, *(str(profile.folder) for profile in fitted)]:
        usual = replace(options, profile=folder)
        engine.rewriter(usual).rewrite([_SAMPLE])
        with _without_notices():
            for strength in others:
                engine.rewriter(replace(usual, strength=strength)).rewrite([_SAMPLE])


def _try_back_translation(engine: Engine, options: Options, pivots: Names) -> dict[str, str]:
    """Its details, if it loads without a download that nobody asked for."""
    try:
        # Its notice would blame the hub, which is not asked.
        with hub.offline(), _without_notices():
            return engine.rewriter(replace(options, method=_TRANSLATING, pivot=pivots)).details
    except UnprofileError:
        return {}


def _how_to_offer_back_translation() -> str:
    hint = "To offer back-translation too, run `unprofile models fetch` and start again."
    try:
        require_extra(TRANSLATE, "That command")
    except MissingExtraError as error:
        return f"{hint} {error}"
    return hint


@contextmanager
def _without_notices() -> Iterator[None]:
    logger.disabled = True
    try:
        yield
    finally:
        logger.disabled = False


def _load_signal(profile: Profile) -> Signal:
    signal = Signal.load(profile.folder)
    signal.strength([_SAMPLE])
    return signal
