"""The comparison in plain text: a table of scores, and the trade-off as bars."""

from collections.abc import Sequence
from typing import Any

from unprofile.compare.outcome import Outcome, edge_removed

_BAR = 25
_HEADER = [
    ["", "", "", "edge", "task", "", "rows", "rows a", ""],
    ["method", "frozen", "retrained", "removed", "kept", "similarity", "changed", "second", "leak"],
]


def scores(original: dict[str, Any], outcomes: Sequence[Outcome], number: int) -> str:
    """The table for one attribute."""
    before = original["attributes"][number]
    lines = [*_HEADER, ["original", *[_accuracy(before["original"])] * 2, *[""] * 6]]
    for outcome in outcomes:
        if not outcome.report:
            continue
        attribute = outcome.report["attributes"][number]
        lines.append(
            [
                outcome.candidate.name,
                _accuracy(attribute["frozen"]),
                _accuracy(attribute["retrained"]),
                _figure(edge_removed(attribute), ".0f", "%"),
                _figure(outcome.task_kept, ".0f", "%"),
                _figure(outcome.cost("similarity"), ".1f"),
                _figure(100 - (outcome.cost("unchanged") or 0), ".0f", "%"),
                _figure(outcome.rows_per_second, ",.0f" if _is_fast(outcome) else ".1f"),
                attribute["verdict"].replace("_", " "),
            ]
        )
    widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
    sides = "<" + ">" * (len(widths) - 2) + "<"
    title = (
        f"How well {before['name']} is guessed: balanced accuracy with its 95% margin; "
        f"chance is {before['chance']:.0f}."
    )
    body = [
        "  ".join(f"{c:{s}{w}}" for c, s, w in zip(cells, sides, widths, strict=True)).rstrip()
        for cells in lines
    ]
    return "\n".join([title, *body])


def trade_off(outcomes: Sequence[Outcome]) -> str:
    """Gain beside cost, from the mildest method down. Empty where there is no leak to remove."""
    ranked = [
        outcome for outcome in outcomes if outcome.report and outcome.edge_removed is not None
    ]
    if not ranked:
        return ""
    has_similarity = all(outcome.cost("similarity") is not None for outcome in ranked)
    metric, title = ("similarity", "similarity") if has_similarity else ("meteor", "METEOR")
    width = max(len(outcome.candidate.name) for outcome in ranked)
    lines = [f"{'':{width}}  {'edge removed':{_BAR + 8}}{title} lost"]
    for outcome in sorted(ranked, key=lambda outcome: -(outcome.cost(metric) or 0)):
        gain, loss = outcome.edge_removed or 0, 100 - (outcome.cost(metric) or 0)
        lines.append(f"{outcome.candidate.name:{width}}  {_bar(gain)}  {_bar(loss)}".rstrip())
    return "\n".join(lines)


def _bar(percent: float) -> str:
    length = min(_BAR, round(abs(percent) * _BAR / 100))
    return f"{percent:4.0f}% " + (("#" if percent > 0 else "-") * length).ljust(_BAR)


def _accuracy(score: dict[str, Any]) -> str:
    low, high = score["interval"]
    return f"{score['balanced_accuracy']:.1f} +-{(high - low) / 2:.0f}"


def _is_fast(outcome: Outcome) -> bool:
    return (outcome.rows_per_second or 0) >= 10


def _figure(value: float | None, style: str, unit: str = "") -> str:
    return "-" if value is None else f"{value:{style}}{unit}"
