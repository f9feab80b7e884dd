from dataclasses import replace

import pytest

from unprofile import InputError
from unprofile.compare.split import ColumnNames, split_rows
from unprofile.fitting.corpus import read_corpus

NAMES = ColumnNames("text", ["side"], "mood", "author")


def split(corpus, **settings):
    usual = {"own_task": corpus.task_labels, "has_task_table": False, "size": None, "fits": True}
    return split_rows(corpus, NAMES, **usual | settings)


@pytest.fixture
def corpus(reviews):
    return read_corpus(reviews, "side", task="mood")


@pytest.mark.parametrize("knows_authors", [True, False])
def test_profiles_learn_from_no_sampled_text_or_author(corpus, knows_authors):
    found = split(corpus if knows_authors else replace(corpus, authors=None))
    assert len(found.fitting.texts) > 60 < len(found.sample["text"])
    assert set(found.sample["text"]).isdisjoint([*found.fitting.texts, *found.fitting.task_texts])
    if knows_authors:
        assert set(found.sample["author"]).isdisjoint(found.fitting.authors)


def test_a_small_sample_holds_the_rare_class_and_no_unlabelled_row(corpus):
    labels = ["rare"] * 15 + [None] * 25 + ["common"] * 200
    found = split(replace(corpus, attributes={"side": labels}), size=30, fits=False)
    assert sorted(found.sample["side"]) == ["common"] * 15 + ["rare"] * 15


def test_a_task_table_that_overlaps_the_data_is_kept_apart_from_the_sample(corpus):
    found = split(corpus, has_task_table=True, own_task=None, size=40)
    parts = [found.sample["text"], found.fitting.task_texts, found.task_training["text"]]
    assert all(parts)
    assert len(set().union(*parts)) == sum(len(set(part)) for part in parts)
    assert all(m in t for t, m in zip(found.sample["text"], found.sample["mood"], strict=True))
    with pytest.raises(InputError, match="leave out `task_data`"):
        split(corpus, has_task_table=True, fits=False)
