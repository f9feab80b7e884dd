"""The report as tables for a terminal."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from unprofile.audit import wording
from unprofile.audit.privacy import CONDITIONS
from unprofile.audit.wording import with_interval

# Labels and column names come from the user's files, and must not steer the terminal.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
# In ASCII, which any console can print.
_RULE_UNDER_HEADER = box.Box("    \n    \n -- \n    \n    \n    \n    \n    \n", ascii=True)


def render_text(data: dict[str, Any]) -> str:
    return render(_parts(data))


def render(parts: Iterable[RenderableType]) -> str:
    output = io.StringIO()
    console = Console(file=output, width=100, color_system=None, force_jupyter=False)
    for part in parts:
        # Sentences are left for the terminal to wrap, so that logs can be searched for them.
        console.print(
            _text(part) if isinstance(part, str) else part, soft_wrap=isinstance(part, str)
        )
    return "\n".join(line.rstrip() for line in output.getvalue().splitlines())


def table(headers: Sequence[str], rows: Sequence[Sequence[str]], labels: int = 1) -> Table:
    """The first `labels` columns hold names, and the rest figures."""
    result = Table(box=_RULE_UNDER_HEADER, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for i, header in enumerate(headers):
        result.add_column(_text(header), justify="left" if i < labels else "right", overflow="fold")
    for row in rows:
        result.add_row(*map(_text, row))
    return result


def _text(text: str) -> Text:
    return Text(_CONTROL.sub("\ufffd", text))


def _parts(data: dict[str, Any]) -> Iterator[RenderableType]:
    yield f"Verdict: {data['verdict']}"
    yield data["headline"]
    yield wording.CAVEAT
    yield from (f"Warning: {warning}" for warning in data["warnings"])
    for attribute in data["attributes"]:
        yield from _attribute(attribute, several=len(data["attributes"]) > 1)
    if task := data["task"]:
        yield f"\nTask: {task['name']} ({task['rows']:,} rows{wording.skipped_rows(task)})"
        yield table(["Classifier", "F1", "Accuracy"], [_task_row(c, task[c]) for c in CONDITIONS])
    yield "\nCost"
    cost = [(wording.COST_TITLES[name][0], metric) for name, metric in data["cost"].items()]
    rows = [_cost_row(title, metric) for title, metric in cost]
    if (retrained := data["cost"]["p_mean"].get("retrained")) is not None:
        rows.append(["P_Mean, retrained", with_interval(retrained), rows[-1][2], ""])
    yield table(["Metric", "Rewritten", "Untouched", "Rows"], rows)
    yield ""
    for title, metric in cost:
        if remark := metric.get("reason") or metric.get("note"):
            yield f"{title}: {remark}" + (f" Fix: {metric['fix']}" if "fix" in metric else "")
    kinds = data["remaining"]["identifiers"]["kinds"] | data["remaining"]["tells"]["kinds"]
    if kinds:
        yield "\nIdentifiers and tells"
        rows = [[kind, f"{n['rewritten']:,}", f"{n['original']:,}"] for kind, n in kinds.items()]
        yield table(["Kind", "Remaining", "Before"], rows)
    else:
        yield "No identifiers or tells were found."
    yield from (f"Note: {note}" for note in data["notes"])


def _attribute(attribute: dict[str, Any], several: bool) -> Iterator[RenderableType]:
    authors = f" by {attribute['authors']:,} authors" if attribute["authors"] else ""
    yield (
        f"\nAttribute: {attribute['name']} ({attribute['rows']:,} rows{authors}, "
        f"chance {attribute['chance']:.3g}{wording.skipped_rows(attribute)})"
    )
    if several:
        yield f"{attribute['verdict']}: {attribute['headline']}"
    rows = [
        [
            score["attacker"] + ", pooled" * score["pooled"],
            score["condition"],
            with_interval(score["balanced_accuracy"], score["interval"]),
            with_interval(score["f1"]),
            with_interval(score["auc"]),
            with_interval(score.get("edge_removed")),
        ]
        for score in attribute["attackers"]
    ]
    headers = ["Attacker", "", "Balanced accuracy (95%)", "F1", "AUC", "Edge removed"]
    yield table(headers, rows, labels=2)
    recall = ", ".join(f"{name} {x:.1f}" for name, x in attribute["strongest"]["recall"].items())
    yield f"Recall of the strongest attacker: {recall}"


def _task_row(condition: str, score: dict[str, Any] | None) -> list[str]:
    if score is None:
        return [condition, "not measured", "not measured"]
    return [
        condition,
        *(with_interval(score[m], score[f"{m}_interval"]) for m in ("f1", "accuracy")),
    ]


def _cost_row(title: str, metric: dict[str, Any]) -> list[str]:
    if metric["value"] is None:
        return [title, "not measured", "", ""]
    value = with_interval(metric["value"], metric.get("interval"))
    rows = f"{metric['rows']:,}" if "rows" in metric else ""
    return [title, value, with_interval(metric["original"]), rows]
