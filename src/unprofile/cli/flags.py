"""Declare flags, and word as flags the settings that errors and notices name."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from unprofile.errors import Setting, worded
from unprofile.options import SPECS, Names, Options
from unprofile.registry import METHODS, readers_of

#: The flags that are not spelt as their keywords are.
_FLAGS = {
    "allowed_hosts": "--allow-host",
    "attackers": "--attacker",
    "columns": "--column",
    "keep_columns": "--keep-column",
    "labels": "--label-column",
    "output": "-o",
    "speakers": "--speaker",
    "word_lists": "--word-list",
}
_SHORT_FLAGS = {"method": ["-m"]}


def as_flag(setting: Setting) -> str:
    name = _FLAGS.get(setting.name, f"--{setting.name.replace('_', '-')}")
    if setting.value is None or isinstance(setting.value, bool):
        return f"--no-{name[2:]}" if setting.value is False else name
    return f"{name} {setting.value}"


def with_flags(message: object) -> str:
    return worded(message, as_flag)


def option(metavar: str, help: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, metavar=metavar or None, help=help, show_default=False, **more)


def argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, help=help)


def flag(kind: Any, metavar: str, help: str, *names: str, **more: Any) -> Any:
    """A flag for `passes_on`."""
    return Annotated[kind | None, option(metavar, help, *names, **more)]


def switch(name: str, help: str) -> Any:
    return flag(bool, "", help, name)


def passes_on(**flags: Any) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command flags that it takes as `**keywords`, and hands to the library unread.

    A flag that the user leaves out is left out there too, so the library's default holds.
    """

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def run(**values: Any) -> None:
            command(**{k: v for k, v in values.items() if k not in flags or v is not None})

        *own, _ = inspect.signature(command).parameters.values()
        added = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
            for name, kind in flags.items()
        ]
        run.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
        return run

    return decorate


def option_flags(*names: str, hidden: bool = False) -> dict[str, Any]:
    """The flags of these fields of `Options`; of all, if none is named."""
    return {name: _option_flag(name, hidden) for name in names or SPECS}


def _option_flag(name: str, hidden: bool) -> Any:
    spec, spelling, default = SPECS[name], as_flag(Setting(name)), getattr(Options, name)
    help = spec.help
    if choices := [*METHODS, "python:FILE.py:FUNCTION"] if name == "method" else spec.choices:
        help += f" One of: {', '.join(choices)}."
    if isinstance(default, str):
        help += f" Default: {default}."
    if len(readers := readers_of(name)) == 1:
        help = f"{readers[0]}: {help}"
    if spec.kind is bool:
        return flag(bool, "", help, f"{spelling}/{as_flag(Setting(name, False))}", hidden=hidden)
    kind = list[str] if spec.kind in (Names, tuple) else spec.kind
    return flag(kind, spec.metavar, help, spelling, *_SHORT_FLAGS.get(name, ()), hidden=hidden)


FORCE = switch("--force", "Replace files that already exist.")
TEXT_COLUMN = flag(str, "COL", "The text column, where it is not obvious.", "--column", "-c")
#: Of the commands that learn from a labelled table.
LABEL_FLAGS = {
    "task": flag(str, "COL", "A column that the text should still predict."),
    "task_data": flag(Path, "FILE", "Learn the task from this table instead."),
    "author": flag(str, "COL", "Who wrote each row. Default: author or user."),
    "column": TEXT_COLUMN,
}
#: Of the commands that look for facts in what a run wrote.
FINDER_FLAGS = {
    "mask": flag(list[str], "KIND[,KIND]", "The run's --mask, if it had one."),
    "keep": flag(list[str], "KIND", "The run's --keep, if it had one."),
    "terms": flag(Path, "FILE", "The run's --terms, which count as facts."),
    **option_flags("find_names"),
}
Labelled = Annotated[Path, argument("TABLE", "A table of labelled text.")]
Attributes = Annotated[list[str], option("COL", "A column to hide, such as gender. Repeatable.")]
Original = Annotated[Path, argument("ORIGINAL", "The table before the rewrite.")]
Rewritten = Annotated[Path, argument("REWRITTEN", "The same rows after it.")]
