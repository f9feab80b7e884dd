"""Why a rewritten text may still give its author away, and so needs a person's eye."""

from collections.abc import Sequence

from unprofile.options import Names, require_choice, split_names
from unprofile.result import Status
from unprofile.rewriter import NOT_ENGLISH
from unprofile.text.fact import Fact
from unprofile.text.spans import find_identifiers

FLAGS = {
    "fallback": "fell back",
    "unchanged": "unchanged",
    "not-english": "not English",
    "identifier": "with an identifier",
    "fact": "with a stated fact",
    "unsure": "with a word that may be a fact",
}
#: Most texts that need no change are no worse than those that got one.
_ONLY_IF_NAMED = frozenset(["unchanged"])


def flags_of(text: str, status: str, reason: str, remains: Sequence[Fact]) -> list[str]:
    flags = [str(status)] if status in (Status.FALLBACK, Status.UNCHANGED) else []
    if reason == NOT_ENGLISH:
        flags.append("not-english")
    if find_identifiers(text):
        flags.append("identifier")
    return flags + sorted({"unsure" if fact.is_unsure else "fact" for fact in remains})


def chosen_flags(names: Names) -> frozenset[str]:
    """The named flags; all but `unchanged` if none is named."""
    chosen = frozenset(name.replace(" ", "-") for name in split_names(names))
    for name in sorted(chosen):
        require_choice("flag", name, FLAGS)
    return chosen or frozenset(FLAGS) - _ONLY_IF_NAMED
