import csv
import gzip
import io
import logging

import pytest

from unprofile.web.engine import BATCH_TEXTS
from unprofile.web.limits import MAX_JOBS
from unprofile.web.table.jobs import Jobs
from unprofile.web.table.uploads import upload_folder


@pytest.fixture
def server(stored_files, start_server):
    return start_server()


def start(server, content, name="reviews.csv", **settings):
    query = {"name": name, "columns": "review", **settings}
    return server.post("/editor/tables/jobs", params=query, content=content)


@pytest.fixture
def finish(server, wait_until):
    def finish(started):
        path = f"/editor/tables/jobs/{started.json()['id']}"
        wait_until(lambda: server.get(path).json()["stage"] in ("done", "failed"))
        return path, server.get(path).json()

    return finish


def test_a_preview_shows_the_first_rows_and_keeps_nothing(server, stored_files, reviews):
    name = "../Reviews 2.CSV.gz"
    content = gzip.compress(reviews.read_bytes())
    preview = server.post("/editor/tables/preview", params={"name": name}, content=content).json()
    assert preview["columns"] == ["id", "review", "group"]
    assert (preview["row_count"], preview["text_column"]) == (200, "review")
    assert [row[0] for row in preview["rows"]] == ["000", "001", "002", "003", "004"]
    assert stored_files() == []


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("notes", b"text", "Save it as one of"),
        ("mine.csv", b"", "mine.csv is empty"),
        ("mine.xlsx", b"not a workbook", "mine.xlsx"),
        ("mine.jsonl", b'{"text": "Fine."}\n{"text": \n', "mine.jsonl"),
    ],
)
def test_a_bad_file_is_explained_by_its_own_name(server, stored_files, name, content, cause):
    answer = server.post("/editor/tables/preview", params={"name": name}, content=content)
    assert answer.status_code == 422
    assert cause in answer.text
    assert "upload" not in answer.text
    assert stored_files() == []


def test_a_deleted_job_leaves_nothing_on_disk_or_in_the_log(
    server, finish, stored_files, reviews, caplog
):
    caplog.set_level(logging.INFO, "unprofile")
    path, state = finish(
        start(server, reviews.read_bytes(), drop="id", author="group", mask="email")
    )
    assert state["counts"] == {"rewritten": 100, "fallback": 0, "unchanged": 100, "skipped": 0}
    assert state["download_name"] == "reviews-rewritten.csv"
    warnings = " ".join(state["warnings"])
    assert "still holds 'group'" in warnings
    # Not the unchanged rows, but a few whose table number the tagger takes for a fact.
    assert server.get(f"{path}/flagged").json()["total"] < 50
    assert "--drop" not in warnings
    assert "group" not in caplog.text.replace("author=group", "")
    rows = list(csv.DictReader(io.StringIO(server.get(f"{path}/table").text)))
    assert (len(rows), list(rows[0])) == (200, ["review", "group"])
    assert not any("!" in row["review"] for row in rows)
    assert server.delete(path).status_code == 204
    assert server.get(f"{path}/table").status_code == 404
    assert stored_files() == []


def test_no_file_is_given_out_that_lacks_a_correction(server, finish, reviews):
    content = reviews.read_bytes().replace(b"at table 7 ", b"of my wife in Leeds ")
    path, _ = finish(started := start(server, content, mask="email"))
    server.put(f"{path}/flagged/0", json={"action": "drop", "text": ""})
    assert server.get(f"{path}/table").status_code == 409
    server.post(f"{path}/finish", json={})
    finish(started)
    assert len(server.get(f"{path}/table").text.splitlines()) == 200


def test_a_failed_job_says_why(server, finish, reviews):
    path, state = finish(start(server, reviews.read_bytes(), columns="comment"))
    assert state["stage"] == "failed"
    assert "reviews.csv has no column 'comment'" in state["error"]
    assert server.get(f"{path}/table").status_code == 409


def test_the_table_survives_an_audit_that_cannot_run(server, finish):
    content = b"review,group\nSo good!!!,a\nFine.,a\n"
    _, state = finish(start(server, content, attribute="group"))
    assert (state["stage"], state["has_report"]) == ("done", False)
    assert any(warning.startswith("There is no audit.") for warning in state["warnings"])


def test_a_report_to_share_quotes_no_row(server, finish, reviews):
    reports = []
    for shareable in (False, True):
        path, _ = finish(
            start(server, reviews.read_bytes(), attribute="group", shareable=shareable)
        )
        reports.append(server.get(f"{path}/report").text)
    assert "at table" in reports[0]
    assert "at table" not in reports[1]
    assert "Privacy audit" in reports[1]


def test_cancelling_stops_the_work_and_deletes_the_upload(server, gate, stored_files, reviews):
    path = f"/editor/tables/jobs/{start(server, reviews.read_bytes()).json()['id']}"
    gate.wait_for_work()
    assert stored_files()
    server.delete(path)
    assert stored_files() == []
    gate.opened.set()
    for _ in range(3):
        server.post("/v1/rewrite", json={"texts": ["Later."]})
    assert [len(batch) for batch in gate.batches] == [BATCH_TEXTS, 1, 1, 1]


def test_too_many_tables_are_refused(server, gate, reviews):
    statuses = [start(server, reviews.read_bytes()).status_code for _ in range(MAX_JOBS + 1)]
    assert statuses == [202] * MAX_JOBS + [429]


def test_a_forgotten_job_expires(stored_files, wait_until):
    with Jobs(idle_seconds=0.5) as jobs:
        job = jobs.add("a.csv")
        job.upload.write_text("text\n")
        assert stored_files()
        wait_until(lambda: not stored_files())
        assert jobs.find(job.id) is None


def test_uploads_of_a_killed_server_are_cleared_and_a_living_ones_kept(stored_files):
    with upload_folder() as living:
        killed = living.with_name("unprofile-uploads-killed")
        for folder in (living, killed):
            (folder / "job").mkdir(parents=True)
            (folder / "job" / "upload.csv").touch()
        with upload_folder():
            assert stored_files() == [living / "job" / "upload.csv"]
    assert stored_files() == []
