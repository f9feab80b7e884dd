"""The rows of a study that attackers are tried on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from unprofile.audit.attack.trial import Trial, plan_trial
from unprofile.audit.pairs import Pairs
from unprofile.facts.policy import Policy
from unprofile.tables.table import Table, as_table

#: One cell for each measured row. Among texts, None stands for a row that is withheld.
Cells = Sequence[str | None]


@dataclass(frozen=True)
class Measured:
    #: What reports call the input, and the column of text.
    name: str
    text: str
    #: A reader sees all of a row's texts, so they are joined into one.
    originals: Sequence[str]
    #: The cells of each attribute, and of the author and the task if there are any.
    labels: Mapping[str, Cells]
    attributes: Sequence[str]
    author: str | None
    task: str | None
    unit: str
    neural: bool
    max_withheld: float | None
    #: The changes to the text, in words.
    method: str
    policy: Policy

    @cached_property
    def original(self) -> Table:
        return as_table({self.text: self.originals, **self.labels}, self.name)

    def pairs(self, texts: Cells, columns: Mapping[str, Cells] | None = None) -> Pairs:
        """The originals beside these texts, and the columns that are published with them."""
        released = as_table({**(columns or {}), self.text: texts}, "the release")
        return Pairs(self.original, released, self.text).with_texts(texts)

    def trials(self, texts: Cells, columns: Mapping[str, Cells] | None = None) -> list[Trial]:
        """One for each attribute."""
        return self.trials_on(self.pairs(texts, columns))

    def trials_on(self, pairs: Pairs) -> list[Trial]:
        return [plan_trial(name, pairs, self.author, None) for name in self.attributes]
