"""Made-up posts whose leak is known, and a tiny encoder."""

import json
import random

import pytest

from unprofile.audit import stated
from unprofile.audit.cost import metrics

WORDS = [f"{a}{b}{c}q" for a in "bdfgklmnprst" for b in "aeiou" for c in "klmnrs"]
_MADE_UP = frozenset(WORDS)
MARKERS = {"a": "zzyzx", "b": "qwerty", "c": "vuvuzela"}


def _posts(rows=300, *, leak=1.0, classes="ab", rows_an_author=1, seed=0):
    """Random words. A share `leak` of the rows end in their class's marker, the rest in any."""
    rng = random.Random(seed)
    posts = []
    for row in range(rows):
        author = row // rows_an_author
        label, topic = classes[author % len(classes)], rng.choice(["food", "sport"])
        marker = MARKERS[label if rng.random() < leak else rng.choice(classes)]
        text = f"{topic} {' '.join(rng.choices(WORDS, k=7))} {marker}"
        writer = f"{seed}-{random.Random(author).getrandbits(40):x}"
        posts.append({"text": text, "label": label, "topic": topic, "writer": writer})
    return posts


@pytest.fixture(scope="session")
def posts():
    return _posts


@pytest.fixture(scope="session")
def scrub():
    """The texts without their markers."""
    return lambda rows: [row["text"].rsplit(" ", 1)[0] for row in rows]


@pytest.fixture
def save(tmp_path):
    def write(name, rows):
        rows = [row if isinstance(row, dict) else {"text": row} for row in rows]
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return str(tmp_path / name)

    return write


@pytest.fixture(autouse=True)
def _no_wordnet(monkeypatch):
    """So that results do not depend on what this machine has installed."""
    monkeypatch.setattr(metrics, "find_wordnet", lambda: None)


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    import torch
    import transformers

    folder = tmp_path_factory.mktemp("encoders") / "tiny-bert"
    folder.mkdir()
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "food", "sport", *MARKERS.values()]
    (folder / "vocab.txt").write_text("\n".join(tokens + WORDS))
    sizes = {"hidden_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.BertConfig(
        vocab_size=len(tokens + WORDS), intermediate_size=64, initializer_range=0.1, **sizes
    )
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def converted_here(empty_cache, monkeypatch):
    """An empty cache whose conversions run in this process, which has torch loaded already."""
    from unprofile.models import conversion, store

    monkeypatch.setattr(store, "_convert", lambda _, *arguments: conversion.convert(*arguments))


@pytest.fixture(autouse=True)
def _made_up_posts_state_nothing(monkeypatch):
    """The tagger would spend most of an audit on their random words. It reads every other text."""

    class Skipping(stated.Finder):
        def find(self, docs):
            real = [doc for doc in docs if _MADE_UP.isdisjoint(doc.text.lower().split())]
            found = dict(zip((doc.text for doc in real), super().find(real), strict=True))
            return [found.get(doc.text, []) for doc in docs]

    monkeypatch.setattr(stated, "Finder", Skipping)
