import importlib
import json
import shutil
import subprocess
import sys

import pytest

from benchmarks.__main__ import ROOT, summaries

NEW = '''"""Counts to three."""

from benchmarks.common.figures import report


def main(arguments):
    report("count", 3, low=4)
'''


@pytest.fixture
def run(tmp_path):
    """The command, in a copy whose only speed benchmark is one new file."""
    left_out = shutil.ignore_patterns("out", "speed", "__pycache__")
    shutil.copytree(ROOT, tmp_path / "benchmarks", ignore=left_out)
    (tmp_path / "benchmarks/speed").mkdir()
    (tmp_path / "benchmarks/speed/new.py").write_text(NEW)
    return lambda *words: subprocess.run(
        [sys.executable, "-m", "benchmarks", *words], cwd=tmp_path, capture_output=True, text=True
    )


@pytest.mark.parametrize("name", summaries())
def test_every_benchmark_loads_and_says_what_it_is(name):
    assert callable(importlib.import_module(f"benchmarks.{name.replace('/', '.')}").main)
    assert summaries()[name]


def test_a_new_file_is_listed_and_run_with_its_group(run, tmp_path):
    assert "Counts to three." in run().stdout
    done = run("speed")
    assert done.returncode == 3 and "MISSED" in done.stdout
    saved = json.loads((tmp_path / "benchmarks/out/figures/speed/new.json").read_text())
    assert saved["figures"] == [{"name": "count", "value": 3, "target": "≥ 4", "met": False}]


def test_a_trial_is_kept_apart_and_has_no_target_to_miss(run, tmp_path):
    assert run("speed/new", "--trial").returncode == 0
    assert [path.name for path in (tmp_path / "benchmarks/out").iterdir()] == ["trial"]


@pytest.mark.parametrize(
    "words, cause",
    [(["nothing"], "no benchmark 'nothing'"), (["quality/verdicts", "."], "needs DATA/reddit")],
)
def test_a_wrong_call_is_explained(run, words, cause):
    done = run(*words)
    assert done.returncode == 2 and cause in done.stderr and "Traceback" not in done.stderr
