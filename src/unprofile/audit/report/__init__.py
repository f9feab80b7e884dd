"""The result of an audit as JSON, as a page and for a terminal."""

import html
import json
from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import Any

from unprofile.audit.report.terminal import describe, render
from unprofile.audit.results import Results


class Report:
    """Made by `audit`. Where a method takes `text`, False leaves out every word of the rows."""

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

    def to_dict(self, *, text: bool = True) -> dict[str, Any]:
        data = self.results.model_dump(exclude_unset=True, by_alias=True)
        if not text:
            for attribute in filter(None, [data["attribute"], *data["attributes"]]):
                attribute["leaking_words"] = None
        return data

    def to_json(self, *, text: bool = True) -> str:
        return json.dumps(self.to_dict(text=text), indent=2, allow_nan=False) + "\n"

    def to_html(self, *, text: bool = True) -> str:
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
