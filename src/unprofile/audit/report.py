"""The result of an audit, and its three forms."""

import copy
import json
from collections.abc import Sequence
from typing import Any

#: Raised when a field of the JSON is removed or changes its meaning, not when one is added.
FORMAT = 1


class Report:
    """Made by `audit`. Where a method takes `text`, False leaves out every word of the rows."""

    def __init__(self, data: dict[str, Any], before: Sequence[str], after: Sequence[str]) -> None:
        self._data = data
        shown = [*data["most_damaged_rows"]]
        shown += [row for attribute in data["attributes"] for row in attribute["riskiest_rows"]]
        self._examples = {row: (before[row - 1], after[row - 1]) for row in shown}

    @property
    def verdict(self) -> str:
        """Of several attributes' verdicts, the worst."""
        return self._data["verdict"]

    @property
    def headline(self) -> str:
        return self._data["headline"]

    @property
    def warnings(self) -> list[str]:
        return list(self._data["warnings"])

    @property
    def upper_bound(self) -> float | None:
        """The most that any attacker tried may score on the rewrite. None without an attribute."""
        return self._data["upper_bound"]

    def to_dict(self, *, text: bool = True) -> dict[str, Any]:
        data = copy.deepcopy(self._data)
        if not text:
            for attribute in data["attributes"]:
                attribute["leaking_words"] = None
        return data

    def to_json(self, *, text: bool = True) -> str:
        return json.dumps(self.to_dict(text=text), indent=2, allow_nan=False) + "\n"

    def to_html(self, *, text: bool = True) -> str:
        from unprofile.audit.page import render_page

        return render_page(self.to_dict(text=text), self._examples if text else None)

    def __str__(self) -> str:
        from unprofile.audit.terminal import render_text

        return render_text(self._data)

    def __repr__(self) -> str:
        return f"<Report {self.verdict}: {self.headline}>"
