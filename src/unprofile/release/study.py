"""Open the files of a study. One that can't be read is listed, and is never copied."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from unprofile.errors import InputError
from unprofile.facts.headings import Holds
from unprofile.release.workspace import KEY
from unprofile.tables.classifier import classify
from unprofile.tables.files import InputFile
from unprofile.tables.formats import format_of
from unprofile.tables.opening import files_below, open_source
from unprofile.tables.source import Reading, Source


class Study(NamedTuple):
    #: Each with its path in the study. A workbook has a source for each sheet of answers.
    sources: list[tuple[Path, Source]]
    #: Why each of the other files is left out.
    unread: dict[str, InputError]


def open_study(inputs: Sequence[Path], reading: Reading) -> Study:
    if not inputs:
        raise InputError("There is nothing to release.", "Name a file or a folder.")
    study, seen = Study([], {}), set()
    for within, path in _paths(inputs):
        if path.resolve() in seen:
            continue
        seen.add(path.resolve())
        try:
            if path.name == KEY or (path.parent.name == "private" and path.with_name(KEY).exists()):
                raise InputError(f"{path} may be a private file of an earlier release.")
            if not (format_of(path) or path in inputs):
                raise InputError(f"The format of {path.name} is not known.")
            study.sources.extend([(within, source) for source in _sources(path, reading)])
        except InputError as error:
            if not path.exists() or [path] == inputs:
                raise
            study.unread[within.as_posix()] = error
    if not study.sources:
        raise InputError(
            "No file of the study can be read.", next(map(str, study.unread.values()), "")
        )
    return study


def _paths(inputs: Sequence[Path]) -> Iterator[tuple[Path, Path]]:
    names = [path.name for path in inputs]
    for path in inputs:
        if path.is_dir():
            top = Path(path.resolve().name if len(inputs) > 1 else "")
            yield from ((top / file.relative_to(path), file) for file in files_below(path))
        else:
            # As with wave1/survey.csv and wave2/survey.csv.
            top = Path(path.resolve().parent.name if names.count(path.name) > 1 else "")
            yield top / path.name, path


def _sources(path: Path, reading: Reading) -> list[Source]:
    file = InputFile.from_path(path)
    source = open_source(file, reading)
    sources = [source]
    if source.doubt:
        sheets = (open_source(file, replace(reading, sheet=name)) for name in source.sheets)
        sources = [sheet for sheet in sheets if Holds.TEXT in classify(sheet).values()]
    for source in sources:
        if source.problem_count:
            raise InputError(source.describe_problems(), "Fix or delete what is listed.")
    if not any(source.rows for source in sources):
        raise InputError(f"{path} has no rows.", "Export it again.")
    return sources
