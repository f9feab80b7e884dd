import random

import pytest

from unprofile.audit import audit


def run(original, rewritten, **options):
    report = audit(original, rewritten, **{"attribute": "label", "neural": False} | options)
    return report.to_dict(text=True)


def accuracy(found, condition):
    return found["attribute"][condition]["balanced_accuracy"]


def test_removing_the_signal_is_reduced(posts, scrub):
    rows = posts()
    found = run(rows, scrub(rows))
    assert found["verdict"] == "reduced"
    assert accuracy(found, "original") == 100
    assert found["attribute"]["retrained"]["edge_removed"] > 80
    assert not found["attribute"]["still_leaks"]


def test_a_partial_drop_leads_with_what_remains(posts, scrub):
    rows = posts(400)
    texts = [new if i % 4 < 2 else rows[i]["text"] for i, new in enumerate(scrub(rows))]
    found = run(rows, texts)
    assert found["verdict"] == "reduced"
    assert found["headline"].startswith("The rewritten text still gives away label")
    assert "200 of 400" in found["warnings"][0]


def test_a_table_against_itself_is_unchanged(posts):
    rows = posts(leak=0.6)
    found = run(rows, rows)
    assert found["verdict"] == "unchanged"
    assert accuracy(found, "original") == accuracy(found, "frozen") == accuracy(found, "retrained")


def test_a_rewrite_that_reads_the_label_is_increased_though_it_fools_the_frozen(posts, scrub):
    rows = posts(leak=0.4)
    traces = {"a": "indeed", "b": "surely"}
    texts = [f"{new} {traces[row['label']]}" for row, new in zip(rows, scrub(rows), strict=True)]
    found = run(rows, texts)
    assert found["verdict"] == "increased"
    assert accuracy(found, "frozen") < 60 < 95 < accuracy(found, "retrained")
    words = {word["word"]: word["class"] for word in found["attribute"]["leaking_words"]}
    assert words == {"indeed": "a", "surely": "b"}


def test_below_chance_is_a_leak(posts, scrub):
    rows, training = posts(), posts(seed=1)
    opposite = {"a": "qwerty", "b": "zzyzx"}
    texts = [f"{new} {opposite[row['label']]}" for row, new in zip(rows, scrub(rows), strict=True)]
    found = run(rows, texts, train=(training, training))
    assert accuracy(found, "frozen") == accuracy(found, "retrained") == 0
    assert (found["verdict"], found["upper_bound"]) == ("unchanged", 100)
    assert found["attribute"]["frozen"]["edge_removed"] == 0
    assert "reverse their answers" in found["headline"]


def test_spacing_case_and_tokenisation_are_no_privacy(posts):
    rows = [row | {"text": f"Didn't, {row['text']}!"} for row in posts(leak=0.6)]
    texts = [row["text"].upper().replace("N'T,", " N ' T ,").replace(" ", "  ") for row in rows]
    found = run(rows, texts)
    assert found["attribute"]["change"] == {"points": 0, "interval": [0, 0]}
    assert found["cost"]["unchanged"]["value"] == 100


@pytest.mark.parametrize(("rows", "verdict"), [(1000, "no_signal"), (40, "inconclusive")])
def test_no_signal_takes_enough_rows(posts, scrub, rows, verdict):
    table = posts(rows, leak=0)
    found = run(table, scrub(table))
    assert found["verdict"] == verdict
    assert found["attribute"]["retrained"]["edge_removed"] is None


def test_a_class_too_small_to_learn_is_inconclusive_and_fails_a_gate(posts):
    rows = [row | {"label": "a" if i < 6 else "b"} for i, row in enumerate(posts(600, leak=0))]
    found = run(rows, rows)
    assert found["verdict"] == "inconclusive"
    assert found["upper_bound"] > 60


def test_recognising_authors_is_not_taken_for_the_attribute(posts):
    rows = posts(600, leak=0, rows_an_author=10)
    rows = [row | {"text": f"{row['text']} {row['writer']}"} for row in rows]
    assert run(rows, rows)["attribute"]["still_leaks"]
    assert not run(rows, rows, author="writer")["attribute"]["still_leaks"]


def test_recognising_copies_is_not_taken_for_the_attribute(posts):
    rows = posts(150, leak=0)
    rows = [row | {"writer": f"{copy}{row['writer']}"} for copy in range(4) for row in rows]
    assert not run(rows, rows)["attribute"]["still_leaks"]
    assert not run(rows, rows, author="writer")["attribute"]["still_leaks"]


def test_pooling_an_authors_texts_is_stronger_and_sets_the_verdict(posts):
    rows = posts(1200, leak=0.4, rows_an_author=20)
    found = run(rows, rows, author="writer")["attribute"]
    assert found["strongest"]["pooled"]
    assert found["strongest"]["balanced_accuracy"] > found["retrained"]["balanced_accuracy"] + 15
    assert found["upper_bound"] >= found["strongest"]["interval"][1]


def test_of_several_attributes_the_worst_leads(posts, scrub):
    rows = posts(classes="abc")
    found = run(rows, scrub(rows), attribute=["label", "topic"])
    verdicts = {attribute["name"]: attribute["verdict"] for attribute in found["attributes"]}
    assert verdicts == {"label": "reduced", "topic": "unchanged"}
    assert (found["verdict"], found["attribute"]["name"]) == ("unchanged", "topic")
    assert found["attributes"][0]["chance"] == 33.33
    assert set(found["attributes"][0]["frozen"]["recall"]) == {"a", "b", "c"}


def test_random_labels_seldom_raise_an_alarm(posts, scrub):
    rows, alarms = posts(200, rows_an_author=2), 0
    for draw in range(12):
        rng = random.Random(draw)
        coins = {row["writer"]: rng.choice("xy") for row in rows}
        drawn = [row | {"label": coins[row["writer"]]} for row in rows]
        found = run(drawn, scrub(rows), author="writer")["attribute"]
        alarms += found["leaked_before"] or found["still_leaks"]
    assert alarms <= 1
