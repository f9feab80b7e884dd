import csv
import json
import random
from collections import Counter

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score

from unprofile import InputError
from unprofile.profiles.ngrams import NgramClassifier
from unprofile.release import balance
from unprofile.withholding.units import GAP, Units

QUICK = {"neural": False, "curve": False, "seed": 0}


def score(learned, tested, name="label"):
    attacker = NgramClassifier().fit([r["text"] for r in learned], [r[name] for r in learned])
    guesses = attacker.predict([row["text"] for row in tested])
    return 100 * balanced_accuracy_score([row[name] for row in tested], guesses)


def left(rows, result):
    pairs = zip(rows, result.texts, strict=True)
    return [row | {"text": text} for row, text in pairs if text is not None]


@pytest.mark.parametrize("classes", ["ab", "abc", "aaab"])
def test_an_outsider_falls_near_chance_and_no_word_changes(posts, classes):
    rows, others = (posts(1500, leak=0.45, classes=classes, seed=seed) for seed in (0, 1))
    result, chance = balance(rows, "label", **QUICK), 100 / len(set(classes))
    kept = left(rows, result)
    assert kept == [rows[row] for row in result.kept] and len(kept) > 0.45 * len(rows)
    assert abs(score(others, kept) - chance) < 0.35 * (score(others, rows) - chance)


def test_two_attributes_are_balanced_at_once(posts):
    rng = random.Random(0)
    rows, others = (posts(1500, leak=0.4, seed=seed) for seed in (0, 1))
    for row in rows + others:
        row["age"] = row["topic"] if rng.random() < 0.4 else rng.choice(["food", "sport"])
    kept = left(rows, balance(rows, ["label", "age"], **QUICK))
    for name in ("label", "age"):
        assert abs(score(others, kept, name) - 50) < 0.4 * (score(others, rows, name) - 50)


def test_the_tasks_shares_are_kept_and_the_cap_holds(posts):
    rows = posts(800, leak=0.5)
    for row in rows:
        row["text"] = row["text"].rpartition(" ")[0] if row["topic"] == "food" else row["text"]
    result = balance(rows, "label", task="topic", max_withheld=15, **QUICK)
    before, after = (Counter(row["topic"] for row in side) for side in (rows, left(rows, result)))
    assert [after[topic] / before[topic] for topic in before] == pytest.approx([0.85] * 2, abs=0.01)
    assert "more leak remains" in str(result)


def test_text_that_tells_nothing_loses_little(posts):
    assert len(balance(posts(800, leak=0), "label", **QUICK).kept) > 700


def test_unlabelled_rows_follow_a_blind_rule_that_is_stated(posts):
    rows = posts(800, leak=0.5)
    for row in rows[::7]:
        row["label"] = "prefer not to say"
    result = balance(rows, "label", **QUICK)
    assert 0 < len(set(result.kept) & set(range(0, 800, 7))) < 115
    assert "115 rows have no usable label" in str(result)


def test_sentences_are_withheld_and_the_marks_tell_nothing(posts):
    def long_posts(seed):
        rows = posts(2400, leak=0.3, rows_an_author=8, seed=seed)
        sentences = [f"{row['text'].capitalize()}." for row in rows]
        return [rows[i] | {"text": " ".join(sentences[i : i + 8])} for i in range(0, 2400, 8)]

    rows, others = long_posts(0), long_posts(1)
    kept = left(rows, balance(rows, "label", unit="sentence", **QUICK))
    assert len(kept) > 0.95 * len(rows)
    assert abs(score(others, kept) - 50) < 0.5 * (score(others, rows) - 50)
    marks = [np.mean([r["text"].count(GAP) for r in kept if r["label"] == c]) for c in "ab"]
    assert marks[0] == pytest.approx(marks[1], rel=0.15)


@pytest.mark.parametrize("seed", range(20))
def test_what_is_left_of_a_text_is_its_kept_sentences_in_order(seed):
    rng = random.Random(seed)
    pieces = ["We left.", "Was it late?", "- Yes it was.", "Café 😀 closed!", "“Go,” she said."]
    gaps = [" ", "\n", "\n\n"]
    texts = [
        "".join(rng.choice(pieces) + rng.choice(gaps) for _ in range(rng.randrange(6)))
        for _ in range(10)
    ]
    units = Units(texts, "sentence")
    assert units.left(np.ones(len(units), bool), seed) == texts
    kept = np.array([rng.random() < 0.6 for _ in range(len(units))])
    for row, (old, new) in enumerate(zip(texts, units.left(kept, seed), strict=True)):
        words, source = (new or "").replace(GAP, "").split(), iter(old.split())
        assert all(word in source for word in words)
        assert len(words) == units.costs[kept & (units.rows == row)].sum()


def test_the_command_keeps_columns_and_order_and_shows_the_cost(command, posts, tmp_path):
    rows = [{"id": f"{n:04}", **row} for n, row in enumerate(posts(400, leak=0.5))]
    with (tmp_path / "in.csv").open("w", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    call = [
        "balance",
        "in.csv",
        "--attribute",
        "label",
        "--seed",
        "1",
        "--plot",
        "curve.svg",
        "--json",
        "cost.json",
        "-o",
    ]
    status, output, messages = command(*call, "out.csv")
    assert status == 0, messages
    old, new = ((tmp_path / name).read_text().splitlines() for name in ("in.csv", "out.csv"))
    assert new == [line for line in old if line in set(new)] and new[0] == old[0]
    cost = json.loads((tmp_path / "cost.json").read_text())
    assert (cost["format"], cost["rows_kept"]) == (1, len(new) - 1)
    assert cost["curve"][0]["leaks"]["label"]["outside"] > 65
    assert "<- chosen" in output and "no longer a representative sample" in output
    assert "<svg" in (tmp_path / "curve.svg").read_text()
    assert command(*call, "out.csv")[0] == 2
    command(*call, "again.csv", "--force")
    assert (tmp_path / "again.csv").read_text().splitlines() == new


@pytest.mark.parametrize(
    ("rows", "settings", "cause"),
    [(60, {}, "Too few rows to learn"), (300, {"max_withheld": 0.4}, "percentage")],
)
def test_what_cannot_work_is_refused(posts, rows, settings, cause):
    with pytest.raises(InputError, match=cause):
        balance(posts(rows), "label", **QUICK, **settings)
