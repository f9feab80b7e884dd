"""What goes to a worker, what comes back, and the work between."""

import logging
import traceback
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

from unprofile.errors import Phrase, Setting, UnprofileError
from unprofile.facts.turns import Turn
from unprofile.hiding.numbering import NUMBERED_MASK
from unprofile.notices import logger
from unprofile.options import Options
from unprofile.result import Rewrite, Status
from unprofile.rewriter import NOT_ENGLISH, Rewriter
from unprofile.run.flags import flags_of
from unprofile.run.passages import Setup, rewrite_passages
from unprofile.run.roles import mask_pieces
from unprofile.tables.pieces import Role

#: How often a wait for a worker looks whether the run was cancelled.
POLL_SECONDS = 0.25

SPARED = "not chosen for rewording"

T = TypeVar("T")


class Hidden(NamedTuple):
    """A fact that was hidden. It holds its place in the original, and never its words."""

    start: int
    end: int
    kind: str
    score: float
    is_public: bool
    #: The numbered mask that stands in its place, if one does.
    mask: str


# No repr: Dask writes a task's arguments to its logs.
@dataclass(repr=False)
class Batch:
    texts: list[str]
    authors: list[str | None] | None
    labels: list[str | None] | None
    task_labels: list[str | None] | None
    first_row: int
    last_row: int
    #: For each passage of a document, where it stands. A row's only text has None.
    turns: list[Turn | None] = field(default_factory=list)
    setups: list[Setup] = field(default_factory=list)


@dataclass(repr=False)
class Outcomes:
    """One entry a text, in plain lists, which are quick to send and to store."""

    #: None where the text stays as it is.
    texts: list[str | None]
    statuses: list[str]
    reasons: list[str]
    flags: list[list[str]]
    details: dict[str, str]
    #: What a worker in another process would have told the user: logging level and message.
    notices: list[tuple[int, object]] = field(default_factory=list)
    #: Start, end and kind of each fact that is left in the output, and whether it is unsure.
    remains: list[list[tuple[int, int, str, bool]]] = field(default_factory=list)
    #: The kinds of fact that were hidden.
    hidden: list[list[str]] = field(default_factory=list)
    concealed: list[list[Hidden]] = field(default_factory=list)
    #: It was read from a checkpoint.
    is_saved: bool = False

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "notices": []}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Outcomes":
        concealed = [[Hidden(*fact) for fact in facts] for facts in stored["concealed"]]
        return replace(cls(**stored), concealed=concealed, is_saved=True)


def rewrite_batch(rewriter: Rewriter, batch: Batch) -> Outcomes:
    try:
        results = _by_role(rewriter, batch)
    except UnprofileError as error:
        if batch.first_row == 1:
            raise
        rows = f"{batch.first_row:,} to {batch.last_row:,}"
        raise type(error)(Phrase("In rows {}: {}", rows, error.cause), error.fix) from None
    return Outcomes(
        [
            None if new.text == old else new.text
            for old, new in zip(batch.texts, results, strict=True)
        ],
        [result.status.value for result in results],
        [result.reason for result in results],
        [flags_of(new.text, new.status, new.reason, new.remains) for new in results],
        rewriter.details,
        remains=[[(f.start, f.end, f.kind, f.is_unsure) for f in r.remains] for r in results],
        hidden=[result.hidden for result in results],
        concealed=[_concealed(result) for result in results],
    )


def _by_role(rewriter: Rewriter, batch: Batch) -> list[Rewrite]:
    def some(values: list[T], places: Sequence[int]) -> list[T]:
        return [values[place] for place in places]

    def reword(among: Sequence[int], texts: list[str]) -> list[Rewrite]:
        places = some(bodies, among)
        authors, labels, task_labels = (
            some(values, places) if values else None
            for values in (batch.authors, batch.labels, batch.task_labels)
        )
        documents = some(batch.turns, places)
        return rewriter.rewrite(
            texts, authors=authors, labels=labels, task_labels=task_labels, documents=documents
        )

    roles = [setup.role for setup in batch.setups]
    bodies = [place for place, role in enumerate(roles) if role.is_reworded or role is Role.NOTE]
    rest = sorted(set(range(len(roles))).difference(bodies))
    texts, turns = batch.texts, batch.turns
    results = [
        *rewrite_passages(some(texts, bodies), some(batch.setups, bodies), reword),
        *mask_pieces(rewriter.finder, some(texts, rest), some(roles, rest), some(turns, rest)),
    ]
    placed = dict(zip([*bodies, *rest], results, strict=True))
    return [
        placed[place] if role.is_reworded else _spared(placed[place])
        for place, role in enumerate(roles)
    ]


def _spared(result: Rewrite) -> Rewrite:
    reason = result.reason if result.reason == NOT_ENGLISH else SPARED
    return replace(result, status=Status.SKIPPED, reason=reason)


def _concealed(result: Rewrite) -> list[Hidden]:
    masks = {e.end: mask[0] for e in result.masking if (mask := NUMBERED_MASK.search(e.after))}
    return [
        Hidden(f.start, f.end, f.kind, f.score, f.is_public, masks.get(f.end, ""))
        for f in result.concealed
    ]


class Worker(logging.Handler):
    """Rewrites batches in another process. It loads its models once, for the first of them."""

    def __init__(self, options: Options) -> None:
        super().__init__()
        self._options = options
        self._rewriter: Rewriter | None = None
        self._notices: list[tuple[int, object]] = []

    def emit(self, record: logging.LogRecord) -> None:
        self._notices.append((record.levelno, record.getMessage() if record.args else record.msg))

    def run(self, batch: Batch) -> Outcomes | UnprofileError:
        """Errors are returned, not raised, so that no traceback carries text into a log."""
        logger.handlers, logger.propagate = [self], False
        logger.setLevel(logging.INFO)
        try:
            self._rewriter = self._rewriter or Rewriter(self._options)
            outcomes = rewrite_batch(self._rewriter, batch)
        except UnprofileError as error:
            return type(error)(error.cause, error.fix)
        except Exception as error:
            where = traceback.extract_tb(error.__traceback__)[-1]
            return UnprofileError(
                f"A worker failed with {type(error).__name__} at {where.filename}:{where.lineno}.",
                Phrase(
                    "To see why, leave out {} and {}.", Setting("workers"), Setting("scheduler")
                ),
            )
        outcomes.notices, self._notices = self._notices, []
        return outcomes
