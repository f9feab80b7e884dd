import random

import pandas as pd
import pytest

from unprofile import InputError, Rewriter
from unprofile.fitting.fit import fit
from unprofile.profiles.corpus import Corpus
from unprofile.profiles.store import Profile

DRINKS = {"north": "ale", "south": "tea", "west": "gin"}
PETS = {"young": "puppy", "old": "parrot"}
MOODS = {"glad": "good", "sad": "bad"}


@pytest.fixture
def frame():
    draw, rows = random.Random(0).choice, []
    for number in range(90):
        side, age, mood = draw(list(DRINKS)), draw(list(PETS)), draw(list(MOODS))
        text = f"The {DRINKS[side]} is {MOODS[mood]} for my {PETS[age]}."
        text += " Zanzibar." * (number % 9 == 0) + " Quixote." * (number < 4)
        rows.append({"text": text, "side": side, "age": age, "mood": mood, "User": number % 9})
    return pd.DataFrame(rows)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_several_attributes_of_several_classes(frame, tmp_path):
    profile = fit(frame, ["Side", "age"], output=tmp_path, task="mood", method="removal")
    assert profile.attributes == {"side": ["north", "south", "west"], "age": ["old", "young"]}
    assert profile.task_classes == ("glad", "sad")
    rewriter = Rewriter(method="removal", profile=profile)
    text = "The gin is for my parrot."
    assert rewriter.rewrite([text])[0].text == "The is for my."
    assert rewriter.rewrite([text], labels=["old"])[0].text == "The gin is for my."


def test_the_default_profile_serves_every_method_and_holds_no_private_word(frame, tmp_path):
    profile = fit(frame, "side", output=tmp_path, task="mood", train_vectors=True)
    assert len(profile.methods) == 11
    for name in profile.methods:
        assert Rewriter(method=name, profile=profile).rewrite(["The dog is good."])[0].text
    everything = b" ".join(contents(tmp_path).values()).lower()
    assert b"parrot" in everything
    assert b"zanzibar" not in everything
    assert b"quixote" not in everything


def test_vectors_are_trained_only_when_asked_and_a_seed_repeats_them(frame, tmp_path):
    assert list(fit(frame, "side", output=tmp_path / "sim", method="sim").files) == ["words.json"]
    for name in "ab":
        fit(frame, "side", output=tmp_path / name, method="word2vec", seed=-(10**30))
    assert "skip-gram.bin" in contents(tmp_path / "a")
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


def test_skipped_rows_and_the_author_column_are_reported(frame, tmp_path, caplog):
    frame.loc[:2, "side"], frame.loc[3, "side"], frame.loc[4:5, "text"] = None, "east", " "
    frame.loc[6, "side"] = " NORTH"
    profile = fit(frame, "side", output=tmp_path, method="sim")
    assert profile.attributes["side"] == list(DRINKS)
    assert "84 rows in 3 classes; skipped 2 with no text, 3 with no label, 1 in" in caplog.text
    assert "column 'User'" in caplog.text


def test_the_task_may_come_from_another_file_with_its_own_authors(frame, tmp_path):
    frame.drop(columns="mood").to_csv(tmp_path / "train.csv", index=False)
    task = frame[["text", "mood", "User"]].rename(columns={"text": "review", "User": "author"})
    task.to_json(tmp_path / "task.jsonl", orient="records", lines=True)
    settings = {"task": "mood", "task_data": tmp_path / "task.jsonl", "method": "glove-task"}
    profile = fit(tmp_path / "train.csv", "side", output=tmp_path / "p", **settings)
    assert profile.task_classes == ("glad", "sad")
    assert b"zanzibar" not in contents(profile.folder)["words.json"]


@pytest.mark.parametrize(
    ("change", "settings", "message"),
    [
        (lambda f: f.assign(side="north"), {}, "only one class"),
        (lambda f: f.assign(side=None), {}, "No row has both"),
        (lambda f: f.head(6), {}, "Too few rows"),
        (lambda f: f.assign(side=[f"s{n}" for n in range(90)]), {}, "90 classes.*Group them"),
        (lambda f: f.assign(User="me"), {}, "one author"),
        (lambda f: f.assign(text="42"), {}, "Nothing can be learned"),
        (None, {"attribute": "height"}, "no column 'height'"),
        (None, {"attribute": "text"}, "is the text column"),
        (None, {"column": "body"}, "no column .body."),
        (None, {"attribute": ()}, "column to hide"),
        (None, {"task": "Side"}, "both hidden and kept"),
        (None, {"task_data": "other.csv"}, "needs `task`"),
        (None, {"method": "glove-task"}, "needs a task"),
        (None, {"method": "plain"}, "nothing to fit"),
        (None, {"method": "magic"}, "Unknown method"),
        (None, {"parses": "missing.conllu"}, "no parses at"),
    ],
)
def test_bad_input_is_explained_and_leaves_nothing(frame, tmp_path, change, settings, message):
    settings = {"attribute": "side", "method": "sim"} | settings
    with pytest.raises(InputError, match=message):
        fit(change(frame) if change else frame, output=tmp_path / "p", **settings)
    assert not list(tmp_path.iterdir())


def test_a_corpus_must_have_one_label_a_text(tmp_path):
    with pytest.raises(InputError, match="do not match"):
        fit(Corpus(["a", "b"], {"side": ["north"]}), output=tmp_path, method="sim")


def test_replacing_needs_force_and_survives_an_interruption(frame, tmp_path, monkeypatch):
    settings = {"output": tmp_path / "p", "method": "sim"}
    fit(frame, "side", **settings)
    with pytest.raises(InputError, match="force"):
        fit(frame, "age", **settings)
    assert list(fit(frame, "age", force=True, **settings).attributes) == ["age"]

    def interrupted(corpus, folder, seed):
        (folder / "half").write_text("written")
        raise KeyboardInterrupt

    monkeypatch.setattr("unprofile.research.lexical.learning.learn", interrupted)
    with pytest.raises(KeyboardInterrupt):
        fit(frame, "side", force=True, **settings)
    assert list(Profile.open(tmp_path / "p").attributes) == ["age"]
    assert list(tmp_path.iterdir()) == [tmp_path / "p"]


@pytest.mark.parametrize("is_profile", [True, False])
def test_force_never_destroys_other_files(frame, tmp_path, is_profile):
    if is_profile:
        fit(frame, "side", output=tmp_path, method="sim")
    (tmp_path / "thesis.txt").write_text("years of work")
    with pytest.raises(InputError, match="new folder"):
        fit(frame, "side", output=tmp_path, method="sim", force=True)
    assert (tmp_path / "thesis.txt").read_text() == "years of work"
