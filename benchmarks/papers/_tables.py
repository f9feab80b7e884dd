"""Set the saved results beside the published ones, as Markdown tables and two plots."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from benchmarks.common.entrants import NEUTRAL
from benchmarks.common.saving import OUT
from benchmarks.papers import _published
from benchmarks.papers._running import FOLDER
from unprofile.audit.cost.p_mean import p_mean
from unprofile.registry import METHODS, TRAINED

Scores = dict[str, dict[str, Any]]

MEANING_LIMIT = 90
_ADELANI = ("attribute F1", "utility F1", "METEOR", "GAR")
_LABELLED = ", reads label"


def write(name: str, sections: list[str]) -> None:
    text = "\n\n".join(filter(None, sections)) + "\n"
    (FOLDER / f"{name}.md").write_text(text, encoding="utf-8")
    print(text)


def verdict(scores: Scores) -> str:
    """Does any method that keeps the meaning leak less than `neutral` when attacked afresh?"""
    if (own := scores.get(NEUTRAL.name)) is None:
        return ""
    rivals = {
        name: abs(row["retrained"] - 50)
        for name, row in scores.items()
        if row["meaning"] >= MEANING_LIMIT and not name.startswith(("neutral", "original"))
    }
    better = [name for name, edge in rivals.items() if edge < abs(own["retrained"] - 50)]
    outcome = f"MISSED: {'; '.join(better)} did" if better else "met: none did"
    return (
        f"Other entries that keep the meaning of {MEANING_LIMIT}% of rows: {len(rivals)}. "
        f"Target that none beats neutral against the retrained attacker: {outcome}."
    )


def deviyani_table(means: Scores) -> str:
    columns = ("frozen", "retrained", "subreddit", "similarity", "changed")
    rows = [
        [name, *map(row.get, columns), *_printed_by_deviyani(name)] for name, row in means.items()
    ]
    return _table(["", *columns, "paper: gender", "paper: subreddit"], rows)


def _printed_by_deviyani(name: str) -> Sequence[float | None]:
    is_comparable = name == "original" or name.endswith(_LABELLED)
    return _published.REDDIT[name.removesuffix(_LABELLED)] if is_comparable else (None, None)


def scores_table(scores: Scores, speeds: dict[str, Any]) -> str:
    columns = ("frozen", "retrained", "retrained interval", "similarity", "meaning", "changed")
    rows = []
    for name, row in scores.items():
        speed = round(speeds[name]) if name in speeds else None
        values = [row.get(key) for key in _ADELANI]
        mean = None if None in values else p_mean(*values)
        rows.append([name, *map(row.get, columns), speed, *values, mean])
    return _table(["", *columns, "speed", *_ADELANI, "P_Mean"], rows)


def printed_table(scores: Scores, printed: dict[str, tuple[float, ...]]) -> str:
    """What Adelani et al. print for the same entries."""
    rows = [[name, *printed[name]] for name in scores if name in printed]
    return _table(["", *(f"paper: {name}" for name in (*_ADELANI, "P_Mean"))], rows)


def learning_table(scores: Scores) -> str:
    """Each baseline as its paper runs it, which is with the label if it can read one."""
    rows = []
    for method in TRAINED:
        name = method + _LABELLED * METHODS[method].reads_labels
        if row := scores.get(name):
            seconds = _read(OUT / f"profiles/yelp-{method}-seconds.json")
            drop = scores["original"]["frozen"] - row["frozen"]
            follows = row["METEOR"] >= 2 * row["METEOR, other row"]
            learns = follows and row["changed"] >= 20 and drop >= 3
            times = [seconds["wall"] / 60, seconds["cpu"] / 60]
            rows.append([name, *times, row["METEOR, other row"], "met" if learns else "MISSED"])
    return _table(
        ["", "minutes", "CPU minutes", "METEOR against another row", "learning target"], rows
    )


def _table(header: list[str], rows: list[list[Any]]) -> str:
    """Columns with nothing in them are left out."""
    used = [i for i in range(len(header)) if any(row[i] is not None for row in rows)]
    lines = [[header[i] for i in used], ["---"] * len(used)]
    lines += [[_cell(header[i], row[i]) for i in used] for row in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if rows else ""


def _cell(name: str, value: Any) -> str:
    if isinstance(value, list):
        return "{:.0f} to {:.0f}".format(*value)
    if isinstance(value, float) or (value and name.startswith("paper")):
        return f"{value:.2f}" if name.startswith(("similarity", "paper")) else f"{value:.1f}"
    return "" if value is None else str(value)


def plot_trade_off(yelp: Scores) -> None:
    shown = ("original", "plain", "neutral", NEUTRAL.name, *TRAINED, "sim60", "glove")
    points = {name: row for name, row in yelp.items() if name in shown}
    _plot(points, "meaning", "Rows that keep their meaning, %", "Yelp, label-blind", "trade-off")


def plot_figure_1(means: Scores) -> None:
    points = {
        name.removesuffix(_LABELLED): row
        for name, row in means.items()
        if name == "original" or name.endswith(_LABELLED)
    }
    _plot(points, "subreddit", "Subreddit accuracy, %", "Reddit, reading the label", "figure-1")


def _plot(points: Scores, height: str, label: str, title: str, file: str) -> None:
    figure = Figure(figsize=(8.5, 4.8), layout="constrained")
    axes = figure.subplots()
    for number, (name, row) in enumerate(points.items()):
        style = {"color": f"C{number % 10}", "marker": "os"[number // 10 % 2], "markersize": 8}
        across, up = [row["frozen"], row["retrained"]], row[height]
        axes.plot(across, [up, up], color=style["color"], lw=1, alpha=0.5)
        axes.plot(across[0], up, markerfacecolor="white", **style)
        axes.plot(across[1], up, linestyle="", label=name, **style)
    axes.axvline(50, color="grey", linestyle=":", label="chance")
    axes.set(title=title, ylabel=label)
    axes.set_xlabel("Gender guessed, %. Filled: retrained attacker. Hollow: frozen attacker.")
    axes.grid(color="#e4e8ec")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right upper", frameon=False)
    figure.savefig(FOLDER / f"{file}.png", dpi=110)


def load(part: str, entrants: Iterable[Any]) -> Scores:
    paths = [FOLDER / part / f"{name}.json" for name in ("original", *(e.name for e in entrants))]
    return {path.stem: _read(path) for path in paths if path.exists()}


def _read(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))
