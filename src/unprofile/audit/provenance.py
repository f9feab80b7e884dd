"""What a report says of its own making, so that a board can tie it to a release."""

import hashlib
from datetime import date
from pathlib import Path

from unprofile.audit.pairs import Pairs
from unprofile.audit.results import File, Provenance
from unprofile.tables.table import TableLike


def provenance(
    original: TableLike, rewritten: TableLike, pairs: Pairs, method: str | None, **settings: object
) -> Provenance:
    return Provenance(
        original=describe_file(original, pairs.original.name, pairs.column),
        rewritten=describe_file(rewritten, pairs.rewritten.name, pairs.rewritten_column),
        date=date.today().isoformat(),
        method=method,
        settings={name: _shown(value) for name, value in settings.items() if value},
    )


def describe_file(source: TableLike, name: str, column: str) -> File:
    """Without its folder, which may hold a user's name."""
    digest = None
    if isinstance(source, str | Path) and Path(source).is_file():
        with open(source, "rb") as stream:
            digest = hashlib.file_digest(stream, "sha256").hexdigest()
    return File(name=Path(name).name, column=column, sha256=digest)


def _shown(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return "yes" if value is True else str(value)
