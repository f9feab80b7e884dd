"""The user's own functions, given as such or by a name of the form `python:FILE.py:FUNCTION`."""

import importlib
import runpy
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from unprofile.errors import InputError

PREFIX = "python:"
#: Where an installed package declares its methods.
ENTRY_POINT_GROUP = "unprofile.methods"


class NamedFunction(str):
    """A function's name that carries the function, so that it can stand in any list of names."""

    function: Callable[..., Any]

    def __new__(cls, function: Callable[..., Any]) -> "NamedFunction":
        name = getattr(function, "__name__", type(function).__name__)
        self = super().__new__(cls, PREFIX + name)
        self.function = function
        return self

    def __eq__(self, other: object) -> bool:
        return str.__eq__(self, other) is True and self.function == getattr(other, "function", None)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    def __deepcopy__(self, memo: dict) -> "NamedFunction":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # The function is pickled by value, since a worker cannot import a lambda or a notebook's
        # function.
        import cloudpickle

        try:
            return _unpickle, (cloudpickle.dumps(self.function),)
        except Exception as error:  # Pickling runs the code of whatever the function holds.
            cause = f"{self} cannot be sent to another process ({type(error).__name__}: {error})."
            raise InputError(cause, "Put it in a file, and name python:FILE.py:FUNCTION.") from None


def _unpickle(content: bytes) -> NamedFunction:
    import cloudpickle

    return NamedFunction(cloudpickle.loads(content))


@cache
def installed_methods() -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {point.name.lower(): point for point in entry_points(group=ENTRY_POINT_GROUP)}


def source_file(name: str) -> Path | None:
    """The file in a name of the form `python:FILE.py:FUNCTION`."""
    source = name.removeprefix(PREFIX).rpartition(":")[0]
    return Path(source).expanduser() if name.startswith(PREFIX) and source.endswith(".py") else None


def load_function(name: str) -> Callable[..., Any]:
    """`name` is a `NamedFunction`, an entry point's name, or `python:FILE_OR_MODULE:FUNCTION`."""
    if isinstance(name, NamedFunction):
        return name.function
    source, _, function = name.removeprefix(PREFIX).rpartition(":")
    fix = "Give python:FILE.py:FUNCTION or python:MODULE:FUNCTION."
    if name.startswith(PREFIX) and not source:
        raise InputError(f"{name} names no function.", fix)
    try:
        if not name.startswith(PREFIX):
            fix = "Mend or reinstall the package that provides it."
            found = installed_methods()[name].load()
        elif path := source_file(name):
            # The file may import those beside it, as a script may.
            if (folder := str(path.resolve().parent)) not in sys.path:
                sys.path.append(folder)
            found = runpy.run_path(str(path)).get(function)
        else:
            found = getattr(importlib.import_module(source), function, None)
    except (Exception, SystemExit) as error:  # The user's code may raise anything.
        cause = f"{name} could not be loaded ({type(error).__name__}: {error})."
        raise InputError(cause, fix) from error
    if not callable(found):
        raise InputError(
            f"{source or name} has no function {function!r}.", "Name one that takes texts."
        )
    return found


def short_name(name: str) -> str:
    """Return the name without its file's path, which must not appear in a result."""
    return PREFIX + name.rpartition(":")[2] if name.startswith(PREFIX) else name
