"""The result of a comparison, and its forms: text, JSON and a plot."""

import json
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any

from unprofile.audit.results import Results
from unprofile.compare import advice, table
from unprofile.compare.candidates import Candidate
from unprofile.compare.outcome import Outcome
from unprofile.errors import UnprofileError
from unprofile.options import PathName

#: This goes up when a field of the JSON is removed or changes its meaning, not when one is added.
FORMAT = 1


class Comparison:
    """Made by `compare`. It holds scores and names, and none of the rows' text."""

    def __init__(
        self,
        original: Results,
        outcomes: Mapping[Candidate, Outcome | UnprofileError],
        call: advice.Call,
        *,
        fitted_rows: int,
        task_is_predicted: bool,
        notes: Sequence[str] = (),
    ) -> None:
        self._more_notes = notes
        self._original, self._tried, self._call = original, outcomes, call
        self._outcomes = [found for found in outcomes.values() if isinstance(found, Outcome)]
        self._fitted_rows, self._task_is_predicted = fitted_rows, task_is_predicted
        best, self._advice = advice.choose(self._outcomes)
        #: The name of the candidate to use, or None, and the commands that use it.
        self.recommended = best.candidate.name if best else None
        self.commands = advice.commands(best.candidate, call) if best else []

    @property
    def anything_ran(self) -> bool:
        return bool(self._outcomes)

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "rows": {"fitted": self._fitted_rows, "audited": self._original.rows},
            "recommended": self.recommended,
            "advice": self._advice,
            "commands": self.commands,
            "notes": self._notes(),
            "methods": [_method(candidate, found) for candidate, found in self._tried.items()],
        }

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, allow_nan=False) + "\n"

    def save_plot(self, path: PathName) -> None:
        """Draw the trade-off for the first attribute.

        Args:
            path: The file to write. Its extension chooses PNG, SVG or PDF.
        """
        from unprofile.audit.report.plot import save_privacy_utility

        if not self.anything_ran:
            raise UnprofileError("No method ran, so there is nothing to plot.")
        reports = {outcome.candidate.name: outcome.report.results for outcome in self._outcomes}
        save_privacy_utility(reports, self._original.attributes[0].name, Path(path))

    def __str__(self) -> str:
        blocks = ["\n".join(self._notes())]
        blocks += [table.scores(before, self._outcomes) for before in self._original.attributes]
        blocks.append(table.trade_off(self._outcomes))
        blocks += ["\n".join(self._objections()), self._advice]
        blocks.append("\n".join(f"  {command}" for command in self.commands))
        return "\n\n".join(block for block in blocks if block)

    def _repr_html_(self) -> str:
        tables = [table.scores_as_html(each, self._outcomes) for each in self._original.attributes]
        lines = [self._advice, *self._objections(), *self._notes()]
        commands = escape("\n".join(self.commands))
        return "".join(
            [*tables, *(f"<p>{escape(line)}</p>" for line in lines), f"<pre>{commands}</pre>"]
        )

    def __repr__(self) -> str:
        return f"<Comparison of {len(self._tried)} methods: {self._advice}>"

    def _notes(self) -> list[str]:
        unit = "author" if self._call.columns.author else "row"
        others = "rows by other authors" if self._call.columns.author else "other rows"
        fitted = f"Profiles were fitted on {self._fitted_rows:,} {others}. "
        notes = [
            f"Rewrote {self._original.rows:,} rows. {fitted if self._fitted_rows else ''}"
            f"Attackers were trained and tested in five folds that share no {unit}."
        ]
        if self._task_is_predicted:
            notes.append(
                f"These rows have no {self._call.columns.task} labels, so the task's score is how "
                "often a classifier's answer on the original stays the same."
            )
        return [*notes, *self._more_notes]

    def _objections(self) -> list[str]:
        named: dict[str, list[str]] = {}
        for outcome in self._outcomes:
            if reason := advice.objection(outcome):
                named.setdefault(reason, []).append(outcome.candidate.name)
        tried = self._tried.items()
        failed = [f"{c.name} did not run: {e}" for c, e in tried if not isinstance(e, Outcome)]
        return failed + [
            f"Not recommended ({why}): {', '.join(them)}." for why, them in named.items()
        ]


def _method(candidate: Candidate, found: Outcome | UnprofileError) -> dict[str, Any]:
    ran = found if isinstance(found, Outcome) else None
    return {
        "name": candidate.name,
        "error": None if ran else str(found),
        "objection": advice.objection(ran) if ran else "did not run",
        "rows_per_second": ran and ran.rows_per_second,
        "audit": ran and ran.report.to_dict(text=False),
    }
