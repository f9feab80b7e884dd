"""What the long, resumable benchmarks share."""

import argparse
import logging
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from functools import partial
from typing import Any

from benchmarks.common.entrants import Entrant
from benchmarks.common.saving import OUT, saved
from unprofile import InputError
from unprofile.notices import logger

FOLDER = OUT / "papers"


def add_only(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--only", action="append", metavar="NAME", help="entries, such as 'cae*'")


def begin(part: str, **options: Any) -> None:
    """Refuse options other than those that the part's saved results were measured with."""
    logger.setLevel(logging.ERROR)
    if (earlier := saved(f"papers/{part}-options", lambda: options)) != options:
        raise InputError(
            f"{part} was begun with {earlier}.",
            f"Give those options, or delete {FOLDER} to measure afresh.",
        )


def measure_each(
    part: str,
    entrants: Iterable[Entrant | None],
    measure: Callable[[Any], Any],
    only: list[str] | None,
) -> None:
    """Save a result for each entrant that `only` matches. None stands for the original text."""
    for entrant in entrants:
        name = entrant.name if entrant else "original"
        if any(fnmatchcase(name, pattern) for pattern in only or ["*"]):
            saved(f"papers/{part}/{name}", partial(measure, entrant))
