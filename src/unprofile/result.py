"""What rewriting one text gives."""

import html
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from unprofile.text.edits import Edit, apply_edits

_SHOWN_RESULTS = 30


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

        def place(position: int) -> int:
            for edit in edits:
                if position > edit.start:
                    position = max(edit.end, position - len(edit.after) + len(edit.before))
            return position

        return replace(self, start=place(self.start), end=place(self.end))


@dataclass(frozen=True, slots=True)
class Fact:
    """Something that a text states, in its code points `start:end`."""

    start: int
    end: int
    text: str
    #: One of the kinds that can be masked, such as "place", or "term".
    kind: str
    #: What is known of it within its kind, such as "city". It may change between versions.
    detail: str = field(default="", compare=False, repr=False)
    #: How likely the tagger holds it to be a fact, from 0 to 1. A pattern or a term gives 1.
    score: float = field(default=1.0, compare=False)
    #: It is the name of a well-known person, place or body that is only talked about.
    is_public: bool = field(default=False, compare=False, repr=False)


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
    #: The facts that `text` still states, also in vaguer words such as "my partner".
    remains: tuple[Fact, ...] = ()
    #: The edits of the original that were made before any method ran.
    masking: tuple[Edit, ...] = field(default=(), compare=False, repr=False)

    def __str__(self) -> str:
        return self.text

    def toDict(self) -> dict[str, str]:
        """What pandas' `to_json` writes. It would otherwise write `edits`, with the old words."""
        return {"text": self.text, "status": self.status.value, "reason": self.reason}

    def _repr_html_(self) -> str:
        return Rewrites([self])._repr_html_()

    @classmethod
    def from_edits(cls, original: str, edits: Sequence[Edit]) -> "Rewrite":
        text = apply_edits(original, edits)
        if text == original:
            return cls(text, Status.UNCHANGED, "nothing to change")
        return cls(text, Status.REWRITTEN, "", tuple(edits))


class Rewrites(list[Rewrite]):
    """A list of results, which a notebook shows as a table of their edits."""

    def _repr_html_(self) -> str:
        rows = [
            f'<tr><td style="text-align:left;white-space:pre-wrap">{_marked_up(result)}</td>'
            f"<td>{result.status}</td><td>{html.escape(result.reason)}</td></tr>"
            for result in self[:_SHOWN_RESULTS]
        ]
        more = f"<p>And {len(self) - len(rows):,} more.</p>" if len(self) > len(rows) else ""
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
