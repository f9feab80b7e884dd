import json
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from unprofile import InputError, UnprofileError
from unprofile.cli.app import app
from unprofile.compare import compare


@pytest.fixture
def run(reviews, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my data.jsonl").write_text("".join(json.dumps(row) + "\n" for row in reviews))
    return lambda line: CliRunner().invoke(app, shlex.split(line), catch_exceptions=False).stdout


def test_the_table_the_plot_and_a_command_that_works(run):
    printed = run(
        "compare 'my data.jsonl' --attribute side --task mood -m plain -m removal -m sim "
        "--vectors missing.txt --label-reading --no-neural --json out.json --plot out.svg"
    )
    result = json.loads(Path("out.json").read_text())
    methods = {method["name"]: method for method in result["methods"]}
    assert result["recommended"] == "plain"
    assert methods["plain"]["audit"]["attribute"]["retrained"]["balanced_accuracy"] < 65
    assert methods["removal (reads label)"]["objection"] == "reads each row's label"
    assert "sim did not run: There are no word vectors" in printed
    assert "retrained" in printed
    assert "hiding of stated facts, but for those of removal, removal (reads label)." in printed
    assert "removal (reads label)" in Path("out.svg").read_text()
    assert "soup" not in printed + Path("out.json").read_text()

    run(printed.splitlines()[-1].strip().removeprefix("unprofile"))
    released = Path("my data-rewritten.jsonl").read_text()
    assert "soup" in released
    assert "!" not in released
    assert "north" not in released


def test_the_commands_for_a_fitted_method_work(run):
    printed = run("compare 'my data.jsonl' --attribute side -m neutral --sample 40 --no-neural")
    fit, rewrite = (line.strip().removeprefix("unprofile") for line in printed.splitlines()[-2:])
    assert "--profile profile --strength standard --author author" in rewrite
    run(fit)
    assert "neutral" in json.loads(Path("profile/profile.json").read_text())["methods"]


def test_a_seed_repeats_the_scores_and_stays_secret(reviews):
    first, second = (
        compare(reviews, ["side", "mood"], method="random", seed=987654321, neural=False)
        for _ in range(2)
    )
    assert first.to_dict()["methods"][0]["audit"] == second.to_dict()["methods"][0]["audit"]
    assert "987654321" not in first.to_json() + str(first)
    assert "How well mood is guessed" in str(first)
    assert first.recommended is None


@pytest.mark.parametrize(
    ("flags", "error", "message"),
    [
        ("--plot out.doc", InputError, "End its name"),
        ("--json 'my data.jsonl' --force", InputError, "never overwritten"),
        ("--sample 3", InputError, "too small"),
        ("--attribute author", InputError, "In the sample"),
        ("-m glove-task --json out.json", UnprofileError, "No method could run"),
    ],
)
def test_a_failure_is_explained_and_writes_nothing(run, flags, error, message):
    with pytest.raises(error, match=message):
        run(f"compare 'my data.jsonl' --attribute side {flags}")
    assert [path.name for path in Path().iterdir()] == ["my data.jsonl"]
