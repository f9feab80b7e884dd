import zlib

import pytest

from unprofile import InputError, UnprofileError
from unprofile.audit import audit
from unprofile.models.finetune import Recipe, finetune
from unprofile.models.hub import fetch


def attack(rows, texts, attacker, **options):
    report = audit(rows, texts, attribute="label", attackers=attacker, neural=False, **options)
    scores = report.to_dict()["attribute"]["attackers"]
    return {s["condition"]: s["balanced_accuracy"] for s in scores if s["attacker"] != "ngrams"}


@pytest.mark.parametrize(
    "answer",
    [
        lambda hit: "A" if hit else "B",
        lambda hit: {"a": 0.1 + 0.8 * hit, "b": 0.5},
        lambda hit: {"label": "LABEL_1" if hit else "LABEL_0", "score": 0.9},
        lambda hit: 0.9 if hit else 0.0,
        lambda hit: [0.2, 0.8] if hit else [0.8, 0.2],
    ],
)
def test_a_black_box_may_answer_in_any_usual_form(posts, scrub, answer):
    rows = posts(40)
    found = attack(rows, scrub(rows), lambda texts: [answer("zzyzx" in text) for text in texts])
    assert found == {"original": 100, "frozen": 50}


def test_the_verdict_follows_a_black_box_that_sees_more(posts, scrub):
    rows = posts(200)
    known = {new: row["label"] for row, new in zip(rows, scrub(rows), strict=True)}

    def oracle(texts):
        return [known[" ".join(text.split()[:8])] for text in texts]

    report = audit(rows, scrub(rows), attribute="label", attackers=[oracle], neural=False)
    assert report.verdict == "unchanged"
    assert report.to_dict()["attribute"]["frozen"]["attacker"] == "python:oracle"


def test_matching_a_black_boxs_labels_to_classes_earns_it_nothing(posts):
    rows = posts(400)
    found = attack(rows, rows, lambda texts: [zlib.crc32(text.encode()) % 100 for text in texts])
    assert abs(found["original"] - 50) < 10


def test_a_black_box_is_not_fooled_by_spacing(posts):
    rows = [r | {"text": r["text"].replace("zzyzx", "didn't, OK")} for r in posts(40)]
    texts = [row["text"].replace("n't,", " n't ,") for row in rows]
    found = attack(rows, texts, lambda texts: ["a" if "didn't, OK" in t else "b" for t in texts])
    assert found == {"original": 100, "frozen": 100}


@pytest.mark.parametrize(
    ("attacker", "message"),
    [
        (lambda texts: ["a"], "gave 1 answers to 40 texts"),
        (lambda texts: 1 / 0, "ZeroDivisionError"),
        (lambda texts: [[3.0, -1.0]] * len(texts), "outside 0 to 1"),
        ("python:no_such_module:guess", "could not be loaded"),
        ("python:json:guess", "no function 'guess'"),
    ],
)
def test_a_broken_black_box_is_named(posts, attacker, message):
    with pytest.raises(InputError, match=message):
        attack(posts(40), posts(40), attacker)


def test_a_black_box_is_loaded_from_a_file(posts, scrub, tmp_path):
    (tmp_path / "box.py").write_text("guess = lambda texts: ['zzyzx' in text for text in texts]")
    rows = posts(40)
    assert attack(rows, scrub(rows), f"python:{tmp_path / 'box.py'}:guess")["original"] == 100


def test_the_probe_on_real_embeddings_finds_a_topic():
    topics = {"a": "soup bread salad pasta cheese", "b": "tennis rugby hockey golf cricket"}
    rows = [
        {"text": f"{opening} {word}.", "label": label}
        for label, words in topics.items()
        for word in words.split()
        for opening in ("I like", "We had", "More", "No")
    ]
    found = attack(rows, ["It was fine."] * len(rows), "embeddings")
    assert found["original"] > 90
    assert found["frozen"] == found["retrained"] == 50


def test_a_transformer_is_fine_tuned_on_each_side(posts, scrub, tiny_encoder):
    rows, training = posts(100), posts(1000, seed=1)
    options = {"train": (training, scrub(training))}
    found = attack(rows, scrub(rows), f"transformer:{tiny_encoder}", **options)
    assert found["original"] > 90
    assert max(abs(found["frozen"] - 50), abs(found["retrained"] - 50)) < 15


def test_a_saved_classifier_attacks_as_a_hub_model(
    posts, scrub, tiny_encoder, converted_here, tmp_path
):
    training = posts(300, seed=1)
    texts, labels = ([row[name] for row in training] for name in ("text", "label"))
    recipe = Recipe(epochs=3, top_layers=None, learning_rate=3e-3)
    finetune(fetch(tiny_encoder), texts, labels, recipe).save(tmp_path / "box")
    rows = posts(100)
    found = attack(rows, scrub(rows), f"hub:{tmp_path / 'box'}")
    assert found["frozen"] < 65 < 95 < found["original"]
    with pytest.raises(UnprofileError, match="no trained classifier head"):
        attack(rows, rows, f"hub:{tiny_encoder}")
