"""Print what the installed unprofile offers its callers, one fact a line.

`surface.txt` is this script's output for the release. A later version must print every line of it.
"""

import enum
import inspect
import pkgutil
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx2
import typer.main

import unprofile
from unprofile.cli.app import app

MODULES_WITH_ALL = ["", ".audit", ".compare", ".methods.checks", ".run", ".tables"]
NAMED_IN_THE_DOCS = ["unprofile.profiles.corpus:Corpus", "unprofile.text.spans:find_spans"]
#: Ends a line that states a demand on the caller. These may go, and no new one may come.
REQUIRED = " is required"


def command_facts(command, name):
    yield f"command {name}"
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for parameter in command.params:
        if parameter in arguments:
            spellings = [f"argument {arguments.index(parameter) + 1}"]
        else:
            spellings = parameter.opts + parameter.secondary_opts
        values = 0 if getattr(parameter, "is_flag", False) else parameter.nargs
        for spelling in spellings:
            yield f"command {name}: {spelling} takes {'many' if values < 0 else values}"
            if parameter.multiple:
                yield f"command {name}: {spelling} is repeatable"
            if parameter.envvar:
                yield f"command {name}: {spelling} reads {parameter.envvar}"
        if parameter.required:
            yield f"command {name}: {max(spellings, key=len)}{REQUIRED}"
    for spelling in command.context_settings.get("help_option_names", ()):
        yield f"command {name}: {spelling} takes 0"
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from command_facts(subcommand, f"{name} {word}")


def python_facts():
    names = list(NAMED_IN_THE_DOCS)
    for module in (f"unprofile{suffix}" for suffix in MODULES_WITH_ALL):
        names += [f"{module}:{name}" for name in pkgutil.resolve_name(module).__all__]
    for name in names:
        value, name = pkgutil.resolve_name(name), name.replace(":", ".")
        yield f"python {name}"
        if inspect.isclass(value):
            yield from class_facts(value, name)
        elif callable(value):
            yield from parameter_facts(value, name)
        else:
            yield from (f"python {name}: holds {item}" for item in value)


def class_facts(kind, name):
    if issubclass(kind, enum.Enum):
        yield from (f"python {name}: {member.name} is {member.value}" for member in kind)
    elif issubclass(kind, Exception):
        yield from (f"python {name}: is caught as {base.__name__}" for base in kind.__mro__[1:-2])
        yield f"python {name}: exits with {kind('cause').exit_status}"
    else:
        yield from parameter_facts(kind, name)
        for member in sorted({*dir(kind), *getattr(kind, "__dataclass_fields__", ())}):
            value = getattr(kind, member, None)
            if member.startswith("_") and member != "__len__":
                continue
            yield f"python {name}.{member}"
            if inspect.isfunction(value) or inspect.ismethod(value):
                yield from parameter_facts(value, f"{name}.{member}")


def parameter_facts(function, name):
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for position, parameter in enumerate(parameters, 1):
        if parameter.kind in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL):
            yield f"python {name}: takes {parameter.kind.description} arguments"
            continue
        if parameter.kind != parameter.KEYWORD_ONLY:
            yield f"python {name}: {parameter.name} is in position {position}"
        if parameter.kind != parameter.POSITIONAL_ONLY:
            yield f"python {name}: {parameter.name} is a keyword"
        if parameter.default is parameter.empty:
            yield f"python {name}: {parameter.name}{REQUIRED}"


def variable_facts():
    for path in Path(unprofile.__file__).parent.rglob("*.py"):
        for name in re.findall(r'"(UNPROFILE_[A-Z_]+)"', path.read_text(encoding="utf-8")):
            yield f"variable {name}"


@contextmanager
def serving(method="plain"):
    """The address of `unprofile serve`, started as a user starts it."""
    command = [sys.executable, "-m", "unprofile", "serve", "--port", "0"]
    command += ["--method", method, "--no-names"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, text=True, **pipes) as server:
        try:
            addresses = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in server.stdout)
            yield next(filter(None, addresses)).group()
        finally:
            server.kill()


def route_facts():
    with serving() as address:
        schema = httpx2.get(f"{address}/openapi.json", trust_env=False).json()
    for path, operations in schema["paths"].items():
        for verb, operation in operations.items():
            name = f"route {verb.upper()} {path}"
            yield name
            yield from (f"{name}: may answer {status}" for status in operation["responses"])
            bodies = {"takes": operation.get("requestBody"), "gives": operation["responses"]["200"]}
            for direction, body in bodies.items():
                layout = body["content"]["application/json"]["schema"] if body else {}
                for field, required in json_fields(layout, schema["components"]["schemas"]):
                    yield f"{name}: {direction} {field}"
                    if required and direction == "takes":
                        yield f"{name}: {field}{REQUIRED}"


def json_fields(layout, components, prefix=""):
    """The path of every field below a JSON schema, and whether the field is required."""
    if "$ref" in layout:
        layout = components[layout["$ref"].rpartition("/")[2]]
    for part in [*layout.get("anyOf", ()), *filter(None, [layout.get("items")])]:
        yield from json_fields(part, components, prefix)
    for field, inner in layout.get("properties", {}).items():
        yield prefix + field, field in layout.get("required", ())
        yield from json_fields(inner, components, f"{prefix}{field}.")


if __name__ == "__main__":
    commands = command_facts(typer.main.get_command(app), "unprofile")
    print(*sorted({*commands, *python_facts(), *variable_facts(), *route_facts()}), sep="\n")
