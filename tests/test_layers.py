"""Imports point one way, in whatever form they are written."""

import ast
import re
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

from unprofile.user_code import ENTRY_POINT_GROUP

SOURCE = Path(__file__).parents[1] / "src"
LAYERS = [
    "errors", "extras", "notices", "publish", "user_code", "text", "options", "result", "models",
    "facts", "profiles", "methods", "research", "registry", "hiding", "rewriter", "columns",
    "tables", "fitting", "run", "folds", "withholding", "audit", "compare", "release", "web",
    "cli", "__main__",
]  # fmt: skip
#: The audit judges any tool's output, so it knows no method.
KEPT_FROM_AUDIT = {"methods", "research", "registry", "hiding", "rewriter", "fitting", "run"}
IMPORTERS = ("import_module", "__import__")
MODULES = {
    ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in SOURCE.rglob("*.py")
}


def imported(code, package):
    """Our modules that the code imports: at any depth, relatively, or by a name in a string."""
    names = set()
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                if f"{base}.{alias.name}" in MODULES:
                    names.add(f"{base}.{alias.name}")
                elif alias.name != "__version__":
                    names.add(base)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(IMPORTERS):
            given = [*node.args, *(keyword.value for keyword in node.keywords)]
            if isinstance(given[0], ast.Constant):
                anchor = getattr(given[-1], "value", package) if len(given) > 1 else package
                names.add(resolve_name(given[0].value, anchor))
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            dotted = re.fullmatch(r"(unprofile(?:\.\w+)+)(?:[.:]\w*)?", node.value)
            # The group of entry points is spelt like a module.
            if dotted and (node.value, package) != (ENTRY_POINT_GROUP, "unprofile"):
                names.add(dotted[1])
    return names & MODULES.keys()


IMPORTS = {
    name: imported(
        path.read_text("utf-8"), name if path.stem == "__init__" else name.rpartition(".")[0]
    )
    - {name}
    for name, path in MODULES.items()
}


@pytest.mark.parametrize(
    "code",
    [
        "import unprofile.web.app",
        "import unprofile.web.app as app",
        "from unprofile.web import app",
        "from ..web.app import create_app",
        "from ..web import app",
        "def late():\n    from unprofile.web.app import create_app",
        "from unprofile.web.app import *",
        "if TYPE_CHECKING:\n    from unprofile.web.app import create_app",
        "import_module('unprofile.web.app')",
        "importlib.import_module('.app', package='unprofile.web')",
        "import_module('..web.app', __package__)",
        "__import__('unprofile.web.app')",
    ],
)
def test_every_form_of_import_is_seen(code):
    assert "unprofile.web.app" in imported(code, "unprofile.text")


@pytest.mark.parametrize(
    "code",
    [
        "import unprofile",
        "from unprofile import fit",
        "from .. import *",
        "__import__('unprofile')",
    ],
)
def test_importing_the_whole_package_is_seen(code):
    assert imported(code, "unprofile.text") == {"unprofile"}


def test_imports_point_one_way():
    def layer(name):
        # The package itself gathers the public names, so only the shells may import it.
        return name.split(".")[1] if "." in name else "web"

    wrong = [
        f"{name} imports {used}"
        for name, uses in IMPORTS.items()
        for used in uses
        if LAYERS.index(layer(used)) > LAYERS.index(layer(name))
        or (layer(name) == "audit" and layer(used) in KEPT_FROM_AUDIT)
    ]
    assert wrong == []


def test_the_papers_systems_are_reached_only_by_their_names_in_the_registry():
    apart = "unprofile.research"
    users = {
        name
        for name, uses in IMPORTS.items()
        if not name.startswith(apart) and any(used.startswith(apart) for used in uses)
    }
    assert users == {"unprofile.registry"}
    nodes = ast.walk(ast.parse(MODULES["unprofile.registry"].read_text("utf-8")))
    statements = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    assert not any("research" in ast.unparse(statement) for statement in statements)


def test_no_modules_import_each_other():
    assert len(list(TopologicalSorter(IMPORTS).static_order())) == len(MODULES)
