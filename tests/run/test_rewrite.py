import gzip
import io
import itertools
import json
import os
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tables.new_table import write_table
from unprofile import InputError, Options, rewrite
from unprofile.run import Cancelled, rewrite_file
from unprofile.tables.table import read_table

PLAIN = Options(method="plain")
CONTACTS = Options(method="plain", mask="email")
LOUD, CALM = "The soup was cold!!!", "The soup was cold."
FOREIGN = "Суп был совсем холодный, и мы больше не придём."
FORMATS = ["csv", "tsv.gz", "json", "jsonl", "parquet", "xlsx"]


@pytest.fixture
def mixed(tmp_path):
    texts = [LOUD, CALM, "", FOREIGN, "See https://example.org/me!!!"]
    rows = [{"id": f"00{n}", "gender": "f", "text": text} for n, text in enumerate(texts)]
    write_table(path := tmp_path / "in.csv", list(rows[0]), rows)
    return path


@pytest.mark.parametrize(("source", "target"), list(itertools.product(FORMATS, FORMATS)))
def test_every_format_converts_to_every_other(tmp_path, source, target):
    rows = [{"id": "007", "age": "31", "text": LOUD}, {"id": "NA", "age": "1,50", "text": None}]
    write_table(tmp_path / f"in.{source}", list(rows[0]), rows)
    rewrite_file(tmp_path / f"in.{source}", tmp_path / f"out.{target}", PLAIN, drop=["AGE"])
    table = read_table(tmp_path / f"out.{target}")
    assert table.columns == ["id", "text"]
    assert (table.column("id"), table.column("text")) == (["007", "NA"], [CALM, None])
    assert sorted(os.listdir(tmp_path)) == [f"in.{source}", f"out.{target}"]


def test_the_summary_and_the_log_account_for_each_row_without_its_text(mixed, tmp_path):
    summary = rewrite_file(mixed, tmp_path / "out.csv", CONTACTS, log=tmp_path / "run.log")
    assert (summary.rewritten, summary.fallback, summary.unchanged, summary.skipped) == (2, 0, 1, 2)
    assert summary.flagged == {"not-english": 1, "identifier": 1, "fact": 1}
    assert "'gender'" in summary.warnings[0]
    log = (tmp_path / "run.log").read_text()
    assert [
        (e["row"], e["line"], e["status"], e["flags"]) for e in map(json.loads, log.splitlines())
    ] == [
        (1, 2, "rewritten", ""),
        (2, 3, "unchanged", ""),
        (3, 4, "skipped", ""),
        (4, 5, "skipped", "not-english"),
        (5, 6, "rewritten", "identifier,fact"),
    ]
    assert "soup" not in log and "example" not in log


def test_flagged_rows_are_blanked_or_dropped(mixed, tmp_path):
    rewrite_file(mixed, tmp_path / "blank.csv", CONTACTS, flagged="blank")
    assert read_table(tmp_path / "blank.csv").column("text") == [CALM, CALM, None, None, None]
    rewrite_file(mixed, tmp_path / "named.csv", CONTACTS, flagged="drop", flag="unchanged")
    assert read_table(tmp_path / "named.csv").column("id") == ["000", "002", "003", "004"]
    rewrite_file(
        mixed, tmp_path / "drop.csv", CONTACTS, flagged="drop", flag="not-english,identifier"
    )
    assert read_table(tmp_path / "drop.csv").column("id") == ["000", "001", "002"]


def test_several_columns_and_a_warning_for_one_left_out(tmp_path):
    row = dict.fromkeys(["pros", "cons", "note"], LOUD)
    write_table(tmp_path / "in.csv", list(row), [row])
    summary = rewrite_file(
        tmp_path / "in.csv", output := io.BytesIO(), PLAIN, columns=["Pros,cons"]
    )
    assert output.getvalue().decode().splitlines()[1] == f"{CALM},{CALM},{LOUD}"
    assert summary.rows == 1
    assert summary.warnings[0].startswith("'note' also holds text")


def test_malformed_records_pass_only_on_the_users_say(tmp_path):
    good = json.dumps({"text": LOUD}) + "\n"
    (source := tmp_path / "in.jsonl").write_text(good + '{"text": "my secret\n' + good)
    with pytest.raises(InputError, match=r"line 2.*malformed=.skip"):
        rewrite_file(source, tmp_path / "out.jsonl", PLAIN)
    assert os.listdir(tmp_path) == ["in.jsonl"]
    for action, leaks in (("skip", False), ("keep", True)):
        summary = rewrite_file(source, output := io.BytesIO(), PLAIN, malformed=action)
        assert (summary.rows, summary.malformed, b"secret" in output.getvalue()) == (2, 1, leaks)
        assert "line 2" in summary.warnings[0]


def test_a_first_row_of_data_is_not_taken_for_a_header(tmp_path):
    (source := tmp_path / "in.csv").write_text(f"1,{LOUD}\n2,{LOUD}\n")
    rewrite_file(source, output := io.BytesIO(), PLAIN)
    assert output.getvalue().decode() == f"1,{CALM}\n2,{CALM}\n"


@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("in.csv", "text,id,text\n<>,1,<>\n"),
        ("in.jsonl", '{"text": "<>", "Text": "<>"}\n\ufeff{"TEXT": "<>"}\n'),
        ("in.txt", "Yes, post.\n<>\n"),
    ],
)
def test_no_text_hides_behind_a_name(tmp_path, name, layout):
    (tmp_path / name).write_text(layout.replace("<>", LOUD))
    rewrite_file(tmp_path / name, output := io.BytesIO(), PLAIN)
    assert output.getvalue().decode() == layout.replace("<>", CALM)


def test_the_rest_of_an_unclosed_text_is_skipped_with_it(tmp_path):
    (tmp_path / "in.csv").write_text(f'id,text\n1,"Love,\nAna\n2,"{LOUD}"\n')
    rewrite_file(tmp_path / "in.csv", output := io.BytesIO(), PLAIN, malformed="skip")
    assert output.getvalue().decode() == f'id,text\n2,"{CALM}"\n'


def test_a_folder_is_mirrored_or_joined(tmp_path):
    (tmp_path / "in" / "deep").mkdir(parents=True)
    (tmp_path / "in" / "a.md").write_text(LOUD + "\n")
    (tmp_path / "in" / "empty.txt").write_text("")
    (tmp_path / "in" / "deep" / "b.csv.gz").write_bytes(gzip.compress(f"n;Text\n1;{LOUD}".encode()))
    for force in (False, True):
        rewrite_file(tmp_path / "in", tmp_path / "out", PLAIN, force=force)
    assert (tmp_path / "out" / "a.md").read_text() == CALM + "\n"
    assert (tmp_path / "out" / "empty.txt").read_text() == ""
    assert (
        gzip.decompress((tmp_path / "out/deep/b.csv.gz").read_bytes()).decode()
        == f"n;Text\n1;{CALM}"
    )
    rewrite_file(tmp_path / "in", tmp_path / "all.csv", PLAIN)
    assert (tmp_path / "all.csv").read_text() == f"text,n\n{CALM},\n{CALM},1\n"

    (tmp_path / "out" / "thesis.txt").write_text("mine")
    with pytest.raises(InputError, match=r"holds thesis.txt"):
        rewrite_file(tmp_path / "in", tmp_path / "out", PLAIN, force=True)
    with pytest.raises(InputError, match="one inside the other"):
        rewrite_file(tmp_path / "in", tmp_path / "in" / "out", PLAIN)


@pytest.mark.parametrize(
    ("output", "keywords", "message"),
    [
        ("in.csv", {"force": True}, "is an input"),
        ("out.csv", {"log": "in.csv", "force": True}, "is an input"),
        ("out.csv", {"log": "out.csv"}, "same place"),
        ("out.pdf", {}, "format of out.pdf is not known"),
        ("out.xlsx.gz", {}, "packed already"),
        (".", {}, "one inside the other"),
        ("out.csv", {"columns": ["body"]}, "no column 'body'. It has: 'id'"),
        ("out.csv", {"drop": ["sex"]}, "no column 'sex'"),
        ("out.csv", {"columns": ["text"], "drop": ["text"]}, "both rewritten and dropped"),
        ("out.csv", {"label_column": "gender"}, "never sees a row's label"),
        ("out.csv", {"workers": 0}, "`workers` is 0"),
        ("out.csv", {"flagged": "drop", "review": "r.csv"}, "can't be merged back"),
        ("out.csv", {"flag": "odd"}, "Unknown value .* for `flag`"),
    ],
)
def test_a_wrong_call_writes_nothing(mixed, tmp_path, monkeypatch, output, keywords, message):
    monkeypatch.chdir(tmp_path)
    before = mixed.read_bytes()
    with pytest.raises(InputError, match=message):
        rewrite_file("in.csv", output, PLAIN, **keywords)
    assert (os.listdir(tmp_path), mixed.read_bytes()) == (["in.csv"], before)


@pytest.mark.parametrize(("length", "output"), [(5_000_001, "out.csv"), (32_768, "out.xlsx")])
def test_an_oversize_cell_is_refused_before_any_work(posts, tmp_path, length, output):
    with (source := posts()).open("a") as stream:
        stream.write("9,w," + "a" * length)
    with pytest.raises(InputError, match=rf"line 62 .* {length - 1:,}"):
        rewrite_file(source, tmp_path / output, PLAIN, progress=lambda *_: pytest.fail("ran"))


def test_converting_to_csv_makes_no_formula(tmp_path):
    write_table(tmp_path / "in.xlsx", ["text"], [{"text": "lol =SUM(A1:A9)"}, {"text": "=1+1"}])
    rewrite_file(tmp_path / "in.xlsx", tmp_path / "out.csv", PLAIN)
    assert [line[0] for line in (tmp_path / "out.csv").read_text().splitlines()[1:]] == ["'", "'"]


def test_a_run_reports_progress_and_can_be_cancelled(posts, tmp_path):
    cancel, seen = threading.Event(), []

    def progress(done, total):
        seen.append((done, total))
        if done == 40:
            cancel.set()

    with pytest.raises(Cancelled):
        rewrite_file(
            posts(),
            tmp_path / "out.csv",
            PLAIN,
            chunk_size=20,
            progress=progress,
            cancel=cancel,
        )
    assert (seen, os.listdir(tmp_path)) == ([(0, 60), (20, 60), (40, 60)], ["in.csv"])


def test_an_input_saved_during_the_run_is_noticed(posts, tmp_path):
    source = posts()
    with pytest.raises(InputError, match="changed during the run"):
        rewrite_file(
            source, tmp_path / "out.csv", PLAIN, progress=lambda done, _: done and posts(61)
        )
    assert not (tmp_path / "out.csv").exists()


def test_labels_reach_the_method(posts, drawing, tmp_path):
    (source := posts()).write_text(
        source.read_text().replace("w0", " A").replace("w1", "a").replace("w2", "A")
    )
    rewrite_file(source, tmp_path / "out.csv", drawing(), label_column="WHO")
    assert all(
        "solid." in t and "lovely" not in t for t in read_table(tmp_path / "out.csv").column("text")
    )


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(texts=st.lists(st.text(st.characters(), max_size=40), min_size=1, max_size=10))
def test_any_unicode_text_survives_plain(tmp_path_factory, texts):
    source = tmp_path_factory.mktemp("unicode") / "in.jsonl"
    source.write_text("".join(json.dumps({"n": n, "text": t}) + "\n" for n, t in enumerate(texts)))
    rewrite_file(source, output := io.BytesIO(), PLAIN, columns=["text"])
    expected = [
        {"n": n, "text": r.text}
        for n, r in enumerate(rewrite(json.loads(json.dumps(texts)), method="plain"))
    ]
    assert [json.loads(line) for line in output.getvalue().splitlines()] == expected
