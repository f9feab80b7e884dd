"""Print each figure beside its target, and keep them all for benchmarks/out/figures/."""

import json
from typing import Any

from benchmarks.common.saving import OUT

_figures: list[dict[str, Any]] = []


def report(name: str, value: float, low: float | None = None, high: float | None = None) -> None:
    """The target, if there is one, is at least `low` or at most `high`."""
    decimals = 3 if abs(value) < 1 else 2 if abs(value) < 10 else 1
    shown = str(value) if isinstance(value, int) else f"{value:.{decimals}f}"
    if low is not None:
        _record(name, float(value), shown, f"≥ {low:g}", bool(value >= low))
    elif high is not None:
        _record(name, float(value), shown, f"≤ {high:g}", bool(value <= high))
    else:
        _record(name, float(value), shown)


def expect(name: str, found: str, wanted: str) -> None:
    _record(name, found, found, wanted, found == wanted)


def any_missed() -> bool:
    return not all(figure["met"] for figure in _figures)


def save(benchmark: str, arguments: list[str]) -> None:
    if _figures:
        path = OUT / "figures" / f"{benchmark}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"arguments": arguments, "figures": _figures}, indent=2))


def _record(name: str, value: Any, shown: str, target: str = "", met: bool = True) -> None:
    _figures.append({"name": name.strip(), "value": value, "target": target, "met": met})
    verdict = f"target {target}: {'met' if met else 'MISSED'}" if target else ""
    print(f"{name:44} {shown:>9}  {verdict}".rstrip(), flush=True)
