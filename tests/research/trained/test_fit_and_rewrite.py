import json
import random
import shlex
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.torch import load_file
from typer.testing import CliRunner

from unprofile import InputError, Rewriter, Status, fit
from unprofile.cli.app import app
from unprofile.registry import METHODS, TRAINED
from unprofile.research.trained import training
from unprofile.research.trained.baseline import find_baseline
from unprofile.research.trained.sentences import read_sentences
from unprofile.research.trained.sizes import PRESETS, choose_sizes
from unprofile.research.trained.vocabulary import TrainedVocabulary
from unprofile.text.edits import apply_edits

MARKERS = {"north": "lovely", "south": "solid", "west": "grand"}
NOUNS = ["soup", "bread", "wine", "cake", "room", "garden"]


@pytest.fixture(scope="module", autouse=True)
def _narrow():
    """A few dozen words need no wider networks than these."""

    def narrowed(*arguments):
        return replace(choose_sizes(*arguments), embedding=32, hidden=32, batch=32)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("unprofile.research.trained.session.choose_sizes", narrowed)
        yield


@pytest.fixture(scope="module")
def rows():
    draws, made = random.Random(0), []
    for number in range(240):
        side, rare = list(MARKERS)[number % 3], "".join(draws.choices("bcdfgz", k=8))
        noun = draws.choice([*NOUNS, rare, rare])
        text = f"The {noun} was {MARKERS[side]}." + " Zanzibar is far." * (number % 20 == 0)
        made.append({"text": text, "side": side, "author": f"writer {number % 20}"})
    return made


@pytest.fixture(scope="module")
def everything(rows, tmp_path_factory):
    """All seven, with the real translator, trained too briefly to be any good."""
    return fit(rows, "side", output=tmp_path_factory.mktemp("all"), method=TRAINED, steps=12)


@pytest.fixture(scope="module")
def tagger(rows, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tagger")
    return fit(rows, "side", output=folder, method="tag-gen", steps=240, seed=0)


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_every_baseline_has_sizes_and_builds_at_the_papers():
    for name in TRAINED:
        baseline = find_baseline(name)
        small, large = (baseline(TrainedVocabulary(["a"]), 2, sizes) for sizes in baseline.presets)
        counts = [sum(p.numel() for p in model.parameters()) for model in (small, large)]
        assert len(baseline.presets) == len(PRESETS) and counts[1] > 2 * counts[0]


@pytest.mark.parametrize("name", TRAINED)
def test_each_runs_from_its_profile_and_keeps_layout_and_links(name, everything):
    text = "- The soup was lovely.\n\n- See https://example.org/A?b=1 or `Run()` 🙂\n" + "a," * 40
    rewriter = Rewriter(method=name, profile=everything, seed=1)
    result = rewriter.rewrite([text])[0]
    assert apply_edits(text, result.edits) == result.text
    assert result.text.startswith("- ") and "\n\n- " in result.text
    assert "https://example.org/A?b=1" in result.text and "`Run()`" in result.text
    assert result.status is Status.FALLBACK
    assert rewriter.rewrite(["The wine was grand, and so was the cake.", text])[1] == result
    if not METHODS[name].reads_labels:
        with pytest.raises(InputError, match="never sees a row's label"):
            rewriter.rewrite([text], labels=["north"])


def test_a_profile_holds_no_private_word_and_no_classifier(everything):
    for name in TRAINED:
        stored = json.loads((everything.folder / name / "settings.json").read_text())
        assert "soup" in stored["words"]
        assert "zanzibar" not in stored["words"] + stored["foreign"]
        assert ("soupe" in stored["foreign"]) == find_baseline(name).pivots
        modules = {
            k.split(".")[0] for k in load_file(everything.folder / name / "weights.safetensors")
        }
        assert modules <= {"network", "decoders", "tagger"}


def test_a_label_moves_a_row_away_and_without_one_the_class_is_drawn(tagger, caplog):
    texts = [f"The {noun} was lovely." for noun in [*NOUNS, "Xanadu", "quiche"]]
    rewriter = Rewriter(method="tag-gen", profile=tagger, seed=0)
    for text, result in zip(texts, rewriter.rewrite(texts, labels=["North"] * 8), strict=True):
        assert result.text in (text.replace("lovely", word) for word in ("solid", "grand"))
    assert "raises the leak" in caplog.text
    blind = {rewriter.reseeded(seed).rewrite(texts[:1])[0].text for seed in range(20)}
    assert blind == {f"The soup was {word}." for word in MARKERS.values()}


@pytest.mark.parametrize("name, stop", [("cae", 5), ("bst", 17), ("smdsp", 18), ("dls", 18)])
def test_a_resumed_fit_gives_the_weights_of_an_unbroken_one(
    name, stop, rows, tmp_path, monkeypatch
):
    def interrupt(stage, done, total):
        if (stage, done) == (f"Training {name}", stop):
            raise KeyboardInterrupt

    def run(folder, **more):
        return fit(rows[:30], "side", output=tmp_path / folder, method=name, **usual | more)

    usual, seen = {"steps": 20, "seed": 3}, []
    whole = run("whole")
    monkeypatch.setattr(training, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    with pytest.raises(KeyboardInterrupt):
        run("broken", progress=interrupt)
    assert not (tmp_path / "broken").exists()
    assert b"soup" not in b"".join(contents(tmp_path / ".training.broken").values())
    with pytest.raises(InputError, match="Pass `resume"):
        run("broken")
    with pytest.raises(InputError, match="other data, methods, sizes or seed"):
        run("broken", resume=True, seed=4)
    resumed = run("broken", resume=True, progress=lambda *report: seen.append(report))
    assert [done for stage, done, _ in seen if "Training" in stage] == list(range(stop + 1, 21))
    assert contents(resumed) == contents(whole)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["broken", "whole"]


@pytest.mark.parametrize(
    "attribute, options, message",
    [
        (["side", "author"], {"method": "cae"}, "one attribute"),
        ("author", {"method": "cae"}, "at most 16 classes"),
        ("side", {"method": "cae", "preset": "huge"}, "Choose from: laptop, paper"),
        ("side", {"method": "cae", "steps": 0}, "`steps` must be"),
        ("side", {"method": "sim", "steps": 5}, "only the trained baselines"),
    ],
)
def test_a_wrong_call_leaves_nothing_behind(attribute, options, message, rows, tmp_path):
    with pytest.raises(InputError, match=message):
        fit(rows, attribute, output=tmp_path / "profile", **options)
    assert list(tmp_path.iterdir()) == []


def test_an_untrained_baseline_says_how_to_train_it(tagger):
    with pytest.raises(InputError, match="method='unmt'"):
        Rewriter(method="unmt")
    with pytest.raises(InputError, match="serves tag-gen, but not unmt"):
        Rewriter(method="unmt", profile=tagger)


def test_the_commands(rows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    for line in (
        "fit rows.jsonl --attribute side --method cae --steps 4 --resume -o made",
        "rewrite rows.jsonl --method cae --profile made --label-column side -o out.jsonl",
    ):
        assert CliRunner().invoke(app, shlex.split(line), catch_exceptions=False).exit_code == 0
    written = [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]
    assert [row["author"] for row in written] == [row["author"] for row in rows]
    assert [row["text"] for row in written] != [row["text"] for row in rows]


@pytest.mark.parametrize(
    "text, output, expected",
    [
        ("My wife  loves IKEA!", "i said my husband loves ikea .", "I said my husband loves IKEA."),
        ("we did n't go , sadly .", "we did n't stay , alas !", "we did n't stay , alas !"),
        ("(Nice) soup, Ann", "ann , nice soup", "Ann, Nice soup"),
    ],
)
def test_output_takes_the_case_and_spacing_of_the_input(text, output, expected):
    (sentence,) = read_sentences(text)
    assert apply_edits(text, sentence.edits_to(output.split(), "test")) == expected


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.text(max_size=6) | st.sampled_from(["i", "İ'm", " www.a.org ", "'s", ". "])))
def test_a_sentence_that_is_written_back_as_it_was_read_is_not_edited(parts):
    vocabulary = TrainedVocabulary(["i", "."])
    for sentence in read_sentences("".join(parts)):
        if len(sentence.tokens) <= 24:
            output = vocabulary.decode(vocabulary.encode(sentence)[:-1], sentence)
            assert sentence.edits_to(output, "test") == []
