from math import log

import pytest

from unprofile.research.lexical.word_statistics import WordCounts, WordStatistics
from unprofile.research.words import word_keys

ROWS = [["tea", "the"]] * 8 + [["ale", "the"]] * 2 + [["tea", "the"]] * 2 + [["ale", "the"]] * 8
LABELS = ["a"] * 10 + ["b"] * 10


def test_words_exclude_spans_numbers_and_loose_clitics():
    text = "It’s a well-known 4x4, B2B-ready: see https://x.org/a {name} 'café' it 's"
    assert word_keys(text) == ["it's", "a", "well-known", "see", "café", "it"]


def test_association_is_the_papers_difference_of_npmi():
    counts = WordCounts.from_rows(ROWS, LABELS)

    def npmi(joint):
        return log(joint / (10 / 40 * 20 / 40)) / -log(joint)

    expected = npmi(8 / 40) - npmi(2 / 40)
    assert counts.association()[counts.position["tea"]] == pytest.approx([expected, -expected])
    assert counts.association()[counts.position["the"]].tolist() == [0, 0]


def test_lists_hold_only_telling_words_of_any_number_of_classes():
    counts = WordCounts.from_rows(ROWS + [["gin", "the"]] * 6, LABELS + ["c"] * 6)
    assert counts.word_lists() == {"a": ["tea"], "b": ["ale"], "c": ["gin"]}
    assert counts.predict(["the", "gin", "unheard"]) == "c"


def test_unlabelled_rows_do_not_make_a_word_shareable():
    counts = WordCounts.from_rows([*ROWS, *[["rum"]] * 9], [*LABELS, "a", *[None] * 8])
    assert "rum" not in counts.words


def test_statistics_survive_saving(tmp_path):
    counts = WordCounts.from_rows(ROWS, LABELS)
    WordStatistics({"side": counts}, counts).save(tmp_path)
    loaded = WordStatistics.load(tmp_path)
    assert (loaded.attributes["side"].association() == counts.association()).all()
    assert loaded.task.word_lists() == counts.word_lists()
