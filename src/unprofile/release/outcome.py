"""The result of balancing, and its forms: text, JSON and a plot."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from rich.console import RenderableType

from unprofile.audit.report.sentences import (
    NOT_A_SAMPLE,
    count_rows,
    left_out_earlier,
    with_interval,
)
from unprofile.audit.report.terminal import render, table
from unprofile.options import PathName
from unprofile.release.balancer import Balancer, Point
from unprofile.release.losses import Kept, kept_by_class, rarer_subjects
from unprofile.withholding.units import GAP

#: Raised when a field of the JSON is removed or changes its meaning, not when one is added.
FORMAT = 1
_BAR = 16
_COLUMNS = (
    "Outside attackers learn from other rows, inside ones from this table, and pooled ones read "
    "all of an author's texts. The strongest is the farthest from chance, and a score below chance "
    "counts as far above it, since wrong answers can be reversed."
)
_QUICKER = " A share of sentences is attacked by n-grams alone, unless a release reports on it."


@dataclass(frozen=True)
class Balance:
    """Made by `balance`. Shares are in percent."""

    #: For each input row, what is left of its text, or None if it is withheld.
    texts: list[str | None] = field(repr=False)
    unit: str
    #: The share of rows, or of words if the unit is the sentence.
    withheld: float
    words_kept: float
    #: For each attribute and the task, what is left of each class.
    classes: dict[str, dict[str, Kept]]
    #: The words that became rarest, with the share of their uses that is kept.
    rarer: dict[str, float]
    curve: list[Point]
    notes: list[str]
    #: The rows that a release had left out before balancing. `withheld` is a share of the rest.
    earlier: int = 0

    @classmethod
    def of(
        cls, balancer: Balancer, percent: float, curve: list[Point], task: str | None = None
    ) -> "Balance":
        pairs, left, unit = balancer.pairs, balancer.left(percent), balancer.material.units.unit
        labels = {trial.name: trial.labels for trial in balancer.trials}
        labels |= {task: pairs.labels(task)} if task else {}
        return cls(
            texts=left,
            unit=unit,
            withheld=round(percent, 1),
            words_kept=balancer.words_kept(left),
            classes={name: kept_by_class(each, pairs.after, left) for name, each in labels.items()},
            rarer=rarer_subjects(balancer.material, balancer.kept(percent)),
            curve=curve,
            notes=list(_notes(balancer)),
            earlier=int((~pairs.kept).sum()),
        )

    @property
    def kept(self) -> list[int]:
        """The positions of the rows that stay, from 0, as `DataFrame.iloc` takes them."""
        return [row for row, text in enumerate(self.texts) if text is not None]

    def to_dict(self) -> dict[str, Any]:
        """All but the texts."""
        fields = {name: value for name, value in asdict(self).items() if name != "texts"}
        return {"format": FORMAT, "rows": len(self.texts), "rows_kept": len(self.kept), **fields}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, allow_nan=False) + "\n"

    def save_plot(self, path: PathName) -> None:
        """Draw the curve, as PNG, SVG or PDF by the path's ending."""
        from unprofile.release.plot import save_curve

        save_curve(self.curve, self.unit, self.withheld, Path(path))

    def __str__(self) -> str:
        return f"{self.figures}\nWarning: {NOT_A_SAMPLE}"

    @property
    def figures(self) -> str:
        """The curve and the cost, for a terminal."""
        return render(self._parts())

    def _parts(self) -> Iterator[RenderableType]:
        kept, rows = len(self.kept), len(self.texts)
        words = f"{self.words_kept:.0f}% of the words"
        yield f"Kept {kept:,} of {rows:,} rows ({kept / rows:.0%}) and {words}."
        if self.earlier:
            by_label = f"Withheld for what they tell: {count_rows(rows - kept - self.earlier)}."
            yield by_label + left_out_earlier(self.earlier)
        for name in self.curve[0].leaks if self.curve else ():
            yield from self._curve(name)
        if self.curve:
            yield _COLUMNS + _QUICKER * (self.unit == "sentence")
        for name, classes in self.classes.items():
            yield ""
            lines = [
                [label, f"{n.rows:,}", _share(n.rows_kept, n.rows), _share(n.words_kept, n.words)]
                for label, n in classes.items()
            ]
            yield table([name, "rows", "rows kept", "words kept"], lines)
        yield ""
        if self.rarer:
            words = ", ".join(f"{word} {share:.0f}%" for word, share in self.rarer.items())
            yield f"Subjects that became rarer, with the share kept: {words}."
        yield from self.notes

    def _curve(self, name: str) -> Iterator[RenderableType]:
        chance = self.curve[0].leaks[name].chance
        yield f"\nHow well {name} is guessed (balanced accuracy; chance is {chance:g}):"
        longest = max((p.leaks[name].strongest or chance) - chance for p in self.curve) or 1
        lines = []
        for point in self.curve:
            leak = point.leaks[name]
            bar = "#" * round(_BAR * ((leak.strongest or chance) - chance) / longest)
            lines.append(
                [
                    f"{point.withheld:.0f}%" + " <- chosen" * (point.withheld == self.withheld),
                    f"{point.rows_kept:.0f}%",
                    f"{point.words_kept:.0f}%",
                    *map(with_interval, (leak.outside, leak.inside, leak.pooled, leak.strongest)),
                    bar.ljust(_BAR, "."),
                ]
            )
        attackers = "outside", "inside", "pooled", "strongest"
        yield table(["withheld", "rows kept", "words kept", *attackers, "its edge"], lines)


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.0%}" if whole else "-"


def _notes(balancer: Balancer) -> Iterator[str]:
    for trial in balancer.trials:
        if unlabelled := trial.skipped["unlabelled"] + trial.skipped["rare_class"]:
            small = trial.skipped["rare_class"]
            among = f" ({small:,} are in classes too small to measure)" if small else ""
            yield (
                f"{unlabelled:,} rows have no usable label for {trial.name}{among}. They were "
                "withheld by a label-blind rule: the more telling a text, the likelier it went. "
                "That protects them less."
            )
    if balancer.material.units.unit == "sentence":
        yield f"{GAP} stands at every gap, and at some other places, so that the marks tell little."
