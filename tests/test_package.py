"""The package as users get it: built, installed elsewhere, and quick to start."""

import ast
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = [
    {"errors", "notices"},
    {"text"},
    {"models"},
    {"profiles"},
    {"methods", "tables"},
    {"run", "audit"},
    {"compare"},
    {"web"},
    {"cli"},
]


def run(*command, **keywords):
    done = subprocess.run(command, capture_output=True, text=True, **keywords)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_help_imports_no_heavy_library():
    code = "import sys, unprofile.cli.app; print(*sys.modules)"
    loaded = set(run(sys.executable, "-c", code).split())
    heavy = {"numpy", "torch", "transformers", "ctranslate2", "sklearn", "fastapi", "pyarrow"}
    assert not loaded & heavy


def test_imports_point_one_way():
    rank = {name: level for level, names in enumerate(LAYERS) for name in names}
    wrong = []
    for path in (ROOT / "src/unprofile").glob("*/**/*.py"):
        own = path.relative_to(ROOT / "src/unprofile").parts[0]
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("unprofile."):
                used = node.module.split(".")[1]
                if rank[used] > rank[own] or (own, used) == ("audit", "methods"):
                    wrong.append(f"{path.name} imports {node.module}")
    assert wrong == []


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_runs_outside_the_checkout(source, tmp_path):
    pip = [sys.executable, "-m", "pip"]
    if source == "wheel":
        run(*pip, "wheel", "--no-deps", "--no-build-isolation", "-w", tmp_path, ROOT)
        (package,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("not a git checkout")
    site = tmp_path / "site"
    run(*pip, "install", "--no-deps", "--no-build-isolation", "--target", site, package)
    code = "import unprofile as u; print(u.__file__, u.rewrite('thx, my mom luvs tokyo!').text)"
    output = run(sys.executable, "-c", code, cwd=tmp_path, env=os.environ | {"PYTHONPATH": site})
    assert output.startswith(str(site))
    assert output.endswith("Thanks, my mother loves Tokyo.\n")
    for data in ("web/static/index.html", "audit/templates", "py.typed"):
        assert (site / "unprofile" / data).exists()
