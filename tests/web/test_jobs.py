"""The server's side of the study tab."""

import io
import json
import logging
import os
import zipfile
from pathlib import Path

import pytest

from unprofile.release import release
from unprofile.release.key import Key
from unprofile.web.engine import BATCH_TEXTS
from unprofile.web.limits import MAX_JOBS
from unprofile.web.study import uploads
from unprofile.web.study.jobs import Jobs

LEAKS = Path(__file__).parents[1] / "data/leaks"
ANSWERS = {
    "answers.csv": b"pid,answer,more\n"
    b"P01,My friend Ivy sings in a choir each week.,The soup was very good indeed.\n"
    b"P02,My friend Rob keeps a kayak in the shed.,\n"
    b"P03,The bus is always late in the morning.,The bread was rather stale that day.\n"
}


@pytest.fixture
def server(stored_files, start_server):
    return start_server()


def test_a_transcript_names_nobody_and_takes_a_correction(client, open_study):
    content = (LEAKS / "teams-transcript.docx").read_bytes()
    study = open_study(client, {"Imogen Thackeray.docx": content})
    study.run()
    study.correct(of="text", id=study.find("/texts", "radiator"), text="The room was cold.")
    assert client.get(f"{study.path}/download/public").status_code == 409
    (name,) = study.run()["result"]["files"]
    with zipfile.ZipFile(io.BytesIO(study.download("public")[name])) as document:
        words = name + document.read("word/document.xml").decode()
    assert "The room was cold." in words
    assert not [word for word in ("Imogen", "Thackeray", "Harriet", "radiator") if word in words]


def test_decisions_stay_with_their_rows_when_a_table_is_read_otherwise(client, open_study):
    study = open_study(client, {"a.csv": (LEAKS / "headerless.csv").read_bytes()})
    study.run()
    assert b"Imogen" not in study.download("public")["a.csv"]
    study.correct(of="row", id=study.find("/texts", "entrance"), action="drop")
    study.correct(of="text", id=study.find("/texts", "stairs"), text="It was steep.")
    for reading in ({"header_row": 1}, {"header_row": 0, "encoding": "cp1252"}):
        study.run(**reading)
        table = study.download("public")["a.csv"].decode()
        assert "Signage" not in table and "103,Access,It was steep." in table


def test_a_dropped_row_stays_out_when_its_column_goes(client, open_study, gate):
    gate.opened.set()
    study = open_study(client, ANSWERS)
    study.run()
    study.correct(of="row", id=study.find("/texts", "kayak"), action="drop")
    study.correct(of="text", id=study.find("/texts", "choir"), action="blank")
    assert not study.run(min_group=2)["notices"]
    assert len(gate.batches) == 1
    state = study.run(roles={"answer": "drop"})
    assert "2 of 3 rows" in state["result"]["size"]
    assert state["notices"] == ["Corrections that fit nothing with these settings: 1."]
    study.run()
    assert b"choir" not in study.download("public")["answers.csv"]


def test_every_decision_can_be_taken_back(client, open_study):
    study = open_study(client, ANSWERS)
    study.run()
    first, text = study.download("public"), study.find("/texts", "choir")
    changes = [
        ("entity", study.find("/entities", "P01"), {"who": "P02"}),
        ("entity", study.find("/entities", "P03"), {"replacement": "Third"}),
        ("entity", study.find("/entities", "Rob"), {"action": "keep"}),
        ("added", "kayak", {"kind": "term"}),
        ("text", text, {"text": "Nothing."}),
        ("row", text, {"action": "drop"}),
        ("tick", text, {"tells": True}),
    ]
    for of, id, decision in changes:
        study.correct(of=of, id=id, **decision)
    study.run()
    assert b"Rob keeps a [term]" in study.download("public")["answers.csv"]
    for of, id, decision in changes:
        study.correct(of=of, id=id, **dict.fromkeys(decision))
    study.run()
    assert study.download("public") == first


def test_a_bad_correction_is_refused_and_spoils_nothing(client, open_study):
    study = open_study(client, ANSWERS)
    study.run()
    for change in (
        {"of": "added", "id": "/a+/", "kind": "term"},
        {"of": "added", "id": "?!", "kind": "term"},
        {"of": "added", "id": "kayak", "kind": "boat"},
        {"of": "text", "id": "9 0 answer", "text": "New."},
        {"of": "text", "id": "1 0 answer", "action": "hide"},
    ):
        assert study.post("/corrections", **change).status_code == 422
    assert study.get()["result"]
    for line in study.get("/texts")["items"]:
        study.correct(of="row", id=line["id"], action="drop")
    assert "nothing to publish" in study.run()["error"]
    study.correct(of="row", id=study.find("/texts", "kayak"), action=None)
    assert "1 of 3 rows" in study.run()["result"]["size"]


def test_an_earlier_key_is_used_and_never_published(client, open_study, tmp_path):
    earlier = open_study(client, ANSWERS)
    earlier.run(pseudonyms="names")
    key = earlier.download("private")["key.json"]
    study = open_study(client, ANSWERS | {"old/wave 1.json": key})
    assert "second key" in study.upload("key.json", Key.make(b"", 1).to_json()).text
    assert study.run()["key"] == "old/wave 1.json"
    assert study.download("public") == earlier.download("public")
    refusal = open_study(client, {}).upload("mine.json", b"[1]", is_key=True).json()["detail"]
    assert refusal.startswith("mine.json is not the key of a release")


def test_the_command_goes_on_with_the_downloads(client, open_study, tmp_path):
    study = open_study(client, ANSWERS)
    study.run(roles={"more": "drop"}, pseudonyms="names")
    study.correct(of="row", id=study.find("/texts", "kayak"), action="drop")
    study.run(roles={"more": "drop"}, pseudonyms="names")
    for half in ("public", "private"):
        answer = client.get(f"{study.path}/download/{half}")
        zipfile.ZipFile(io.BytesIO(answer.content)).extractall(tmp_path / "out")
    (tmp_path / "answers.csv").write_bytes(ANSWERS["answers.csv"])
    done = release(tmp_path / "answers.csv", tmp_path / "out", resume=True)
    assert {p.name: p.read_bytes() for p in done.public.iterdir()} == study.download("public")


@pytest.mark.parametrize(
    ("files", "choices", "cause"),
    [
        ({"mine.csv": b""}, {}, "mine.csv has no rows"),
        ({"mine.xlsx": b"not a workbook"}, {}, "mine.xlsx"),
        ({"in/mine.jsonl": b'{"text": "Fine."}\n{"text": \n'}, {}, "mine.jsonl"),
        (ANSWERS, {"encoding": "none"}, "encoding"),
        (ANSWERS, {"roles": {"gone": "drop"}}, "answers.csv has no column 'gone'"),
        (ANSWERS, {"roles": {"pid": "author", "more": "author"}}, "one column can be “Author”"),
    ],
)
def test_a_bad_study_is_explained_in_the_users_words(client, open_study, files, choices, cause):
    study = open_study(client, files)
    problem = study.choose(**choices)["problem"]
    assert cause in problem and "uploads" not in problem and "`" not in problem
    assert study.post("/run").status_code == 422


def test_a_name_cannot_leave_its_folder(server, open_study, stored_files, tmp_path):
    study = open_study(server, {"a/b.txt": b"Hello."})
    outside = str(tmp_path / "out.txt")
    for name in ("../x.txt", "a/../../x.txt", outside, "", ".", "a//x", "a", "a/b.txt/c", "x\0"):
        assert study.upload(name, b"Hello.").status_code == 422, name
        server.delete(f"{study.path}/upload", params={"name": name})
    assert sorted(path.name for path in tmp_path.rglob("*.*") if path.suffix != ".lock") == [
        "b.txt",
        "key.json",
    ]
    folder = next(path.parent for path in stored_files() if path.name == "key.json")
    assert os.name == "nt" or folder.stat().st_mode & 0o077 == 0


def test_a_study_has_limits(server, open_study, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_FILES", 2)
    monkeypatch.setattr(uploads, "MAX_UPLOAD_BYTES", 10)
    study = open_study(server, {"a.txt": b"123456"})
    sent = [("b.txt", b"123456"), ("b.txt", b"1"), ("c.txt", b"1")]
    assert [study.upload(*file).status_code for file in sent] == [422, 204, 422]
    statuses = [server.post("/editor/studies").status_code for _ in range(MAX_JOBS)]
    assert statuses == [201] * (MAX_JOBS - 1) + [429]


def test_a_deleted_job_leaves_nothing_on_disk_or_in_the_log(
    server, open_study, stored_files, caplog
):
    caplog.set_level(logging.INFO, "unprofile")
    study = open_study(server, {"in/Ivy Lee.pdf": b"%PDF", "in/a.csv": ANSWERS["answers.csv"]})
    assert "Ivy Lee.pdf" in json.dumps(study.run()["plan"]["cautions"])
    assert "stand in no text" in study.correct(of="added", id="absent", kind="term")["notices"][0]
    assert not [record for record in caplog.records if record.name == "unprofile"]
    assert study.upload("late.txt", b"Hello.").status_code == 422
    assert server.delete(study.path).status_code == 204
    assert server.get(f"{study.path}/download/private").status_code == 404
    assert stored_files() == []


def test_deleting_stops_the_work(server, open_study, gate, stored_files, reviews, wait_until):
    study = open_study(server, {"reviews.csv": reviews.read_bytes()})
    study.choose(roles={"group": "drop"})
    assert [study.post("/run").status_code for _ in range(2)] == [202, 202]
    gate.wait_for_work()
    assert study.post("/choices").status_code == 409
    server.delete(study.path)
    assert stored_files() == []
    gate.opened.set()
    for _ in range(3):
        server.post("/v1/rewrite", json={"texts": ["Later."]})
    assert [len(batch) for batch in gate.batches] == [BATCH_TEXTS, 1, 1, 1]
    wait_until(lambda: not stored_files())


def test_a_forgotten_job_expires(stored_files, wait_until):
    with Jobs(idle_seconds=0.5) as jobs:
        job = jobs.add()
        assert stored_files()
        wait_until(lambda: not stored_files())
        assert jobs.find(job.folder.name) is None


def test_uploads_of_a_killed_server_are_cleared_and_a_living_ones_kept(stored_files):
    with uploads.upload_folder() as living:
        killed = living.with_name("unprofile-uploads-killed")
        for folder in (living, killed):
            (folder / "job").mkdir(parents=True)
            (folder / "job" / "upload.csv").touch()
        with uploads.upload_folder():
            assert stored_files() == [living / "job" / "upload.csv"]
    assert stored_files() == []
