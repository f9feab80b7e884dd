import random

import pandas
import pytest

from unprofile import InputError
from unprofile.audit import audit, pairs


def run(original, rewritten, **options):
    return audit(original, rewritten, **{"attribute": "label", "neural": False} | options).to_dict()


def test_files_records_columns_and_frames_give_one_result(posts, scrub, save, tmp_path):
    rows = posts(60)
    rows[0]["label"] = None
    frame = pandas.DataFrame(rows)
    frame.to_csv(tmp_path / "rows.csv", index=False, sep=";")
    expected = run(rows, scrub(rows)) | {"provenance": None}
    for source in (save("rows.jsonl", rows), tmp_path / "rows.csv", frame, frame.to_dict("list")):
        assert run(source, scrub(rows)) | {"provenance": None} == expected


def test_unlabelled_empty_and_rare_rows_are_skipped_and_counted(posts):
    rows = posts(100)
    changes = [{"label": None}, {"label": " "}, {"text": ""}, {"label": "rare"}, {"label": " A "}]
    rows[:5] = [row | change for row, change in zip(rows, changes, strict=False)]
    found = run(rows, rows)
    assert found["attribute"]["skipped"] == {"unlabelled": 2, "empty": 1, "rare_class": 1}
    assert found["attribute"]["classes"] == {"a": 48, "b": 48}
    assert "says nothing about them" in found["notes"][0]


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda rows: rows[:12], {}, "Too few rows: 12"),
        (lambda rows: [row | {"label": "a"} for row in rows], {}, "a single class, 'a'"),
        (lambda rows: [row | {"label": None} for row in rows], {}, "Too few rows: 0"),
        (lambda rows: [row | {"text": " "} for row in rows], {}, "holds no text"),
        (lambda rows: rows[:2] * 20, {}, "Too few rows with distinct texts"),
        (lambda rows: [], {}, "has no rows"),
        (list, {"author": "label"}, "Too few authors"),
        (lambda rows: [row | {"by": None} for row in rows], {"author": "by"}, "names no author"),
        (list, {"attribute": "gender"}, "no column 'gender'.*label"),
        (list, {"task": "mood"}, "no column 'mood'"),
        (list, {"column": "body"}, "no column 'body'"),
        (list, {"attackers": ["psychic"]}, "Unknown attacker"),
        (list, {"task_data": ["x"]}, "Add `task`"),
        (list, {"sample": 0}, "at least 1"),
    ],
)
def test_bad_input_names_its_cause(posts, change, options, message):
    rows = change(posts(40))
    with pytest.raises(InputError, match=message):
        run(rows, rows, **options)


def test_a_table_past_the_limit_is_refused(posts, monkeypatch):
    monkeypatch.setattr(pairs, "MAX_ROWS", 30)
    with pytest.raises(InputError, match="Audit a sample"):
        run(posts(40), posts(40))


def test_misaligned_tables_are_refused(posts, scrub):
    rows = posts(100)
    texts = scrub(rows)
    with pytest.raises(InputError, match=r"has 100 rows and .* has 99"):
        run(rows, texts[1:])
    for disordered in (random.Random(0).sample(texts, 100), texts[:70] + texts[71:] + ["x"]):
        with pytest.raises(InputError, match="match another original row"):
            run(rows, disordered)
    with pytest.raises(InputError, match="column 'label' differs from row 41"):
        run(rows, [*rows[:40], rows[41], rows[40], *rows[42:]])


def test_flipped_labels_new_pseudonyms_and_wiped_texts_are_not_misalignment(posts):
    rows = posts(100)
    flip = {"a": "b", "b": "a"}
    wiped = [{"text": rows[0]["text"], "label": flip[r["label"]], "writer": "x"} for r in rows]
    found = run(rows, wiped)
    assert found["verdict"] == "reduced"
    assert found["attribute"]["retrained"]["balanced_accuracy"] == 50


def test_training_rows_that_are_also_audited_are_not_learned_from(posts):
    rows, others = posts(200, leak=0), posts(200, leak=0, seed=1)
    found = run(rows, rows, train=(rows + others, rows + others))
    assert not found["attribute"]["still_leaks"]
    assert found["notes"][0].startswith("200 training rows")
    with pytest.raises(InputError, match="Give separate training rows"):
        run(rows, rows, train=(rows, rows))


def test_the_task_may_have_its_own_training_rows(posts):
    rows, others = posts(100), posts(100, seed=1)

    def rename(table):
        return [row["text"].replace("food", "grub").replace("sport", "play") for row in table]

    task = run(rows, rename(rows), task="topic", task_data=others)["task"]
    assert task["frozen"]["f1"] < 70 < 95 < task["original"]["f1"]
    assert task["retrained"] is None
    both = {"task_data": others, "task_data_rewritten": rename(others)}
    assert run(rows, rename(rows), task="topic", **both)["task"]["retrained"]["accuracy"] > 95


def test_one_table_may_hold_both_texts(posts, scrub):
    rows = posts(100)
    rows = [row | {"new": new} for row, new in zip(rows, scrub(rows), strict=True)]
    found = run(rows, rows, column="text", rewritten_column="new")
    assert found["verdict"] == "reduced"
    assert any("column 'text' alone" in warning for warning in found["warnings"])


def test_without_labels_the_cost_and_what_remains_are_reported():
    before = ["Mail kim@example.org, my wife said.", "I'm 34 and tired.", "Fine."]
    after = ["Mail [email], my wife said.", "I'm 34 and worn out.", "Fine."]
    found = run(before, after, attribute=None)
    assert (found["verdict"], found["attribute"], found["upper_bound"]) == (
        "inconclusive",
        None,
        100,
    )
    assert found["cost"]["unchanged"]["count"] == 1
    assert found["remaining"]["identifiers"]["kinds"] == {"email": {"original": 1, "rewritten": 0}}
    assert found["remaining"]["tells"]["rows"] == [1, 2]
