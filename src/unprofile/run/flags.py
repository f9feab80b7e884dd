"""Why a rewritten text may still give its author away, and so needs a person's eye."""

from unprofile.options import Names, require_choice, split_names
from unprofile.result import Status
from unprofile.rewriter import NOT_ENGLISH
from unprofile.text.spans import find_identifiers

FLAGS = {
    "fallback": "fell back",
    "unchanged": "unchanged",
    "not-english": "not English",
    "identifier": "with an identifier",
}


def flags_of(text: str, status: str, reason: str) -> list[str]:
    flags = [str(status)] if status in (Status.FALLBACK, Status.UNCHANGED) else []
    if reason == NOT_ENGLISH:
        flags.append("not-english")
    if find_identifiers(text):
        flags.append("identifier")
    return flags


def chosen_flags(names: Names) -> frozenset[str]:
    """The named flags; all of them if none is named."""
    chosen = frozenset(name.replace(" ", "-") for name in split_names(names))
    for name in sorted(chosen):
        require_choice("flag", name, FLAGS)
    return chosen or frozenset(FLAGS)
