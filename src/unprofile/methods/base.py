"""A method turns a batch of rows into a batch of rewrites."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from unprofile.result import Rewrite
from unprofile.text.doc import Doc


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
    #: What earlier steps learned of the text. Get it with `read`, since a method may have changed
    #: the text since.
    doc: Doc | None = field(default=None, compare=False, repr=False)

    def read(self) -> Doc:
        return self.doc if self.doc and self.doc.original == self.text else Doc(self.text)


class Method(Protocol):
    """A method may also have `details`, a dict of facts for the summary, such as its models."""

    def rewrite(self, rows: Sequence[Row]) -> list[Rewrite]: ...
