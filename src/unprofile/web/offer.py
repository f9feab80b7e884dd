"""What the server was started with. A request chooses among these, and never names a path."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from unprofile.errors import InputError
from unprofile.options import MASKABLE, STRENGTHS, Options, split_names
from unprofile.web.schema import Choices, Defaults, OptionsResponse

if TYPE_CHECKING:
    from unprofile.methods.neutral.signal import Signal
    from unprofile.models.names import NameFinder


@dataclass(frozen=True)
class Offer:
    #: The settings of a request that makes no choice.
    defaults: Options
    methods: tuple[str, ...]
    #: Each profile's folder, by the name that clients know it by.
    profiles: Mapping[str, str]
    pivots: tuple[str, ...] = ()
    translator: str | None = None
    name_finder: "NameFinder | None" = None
    #: By folder, for the profiles that were fitted for `neutral`.
    signals: Mapping[str, "Signal"] = field(default_factory=dict)

    @property
    def maskable(self) -> list[str]:
        return [kind for kind in MASKABLE if kind != "name" or self.name_finder]

    def describe(self) -> OptionsResponse:
        return OptionsResponse(
            methods=list(self.methods),
            strengths=list(STRENGTHS),
            pivots=list(self.pivots),
            profiles=list(self.profiles),
            translator=self.translator,
            maskable=self.maskable,
            defaults=Defaults(
                method=list(self.defaults.method),
                strength=self.defaults.strength,
                pivot=list(self.defaults.pivot),
                profile=next(iter(self.profiles), ""),
            ),
        )

    def resolve(self, choices: Choices) -> Options:
        """The options of a request. Subclasses' fields that are no option are ignored."""
        settings = choices.model_dump(include=set(Options.__dataclass_fields__), exclude_none=True)
        lists = {
            "method": self.methods,
            "pivot": self.pivots,
            "mask": self.maskable,
            "keep": MASKABLE,
        }
        for option, allowed in lists.items():
            names = split_names(settings.pop(option, ()))
            _require(option, names, allowed)
            if len(set(names)) < len(names):
                raise InputError(f"`{option}` holds a name twice. Give each once.")
            if names:
                settings[option] = names
        if "translator" in settings:
            offered = [self.translator] if self.translator else []
            _require("translator", [settings.pop("translator")], offered)
        settings["profile"] = self.profile_folder(choices.profile)
        return replace(self.defaults, **settings)

    def profile_folder(self, name: str | None) -> str | None:
        """None means the first profile, and an empty name no profile."""
        if name is None:
            return next(iter(self.profiles.values()), None)
        _require("profile", [name] if name else [], self.profiles)
        return self.profiles.get(name)


def _require(option: str, names: Sequence[str], allowed: Collection[str]) -> None:
    # The wrong name is not repeated: it could be anything that the client sent.
    if any(name not in allowed for name in names):
        fix = f"Choose from: {', '.join(allowed)}." if allowed else "It has none, so leave it out."
        raise InputError(f"`{option}` names something that this server was not started with. {fix}")
