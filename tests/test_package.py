"""The package as users get it: built, installed elsewhere, and quick to start."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def run(*command, **keywords):
    done = subprocess.run(command, capture_output=True, text=True, **keywords)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_help_imports_no_heavy_library():
    code = "import sys, unprofile.cli.app; print(*sys.modules)"
    loaded = set(run(sys.executable, "-c", code).split())
    heavy = {"numpy", "torch", "transformers", "ctranslate2", "sklearn", "fastapi", "pyarrow"}
    assert not loaded & heavy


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
    code = "import unprofile as u; print(u.__file__, u.rewrite('thx, my wife has asthma!').text)"
    environment = os.environ | {"PYTHONPATH": site}
    output = run(sys.executable, "-c", code, cwd=tmp_path, env=environment)
    assert output.startswith(str(site))
    assert output.endswith("Thanks, my partner has a health problem.\n")
    flags = ["rewrite", "--text", "My son has asthma.", "--method", "none", "--mask", "all"]
    output = run(sys.executable, "-m", "unprofile", *flags, cwd=tmp_path, env=environment)
    assert output == "My [family] has [health].\n"
    for data in ("web/static/index.html", "audit/report/templates", "py.typed"):
        assert (site / "unprofile" / data).exists()
