"""What a person has decided in review. A later decision adds to the earlier ones."""

from dataclasses import dataclass, field
from typing import Any

from unprofile.errors import InputError
from unprofile.facts.terms import TERM, pattern_of
from unprofile.options import FACT_KINDS, require_choice
from unprofile.text.folding import fold

#: The id of the line that stands for every well-known name.
WELL_KNOWN = "well-known"


@dataclass
class Corrections:
    #: By a text's `place_of`: its new "text", or an "action" of keep, blank or drop.
    texts: dict[str, dict[str, str]] = field(default_factory=dict)
    #: By an entity's id: "who" it is, its "replacement", or an "action" of keep or hide.
    entities: dict[str, dict[str, str]] = field(default_factory=dict)
    #: By words, or a /regular expression/, that the finder missed: "kind" and "replacement".
    added: dict[str, dict[str, str]] = field(default_factory=dict)
    #: By a sampled text's place: whether a person found that it still tells something personal.
    ticks: dict[str, bool] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for decisions, actions in ((self.texts, "keep blank drop"), (self.entities, "keep hide")):
            for action in {decision.get("action") for decision in decisions.values()} - {None}:
                require_choice("action", str(action), actions.split())
        for words, addition in self.added.items():
            require_choice("kind", addition.get("kind") or TERM, (*FACT_KINDS, TERM))
            if not any(map(str.isalnum, words)):
                raise InputError("An added entity holds no word.", "Give its words, or delete it.")
            pattern_of(words, "An added entity")

    def __or__(self, later: "Corrections") -> "Corrections":
        def merged(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
            # The latest come last, since they win where two lines of one entity disagree.
            rest = {name: value for name, value in old.items() if name not in new}
            return rest | {name: old.get(name, {}) | value for name, value in new.items()}

        tables = (
            merged(getattr(self, n), getattr(later, n)) for n in ("texts", "entities", "added")
        )
        texts, entities, added = tables
        return Corrections(texts, entities, added, self.ticks | later.ticks)


def place_of(row: int, column: str, item: int) -> str:
    return f"{row} {item} {fold(column)}"


def row_of(place: str) -> int:
    return int(place.partition(" ")[0])
