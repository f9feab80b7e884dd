"""However a column of labels was filled in, the same leak is found."""

import random

import pytest

from unprofile.audit import audit
from unprofile.tables.classes import find_classes


def audited(rows, **settings):
    return audit(rows, rows, attribute="label", neural=False, **settings)


@pytest.fixture(scope="module")
def rows(posts):
    names = {"a": "female", "b": "male"}
    return [row | {"label": names[row["label"]]} for row in posts(600, leak=0.5)]


def relabelled(rows, label_of):
    rng = random.Random(0)
    return [row | {"label": label_of(rng, row["label"])} for row in rows]


@pytest.mark.parametrize(
    "label_of",
    [
        lambda rng, label: rng.choice(["NA", "Prefer not to say"]) if rng.random() < 0.1 else label,
        lambda rng, label: rng.choice([label, label[0].upper(), f" {label.title()}"]),
        lambda rng, label: "non-binary" if rng.random() < 0.02 else label,
        lambda rng, label: "other" if rng.random() < 0.2 else label,
        lambda rng, label: str(rng.randrange(18, 40) + 22 * (label == "male")),
    ],
    ids=["missing marks", "spellings", "a tiny class", "a class of noise", "numbers"],
)
def test_no_way_of_labelling_hides_the_leak(rows, label_of):
    report = audited(relabelled(rows, label_of))
    assert report.results.attribute.still_leaks and report.exceeds(65)
    assert "Inconclusive" not in report.results.title


def test_a_small_class_is_never_called_safe(rows):
    report = audited(
        relabelled(rows, lambda rng, old: "non-binary" if rng.random() < 0.02 else old)
    )
    assert list(report.results.attribute.too_small) == ["non-binary"]
    assert "too small to measure" in report.headline


@pytest.mark.parametrize(
    "cells", [["a", "b", "absent"], ["none", "christian", "muslim"], ["1", "2", "3"]]
)
def test_true_classes_are_not_merged_or_dropped(cells):
    assert find_classes("x", cells * 20).labels(cells) == cells
