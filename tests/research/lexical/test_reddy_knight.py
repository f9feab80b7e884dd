import pytest

from unprofile import InputError, Options
from unprofile.fitting.fit import fit
from unprofile.methods.base import Row
from unprofile.profiles.corpus import Corpus
from unprofile.registry import build_method

# "big" is nearest to "huge", which leans its own way, then to "large", "vast" and "wide".
SYNSEM = """\
big 1 0 0
huge 0.99 0.14 0
large 0.9 0.436 0
vast 0.8 0.6 0
wide 0.6 0.8 0
very 0 0 1
really 0 0 1
"""
SEM = "vast 1 0 0\nocean 1 0 0\nwide 0 1 0\nroad 0 1 0\nlarge 0 0 1\n"
ATTRIBUTES = {"side": ["north"] * 5 + ["south"] * 5}
TEXTS = ["very big huge"] * 5 + ["really large vast wide"] * 5


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reddy")
    (folder / "synsem").write_text(SYNSEM)
    (folder / "sem").write_text(SEM)
    task = {
        "task_texts": ["vast sailing"] * 5 + ["large cooking"] * 5,
        "task_labels": ["sea"] * 5 + ["food"] * 5,
    }
    fit(Corpus(TEXTS, ATTRIBUTES, **task), output=folder / "profile", method="glove")
    return folder


@pytest.fixture
def run(folder):
    def run(text, name="glove", label="north", task=None, seed=0, **options):
        given = {"profile": "profile", "vectors": "sem", "synsem_vectors": "synsem"}
        method = build_method(name, Options(**{k: folder / v for k, v in given.items()} | options))
        return method.rewrite([Row(text, seed, label=label, task_label=task)])[0].text

    return run


@pytest.mark.parametrize("name", ["glove", "word2vec"])
def test_the_adjacent_words_choose_among_candidates(run, name):
    assert run("A big box.", name) == "A large box."
    assert run("Big ocean!", name) == "Vast ocean!"
    assert run("The ocean is big.", name) == "The ocean is large."


def test_the_threshold_limits_candidates(run):
    assert run("a big road") == "a large road"
    assert run("a big road", threshold=0.5) == "a wide road"
    assert run("a big road", threshold=0.95) == "a big road"


def test_stop_words_spans_and_words_of_the_target_are_left(run):
    assert run("very wide, `big` big") == "very wide, `big` large"
    assert run("really", label="south") == "very"


def test_without_a_label_either_class_may_be_the_target(run):
    found = {run("big, large", label=None, seed=seed) for seed in range(12)}
    assert found == {"large, large", "big, huge"}


@pytest.mark.parametrize("name", ["glove-task", "word2vec-task"])
def test_the_task_constraint_follows_the_label_or_else_the_prediction(run, name):
    assert run("big ocean", name, task="food") == "large ocean"
    assert run("big box", name, task="sea") == "vast box"
    assert run("big sailing", name) == "vast sailing"
    assert run("big cooking", name) == "large cooking"


def test_word_lists_can_stand_in_for_a_profile(run, tmp_path):
    (tmp_path / "n").write_text("big")
    (tmp_path / "s").write_text("huge")
    lists = [f"north={tmp_path / 'n'}", f"south={tmp_path / 's'}"]
    assert run("a big box", profile=None, word_lists=lists) == "a huge box"


def test_the_task_constraint_needs_a_task(run, tmp_path):
    profile = fit(Corpus(TEXTS, ATTRIBUTES), output=tmp_path, method="glove")
    with pytest.raises(InputError, match="Fit one with `task`"):
        run("big", "glove-task", profile=profile)


def test_word2vec_uses_the_vectors_that_fit_trained(tmp_path):
    texts = ["the big dog ran"] * 5 + ["the large dog ran"] * 5
    profile = fit(Corpus(texts, ATTRIBUTES), output=tmp_path, method="word2vec", seed=1)
    method = build_method("word2vec", Options(profile=profile))
    assert method.rewrite([Row("A big cat", label="north")])[0].text == "A large cat"
    assert method.details["vectors"].endswith("skip-gram.bin")
    assert method.details["SynSem vectors"].endswith("positional.bin")
