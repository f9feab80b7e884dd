"""The curve of what is kept against the attackers' scores."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from unprofile.audit.report.plot import COLOURS, INK, save_figure
from unprofile.errors import InputError, Phrase, Setting
from unprofile.release.balancer import Point


def save_curve(curve: Sequence[Point], unit: str, withheld: float, path: Path) -> None:
    if not curve:
        raise InputError("There is no curve to draw.", Phrase("Use {}.", Setting("curve", True)))
    save_figure(lambda: _draw(curve, unit, withheld), path)


def _draw(curve: Sequence[Point], unit: str, withheld: float) -> Figure:
    names = list(curve[0].leaks)
    figure = Figure(figsize=(7, 3.8 * len(names)), layout="constrained")
    for name, axes in zip(names, figure.subplots(len(names), squeeze=False)[:, 0], strict=True):
        for attacker, colour in zip(("outside", "inside", "pooled"), COLOURS, strict=False):
            scores = {100 - p.withheld: getattr(p.leaks[name], attacker) for p in curve}
            if scores := {kept: score for kept, score in scores.items() if score is not None}:
                axes.plot([*scores], [*scores.values()], "o-", color=colour, label=attacker)
        axes.axhline(curve[0].leaks[name].chance, color=INK, linestyle=":", label="blind guessing")
        axes.axvline(100 - withheld, color=INK, linewidth=0.8, label="chosen")
        axes.invert_xaxis()
        axes.set_xlabel(f"{'Rows' if unit == 'row' else 'Words'} kept (%)")
        axes.set_ylabel(f"How well {name} is guessed (%)")
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False)
    return figure
