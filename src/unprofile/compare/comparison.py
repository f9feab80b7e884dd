"""The result of a comparison, and its forms: text, JSON and a plot."""

import json
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from unprofile.compare import advice, table
from unprofile.compare.outcome import Outcome
from unprofile.errors import InputError, UnprofileError
from unprofile.options import PathName

#: Raised when a field of the JSON is removed or changes its meaning, not when one is added.
FORMAT = 1
_PLOT_KINDS = (".png", ".svg", ".pdf")
_WIDTH = 100


class Comparison:
    """Made by `compare`. It holds scores and names, and none of the rows' text."""

    def __init__(
        self,
        original: dict[str, Any],
        outcomes: Sequence[Outcome],
        call: advice.Call,
        *,
        fitted_rows: int,
        task_is_predicted: bool,
    ) -> None:
        self._original, self._outcomes, self._call = original, outcomes, call
        self._fitted_rows, self._task_is_predicted = fitted_rows, task_is_predicted
        best, self._advice = advice.choose(outcomes)
        #: The name of the candidate to use, or None, and the commands that use it.
        self.recommended = best.candidate.name if best else None
        self.commands = advice.commands(best.candidate, call) if best else []

    @property
    def anything_ran(self) -> bool:
        return any(outcome.report for outcome in self._outcomes)

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "rows": {"fitted": self._fitted_rows, "audited": self._original["rows"]},
            "recommended": self.recommended,
            "advice": self._advice,
            "commands": self.commands,
            "notes": self._notes(),
            "methods": [
                {
                    "name": outcome.candidate.name,
                    "error": outcome.error,
                    "objection": advice.objection(outcome),
                    "rows_per_second": outcome.rows_per_second,
                    "audit": outcome.report or None,
                }
                for outcome in self._outcomes
            ],
        }

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, allow_nan=False) + "\n"

    def save_plot(self, path: PathName) -> None:
        """Draw the trade-off for the first attribute, as PNG, SVG or PDF by the path's ending."""
        from unprofile.audit.plot import save_privacy_utility

        check_plot_name(Path(path))
        if not self.anything_ran:
            raise UnprofileError("No method ran, so there is nothing to plot.")
        reports = {
            outcome.candidate.name: outcome.report | {"attribute": outcome.report["attributes"][0]}
            for outcome in self._outcomes
            if outcome.report
        }
        save_privacy_utility(reports, Path(path))

    def __str__(self) -> str:
        blocks = [_wrapped(self._notes())]
        for number in range(len(self._original["attributes"])):
            blocks.append(table.scores(self._original, self._outcomes, number))
        if drawing := table.trade_off(self._outcomes):
            blocks.append(drawing)
        failed = [f"{o.candidate.name} did not run: {o.error}" for o in self._outcomes if o.error]
        blocks += [_wrapped([*failed, *self._objections()]), _wrapped([self._advice])]
        blocks.append("\n".join(f"  {command}" for command in self.commands))
        return "\n\n".join(block for block in blocks if block)

    def __repr__(self) -> str:
        return f"<Comparison of {len(self._outcomes)} methods: {self._advice}>"

    def _notes(self) -> list[str]:
        unit = "author" if self._call.columns.author else "row"
        others = "rows by other authors" if self._call.columns.author else "other rows"
        fitted = f"Profiles were fitted on {self._fitted_rows:,} {others}. "
        notes = [
            f"Rewrote {self._original['rows']:,} rows. {fitted if self._fitted_rows else ''}"
            f"Attackers were trained and tested in five folds that share no {unit}."
        ]
        if self._task_is_predicted:
            notes.append(
                f"These rows have no {self._call.columns.task} labels, so the task's score is how "
                "often a classifier's answer on the original stays the same."
            )
        return notes

    def _objections(self) -> list[str]:
        named: dict[str, list[str]] = {}
        for outcome in self._outcomes:
            if outcome.report and (reason := advice.objection(outcome)):
                named.setdefault(reason, []).append(outcome.candidate.name)
        return [f"Not recommended ({reason}): {', '.join(them)}." for reason, them in named.items()]


def check_plot_name(path: Path) -> None:
    if path.suffix.lower() not in _PLOT_KINDS:
        raise InputError(f"Cannot draw {path}. End its name with {', '.join(_PLOT_KINDS)}.")


def _wrapped(paragraphs: Sequence[str]) -> str:
    return "\n".join(textwrap.fill(text, _WIDTH, break_on_hyphens=False) for text in paragraphs)
