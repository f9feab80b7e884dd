"""Print what the installed unprofile offers its callers, one fact a line.

`surface.txt` is this script's output at commit 5b2e77d, whose docs and `--help` make the promise.
A later version must print every line of it.
"""

import inspect
import pkgutil
import re
import subprocess
import sys
import typing
from contextlib import contextmanager
from pathlib import Path

import httpx2
import typer.main

import unprofile
from unprofile.cli.app import app

#: What the release's docs call, with the parameters that neither they nor a flag show.
CALLED = {
    "unprofile.rewrite": "",
    "unprofile.rewrite_column": "",
    "unprofile.Rewriter": "",
    "unprofile.Options": "",
    "unprofile.fit": "progress",
    "unprofile.audit.audit": "",
    "unprofile.audit.export_sheets": "",
    "unprofile.audit.score_sheets": "",
    "unprofile.compare.compare": "",
    "unprofile.profiles.corpus.Corpus": "",
    "unprofile.release.balance": "progress",
    "unprofile.release.release": "on_plan progress word",
    "unprofile.run.rewrite_file": "executor on_change on_fact rewriter",
    "unprofile.tables.Reading": "dropped expected",
}
#: The function that takes the further keywords of a call.
PASSED_ON = {"unprofile.release.release": "unprofile.release.plan.plan_release"}
#: The members that those docs show, of a class or of what a call returns.
READ = {
    "unprofile.Edit": "start end before after reason",
    "unprofile.Fact": "start end text kind",
    "unprofile.Rewrite": "text status reason edits remains",
    "unprofile.Rewriter": "__call__",
    "unprofile.Status": "REWRITTEN FALLBACK UNCHANGED SKIPPED",
    "unprofile.audit.audit()": "verdict upper_bound warnings to_dict to_json to_html",
    "unprofile.compare.compare()": "to_dict to_json save_plot",
    "unprofile.release.balance()": "kept",
    "unprofile.run.rewrite_file()": "rows unchanged warnings",
}
RAISED = [
    "unprofile.InputError",
    "unprofile.ModelError",
    "unprofile.UnprofileError",
    "unprofile.run.Cancelled",
]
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
            if values < 0:
                yield f"command {name}: {spelling} takes 1"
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
    for name, hidden in CALLED.items():
        value = pkgutil.resolve_name(name)
        facts = [f"python {name}", *parameter_facts(value, name)]
        if name in PASSED_ON:
            passed = parameter_facts(pkgutil.resolve_name(PASSED_ON[name]), name)
            facts += [fact for fact in passed if fact.endswith(" is a keyword")]
        yield from (fact for fact in facts if set(fact.split()).isdisjoint(hidden.split()))
    for name, members in READ.items():
        kind = pkgutil.resolve_name(name.removesuffix("()"))
        if name.endswith("()"):
            kind = typing.get_type_hints(kind)["return"]
        yield f"python {name}"
        for member in {*dir(kind), *getattr(kind, "__dataclass_fields__", ())} & {*members.split()}:
            yield f"python {name}.{member}"
            if inspect.isfunction(method := getattr(kind, member, None)):
                yield from parameter_facts(method, f"{name}.{member}")
    yield from (f"python unprofile.Status: has {status.value}" for status in unprofile.Status)
    for name in RAISED:
        error = pkgutil.resolve_name(name)()
        yield f"python {name}: exits with {error.exit_status}"
        yield from (f"python {name}.{part}" for part in ("cause", "fix") if hasattr(error, part))
        if isinstance(error, unprofile.UnprofileError):
            yield f"python {name}: is caught as UnprofileError"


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
