"""What the server was started with. A request chooses among these, and never names a path."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import BaseModel

from unprofile.errors import InputError, Phrase, Setting
from unprofile.methods.neutral.signal import Signal
from unprofile.options import (
    CONTACT_KINDS,
    MASK_STYLES,
    MASKABLE,
    SPECS,
    STRENGTHS,
    Names,
    Options,
    split_names,
)
from unprofile.registry import BASIC_METHOD, find_method, readers_of, reads
from unprofile.web.schema import Defaults, OptionsResponse

_CONTROL_FIELDS = ("name", "label", "widget", "values", "default", "readers")


@dataclass(frozen=True)
class Offer:
    #: The settings of a request that makes no choice.
    defaults: Options
    methods: tuple[str, ...]
    #: Each profile's folder, by the name that clients know it by.
    profiles: Mapping[str, str]
    pivots: tuple[str, ...] = ()
    translator: str | None = None
    #: The editor marks well-known names too, beside the facts.
    marks_public_names: bool = True
    #: By folder, for the profiles that have a guide.
    signals: Mapping[str, Signal] = field(default_factory=dict)

    @property
    def default_profile(self) -> str:
        return next(iter(self.profiles), "")

    def describe(self) -> OptionsResponse:
        return OptionsResponse(
            methods=list(self.methods),
            strengths=list(STRENGTHS),
            pivots=list(self.pivots),
            profiles=list(self.profiles),
            translator=self.translator,
            maskable=list(MASKABLE),
            mask_styles=list(MASK_STYLES),
            defaults=Defaults(
                method=list(self.defaults.method),
                strength=self.defaults.strength,
                pivot=list(self.defaults.pivot),
                profile=self.default_profile,
                mask=list(self.defaults.mask),
                mask_as=self.defaults.mask_as,
            ),
        )

    def allowed(self, option: str) -> Collection[str] | None:
        """The values that a request may give an option, where those are names."""
        loaded: dict[str, Collection[str]] = {
            "method": self.methods,
            "pivot": self.pivots,
            "profile": [*self.profiles, ""],
            "translator": [self.translator] if self.translator else [],
        }
        return loaded.get(option, SPECS[option].choices or None)

    def controls(self) -> dict[str, Any]:
        """The page's settings: one control for each option that declares one."""
        controls = []
        for name, spec in SPECS.items():
            if spec.control:
                default = (
                    self.default_profile if name == "profile" else getattr(self.defaults, name)
                )
                default = ",".join(default) if spec.kind is Names else default
                # Contact details are hidden together, so one tick stands for them all.
                values = [v for v in self.allowed(name) or () if v not in CONTACT_KINDS[1:]]
                if name == "method":
                    values += [f"{BASIC_METHOD},{m}" for m in values if find_method(m).is_slow]
                described = name, *spec.control, values, default, readers_of(name)
                controls.append(dict(zip(_CONTROL_FIELDS, described, strict=True)))
        methods = {
            name: {
                "title": entry.title or name,
                "hint": entry.hint,
                "is_slow": entry.is_slow,
                "is_baseline": entry.is_baseline,
            }
            for name in self.methods
            for entry in [find_method(name)]
        }
        slow_sources = [
            {"source": name, "pivot": pivot}
            for name in self.methods
            if find_method(name).is_slow
            for pivot in (self.pivots if reads([name], "pivot") else [None])
        ]
        return {"controls": controls, "methods": methods, "slow_sources": slow_sources}

    def resolve(self, choices: BaseModel) -> Options:
        """The options of a request. Its fields that are no option are ignored."""
        settings: dict[str, Any] = {}
        for option, value in choices.model_dump(include=set(SPECS), exclude_none=True).items():
            is_list = SPECS[option].kind is Names
            names = split_names(value) if is_list else [value]
            _require(option, names, self.allowed(option))
            # The only translator on offer is the default, which its name may not open.
            if names and option != "translator":
                settings[option] = names if is_list else value
        # An empty name means no profile.
        settings["profile"] = self.profiles.get(settings.get("profile", self.default_profile))
        return replace(self.defaults, **settings)


def _require(option: str, names: Sequence[str], allowed: Collection[str] | None) -> None:
    # The wrong name is not repeated: it could be anything that the client sent.
    if allowed is not None and any(name not in allowed for name in names):
        listed = ", ".join(filter(None, allowed))
        raise InputError(
            Phrase("{} names something that this server was not started with.", Setting(option)),
            f"Choose from: {listed}." if listed else "It has none, so leave it out.",
        )
    if len(set(names)) < len(names):
        raise InputError(Phrase("{} holds a name twice.", Setting(option)), "Give each once.")
