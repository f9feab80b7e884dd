"""One file of a study, with what becomes of it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from unprofile.release.columns import ASKED_TO_KEEP, Fate, Treatment, own_name_columns
from unprofile.release.groups import Banding, band
from unprofile.run.plan import Part
from unprofile.tables.classifier import NO_ANSWER, classify
from unprofile.tables.names import listing
from unprofile.tables.pieces import Role
from unprofile.tables.source import Record, Source
from unprofile.text.folding import fold


@dataclass(frozen=True, eq=False)
class StudyFile:
    #: Its place in the study, and in the public folder unless that names someone.
    path: Path
    source: Source
    fates: dict[str, Fate]
    author: str | None
    #: It has one of the attributes.
    is_labelled: bool

    @property
    def name(self) -> str:
        sheet = self.source.reading.sheet
        return self.path.as_posix() + (f" ({sheet})" if sheet else "")

    def title_of(self, column: str) -> str:
        """With its question, where a survey gives one for a heading such as "Q7"."""
        question = self.source.questions.get(column, "")
        return f"{column}, {listing([question])}" if question and len(column) < 8 else column

    def columns(self, action: Treatment) -> list[str]:
        return [column for column, fate in self.fates.items() if fate.action is action]

    @cached_property
    def part(self) -> Part:
        asked = [column for column, fate in self.fates.items() if fate == ASKED_TO_KEEP]
        return Part(
            self.source,
            self.columns(Treatment.REWRITE),
            self.columns(Treatment.DROP),
            "speaker"
            if self.source.is_document and "speaker" in self.source.columns
            else self.author,
            masked=dict.fromkeys(self.columns(Treatment.MASK), Role.FIELD),
            replaced={
                c: "name" if c == self.author else "id" for c in self.columns(Treatment.PSEUDONYM)
            },
            untouched=asked + self.columns(Treatment.BAND),
            is_bare=self.source.format == "xlsx",
        )

    @cached_property
    def records(self) -> list[Record]:
        """Those that are rows."""
        return [record for record in self.source.scan() if record.row is not None]

    @cached_property
    def is_shuffled(self) -> bool:
        """A document or a chat makes sense only in its order."""
        source = self.source
        is_tree = source.format == "json" and source.file.head(64).lstrip()[:1] == b"{"
        return not (
            source.is_document or source.format == "js" or (is_tree and not self.is_labelled)
        )

    @cached_property
    def _name_columns(self) -> list[str]:
        return own_name_columns(self.source, self.author)

    def names_of(self, record: Record) -> tuple[str, str]:
        """What the row's author is known by, and their name. Either may be empty."""
        cells = (
            self.source.cell(record, c).strip() for c in [self.author, *self._name_columns] if c
        )
        said = ["" if NO_ANSWER.fullmatch(cell) else cell for cell in cells]
        name = " ".join(dict.fromkeys(" ".join(said[bool(self.author) :]).split()))
        return said[0] or name if self.author else name, name

    def banding(
        self, records: Sequence[Record], least: int, people: Sequence[Hashable] | None = None
    ) -> Banding:
        banded = self.columns(Treatment.BAND)
        if people is None and banded:
            people = [fold(self.names_of(r)[0]) or number for number, r in enumerate(records)]
        cells = {c: [self.source.cell(record, c) for record in records] for c in banded}
        return band(cells, classify(self.source), people or [], least)
