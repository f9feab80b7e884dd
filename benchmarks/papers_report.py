"""Set the saved results beside the published ones, as Markdown tables and two plots."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import papers_corpora
import papers_yelp
import published
from matplotlib.figure import Figure
from saving import OUT

from unprofile.audit.p_mean import p_mean
from unprofile.registry import METHODS, TRAINED

Scores = dict[str, dict[str, Any]]

FOLDER = OUT / "papers"
MEANING_LIMIT = 90
_ADELANI = ("attribute F1", "utility F1", "METEOR", "GAR")
_PRINTED = {"tweets": published.DIAL, "switchboard": published.VERBMOBIL}
_LABELLED = ", reads label"


def write() -> str:
    """The text of tables.md. A result that has not been measured yet is left out."""
    yelp = _load("yelp", papers_yelp.entrants())
    sample = _load("yelp-sample", papers_yelp.sample_entrants())
    speeds = {path.stem: _read(path) for path in FOLDER.glob("speed/*.json")}
    sections = []
    for title, scores in (("Yelp", yelp), ("Yelp sample", sample)):
        if scores:
            sections += [f"## {title}", _protocol_table(scores, speeds)]
            sections += [_adelani_table(scores, published.YELP), verdict(scores)]
    if "original" in yelp:
        sections += ["## Trained baselines", _learning_table(yelp)]
        _plot_trade_off(yelp)
    for corpus in papers_corpora.SAMPLES:
        if scores := _load(corpus, papers_corpora.ENTRANTS):
            sections += [f"## {corpus}, {next(iter(scores.values()))['rows']:,} rows"]
            sections += [_protocol_table(scores, {})]
            sections += [_adelani_table(scores, _PRINTED.get(corpus, {}))]
    if (path := FOLDER / "deviyani.json").exists():
        sections += ["## Deviyani's methods on Reddit", deviyani_table(_read(path))]
        _plot_figure_1(_read(path))
    text = "\n\n".join(filter(None, sections)) + "\n"
    FOLDER.mkdir(parents=True, exist_ok=True)
    (FOLDER / "tables.md").write_text(text, encoding="utf-8")
    return text


def verdict(scores: Scores) -> str:
    """Does any method that keeps the meaning leak less than `neutral` when attacked afresh?"""
    if (own := scores.get(papers_yelp.NEUTRAL.name)) is None:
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
    return published.REDDIT[name.removesuffix(_LABELLED)] if is_comparable else (None, None)


def _protocol_table(scores: Scores, speeds: dict[str, float]) -> str:
    columns = ("frozen", "retrained", "retrained interval", "similarity", "meaning", "changed")
    rows = [
        [name, *map(row.get, columns), round(speeds[name]) if name in speeds else None]
        for name, row in scores.items()
    ]
    return _table(["", *columns, "sentences a second"], rows)


def _adelani_table(scores: Scores, printed: dict[str, tuple[float, ...]]) -> str:
    rows = []
    for name, row in scores.items():
        values = [row.get(key) for key in _ADELANI]
        mean = None if None in values else p_mean(*values)
        rows.append([name, *values, mean, *printed.get(name, [None] * 5)])
    names = [*_ADELANI, "P_Mean"]
    return _table(["", *names, *(f"paper: {name}" for name in names)], rows)


def _learning_table(scores: Scores) -> str:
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


def _plot_trade_off(yelp: Scores) -> None:
    shown = ("original", "plain", "neutral", papers_yelp.NEUTRAL.name, *TRAINED, "sim60", "glove")
    points = {name: row for name, row in yelp.items() if name in shown}
    _plot(points, "meaning", "Rows that keep their meaning, %", "Yelp, label-blind", "trade-off")


def _plot_figure_1(means: Scores) -> None:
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


def _load(part: str, entrants: Iterable[Any]) -> Scores:
    paths = [FOLDER / part / f"{name}.json" for name in ("original", *(e.name for e in entrants))]
    return {path.stem: _read(path) for path in paths if path.exists()}


def _read(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))
