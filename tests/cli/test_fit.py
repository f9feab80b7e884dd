import shlex
from pathlib import Path

from typer.testing import CliRunner

from unprofile.cli.app import app


def test_fit_then_rewrite_with_and_without_labels(tmp_path, monkeypatch, caplog):
    def run(line):
        return CliRunner().invoke(app, shlex.split(line), catch_exceptions=False).stdout

    monkeypatch.chdir(tmp_path)
    rows = [f"We had ale there.;1;p{n}\nWe had tea there.;2;q{n}\n" for n in range(8)]
    Path("posts.csv").write_text("Post;Side;Who\n" + "".join(rows))
    assert run("fit posts.csv --attribute side --author who -m random --seed 1 -o made") == ""

    run("rewrite posts.csv -m removal --profile made -o blind.csv")
    assert Path("blind.csv").read_text().count("We had there.") == 16
    assert "raises the leak" not in caplog.text
    run("rewrite posts.csv -m random --profile made --label-column side -o read.csv")
    assert "We had tea there.;1;p0\nWe had ale there.;2;q0" in Path("read.csv").read_text()
    assert "raises the leak" in caplog.text
