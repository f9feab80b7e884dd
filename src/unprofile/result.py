"""What rewriting one text gives."""

import html
from collections.abc import Callable, Sequence
from dataclasses import InitVar, dataclass, replace
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, TypeVar

from unprofile.text.edits import Edit, apply_edits, place_before
from unprofile.text.fact import Fact

_SHOWN_RESULTS = 30
if TYPE_CHECKING:
    # A type checker does not count an `InitVar` as an attribute, so it is shown a plain type.
    T = TypeVar("T")
    Unlisted = Annotated[T, "no field"]
else:
    Unlisted = InitVar


class Status(StrEnum):
    REWRITTEN = "rewritten"
    #: A check rejected every candidate for some sentence; `reason` says which.
    FALLBACK = "fallback"
    #: Nothing changed but case or spacing, so the text leaks what it did before.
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
        return replace(
            self, start=place_before(self.start, edits), end=place_before(self.end, edits)
        )


@dataclass(frozen=True)
class Rewrite:
    """The result for one text. Applying `edits` to the original gives `text`.

    Whatever quotes the original is an attribute but not a dataclass field, so that `repr`,
    `dataclasses.asdict` and `pandas.DataFrame` leave it out.

    Args:
        text: The rewritten text.
        status: Whether the text was rewritten, fell back, stayed unchanged or was skipped.
        reason: Why the status is not `rewritten`. It never quotes the text.
        edits: What changed in the original, in order.
        fallbacks: Where a text with the status `fallback` fell back. Empty means all of it.
        remains: The facts that `text` still states, and the words in it that may be facts.
        masking: The edits of the original that were made before any method ran.
        concealed: The facts that those edits hid, at their places in the original.
    """

    text: str
    status: Status
    reason: str = ""
    edits: Unlisted[tuple[Edit, ...]] = ()
    fallbacks: Unlisted[tuple[Fallback, ...]] = ()
    remains: tuple[Fact, ...] = ()
    masking: Unlisted[tuple[Edit, ...]] = ()
    concealed: Unlisted[tuple[Fact, ...]] = ()

    def __post_init__(self, *unlisted: object) -> None:
        vars(self).update(
            zip(("edits", "fallbacks", "masking", "concealed"), unlisted, strict=True)
        )

    @property
    def hidden(self) -> list[str]:
        """The kinds of fact that were hidden."""
        reasons = (part.partition(" ") for edit in self.edits for part in edit.reason.split(", "))
        return sorted({kind for action, _, kind in reasons if action in ("masked", "generalised")})

    def __str__(self) -> str:
        return self.text

    def toDict(self) -> dict[str, str]:
        """What pandas' `to_json` writes. It would otherwise write `edits`, with the old words."""
        return {"text": self.text, "status": self.status.value, "reason": self.reason}

    def diff(self) -> "Diff":
        """For a notebook: the edits in their places, with the original words struck out."""
        return Rewrites([self]).diff()

    def _repr_html_(self) -> str:
        return Rewrites([self])._repr_html_()

    @classmethod
    def from_edits(cls, original: str, edits: Sequence[Edit]) -> "Rewrite":
        """Make the result that some edits give.

        Args:
            original: The text before the edits.
            edits: Sorted edits that do not overlap.
        """
        text = apply_edits(original, edits)
        if text == original:
            return cls(text, Status.UNCHANGED, "nothing to change")
        return cls(text, Status.REWRITTEN, "", tuple(edits))


@dataclass(frozen=True, repr=False)
class Diff:
    """Results as a notebook shows them when their original words are asked for."""

    results: Sequence[Rewrite]

    def _repr_html_(self) -> str:
        return _table(self.results, _marked_up)


class Rewrites(list[Rewrite]):
    """A list of results, which a notebook shows as a table."""

    def diff(self) -> Diff:
        """For a notebook: the edits in their places, with the original words struck out."""
        return Diff(self)

    def _repr_html_(self) -> str:
        return _table(self, lambda result: html.escape(result.text))


def _table(results: Sequence[Rewrite], shown: Callable[[Rewrite], str]) -> str:
    rows = [
        f'<tr><td style="text-align:left;white-space:pre-wrap">{shown(result)}</td>'
        f"<td>{result.status}</td><td>{html.escape(result.reason)}</td></tr>"
        for result in results[:_SHOWN_RESULTS]
    ]
    more = f"<p>And {len(results) - len(rows):,} more.</p>" if len(results) > len(rows) else ""
    # The class keeps Jupyter from reading what lies between two dollar signs as a formula.
    table = f'<table class="tex2jax_ignore mathjax_ignore">{"".join(rows)}</table>{more}'
    return table.encode(errors="replace").decode()


def _marked_up(result: Rewrite) -> str:
    parts, position, shift = [], 0, 0
    for edit in result.edits:
        parts.append(html.escape(result.text[position : edit.start + shift]))
        before, after, reason = map(html.escape, (edit.before, edit.after, edit.reason))
        parts.append(f'<del title="{reason}">{before}</del><ins title="{reason}">{after}</ins>')
        position = edit.start + shift + len(edit.after)
        shift += len(edit.after) - len(edit.before)
    return "".join([*parts, html.escape(result.text[position:])])
