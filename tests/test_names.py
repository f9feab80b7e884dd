"""Each class has a name of its own, and each public parameter is explained."""

import ast
import inspect
import pkgutil
import re
from collections import Counter
from enum import Enum
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[1] / "src"
PACKAGES = ["", ".audit", ".compare", ".release", ".run", ".tables"]
PUBLIC = [
    *(
        f"unprofile{package}.{name}"
        for package in PACKAGES
        for name in pkgutil.resolve_name(f"unprofile{package}").__all__
    ),
    "unprofile.audit.report.Report.to_dict",
    "unprofile.audit.report.Report.to_html",
    "unprofile.audit.report.Report.to_json",
    "unprofile.compare.comparison.Comparison.save_plot",
    "unprofile.facts.policy.Policy.of",
    "unprofile.profiles.corpus.Corpus",
    "unprofile.release.plan.plan_release",
]


def test_no_class_name_is_used_twice():
    nodes = (
        node for path in SOURCE.rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))
    )
    uses = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in uses.items() if count > 1] == []


def callables(value):
    """A function, or a class and its public methods. A member of an enum is never constructed."""
    if not inspect.isclass(value):
        return [value]
    names = [name for name in vars(value) if name == "__call__" or not name.startswith("_")]
    methods = filter(inspect.isroutine, (getattr(value, name) for name in names))
    return [*methods] if issubclass(value, Enum) else [value, *methods]


@pytest.mark.parametrize("name", PUBLIC)
def test_a_docstring_explains_each_parameter_and_no_other(name):
    for each in callables(pkgutil.resolve_name(name)):
        # An error's arguments are explained once, in the class that it inherits them from.
        owners = each.__mro__ if inspect.isclass(each) else [each]
        parts = (inspect.cleandoc(owner.__doc__ or "").partition("Args:\n")[2] for owner in owners)
        explained = re.findall(r"^    \**(\w+): \S", "\n".join(parts), re.MULTILINE)
        assert explained == [p for p in inspect.signature(each).parameters if p != "self"], each
