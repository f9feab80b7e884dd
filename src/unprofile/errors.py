"""Errors meant for the user. Each carries its cause and its fix apart.

The library never names a flag or a control. It names a `Setting`, which Python, the command and
the page each word in their own way.
"""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Setting:
    """A keyword of the Python API, with the value that is advised if there is one."""

    name: str
    value: object = None

    def __str__(self) -> str:
        return f"`{self.name}`" if self.value is None else f"`{self.name}={self.value!r}`"


class Phrase:
    """Text that names settings: `Phrase("Name it with {}.", Setting("encoding"))`.

    Whatever is not fixed, such as a file's name, must be a part and not in the template.
    """

    def __init__(self, template: str, *parts: object) -> None:
        self.template, self.parts = template, parts

    def worded(self, word: Callable[[Setting], str]) -> str:
        return self.template.format(*(worded(part, word) for part in self.parts))

    @property
    def settings(self) -> list[Setting]:
        own = [part for part in self.parts if isinstance(part, Setting)]
        return own + [s for part in self.parts if isinstance(part, Phrase) for s in part.settings]

    def __str__(self) -> str:
        return self.worded(str)


class UnprofileError(Exception):
    """The work could not be done.

    Args:
        cause: What went wrong.
        fix: What the user can do about it.
    """

    exit_status = 1

    def __init__(self, cause: str | Phrase = "", fix: str | Phrase = "") -> None:
        self.cause, self.fix = cause, fix
        super().__init__(str(self.phrase))

    @property
    def phrase(self) -> Phrase:
        """The cause, then the fix."""
        return Phrase("{} {}" if self.fix else "{}", self.cause, self.fix)


class InputError(UnprofileError, ValueError):
    """A wrong call or a bad input."""

    exit_status = 2


class ModelError(UnprofileError):
    """A model could not be fetched, converted or run."""


def worded(message: object, word: Callable[[Setting], str]) -> str:
    """An error, a notice or a part of one, with each setting as `word` spells it."""
    if isinstance(message, UnprofileError):
        message = message.phrase
    if isinstance(message, Phrase):
        return message.worded(word)
    return word(message) if isinstance(message, Setting) else str(message)
