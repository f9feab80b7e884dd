"""The one idea: a method turns a batch of rows into a batch of rewrites."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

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
class Rewrite:
    """One text's outcome. Applying `edits` to the original gives `text`."""

    text: str
    status: Status
    #: Why the status is not `rewritten`. It never quotes the text.
    reason: str = ""
    edits: tuple[Edit, ...] = ()

    @classmethod
    def from_edits(cls, original: str, edits: Sequence[Edit]) -> "Rewrite":
        text = apply_edits(original, edits)
        if text == original:
            return cls(text, Status.UNCHANGED, "nothing to change")
        return cls(text, Status.REWRITTEN, "", tuple(edits))


@dataclass(frozen=True, slots=True)
class Row:
    """One text to rewrite, with all that a method may know of it."""

    text: str
    #: Seeds this row's random draws. It depends on the secret and the text, never on neighbours.
    seed: int = 0
    #: Seeds draws shared by all of one author's rows, where authors are known.
    author_seed: int | None = None
    #: The true class and task label. Only the papers' label-reading methods are handed them.
    label: str | None = None
    task_label: str | None = None
    #: The text as the user gave it, before masking and earlier methods.
    original: str | None = None


class Method(Protocol):
    """A method may also have `details`, a dict of facts for the summary, such as its models."""

    def rewrite(self, rows: Sequence[Row]) -> list[Rewrite]: ...
