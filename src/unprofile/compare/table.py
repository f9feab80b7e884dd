"""The comparison in plain text or HTML: a table of scores, and the trade-off as bars."""

from collections.abc import Sequence
from html import escape

from unprofile.audit.report.terminal import render, table
from unprofile.audit.results import Attribute, Score
from unprofile.compare.outcome import Outcome, edge_removed

_BAR = 25
_HEADERS = ["method", "frozen", "retrained", "edge\nremoved", "task\nkept", "similarity"]
_HEADERS += ["rows\nchanged", "rows a\nsecond", "leak"]


def scores(before: Attribute, outcomes: Sequence[Outcome]) -> str:
    """The table for one attribute."""
    title, rows = _score_cells(before, outcomes)
    return render([title, table(_HEADERS, rows)], width=200)


def scores_as_html(before: Attribute, outcomes: Sequence[Outcome]) -> str:
    title, rows = _score_cells(before, outcomes)
    lines = ["".join(f"<th>{header}</th>" for header in _HEADERS)]
    lines += ["".join(f"<td>{escape(cell)}</td>" for cell in row) for row in rows]
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    return f"<table><caption>{escape(title)}</caption>{body}</table>"


def _score_cells(before: Attribute, outcomes: Sequence[Outcome]) -> tuple[str, list[list[str]]]:
    rows = [["original", *[_accuracy(before.original)] * 2]]
    for outcome in outcomes:
        attribute = next(a for a in outcome.report.results.attributes if a.name == before.name)
        rows.append(
            [
                outcome.candidate.name,
                _accuracy(attribute.frozen),
                _accuracy(attribute.retrained),
                _figure(edge_removed(attribute), ".0f", "%"),
                _figure(outcome.task_kept, ".0f", "%"),
                _figure(outcome.cost("similarity"), ".1f"),
                _figure(100 - (outcome.cost("unchanged") or 0), ".0f", "%"),
                _figure(
                    outcome.rows_per_second,
                    ",.0f" if (outcome.rows_per_second or 0) >= 10 else ".1f",
                ),
                attribute.verdict.replace("_", " "),
            ]
        )
    title = (
        f"How well {before.name} is guessed: balanced accuracy with its 95% margin; "
        f"chance is {before.chance:.0f}."
    )
    return title, rows


def trade_off(outcomes: Sequence[Outcome]) -> str:
    """Chart each method's gain beside its cost, mildest first. It is empty if nothing leaks."""
    ranked = [outcome for outcome in outcomes if outcome.edge_removed is not None]
    if not ranked:
        return ""
    has_similarity = all(outcome.cost("similarity") is not None for outcome in ranked)
    metric, title = ("similarity", "similarity") if has_similarity else ("meteor", "METEOR")
    rows = [
        [one.candidate.name, _bar(one.edge_removed or 0), _bar(100 - (one.cost(metric) or 0))]
        for one in sorted(ranked, key=lambda outcome: -(outcome.cost(metric) or 0))
    ]
    return render([table(["", "edge removed", f"{title} lost"], rows, labels=3)], width=200)


def _bar(percent: float) -> str:
    length = min(_BAR, round(abs(percent) * _BAR / 100))
    return f"{percent:4.0f}% " + (("#" if percent > 0 else "-") * length).ljust(_BAR)


def _accuracy(score: Score) -> str:
    low, high = score.interval
    return f"{score.balanced_accuracy:.1f} +-{(high - low) / 2:.0f}"


def _figure(value: float | None, style: str, unit: str = "") -> str:
    return "-" if value is None else f"{value:{style}}{unit}"
