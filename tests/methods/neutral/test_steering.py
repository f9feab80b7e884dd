import json

import numpy as np
import pytest

import unprofile
from unprofile import InputError, Rewriter
from unprofile.methods.neutral.signal import Signal
from unprofile.profiles.guide import Guide
from unprofile.profiles.ngrams import NgramClassifier


def column(rows, name="text"):
    return [row[name] for row in rows]


def rewritten(texts, profile, seed=None, **keywords):
    return [r.text for r in Rewriter(profile=profile, seed=seed).rewrite(texts, **keywords)]


def accuracy(texts, labels):
    guesses = NgramClassifier().fit(texts[:150], labels[:150]).predict(texts[150:])
    return np.mean(guesses == labels[150:])


def test_a_retrained_attacker_loses_the_style_and_the_task_stays(reviews, profile):
    rows = reviews[:300]
    before, after = column(rows), rewritten(column(rows), profile, seed=0)
    assert accuracy(before, column(rows, "region")) > 0.95
    assert accuracy(after, column(rows, "region")) < 0.65
    assert accuracy(after, column(rows, "mood")) > 0.95
    signal = Signal.load(profile)
    assert np.mean(signal.strength(after)) < np.mean(signal.strength(before))


def test_a_seed_repeats_whatever_the_neighbours_and_no_seed_does_not(reviews, profile):
    texts = column(reviews[:60])
    together = rewritten(texts, profile, seed=5)
    assert rewritten(texts[::-1], profile, seed=5) == together[::-1]
    assert rewritten(texts[7:8], profile, seed=5) == together[7:8]
    assert rewritten(texts, profile) != rewritten(texts, profile)


def test_an_author_has_one_draw(profile):
    texts = [f"The {thing} was amazing downtown!" for thing in ("soup", "bread")] * 20
    authors = [f"a{index // 2}" for index in range(40)]
    after = rewritten(texts, profile, seed=0, authors=authors)
    assert len(set(after[::2])) > 1
    assert rewritten(texts[:1] * 3, profile, seed=0, authors=["a3"] * 3) == [after[6]] * 3


def test_a_rows_own_label_never_steers_it(reviews, profile, tmp_path):
    """Flip the labels of one author: the models that steer that author's rows stay the same."""
    other = {"north": "south", "south": "north"}
    flipped = [r | {"region": other[r["region"]]} if r["author"] == "a7" else r for r in reviews]
    second = unprofile.fit(flipped, "region", output=tmp_path / "p", method="neutral", seed=1)
    first = unprofile.fit(reviews, "region", output=tmp_path / "q", method="neutral", seed=1)
    one, two = Guide.load(first), Guide.load(second)
    (fold,) = {one.folds.fold_of(row["text"]) for row in reviews if row["author"] == "a7"}
    assert np.array_equal(one.weights[fold], two.weights[fold])
    assert not np.array_equal(one.weights[fold - 1], two.weights[fold - 1])
    texts = [row["text"] for row in reviews if row["author"] == "a7"]
    assert rewritten(texts, first, seed=0) == rewritten(texts, second, seed=0)


def test_several_attributes_and_classes_and_no_rare_words(reviews, tmp_path):
    rows = [row | {"shift": f"s{index % 3}"} for index, row in enumerate(reviews)]
    for row in rows:
        row["text"] += " Zorblax." * (row["author"] == "a3") + " Mail desk@example.org."
    rows[0]["text"] += " Quuxley."
    fitted = unprofile.fit(rows, ["region", "shift"], output=tmp_path / "p", method="neutral")
    assert Guide.load(fitted).widths == [1, 3]
    terms = " ".join(json.loads((fitted.folder / "guide.json").read_text())["terms"])
    assert "amazing" in terms
    assert not any(word in terms for word in ("zorblax", "quuxley", "desk"))
    assert "sooo" not in rewritten(["It was sooo amazing!!"], fitted)[0]


def test_a_profile_for_other_methods_is_refused(reviews, tmp_path):
    fitted = unprofile.fit(reviews, "region", output=tmp_path / "p", method="removal")
    with pytest.raises(InputError, match="not neutral"):
        Rewriter(profile=fitted)
