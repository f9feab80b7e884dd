"""What the user has decided. It is tied to the files' own lines, so it outlasts any other run."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from unprofile.errors import InputError
from unprofile.release.corrections import WELL_KNOWN, Corrections, place_of
from unprofile.release.files import StudyFile
from unprofile.release.people import Entity
from unprofile.release.plan import Plan
from unprofile.run.review_sheet import Line
from unprofile.web.schema import Name, Text


class ReviewDecision(BaseModel):
    """One decision. A field that is left out stays as it was, and null takes it back."""

    model_config = ConfigDict(extra="forbid")

    #: A "row" and a "tick" go by the id of a text, and what is "added" goes by its words.
    of: Literal["text", "row", "tick", "entity", "added"]
    id: Text
    text: Text | None = None
    action: Literal["keep", "blank", "drop", "hide"] | None = None
    who: Name | None = None
    replacement: Name | None = None
    kind: Name | None = None
    tells: bool | None = None


class Review:
    def __init__(self) -> None:
        self._tables: dict[str, dict[Any, dict[str, Any]]] = {
            of: {} for of in ("text", "row", "tick", "entity", "added")
        }
        self._plan: Plan | None = None
        self._rows: dict[Hashable, tuple[int, StudyFile]] = {}
        self._row_anchors: list[Hashable] = []

    def attach(self, plan: Plan) -> None:
        """Another header row or sheet gives the rows other numbers, and the columns other names."""
        if self._plan and self._plan.options != plan.options:
            # A tick was given to the earlier wording.
            self._tables["tick"] = {}
        self._plan, self._rows, seen = plan, {}, Counter[Hashable]()
        for file in plan.files:
            for record in file.records:
                line = file.path, file.source.sheet_name, record.line
                seen[line] += 1
                self._rows[line, seen[line]] = len(self._rows) + 1, file
        self._row_anchors = list(self._rows)

    def take(self, change: ReviewDecision, lines: Mapping[str, Line]) -> None:
        """A change that is refused leaves all as it was."""
        anchor, earlier = self._anchor(change, lines), self._tables[change.of]
        given = change.model_dump(exclude={"of", "id"}, exclude_unset=True)
        decision = {k: v for k, v in (earlier.get(anchor, {}) | given).items() if v is not None}
        # The latest comes last, since it wins where two spellings of one entity disagree.
        others = {other: said for other, said in earlier.items() if other != anchor}
        self._tables[change.of] = others | ({anchor: decision} if decision else {})
        try:
            self.corrections()
        except InputError:
            self._tables[change.of] = earlier
            raise

    def corrections(self) -> Corrections:
        """Those that apply to the attached plan."""
        texts = self._by_place("text")
        for number, file in filter(None, map(self._rows.get, self._tables["row"])):
            place = place_of(number, next(iter(file.part.columns), ""), 0)
            texts[place] = texts.get(place, {}) | {"action": "drop"}
        ticks = {place: bool(said.get("tells")) for place, said in self._by_place("tick").items()}
        return Corrections(texts, self._tables["entity"], self._tables["added"], ticks)

    def count_unused(self, entities: Iterable[Entity]) -> int:
        """They are kept, and apply again if their column, sheet or author comes back."""
        texts = len(self._tables["text"]) - len(self._by_place("text"))
        return texts + len(self._tables["entity"].keys() - {WELL_KNOWN, *(e.id for e in entities)})

    def _anchor(self, change: ReviewDecision, lines: Mapping[str, Line]) -> Hashable:
        if change.of == "added" and change.id.startswith("/"):
            # A pattern can take hours to match, and the server would answer nobody meanwhile.
            raise InputError("The page takes words, not patterns.", "Leave out the first slash.")
        if change.of in ("entity", "added"):
            return change.id
        if not (line := lines.get(change.id)):
            raise InputError("The release has no such text.", "Reload the page.")
        row = self._row_anchors[line.row - 1]
        column = self._rows[row][1].source.positions.get(line.column, line.column)
        return row if change.of == "row" else (row, column, line.item)

    def _by_place(self, of: str) -> dict[str, dict[str, Any]]:
        found = {}
        for (row, position, item), said in self._tables[of].items():
            if row in self._rows:
                number, file = self._rows[row]
                for column in file.part.columns:
                    if file.source.positions.get(column, column) == position:
                        found[place_of(number, column, item)] = said
        return found
