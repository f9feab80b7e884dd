import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline, make_union

from unprofile.profiles.ngrams import NgramClassifier, normalise


@pytest.mark.parametrize(
    "spellings",
    [
        ["didn't", "did n't", "did n ' t", "didn ' t", "Didn’t", "DID N'T"],
        ["it's", "it ' s", "it 's", "it&#39;s"],
        ["can't go , gonna stay . . .", "Ca n't go, gon na\n stay…"],
        ['" so - so "', "``so-so''", "“so-\u200bso”"],
    ],
)
def test_spacing_and_tokenisation_are_normalised_away(spellings):
    assert {normalise(spelling) for spelling in spellings} == {spellings[0]}


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(["We", "don't", "it's", "é", "42", *",.!?()$-"]), max_size=12))
def test_spaces_round_marks_make_no_difference(tokens):
    tight = "".join(f" {token}" if token[0].isalnum() else token for token in tokens)
    assert normalise(tight) == normalise("  ".join(tokens)) == normalise(normalise(tight))


def test_it_is_scikit_learns_pipeline():
    rng = np.random.default_rng(0)
    words = ["good", "great", "so", "bad", "food", "foods", "!", "place", "a", "the"]
    texts = [" ".join(rng.choice(words, 8)) for _ in range(200)]
    labels = ["x" if "good" in text else "y" if "!" in text else "z" for text in texts]
    shared = {"sublinear_tf": True, "min_df": 2}
    features = make_union(
        TfidfVectorizer(token_pattern=r"\S+", ngram_range=(1, 2), **shared),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), **shared),
    )
    reference = make_pipeline(features, LogisticRegression(class_weight="balanced"))
    tested = [*texts[150:], "unseen goodness", ""]
    ours = NgramClassifier().fit(texts[:150], labels[:150])
    expected = reference.fit(texts[:150], labels[:150]).predict_proba(tested)
    assert ours.predict_proba(tested) == pytest.approx(expected, abs=0.005)
    assert list(ours.predict(["good food"])) == ["x"]


def test_texts_with_nothing_to_learn_give_even_odds():
    classifier = NgramClassifier().fit(["", "", ""], ["a", "b", "b"])
    assert classifier.predict_proba(["hello"]) == pytest.approx(0.5)
    assert len(classifier.predict([])) == 0
