"""What a plain install declares, against what the source imports."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
TEXT = (ROOT / "pyproject.toml").read_text("utf-8")
PROJECT = tomllib.loads(TEXT)["project"]
REQUIRED = {Requirement(line).name: line for line in PROJECT["dependencies"]}
#: Imported only when the user asks for what an extra provides.
OPTIONAL = {"distributed", "dask", "spacy"}


def imported_distributions():
    modules = set()
    for path in (ROOT / "src").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                modules |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module.partition(".")[0])
    modules -= {*sys.stdlib_module_names, "unprofile", *OPTIONAL}
    owners = packages_distributions()
    return {canonicalize_name(owners.get(module, [module])[0]) for module in modules}


def test_each_import_is_declared_and_each_other_dependency_explained():
    imported = imported_distributions()
    assert imported - REQUIRED.keys() == set()
    unexplained = {name for name, line in REQUIRED.items() if f'"{line}", #' not in TEXT}
    assert unexplained - imported == set()


def test_gensim_does_not_block_an_install_that_it_has_no_wheel_for():
    marker = Requirement(REQUIRED["gensim"]).marker
    assert [marker.evaluate({"python_version": v}) for v in ("3.13", "3.14")] == [True, False]
