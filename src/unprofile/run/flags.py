"""Why a rewritten text may still give its author away, and so needs a person's eye."""

from collections.abc import Sequence

from unprofile.methods.none import NOTHING_TO_MASK
from unprofile.options import Names, require_choice, split_names
from unprofile.result import Fact, Status
from unprofile.rewriter import NOT_ENGLISH
from unprofile.text.spans import find_identifiers

FLAGS = {
    "fallback": "fell back",
    "unchanged": "unchanged",
    "not-english": "not English",
    "identifier": "with an identifier",
    "fact": "with a stated fact",
}


def flags_of(text: str, status: str, reason: str, remains: Sequence[Fact]) -> list[str]:
    # A run that only masks was never meant to change a text that states nothing.
    is_doubtful = status in (Status.FALLBACK, Status.UNCHANGED) and reason != NOTHING_TO_MASK
    flags = [str(status)] if is_doubtful else []
    if reason == NOT_ENGLISH:
        flags.append("not-english")
    if find_identifiers(text):
        flags.append("identifier")
    if remains:
        flags.append("fact")
    return flags


def chosen_flags(names: Names) -> frozenset[str]:
    """The named flags; all of them if none is named."""
    chosen = frozenset(name.replace(" ", "-") for name in split_names(names))
    for name in sorted(chosen):
        require_choice("flag", name, FLAGS)
    return chosen or frozenset(FLAGS)
