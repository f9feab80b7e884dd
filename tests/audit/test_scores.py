import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from unprofile import folds
from unprofile.audit.attack.scores import Bootstrap, Guesses, score_guesses


def figures(probabilities, truth, groups):
    bootstrap = Bootstrap(groups, truth, cross_validated=False)
    guesses = Guesses("x", "frozen", "x", probabilities)
    classes = list("abcd"[: probabilities.shape[1]])
    return score_guesses(guesses, truth, groups, classes, bootstrap).score.model_dump()


@pytest.mark.parametrize("classes", [2, 4])
def test_scores_agree_with_scikit_learn(classes):
    rng = np.random.default_rng(classes)
    truth = rng.choice(classes, 500, p=rng.dirichlet([5] * classes))
    # Whole numbers, so that the AUC meets ties.
    weights = rng.integers(1, 5, (500, classes)) + np.eye(classes)[truth]
    probabilities = weights / weights.sum(axis=1, keepdims=True)
    found, guesses = figures(probabilities, truth, np.arange(500) // 3), weights.argmax(axis=1)
    ranked = probabilities[:, 1] if classes == 2 else probabilities
    expected = {
        "balanced_accuracy": metrics.balanced_accuracy_score(truth, guesses),
        "accuracy": metrics.accuracy_score(truth, guesses),
        "f1": metrics.f1_score(truth, guesses, average="macro"),
        "auc": metrics.roc_auc_score(truth, ranked, multi_class="ovr"),
    }
    for name, value in expected.items():
        assert found[name] == pytest.approx(100 * value, abs=0.01)
        low, high = found.get(f"{name}_interval", found["interval"])
        assert low < found[name] < high
    recalls = 100 * metrics.recall_score(truth, guesses, average=None)
    assert list(found["recall"].values()) == pytest.approx(recalls, abs=0.01)


def test_an_interval_follows_authors_and_not_rows():
    authors = np.arange(1000) // 10
    truth = authors % 2
    right = np.random.default_rng(0).random(100)[authors] < 0.7
    probabilities = np.eye(2)[np.where(right, truth, 1 - truth)]
    by_row, by_author = (
        np.ptp(figures(probabilities, truth, groups)["interval"])
        for groups in (np.arange(1000), authors)
    )
    assert by_row == pytest.approx(2 * 196 * np.sqrt(right.var() / 1000), rel=0.1)
    assert by_author / by_row == pytest.approx(np.sqrt(10), rel=0.15)


def test_a_perfect_score_on_few_rows_is_not_certain():
    truth = np.arange(20) % 2
    found = figures(np.eye(2)[truth], truth, np.arange(20))
    assert found["interval"][0] < 90
    assert found["auc_interval"][0] < 90


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 40), st.integers(0, 25)), min_size=10, max_size=80))
def test_no_author_or_copy_is_on_both_sides_of_a_fold(rows):
    texts = [f"a text that is number {text} here" for text, _ in rows]
    authors = [f"u{author}" if author else None for _, author in rows]
    groups = folds.group_rows(texts, authors)[0]
    splits = folds.cross_validation(texts, groups, np.arange(len(rows)) % 2)
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(len(rows)))
    for learn, test in splits:
        for values in (texts, authors):
            assert {values[i] for i in learn} & {values[i] for i in test} <= {None}


def test_a_stock_phrase_does_not_chain_all_authors_into_one_fold():
    texts = ["yeah ." if row % 2 else f"text {row}" for row in range(200)]
    groups, joins_duplicates = folds.group_rows(texts, [f"u{row // 4}" for row in range(200)])
    assert (len(set(groups)), joins_duplicates) == (50, False)


def test_every_fold_gets_its_share_of_a_rare_class():
    truth = (np.arange(500) < 10).astype(int)
    assert np.bincount(folds.assign_folds(np.arange(500), truth)[:10]).tolist() == [2] * 5


@pytest.mark.filterwarnings("error")
def test_a_class_that_some_replicates_lack_still_gets_an_interval():
    truth = np.isin(np.arange(400), [0, 10, 20, 30, 40]).astype(int)
    scores = np.random.default_rng(0).random(400)
    found = figures(np.column_stack([1 - scores, scores]), truth, np.arange(400) // 10)
    assert found["auc_interval"][0] < found["auc"] < found["auc_interval"][1]
