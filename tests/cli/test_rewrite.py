import dataclasses
import io
import os
import pty
import subprocess
import sys

import pytest

from unprofile import Options
from unprofile.cli.app import main
from unprofile.run.summary import Summary

LOUD, CALM = "The soup was cold!!!", "The soup was cold."


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["unprofile", *arguments])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as caught:
            main()
        return caught.value.code, *capsys.readouterr()

    return run


def test_a_text_goes_to_standard_output_and_the_count_to_standard_error(command):
    status, out, err = command("rewrite", "-m", "plain", "--text", f"{LOUD}\n\n{LOUD}")
    assert (status, out) == (0, f"{CALM}\n\n{CALM}\n")
    assert err.startswith("1 row: 1 rewritten, 0 fell back, 0 unchanged, 0 skipped.\n")


@pytest.mark.parametrize(
    "layout",
    ["<>\n<>\n", '{"n": 1.50, "text": "<>"}\n', "id,text\n007,<>\n", "id\tbody\n1\t<>\n", ""],
)
def test_standard_input_keeps_its_format(command, layout):
    status, out, _ = command("rewrite", "-m", "plain", stdin=layout.replace("<>", LOUD))
    assert (status, out) == (0, layout.replace("<>", CALM))


def test_every_option_has_a_flag(command, monkeypatch):
    seen = []
    summary = Summary(fallback=2, details={"translator": "tiny"})
    monkeypatch.setattr(
        "unprofile.run.rewrite.carry_out", lambda order, *_: seen.append(order.options) or summary
    )
    flags = (
        "--method plain,backtranslate --profile p --strength light --seed 3 --mask url "
        "--pivot es,fr --translator t --beam 2 --no-verify --on-failure keep --word-list a=b "
        "--keep phone --vectors v --synsem-vectors s --threshold 0.5 "
        "--mask-as general --terms t --find-names --check-meaning --llm m --llm-url u "
        "--llm-remote --llm-timeout 9 --llm-prompt p --llm-tries 2"
    )
    _, _, err = command("rewrite", "--text", "x", *flags.split())
    names = [field.name for field in dataclasses.fields(Options)]
    assert [name for name in names if getattr(seen[0], name) == getattr(Options(), name)] == []
    assert "2 fell back" in err and "Translator: tiny" in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.csv"], "There is no file absent.csv"),
        (["a.csv", "--text", "x"], "Choose one"),
        (["--text", "x", "--method", "magic"], "Unknown method"),
        (["--text", "x", "--resume"], "Name it with -o"),
        (["--text", "x", "--flagged", "hide"], "keep, blank, drop"),
        (["--encoding", "elvish"], "Unknown encoding"),
        (["--format", "doc"], "Unknown format"),
    ],
)
def test_a_wrong_call_exits_with_2(command, arguments, message):
    status, out, err = command("rewrite", *arguments)
    assert (status, out) == (2, "")
    assert message in err


def test_review_from_the_command_line(command, tmp_path):
    (tmp_path / "in.csv").write_text(f"id,text\n1,{LOUD}\n2,{CALM}\n")
    logged = ("--log", "log.csv", "--flag", "unchanged")
    assert command("rewrite", "in.csv", "-o", "out.csv", "-m", "plain", *logged)[0] == 0
    assert command("review", "export", "in.csv", "out.csv", *logged, "-o", "s.csv")[0] == 0
    sheet = tmp_path / "s.csv"
    sheet.write_text(sheet.read_text().replace(f"{CALM},,", "Cold soup.,,"))
    assert "1 corrected" in command("review", "merge", "out.csv", "s.csv", "-o", "final.csv")[2]
    assert (tmp_path / "final.csv").read_text() == f"id,text\n1,{CALM}\n2,Cold soup.\n"


def test_a_terminal_gets_a_bar_and_a_coloured_diff_with_no_escapes_from_the_text(tmp_path):
    (tmp_path / "in.csv").write_text(f"id,text\n1,\x1b]0;title\x07 {LOUD}\n")
    ours, theirs = pty.openpty()
    arguments = [
        sys.executable,
        "-m",
        "unprofile",
        "rewrite",
        "in.csv",
        "-o",
        "o.csv",
        "-m",
        "plain",
    ]
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": ""}
    process = subprocess.Popen(arguments, cwd=tmp_path, stderr=theirs, env=environment)
    os.close(theirs)
    shown = b""
    while b"skipped" not in shown:
        shown += os.read(ours, 4096)
    assert process.wait() == 0
    os.close(ours)
    assert b"of 1 rows" in shown and b"31m!!!" in shown and b"\x1b]0;" not in shown
