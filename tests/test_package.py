"""The package as users get it. `.ci/bare-wheel` runs the wheel without the extras."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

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


def test_the_wheel_holds_its_data_and_the_notices_of_that_data(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    package = zipfile.Path(wheel, "unprofile/")
    for data in ("web/static/index.html", "audit/report/templates/report.html", "py.typed"):
        assert (package / data).exists()
    (notices,) = (path / "licenses" for path in zipfile.Path(wheel).iterdir() if "-" in path.name)
    notice = (notices / "NOTICE").read_text("utf-8")
    sections = {part.split()[0]: part for part in notice.split("\n\n")}
    # A list that a tool made from other people's data says so at its top.
    made = {
        path.relative_to(ROOT / "src/unprofile").as_posix()
        for path in (ROOT / "src").rglob("data/*.txt")
        if "Made by tools/" in path.read_text("utf-8")[:300]
    }
    credits = {
        "models/tagger_weights/": ["MiniLM", "Faker", "GeoNames", "GoEmotions", "WNUT", "CAPID"],
        "facts/data/gazetteer.txt": ["GeoNames", "WordNet"],
        "text/data/names.txt": ["WordNet", "bert-base-cased", "roberta-base"],
        "text/data/word_classes.txt": ["Brill", "Gimpel"],
    }
    assert made <= credits.keys()
    for path, sources in credits.items():
        assert (package / path).exists()
        assert [source for source in sources if source not in sections[path]] == []
    for licence in {"LICENSE", *re.findall(r"licenses/\S+\.txt", notice)}:
        assert "copyright notice" in (notices / licence).read_text("utf-8")


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a git checkout")
def test_an_install_from_git_has_its_weights_and_needs_no_clone_for_an_extra(tmp_path):
    site, url = tmp_path / "site", f"git+{ROOT.as_uri()}"
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation"]
    run(*pip, "--no-compile", "--target", site, url)
    code = (
        "import unprofile as u; from unprofile.extras import require_extra\n"
        "print(u.__file__, u.rewrite('my wife has asthma!', method='plain').text)\n"
        "try: require_extra('translate', 'It', 'absent')\n"
        "except u.ModelError as error: print(error)"
    )
    output = run(sys.executable, "-c", code, cwd=tmp_path, env=os.environ | {"PYTHONPATH": site})
    assert output.startswith(str(site))
    assert "My partner has a health problem.\n" in output
    assert output.endswith(" -m pip install 'unprofile[translate]'\n")
