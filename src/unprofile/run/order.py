"""Plan a run: check what is asked, and look through the input. Nothing is written."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from unprofile.errors import InputError, Phrase, Setting
from unprofile.notices import logger
from unprofile.options import Names, Options, PathName, require_choice
from unprofile.registry import find_method, policy_of
from unprofile.run.chunks import default_chunk_size
from unprofile.run.destination import Target, choose_target
from unprofile.run.flags import chosen_flags
from unprofile.run.leaks import leak_warnings
from unprofile.run.plan import Part, plan_parts, require_one_table, with_fates
from unprofile.run.speakers import mask_speakers
from unprofile.tables.files import InputFile
from unprofile.tables.names import listing
from unprofile.tables.opening import open_source, open_sources
from unprofile.tables.source import Reading, Source


@dataclass(frozen=True)
class Order:
    """What a run is asked to do. `rewrite_file` explains the fields."""

    options: Options
    columns: Sequence[str] = ()
    drop: Sequence[str] = ()
    author: str | None = None
    label_column: str | None = None
    task_column: str | None = None
    reading: Reading | None = None
    malformed: str = "stop"
    flagged: str = "keep"
    flag: Names = ()
    chunk_size: int | None = None
    speakers: Sequence[str] = ()
    allow_originals: bool = False
    keep_columns: Sequence[str] = ()
    log: PathName | None = None
    review: PathName | None = None
    review_all: bool = False
    workers: int = 1
    scheduler: str | None = None
    resume: bool = False
    force: bool = False

    def __post_init__(self) -> None:
        for name in self.options.method:
            find_method(name)
        require_choice("malformed", self.malformed, ("stop", "skip", "keep"))
        require_choice("flagged", self.flagged, ("keep", "blank", "drop"))
        object.__setattr__(self, "flag", sorted(chosen_flags(self.flag)))
        if self.chunk_size is not None and self.chunk_size < 1:
            cause = Phrase("{} is {}.", Setting("chunk_size"), self.chunk_size)
            raise InputError(cause, "Choose 1 or more.")
        if self.review_all and self.review is None:
            cause = Phrase("{} is of no use alone.", Setting("review_all"))
            raise InputError(cause, Phrase("Name the sheet with {}.", Setting("review")))
        if self.review is not None and self.flagged == "drop":
            fix = Phrase("With {}, use {}.", Setting("review"), Setting("flagged", "blank"))
            raise InputError("Dropped rows can't be merged back.", fix)


@dataclass(frozen=True)
class RunPlan:
    order: Order
    #: None for a pipe or a text.
    input: Path | None
    parts: list[Part]
    target: Target
    chunk_size: int
    warnings: list[str | Phrase]
    stamps: list[tuple[int, int]]

    @property
    def rows(self) -> int:
        return sum(part.source.rows for part in self.parts)

    def require_unchanged_input(self) -> None:
        if _stamps(self.input) != self.stamps:
            raise InputError(f"{self.input} changed during the run.", "Run it again.")


def plan_run(input: PathName | InputFile, output: Path | None, order: Order) -> RunPlan:
    """`output` only decides the format. Warnings are logged at once, before the long work."""
    roles = order.author, order.label_column, order.task_column
    named = tuple(filter(None, (*order.columns, *roles)))
    drop = [order.drop] if isinstance(order.drop, str) else order.drop
    reading = replace(order.reading or Reading(), expected=named, dropped=tuple(drop))
    if isinstance(input, InputFile):
        path, stamps, sources = None, [], [open_source(input, reading)]
    else:
        path, stamps, sources = Path(input), _stamps(Path(input)), open_sources(input, reading)
    problems = _admit(sources, order.malformed)
    parts = plan_parts(
        sources, order.columns, order.drop, *roles, order.speakers, order.keep_columns
    )
    kinds = policy_of(order.options).kinds
    parts = [with_fates(part, kinds, is_confined=bool(order.columns)) for part in parts]
    _require_work(parts)
    for source in sources:
        mask_speakers(source, order.options)
    target = choose_target(parts, path, output)
    if target.format or order.drop or order.flagged != "keep":
        require_one_table(parts)
    if problems and order.malformed == "keep" and target.format:
        fix = Phrase("Use {}.", Setting("malformed", "skip"))
        raise InputError("A malformed record can't be converted.", fix)
    notes = [note for source in sources for note in source.notes]
    warnings = [*notes, *problems, *leak_warnings(parts)]
    for warning in warnings:
        logger.warning(warning)
    size = order.chunk_size or default_chunk_size(order.options)
    return RunPlan(order, path, parts, target, size, warnings, stamps)


def _require_work(parts: Sequence[Part]) -> None:
    """A copy in which nothing changed would pass for a safe one."""
    source = parts[0].source
    if source.rows and not any(part.columns or part.replaced for part in parts):
        cause = (
            f"No column of {source.file.name} looks like text. It has: {listing(source.columns)}."
        )
        raise InputError(cause, Phrase("Choose with {}.", Setting("columns")))


def _admit(sources: Sequence[Source], malformed: str) -> list[Phrase]:
    """Stop at malformed records, unless the user has said what to do. Gives the warnings."""
    problems = [source.describe_problems() for source in sources if source.problem_count]
    if problems and malformed == "stop":
        fix = "Fix the file, or use {} to leave such records out, or {} to copy them unrewritten."
        skip, keep = Setting("malformed", "skip"), Setting("malformed", "keep")
        raise InputError(problems[0], Phrase(fix, skip, keep))
    fate = "Copied to the output UNREWRITTEN." if malformed == "keep" else "Left out of the output."
    return [Phrase("{} {}", problem, fate) for problem in problems]


def _stamps(input: Path | None) -> list[tuple[int, int]]:
    """Enough to notice that an input was saved again between the passes over it."""
    if input is None:
        return []
    paths = sorted(input.rglob("[!.~]*")) if input.is_dir() else [input]
    return [(path.stat().st_size, path.stat().st_mtime_ns) for path in paths if path.is_file()]
