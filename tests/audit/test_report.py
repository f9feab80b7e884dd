import json
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
from typer.testing import CliRunner

from unprofile import InputError
from unprofile.audit import Report, audit
from unprofile.audit.report.plot import save_privacy_utility
from unprofile.cli.app import app

MARKUP = "<script>alert(1)</script><img src=x> $\\frac$ [/bold] {{ 7 * 7 }} \x1b[2J"


def elements(page):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(page)
    return found


@pytest.fixture
def command(posts, scrub, save):
    rows = posts(200, leak=0.7)
    texts = [new if i % 8 < 2 else rows[i]["text"] for i, new in enumerate(scrub(rows))]
    start = ["audit", save("a.jsonl", rows), save("b.jsonl", texts), "--no-neural"]

    def run(*arguments):
        return CliRunner().invoke(app, [*start, *map(str, arguments)], catch_exceptions=False)

    run.words = {word for row in rows for word in row["text"].split()[1:]}
    return run


def test_the_command_prints_a_table_and_writes_json_and_a_page(command, tmp_path):
    outputs = ["--json", tmp_path / "r.json", "--html", tmp_path / "r.html"]
    result = command("--attribute", "label", "--task", "topic", *outputs)
    found, page = json.loads(outputs[1].read_text()), outputs[3].read_text("utf-8")
    assert (result.exit_code, found["format"]) == (0, 1)
    assert result.stdout.startswith(f"Verdict: {found['verdict']}\n{found['headline']}\n")
    for condition in ("original", "frozen", "retrained"):
        score = found["attribute"][condition]
        assert {"balanced_accuracy", "interval", "f1", "auc", "recall", "signature"} <= set(score)
        assert f"{score['balanced_accuracy']:.1f}" in result.stdout
        assert f"{score['balanced_accuracy']:.1f}%" in page
    assert {"svg", "del"} <= {tag for tag, _ in elements(page)}
    assert "zzyzx" in page
    links = [v for _, a in elements(page) for k, v in a.items() if k.endswith(("src", "href"))]
    assert all(link.startswith("#") for link in links)


def test_no_text_leaves_out_every_word_of_the_rows(command, tmp_path):
    outputs = ["--json", tmp_path / "r.json", "--html", tmp_path / "r.html"]
    result = command("--attribute", "label", "--no-text", *outputs)
    for output in (result.stdout, outputs[1].read_text(), outputs[3].read_text("utf-8")):
        assert command.words.isdisjoint(re.findall(r"\w+", output))


def test_the_gate_uses_the_upper_bound_and_still_writes_the_report(command, tmp_path):
    path = tmp_path / "r.json"
    assert command("--attribute", "label", "--fail-above", 50, "--json", path).exit_code == 3
    found = json.loads(path.read_text())
    assert found["upper_bound"] > found["attribute"]["strongest"]["balanced_accuracy"] + 1
    for margin, status in ((-0.5, 3), (0.5, 0)):
        limit = found["upper_bound"] + margin
        assert command("--attribute", "label", "--fail-above", limit).exit_code == status


def test_wrong_calls_are_refused_and_nothing_is_overwritten(command, tmp_path):
    original = Path(tmp_path, "a.jsonl").read_bytes()
    for arguments in (
        ["--attribute", "label", "--fail-above", 0.6],
        ["--attribute", "label", "--fail-above", "nan"],
        ["--json", tmp_path / "a.jsonl"],
        ["--json", tmp_path / "r", "--html", tmp_path / "r"],
        ["--attribute", "missing", "--json", tmp_path / "r.json"],
    ):
        with pytest.raises(InputError):
            command(*arguments)
    assert Path(tmp_path, "a.jsonl").read_bytes() == original
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.jsonl", "b.jsonl"]


def test_texts_labels_and_column_names_stay_text(posts):
    rows = [
        {"text": f"{MARKUP} {r['text']} \ud83d", MARKUP: r["label"] + MARKUP} for r in posts(60)
    ]
    report = audit(rows, [row["text"] + MARKUP for row in rows], attribute=MARKUP, neural=False)
    page = report.to_html()
    assert not {"script", "img"} & {tag for tag, _ in elements(page)}
    assert "{{ 7 * 7 }}" in page.encode().decode()
    assert "[/bold]" in str(report)
    assert "\x1b" not in str(report)


def test_a_page_without_labels_says_that_privacy_was_not_measured():
    page = audit(["Ask my wife."], ["Ask my wife, please."], neural=False).to_html()
    assert "Stated facts remain" in page
    assert "what style and subject give away was not measured" in page
    assert "Tell: family" in page


def test_several_methods_share_one_plot(posts, scrub, tmp_path):
    rows = posts(40)
    reports = {
        name: audit(rows, texts, attribute="label", task="topic", neural=False).results
        for name, texts in {"scrubbed": scrub(rows), "copied": rows}.items()
    }
    for kind in ("png", "svg"):
        save_privacy_utility(reports, "label", tmp_path / f"plot.{kind}")
    assert all(name in (tmp_path / "plot.svg").read_text() for name in reports)
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_the_typed_results_and_the_json_hold_the_same(posts, scrub):
    rows = posts(100)
    report = audit(rows, rows, attribute="label", neural=False)
    data = json.loads(report.to_json())
    assert report.results.attribute.retrained.f1 == data["attribute"]["retrained"]["f1"]
    assert "class" in data["attribute"]["leaking_words"][0]
    assert "edge_removed" not in data["attribute"]["original"]
    assert Report(data, scrub(rows), scrub(rows)).to_dict() == data
