"""Tables that lost rows, and tables with no labels."""

import json
import random

import pytest

from tests.release.test_balance import QUICK, left, score
from unprofile.audit import audit
from unprofile.release import balance


@pytest.fixture(scope="module")
def rows(posts):
    return [{"id": f"r{n}", **row} for n, row in enumerate(posts(1200, leak=0.5))]


def test_a_balanced_table_is_judged_no_more_kindly_than_an_outsider_would(rows, posts):
    kept = left(rows, balance(rows, "label", withhold=30, **QUICK))
    released = [{"id": row["id"], "text": row["text"]} for row in kept]
    random.Random(0).shuffle(released)
    whole = [row["text"] for row in rows]
    report = audit(rows, released, attribute="label", neural=False, id="id", unbalanced=whole)
    withheld, found = report.results.withheld, report.results.attribute
    assert (withheld.rows, withheld.by_label) == (len(rows) - len(kept), True)
    outsider = score(posts(1200, leak=0.5, seed=1), kept)
    assert found.strongest.balanced_accuracy > outsider - 3 and found.upper_bound > outsider
    assert found.strongest.outside and "representative" in " ".join(report.warnings)


def test_rows_that_were_lost_blindly_are_not_taken_for_balancing(rows):
    report = audit(rows, rows[::3] + rows[1::3], attribute="label", neural=False)
    assert not report.results.withheld.by_label


def test_without_labels_the_finders_own_count_passes_no_gate(command, save):
    before = save("a.jsonl", [f"I am a nurse in Leeds, and saw {n} owls." for n in range(5)])
    after = save("b.jsonl", [f"I am a [job] in [place], and saw {n} owls." for n in range(5)])
    gate = ["--no-neural", "--fail-above", "10", "--json", "report.json"]
    assert command("audit", before, before, *gate)[0] == 3
    assert command("audit", before, after, *gate)[0] == 3


def test_authors_who_can_be_linked_fail_the_gate(posts):
    rows = posts(160, rows_an_author=4)
    signed = [row | {"text": f"{row['text']} {row['writer']}"} for row in rows]
    reports = [audit(signed, after, author="writer", neural=False) for after in (signed, rows)]
    assert [report.results.linkage.leaks for report in reports] == [True, False]
    assert [report.exceeds(50) for report in reports] == [True, False]


def test_the_report_can_be_tied_to_its_files(command, save, tmp_path):
    before, after = save("a.jsonl", ["Yes.", "No way!"]), save("b.jsonl", ["Yes.", "No way."])
    command("audit", before, after, "--no-neural", "--method", "by hand", "--json", "report.json")
    report = json.loads((tmp_path / "report.json").read_text())
    made = report["provenance"]
    assert (made["rewritten"]["name"], made["method"]) == ("b.jsonl", "by hand")
    assert len(made["rewritten"]["sha256"]) == 64
    assert report["cost"]["meteor"]["original"] < 100
