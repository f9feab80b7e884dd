"""What each kind of install declares, against what the source imports."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from unprofile.extras import MODULES

ROOT = Path(__file__).parents[1]
TEXT = (ROOT / "pyproject.toml").read_text("utf-8")
PROJECT = tomllib.loads(TEXT)["project"]
EXTRAS = PROJECT["optional-dependencies"]
OWNERS = packages_distributions() | {"phonenumbers": ["phonenumberslite"], "google": ["protobuf"]}
#: Imported only when the user asks for what an extra provides.
OPTIONAL = {"distributed", "dask", "spacy", *MODULES["research"], "gensim"}
#: Loaded only after a check that their extra is installed.
BEHIND_A_CHECK = ("research/trained/", "models/translation/export.py", "run/cluster.py")
TREES = {
    path.relative_to(ROOT / "src/unprofile").as_posix(): ast.parse(path.read_text("utf-8"))
    for path in (ROOT / "src").rglob("*.py")
}


def imported_by(nodes):
    modules = set()
    for node in nodes:
        if isinstance(node, ast.Import):
            modules |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            modules.add(node.module.partition(".")[0])
    return modules - {*sys.stdlib_module_names, "unprofile"}


def distributions_of(modules):
    tops = (module.partition(".")[0] for module in modules)
    return {canonicalize_name(OWNERS.get(top, [top])[0]) for top in tops}


def test_each_import_is_declared_and_each_other_dependency_explained():
    required = {Requirement(line).name: line for line in PROJECT["dependencies"]}
    nodes = (node for tree in TREES.values() for node in ast.walk(tree))
    imported = distributions_of(imported_by(nodes) - OPTIONAL)
    assert imported - required.keys() == set()
    unexplained = {name for name, line in required.items() if f'"{line}", #' not in TEXT}
    assert unexplained - imported == set()


def test_a_plain_install_can_import_every_module_that_it_uses():
    needy = [name for name, tree in TREES.items() if imported_by(tree.body) & OPTIONAL]
    assert [name for name in needy if not name.startswith(BEHIND_A_CHECK)] == []


def test_the_check_for_an_extra_looks_for_all_that_it_installs():
    def installed(extra):
        needs = map(Requirement, EXTRAS[extra])
        return {need.name for need in needs if not need.marker or need.marker.evaluate()}

    assert distributions_of(MODULES["translate"]) == installed("translate")
    both = (installed("translate") | installed("research")) - {"unprofile"}
    assert distributions_of(MODULES["research"]) == both


def test_gensim_does_not_block_an_install_that_it_has_no_wheel_for():
    (marker,) = (Requirement(line).marker for line in EXTRAS["research"] if "gensim" in line)
    assert [marker.evaluate({"python_version": v}) for v in ("3.13", "3.14")] == [True, False]
