"""The table tab's controls, and the run that they ask for."""

from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field

from unprofile.errors import InputError, Phrase, Setting
from unprofile.options import Options
from unprofile.release import Plan
from unprofile.release.columns import check_roles
from unprofile.release.plan import plan_release
from unprofile.run.order import Order
from unprofile.tables import Reading
from unprofile.web.schema import Choices
from unprofile.web.table.measures import can_attack_neurally


class Layout(BaseModel):
    """Where the table lies in its file. What is left out is found."""

    sheet: str | None = None
    header_row: int | None = Field(default=None, ge=0, le=100_000)

    @property
    def reading(self) -> Reading:
        return Reading(sheet=self.sheet, header_row=self.header_row)


class TableChoices(Layout, Choices):
    #: A release is a new, shuffled table. A copy keeps the file's own form.
    goal: Literal["release", "copy"] = "copy"
    columns: list[str] = Field(default_factory=list)
    drop: list[str] = Field(default_factory=list)
    keep_columns: list[str] = Field(default_factory=list)
    speakers: list[str] = Field(default_factory=list)
    attribute: str | None = None
    author: str | None = None
    task: str | None = None
    unit: Literal["row", "sentence"] = "row"
    neural: bool = False


@dataclass(frozen=True)
class Wish:
    upload: Path
    choices: TableChoices
    options: Options

    def __post_init__(self) -> None:
        chosen = self.choices
        if not chosen.columns:
            raise InputError(Phrase("Set at least one column to {}.", Setting("columns")))
        check_roles(chosen.columns, [*filter(None, [chosen.attribute])], chosen.task, chosen.author)

    @property
    def neural(self) -> bool:
        """The server downloads nothing, and a release of labelled rows would fail at its end."""
        is_probed = self.choices.goal == "release" and self.choices.attribute
        return self.choices.neural and (not is_probed or can_attack_neurally())

    def order(self) -> Order:
        chosen = self.choices
        order = Order(self.options, chosen.columns, chosen.drop, chosen.author)
        return replace(order, reading=chosen.reading, speakers=chosen.speakers)

    def release_plan(self) -> Plan:
        chosen = self.choices
        settings: dict[str, Any] = {f.name: getattr(self.options, f.name) for f in fields(Options)}
        return plan_release(
            self.upload,
            attribute=chosen.attribute or (),
            author=chosen.author,
            task=chosen.task,
            column=chosen.columns,
            drop=chosen.drop,
            keep_columns=chosen.keep_columns,
            unit=chosen.unit if chosen.attribute else "row",
            neural=self.neural,
            reading=chosen.reading,
            **settings,
        )
