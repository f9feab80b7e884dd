"""The report as tables for a terminal."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from unprofile.audit.report import sentences
from unprofile.audit.report.sentences import with_interval
from unprofile.audit.results import CONDITIONS, Attribute, Metric, Results, Score

# Labels and column names come from the user's files, so escape codes in them are blanked.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
# In ASCII, which any console can print.
_RULE_UNDER_HEADER = box.Box("    \n    \n -- \n    \n    \n    \n    \n    \n", ascii=True)


def render(parts: Iterable[RenderableType], width: int = 100) -> str:
    output = io.StringIO()
    console = Console(file=output, width=width, color_system=None, force_jupyter=False)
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


def describe(data: Results) -> Iterator[RenderableType]:
    is_unsure = data.verdict == "inconclusive" and data.attribute and data.title
    yield f"Verdict: {data.title.lower() if is_unsure else data.verdict}"
    yield data.headline
    yield sentences.CAVEAT
    yield from (f"Warning: {warning}" for warning in data.warnings)
    yield from (f"Next: {step}" for step in data.next_steps)
    yield sentences.what_was_done(data)
    for attribute in data.attributes:
        yield from _attribute(attribute, several=len(data.attributes) > 1)
    if task := data.task:
        yield f"\nTask: {task.name} ({task.rows:,} rows{sentences.skipped_rows(task)})"
        rows = [_task_row(condition, getattr(task, condition)) for condition in CONDITIONS]
        yield table(["Classifier", "F1", "Accuracy"], rows)
    yield "\nCost"
    cost = [(sentences.METRIC_TITLES[name], metric) for name, metric in data.cost.items()]
    rows = [_cost_row(title, metric) for title, metric in cost]
    if "p_mean" in data.cost and (retrained := data.cost["p_mean"].retrained) is not None:
        rows.append(["P_Mean, retrained", with_interval(retrained), rows[-1][2], ""])
    yield table(["Metric", "Rewritten", "Untouched", "Rows"], rows)
    yield ""
    for title, metric in cost:
        if remark := metric.reason or metric.note:
            yield f"{title}: {remark}" + (f" Fix: {metric.fix}" if metric.fix else "")
    kinds = data.remaining["identifiers"].kinds | data.remaining["tells"].kinds
    if kinds:
        read = data.remaining["tells"].read
        among = f" in {read:,} rows read" if read else ""
        yield f"\nIdentifiers and tells{among}, {sentences.BY_FINDER}:"
        sides = ["rewritten"] if read else ["rewritten", "original"]
        rows = [[kind, *(f"{n[side]:,}" for side in sides)] for kind, n in kinds.items()]
        yield table(["Kind", "Still found", "Before"][: 1 + len(sides)], rows)
    else:
        yield sentences.UNCHECKED
    yield from (f"Note: {note}" for note in data.notes)


def _attribute(attribute: Attribute, several: bool) -> Iterator[RenderableType]:
    authors = f" by {attribute.authors:,} authors" if attribute.authors else ""
    yield (
        f"\nAttribute: {attribute.name} ({attribute.rows:,} rows{authors}"
        f"{sentences.kept_rows(attribute)}, "
        f"chance {attribute.chance:.3g}{sentences.skipped_rows(attribute)})"
    )
    if several:
        yield f"{attribute.verdict}: {attribute.headline}"
    rows = [
        [
            score.attacker
            + f", outside, {score.outside} rows" * bool(score.outside)
            + ", pooled" * score.pooled,
            score.condition,
            with_interval(score.balanced_accuracy, score.interval),
            with_interval(score.f1),
            with_interval(score.auc),
            with_interval(score.edge_removed),
        ]
        for score in attribute.attackers
    ]
    headers = ["Attacker", "", "Balanced accuracy (95%)", "F1", "AUC", "Edge removed"]
    yield table(headers, rows, labels=2)
    recall = ", ".join(f"{name} {x:.1f}" for name, x in attribute.strongest.recall.items())
    yield f"Recall of the strongest attacker: {recall}"


def _task_row(condition: str, score: Score | None) -> list[str]:
    if score is None:
        return [condition, "not measured", "not measured"]
    f1 = with_interval(score.f1, score.f1_interval)
    return [condition, f1, with_interval(score.accuracy, score.accuracy_interval)]


def _cost_row(title: str, metric: Metric) -> list[str]:
    if metric.value is None:
        return [title, "not measured", "", ""]
    value = with_interval(metric.value, metric.interval)
    rows = f"{metric.rows:,}" if metric.rows else ""
    return [title, value, with_interval(metric.original), rows]
