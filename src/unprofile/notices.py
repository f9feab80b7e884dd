"""One-line messages for the user. They never hold the user's text.

One that names a setting is logged as an `errors.Phrase`.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

logger = logging.getLogger("unprofile")

#: A callback that is given the name of a stage, the work that is done, and the work in all.
Progress = Callable[[str, int, int], None]

_Step = TypeVar("_Step")
_progress: ContextVar[Progress | None] = ContextVar("progress", default=None)


@contextmanager
def reporting(progress: Progress | None) -> Iterator[None]:
    """Within the block, `counted` tells `progress`, which may raise to stop the work."""
    token = _progress.set(progress)
    try:
        yield
    finally:
        _progress.reset(token)


def counted(stage: str, steps: Sequence[_Step]) -> Iterator[_Step]:
    progress = _progress.get()
    for done, step in enumerate(steps):
        if progress:
            progress(stage, done, len(steps))
        yield step
