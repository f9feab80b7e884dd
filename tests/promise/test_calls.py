"""What no signature shows of release 0.1.0: exit statuses, option values and variables' effects."""

import subprocess
import sys
from pathlib import Path

import pytest

from unprofile import Options
from unprofile.release import release
from unprofile.tables.table import read_table

METHODS = """
    neutral plain backtranslate random removal sim sim50 sim60 sim70 glove glove-task word2vec
    word2vec-task cae bst unmt dls tag-gen adv smdsp
"""
VALUES = {
    "strength": ["light", "standard", "strong"],
    "on_failure": ["plain", "keep", "blank", "error"],
    "mask": ["email", "handle", "phone", "url", "name"],
    "keep": ["email", "handle", "phone"],
}


def test_every_method_is_still_offered(command):
    status, _, message = command("rewrite", "--text", "Hello.", "--method", "no-such-method")
    assert status == 2
    assert set(METHODS.split()) <= {word.strip(".,") for word in message.split()}


@pytest.mark.parametrize("name", VALUES)
def test_every_value_of_an_option_is_still_accepted(name):
    for value in VALUES[name]:
        assert value in getattr(Options(**{name: value}), name)


def test_a_release_of_one_path_with_one_name_for_each_role(tmp_path):
    rows = [f"writer {n},Day {n} was wet.,{n % 3},fine" for n in range(12)]
    (table := tmp_path / "posts.csv").write_text("\n".join(["who,text,stars,extra", *rows]))
    roles = {"author": "who", "column": "text", "drop": "extra", "keep_columns": "stars"}
    release(str(table), str(tmp_path / "out"), method="plain", neural=False, **roles)
    public = {path.name for path in (tmp_path / "out/public").iterdir()}
    assert public >= {"posts.csv", "report.html", "statement.md"}
    assert read_table(tmp_path / "out/public/posts.csv").columns == ["who", "text", "stars"]


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("--version", 0),
        ("rewrite --method plain --text Hello", 0),
        ("rewrite --no-such-flag", 2),
        ("rewrite --method plain missing.csv", 2),
    ],
)
def test_exit_status(command, arguments, status):
    assert command(*arguments.split())[0] == status


def test_a_leak_above_the_threshold_exits_with_3(command):
    rows = [
        f"Day {n} of my {hobby} course.,{hobby}" for n in range(20) for hobby in ("art", "golf")
    ]
    Path("posts.csv").write_text("\n".join(["text,group", *rows]))
    audit = ["audit", "posts.csv", "posts.csv", "--attribute", "group", "--no-neural"]
    assert command(*audit, "--fail-above", 60)[0] == 3


def test_an_unwritable_cache_exits_with_1_and_is_named(command, monkeypatch, tmp_path):
    (tmp_path / "a-file").touch()
    monkeypatch.setenv("UNPROFILE_CACHE", str(tmp_path / "a-file"))
    status, _, message = command("rewrite", "--text", "The soup was very nice.")
    assert status == 1
    assert "a-file" in message


@pytest.mark.parametrize("variable", ["UNPROFILE_DEVICE", "UNPROFILE_THREADS"])
def test_a_variable_of_the_models_is_read(monkeypatch, variable):
    monkeypatch.setenv(variable, "nonsense")
    # In this process, another test may have loaded the model already.
    call = [sys.executable, "-m", "unprofile", "rewrite", "--text", "The soup was very nice."]
    done = subprocess.run(call, capture_output=True, text=True)
    assert done.returncode == 2
    assert variable in done.stderr
