"""What rewriting one text gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from unprofile.text.edits import Edit, apply_edits


class Status(StrEnum):
    REWRITTEN = "rewritten"
    #: A check rejected every candidate for some sentence; `reason` says which.
    FALLBACK = "fallback"
    #: The method found nothing to change, so the text leaks what it did before.
    UNCHANGED = "unchanged"
    #: No method ran: the text is empty, has no letters or is not English.
    SKIPPED = "skipped"


@dataclass(frozen=True, slots=True)
class Fallback:
    """`original[start:end]` had no acceptable candidate, for this reason."""

    start: int
    end: int
    reason: str

    def before(self, edits: Sequence[Edit]) -> "Fallback":
        """The same stretch of the text as it was before these edits."""

        def place(position: int) -> int:
            for edit in edits:
                if position > edit.start:
                    position = max(edit.end, position - len(edit.after) + len(edit.before))
            return position

        return replace(self, start=place(self.start), end=place(self.end))


@dataclass(frozen=True, slots=True)
class Rewrite:
    """One text's outcome. Applying `edits` to the original gives `text`."""

    text: str
    status: Status
    #: Why the status is not `rewritten`. It never quotes the text.
    reason: str = ""
    edits: tuple[Edit, ...] = ()
    #: Where a text with the status `fallback` fell back. Empty means all of it.
    fallbacks: tuple[Fallback, ...] = field(default=(), compare=False, repr=False)

    @classmethod
    def from_edits(cls, original: str, edits: Sequence[Edit]) -> "Rewrite":
        text = apply_edits(original, edits)
        if text == original:
            return cls(text, Status.UNCHANGED, "nothing to change")
        return cls(text, Status.REWRITTEN, "", tuple(edits))
