import html
import json
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
from typer.testing import CliRunner

from unprofile import InputError, Options
from unprofile.audit import audit
from unprofile.audit.report import Report
from unprofile.audit.report.plot import save_privacy_utility
from unprofile.audit.report.sentences import BY_FINDER
from unprofile.cli.app import app
from unprofile.facts.policy import Policy
from unprofile.text.fact import Fact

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
    result = command("--attribute", "label", "--task", "topic", "--with-text", *outputs)
    found, page = json.loads(outputs[1].read_text()), outputs[3].read_text("utf-8")
    assert (result.exit_code, found["format"]) == (0, 1)
    assert result.stdout.startswith(f"Verdict: {found['verdict']}\n{found['headline']}\n")
    for condition in ("original", "frozen", "retrained"):
        score = found["attribute"][condition]
        assert {"balanced_accuracy", "interval", "f1", "auc", "recall", "signature"} <= set(score)
        assert f"{score['balanced_accuracy']:.1f}" in result.stdout
        assert f"{score['balanced_accuracy']:.1f}%" in page
    assert {"svg", "del"} <= {tag for tag, _ in elements(page)}
    assert "zzyzx" in page and outputs[3].stat().st_mode & 0o777 == 0o600
    links = [v for _, a in elements(page) for k, v in a.items() if k.endswith(("src", "href"))]
    assert all(link.startswith("#") for link in links)


@pytest.mark.parametrize("flags", [[], ["--no-text"]])
def test_no_word_of_the_rows_is_quoted_unasked(command, tmp_path, flags):
    outputs = ["--json", tmp_path / "r.json", "--html", tmp_path / "r.html"]
    result = command("--attribute", "label", *flags, *outputs)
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
    page = report.to_html(text=True)
    assert not {"script", "img"} & {tag for tag, _ in elements(page)}
    assert "{{ 7 * 7 }}" in page.encode().decode()
    assert "[/bold]" in str(report)
    assert "\x1b" not in str(report)


def test_every_count_of_facts_says_whose_it_is_and_no_display_quotes_a_row():
    before = ["Ask my wife at kim@example.org."]
    report = audit(before, [f"{before[0]} Please."], neural=False)
    page = report.to_html()
    assert "Stated facts remain" in page and "Tell: family" in page
    assert "what style and subject give away was not measured" in page
    counting = [report.headline, *report.warnings]
    assert [BY_FINDER in sentence for sentence in counting] == [True] * 3
    assert f"Identifiers and tells, {BY_FINDER}" in str(report)
    assert f"the figures {BY_FINDER}" in html.unescape(page)
    assert "wife" not in page + report._repr_html_() + report.to_json() + str(report)


@pytest.mark.parametrize("before", ["My wife is at kim@example.org.", "It is cold."])
def test_no_verdict_and_no_gate_passes_on_the_finders_count(before, save, caplog):
    files = save("a.jsonl", [before]), save("b.jsonl", ["It is cold."])
    result = CliRunner().invoke(app, ["audit", *files, "--no-neural", "--fail-above", "100"])
    assert result.exit_code == 3 and result.stdout.startswith("Verdict: inconclusive\n")
    assert "give --attribute" in caplog.text + result.stderr


def test_a_stored_report_that_passed_on_the_count_opens_and_no_longer_passes():
    texts = ["It is cold."]
    stored = audit(texts, texts, neural=False).to_dict() | {"verdict": "reduced", "upper_bound": 0}
    assert Report(stored, texts, texts).exceeds(5)


def test_linkage_is_evidence_and_facts_can_only_make_its_verdict_worse():
    rows = [{"text": f"{chr(97 + n % 20) * 9} {n}", "writer": f"w{n % 20}"} for n in range(80)]
    clean, telling = (
        audit(rows, [text] * 80, author="writer", neural=False)
        for text in ("It is cold.", "Write to kim@example.org.")
    )
    assert (clean.verdict, clean.exceeds(40), clean.exceeds(1)) == ("reduced", False, True)
    assert (telling.verdict, telling.exceeds(40)) == ("increased", True)


def test_the_count_follows_the_runs_settings(tmp_path):
    (terms := tmp_path / "terms.txt").write_text("soup\n")

    def counted(**settings):
        policy = Policy.of(Options(**settings))
        texts = ["My mother made the soup."], ["My [family] made the soup."]
        return audit(*texts, neural=False, policy=policy).results.remaining["tells"].kinds

    assert counted() == {}
    assert counted(mask="family", terms=terms) == {
        "family": {"original": 1, "rewritten": 0},
        "term": {"original": 1, "rewritten": 1},
    }


def test_a_word_that_the_finder_is_unsure_of_is_not_counted(monkeypatch):
    facts = [Fact(0, 5, "Leeds", "place"), Fact(10, 15, "Derby", "place", score=0.2)]
    monkeypatch.setattr("unprofile.facts.finder.Finder.find", lambda _, docs: [facts] * len(docs))
    report = audit(["Leeds and Derby"], ["Leeds and Derby"], neural=False)
    assert report.results.remaining["tells"].kinds == {"place": {"original": 1, "rewritten": 1}}
    assert report.verdict == "unchanged"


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
    data = json.loads(report.to_json(text=True))
    assert report.results.attribute.retrained.f1 == data["attribute"]["retrained"]["f1"]
    assert "class" in data["attribute"]["leaking_words"][0]
    assert "edge_removed" not in data["attribute"]["original"]
    assert Report(data, scrub(rows), scrub(rows)).to_dict(text=True) == data
