"""The privacy-utility plot, after Figure 1 of Deviyani's paper."""

import io
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from unprofile.audit.results import Results
from unprofile.errors import InputError

INK = "#1f2933"
COLOURS = ("#0b6aa2", "#c4510a", "#0a7d5a", "#a3468a", "#8a6d00", "#5b52b5", "#b3261e", "#5f6b76")
_KINDS = (".png", ".svg", ".pdf")
_MARKERS = "o^Dv"
_STYLE = {
    # Names come from the user, and "$" in one is not mathematics.
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "unprofile",
    "font.family": "sans-serif",
    "font.size": 11,
}


def check_plot_name(path: Path) -> None:
    if path.suffix.lower() not in _KINDS:
        raise InputError(f"Cannot draw {path}.", f"End its name with {', '.join(_KINDS)}.")


def save_privacy_utility(
    reports: Mapping[str, Results], attribute: str, target: Path | io.StringIO
) -> None:
    """Draw audits by name, which all measured `attribute`."""
    save_figure(lambda: _draw(reports, attribute), target)


def save_figure(draw: Callable[[], Figure], target: Path | io.StringIO) -> None:
    """In the format of the path's ending, or as SVG to a stream."""
    kind = "svg"
    if isinstance(target, Path):
        check_plot_name(target)
        kind = target.suffix[1:].lower()
    blank = dict.fromkeys(["Creator", "Date", "Format", "Type"]) if kind == "svg" else None
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        draw().savefig(target, format=kind, dpi=150, metadata=blank)


def _draw(reports: Mapping[str, Results], about: str) -> Figure:
    figure = Figure(figsize=(8, max(4.2, 1.5 + 0.3 * len(reports))), layout="constrained")
    axes = figure.subplots()
    first = next(iter(reports.values()))
    number = [attribute.name for attribute in first.attributes].index(about)
    attribute, task = first.attributes[number], first.task

    def mark(report: Results, condition: str, colour: str, **style: Any) -> None:
        score = getattr(report.attributes[number], condition)
        x, (left, right) = score.balanced_accuracy, score.interval
        y, (low, high) = _utility(report, condition)
        axes.plot([left, right], [y, y], [x, x], [low, high], color=colour, lw=1, alpha=0.6)
        axes.plot(x, y, color=colour, markersize=9, markeredgewidth=1.8, **style)

    def key(label: str, colour: str, **style: Any) -> Line2D:
        return Line2D([], [], color=colour, linestyle="", markersize=9, label=label, **style)

    mark(first, "original", INK, marker="s")
    keys = [key("original text", INK, marker="s")]
    for i, (name, report) in enumerate(reports.items()):
        colour = COLOURS[i % len(COLOURS)]
        marker = _MARKERS[i // len(COLOURS) % len(_MARKERS)]
        mark(report, "frozen", colour, marker=marker, markerfacecolor="white")
        mark(report, "retrained", colour, marker=marker)
        if len(reports) > 1:
            keys.append(key(name, colour, marker=marker))
    colour, prefix = (INK, "") if len(reports) > 1 else (COLOURS[0], "rewritten,\n")
    keys.append(key(f"{prefix}retrained attacker", colour, marker="o"))
    keys.append(key(f"{prefix}frozen attacker", colour, marker="o", markerfacecolor="white"))
    axes.axvline(attribute.chance, color=INK, linestyle=":", linewidth=1.2)
    keys.append(Line2D([], [], color=INK, linestyle=":", label="blind guessing"))
    axes.set_xlabel(f"How well {attribute.name} is guessed (balanced accuracy, %)")
    axes.set_ylabel(f"Usefulness for {task.name} (F1, %)" if task else "Wording kept (METEOR, %)")
    axes.margins(0.1)
    # A scale of a point or two would make a trifling loss look like a collapse.
    bottom, top = axes.get_ylim()
    axes.set_ylim(min(bottom, top - 10), top)
    axes.grid(color="#e4e8ec")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(handles=keys, loc="outside right upper", frameon=False, labelspacing=0.9)
    return figure


def _utility(report: Results, condition: str) -> tuple[Any, Any]:
    if task := report.task:
        score = getattr(task, condition) or task.frozen
        return score.f1, score.f1_interval
    meteor = report.cost["meteor"]
    if condition == "original":
        return meteor.original, [meteor.original] * 2
    return meteor.value, meteor.interval
