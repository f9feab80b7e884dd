"""The tagger's training, on a few texts."""

import json

import pytest
from safetensors.torch import load_file

from training import learning, sources
from training.__main__ import export
from training.sources import LABELS, PUBLIC, Source, hash_of, read_sources, text_of
from training.variation import Variation
from unprofile.models.tagger import Tagger

SENTENCE = "I am a single mum, and my son loves Lego."


@pytest.fixture
def corpora(tmp_path, monkeypatch):
    rows = {
        "sentences": {"text": "It<U+0092>s my wife.", "spans": [[16, 20, "family"]]},
        "unlabelled": {"text": SENTENCE},
        "written": {"text": "I like Elvis.", "spans": [[7, 12, "public"]]},
        "btc": {"text": "Ann is a vet", "spans": [[0, 3, "person"]]},
        "wnut17": {"text": "go Leeds", "spans": [[3, 8, "place"]]},
        "capid": {"text": "I have gout.", "spans": [[7, 11, "health"]]},
    }
    for name, row in rows.items():
        (tmp_path / f"{name}.jsonl").write_text(json.dumps(row) + "\n")
    (tmp_path / "labels").mkdir()
    labels = {"hash": hash_of(SENTENCE), "spans": [[14, 17, "family"], [26, 29, "family"]]}
    (tmp_path / "labels/own.jsonl").write_text(json.dumps(labels) + "\n")
    monkeypatch.setattr(sources, "HERE", tmp_path)
    return tmp_path


def test_each_source_allows_the_labels_that_it_cannot_tell_apart(corpora):
    examples = [e for part in read_sources(corpora) for source in part for e in source.examples]
    allowed = {stretch.text: stretch.allowed for example in examples for stretch in example}
    assert "It's my wife." in map(text_of, examples)
    assert (allowed["mum"], allowed["son"], allowed["Elvis"]) == (
        {"gender/person"},
        {"family/relative"},
        PUBLIC,
    )
    assert allowed["Ann"] == {"name", "public-name"}
    assert {"none", "job/title"} <= allowed[" is a vet"] and "name" not in allowed[" is a vet"]


@pytest.mark.parametrize("path", sorted(sources.HERE.glob("texts/*.txt")), ids=lambda p: p.stem)
def test_no_markup_is_left_in_the_written_texts(path):
    texts = [text_of(example) for example in sources._marked_up(path)]
    assert texts and not [t for t in texts if any(f"|{label}}}" in t for label in LABELS)]


def test_an_interrupted_run_ends_with_the_same_weights_and_they_load(tmp_path, monkeypatch):
    examples = list(sources._marked_up(sources.HERE / "texts/profiles.txt"))[:4]
    few = [Source("few", examples)]
    for name in ("whole", "parted"):
        (tmp_path / name).mkdir()
    whole = learning.learn(few, tmp_path / "whole", 2, seed=1)

    def interrupt(seed):
        if seed % 1000:
            raise KeyboardInterrupt
        return Variation(seed)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(learning, "Variation", interrupt)
        learning.learn(few, tmp_path / "parted", 2, seed=1)
    parted = learning.learn(few, tmp_path / "parted", 2, seed=1)
    first, second = (load_file(folder / "model.safetensors") for folder in (whole, parted))
    assert all(first[name].equal(second[name]) for name in first)
    export(parted, tmp_path / "weights")
    assert Tagger(tmp_path / "weights").labels == list(LABELS)
