"""The result of an audit as JSON, as a page and for a terminal."""

import copy
import html
import json
from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter
from typing import Any

from unprofile.audit.report.sentences import NAMED_ROWS, next_steps
from unprofile.audit.report.terminal import describe, render
from unprofile.audit.results import Results
from unprofile.errors import Setting


class Report:
    """Made by `audit`. It shows no word of the rows, unless a method is given `text=True`."""

    verdict = property(attrgetter("results.verdict"), doc="Of several attributes', the worst.")
    headline = property(attrgetter("results.headline"))
    warnings = property(attrgetter("results.warnings"))
    upper_bound = property(attrgetter("results.upper_bound"), doc="The most an attacker may score.")

    def __init__(
        self, data: Results | Mapping[str, Any], before: Sequence[str], after: Sequence[str]
    ) -> None:
        #: Every field of the JSON, typed.
        self.results = results = Results.model_validate(data)
        riskiest = [row for attribute in results.attributes for row in attribute.riskiest_rows]
        shown = results.most_damaged_rows + riskiest
        self._examples = {row: (before[row - 1], after[row - 1]) for row in shown}

    def worded(self, word: Callable[[Setting], str]) -> "Report":
        """The same report, whose advice names each setting as `word` spells it."""
        twin = copy.copy(self)
        twin.results = self.results.model_copy(
            update={"next_steps": next_steps(self.results, word)}
        )
        return twin

    @property
    def has_evidence(self) -> bool:
        """Whether an attack measured the leak. The finder's count of facts is no such measure."""
        linkage = self.results.linkage
        return bool(self.results.attributes or (linkage and linkage.is_evidence))

    def exceeds(self, limit: float) -> bool:
        """The gate for a release: whether `upper_bound` is above the limit, or has no evidence."""
        if not self.has_evidence:
            return True
        if limit > 50 or not self.results.attributes:
            return (self.upper_bound or 0) > limit
        # Any choice between two classes is right half the time, so only whole scores count here.
        return any(
            found.chance + abs(end - found.chance) > limit
            for found in self.results.attributes
            for score in found.attackers
            if score.condition != "original"
            for end in score.interval
        )

    def to_dict(self, *, text: bool = False) -> dict[str, Any]:
        """Return every field of the results as plain values.

        Args:
            text: Include the telling words, and the names of very small classes.
        """
        data = self.results.model_dump(exclude_unset=True, by_alias=True)
        if not text:
            for attribute in filter(None, [data["attribute"], *data["attributes"]]):
                attribute["leaking_words"] = None
                small = attribute.get("too_small", {})
                attribute["too_small"] = {name: n for name, n in small.items() if n >= NAMED_ROWS}
        return data

    def to_json(self, *, text: bool = False) -> str:
        """Return every field of the results as JSON.

        Args:
            text: Include the telling words, and the names of very small classes.
        """
        return json.dumps(self.to_dict(text=text), indent=2, allow_nan=False) + "\n"

    def to_html(self, *, text: bool = False) -> str:
        """Return the report as a page with no scripts.

        Args:
            text: Quote rows and telling words.
        """
        from unprofile.audit.report.page import render_page

        return render_page(self.results, self._examples if text else None)

    def _repr_html_(self) -> str:
        # In a frame, so that the page's styles stay out of the notebook.
        page = html.escape(self.to_html())
        return f'<iframe srcdoc="{page}" sandbox style="width:100%;height:40em;border:0"></iframe>'

    def __str__(self) -> str:
        return render(describe(self.results))

    def __repr__(self) -> str:
        return f"<Report {self.verdict}: {self.headline}>"
