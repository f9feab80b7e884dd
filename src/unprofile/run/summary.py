"""What a run did."""

from dataclasses import dataclass, field

from unprofile.errors import UnprofileError


class Cancelled(UnprofileError):
    """The caller's `cancel` stopped the run. Nothing was written."""


@dataclass
class Summary:
    """Counts are of rows. A row with several texts takes the first status below that one has."""

    fallback: int = 0
    rewritten: int = 0
    unchanged: int = 0
    skipped: int = 0
    #: The columns that were rewritten.
    columns: list[str] = field(default_factory=list)
    #: The columns whose cells were replaced by keyed pseudonyms.
    pseudonymised: list[str] = field(default_factory=list)
    #: The parts of the input that the output lacks, such as "comments".
    left_out: list[str] = field(default_factory=list)
    #: In a folder, the new name of each file whose own name told of someone.
    renamed: dict[str, str] = field(default_factory=dict)
    #: Rows by the reason that they need a look, and how many rows have any.
    flagged: dict[str, int] = field(default_factory=dict)
    flagged_rows: int = 0
    #: Rows taken from the checkpoint of an interrupted run.
    resumed: int = 0
    malformed: int = 0
    #: The methods' own facts, such as the translator used.
    details: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    #: Rows by each kind of fact that their rewrite still states.
    facts: dict[str, int] = field(default_factory=dict)
    #: Rows by each kind of fact that was hidden in them.
    hidden: dict[str, int] = field(default_factory=dict)

    @property
    def rows(self) -> int:
        return self.rewritten + self.fallback + self.unchanged + self.skipped
