import csv
import json
import shutil
from pathlib import Path

import openpyxl
import pytest

from unprofile import InputError
from unprofile.release import release
from unprofile.run import Cancelled

ROOT = Path(__file__).parents[2]
QUICK = {"method": "plain", "neural": False, "seed": 0}
FLAGS = ["--method", "plain", "--no-neural", "--seed", "0"]


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def survey(tmp_path):
    return Path(shutil.copy(ROOT / "examples/survey.csv", tmp_path))


@pytest.fixture
def answers(tmp_path):
    path = tmp_path / "answers.csv"
    path.write_text(
        "id,user,ip,text\n"
        "1,ann,10.0.0.1,omg I live in Leeds and my wife is a nurse!!\n"
        "2,ann,10.0.0.1,It closes at four on most days.\n"
        "3,bob,10.0.0.2,The soup was sooo good and the bread was warm.\n"
    )
    return path


def test_the_example_meets_a_target_and_its_public_half_holds_no_original(command, survey):
    call = ["release", survey, "-o", "out", "--attribute", "age_group", "--target", "60"]
    status, _, messages = command(*call, *FLAGS, "--max-withheld", "5")
    assert status == 3 and "It would take about --max-withheld" in messages
    assert not (survey.parent / "out/public").exists()
    assert "to 60%" in command("release", survey, "-o", "out", "--resume", "--dry-run")[1]
    status, output, messages = command(*call, "--resume")
    assert status == 0, messages
    assert output.startswith("Plan for the 800 rows")
    public, private = survey.parent / "out/public", survey.parent / "out/private"
    assert {p.name for p in public.iterdir()} == {"survey.csv", "report.html", "statement.md"}
    rows, originals = rows_of(public / "survey.csv"), rows_of(survey)
    assert list(rows[0]) == ["id", "site", "text"] and 450 < len(rows) < 750
    report = json.loads((private / "report.json").read_text())
    assert 55 < report["attribute"]["strongest"]["balanced_accuracy"] <= 60
    assert report["withheld"]["rows"] == 800 - len(rows)

    published = "".join(path.read_text() for path in public.iterdir())
    assert not [word for word in ("example.org", "Harrogate", "Priya", "tbh") if word in published]
    pages = "".join((half / "report.html").read_text() for half in (public, private))
    score = f"{report['attribute']['strongest']['balanced_accuracy']:.1f}%"
    for said in (output, (public / "statement.md").read_text(), pages):
        assert score in said and f"{len(rows)} of 800 rows" in said
    assert not [row for row in originals if row["text"] in pages]
    assert "Subjects that became rarer" not in output + (private / "withheld.txt").read_text()
    key = [row for row in rows_of(private / "rows.csv") if row["public row"]]
    places = [int(row["public row"]) for row in key]
    assert places != sorted(places)
    for row, place in zip(key, places, strict=True):
        assert rows[place - 1]["id"] == row["id pseudonym"]
        assert rows[place - 1]["site"] == originals[int(row["id"]) - 1]["site"]


def test_it_works_with_no_labels_and_takes_a_corrected_sheet(answers, tmp_path):
    done = release(answers, tmp_path / "out", author="user", flag="unchanged", **QUICK)
    rows = rows_of(done.files[0])
    assert list(rows[0]) == ["id", "user", "text"] and len({row["user"] for row in rows}) == 2
    assert "I live in [place] and my [family] is a [job]." in [row["text"] for row in rows]
    assert "was not measured" in done.report.headline
    assert done.report.verdict == "inconclusive"
    assert "Nobody has checked" in done.files[0].with_name("statement.md").read_text()

    workbook = openpyxl.load_workbook(done.review)
    assert workbook.active["E2"].value == "It closes at four on most days."
    workbook.active["E2"] = "It closes early."
    workbook.save(tmp_path / "mine.xlsx")
    for again in ({"review": tmp_path / "mine.xlsx"}, {"resume": True}):
        after = rows_of(
            release(answers, tmp_path / "out", author="user", **QUICK, **again).files[0]
        )
        assert [row["id"] for row in after] == [row["id"] for row in rows]
        assert "It closes early." in [row["text"] for row in after]


def test_only_its_owner_can_read_the_private_half_and_it_quotes_rows_if_asked(answers, tmp_path):
    for again in ({}, {"resume": True}, {"force": True, "with_text": True}):
        done = release(answers, tmp_path / "out", **QUICK, **again)
        paths = [done.private, *done.private.iterdir()]
        assert {"key.json", "review.xlsx", "rows.csv"} <= {path.name for path in paths}
        assert [p.stat().st_mode & 0o777 for p in paths] == [0o700] + [0o600] * (len(paths) - 1)
        is_quiet = "This copy quotes no text." in (done.private / "report.html").read_text()
        assert is_quiet != ("with_text" in again)
        assert "Leeds" not in done.files[0].with_name("report.html").read_text()
        for path in paths:
            path.chmod(0o755)


def test_pseudonyms_differ_between_releases(answers, tmp_path):
    tables = (release(answers, tmp_path / n, **QUICK | {"seed": None}).files[0] for n in "ab")
    first, second = ({row["id"] for row in rows_of(table)} for table in tables)
    assert len(first) == 3 and not first & second


def test_an_interrupted_release_resumes_to_the_same_table(answers, tmp_path, monkeypatch):
    monkeypatch.setattr("unprofile.release.rewriting.default_chunk_size", lambda options: 1)

    def interrupt(stage, done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises((KeyboardInterrupt, Cancelled)):
        release(answers, tmp_path / "out", progress=interrupt, **QUICK)
    with pytest.raises(InputError, match="already holds a release"):
        release(answers, tmp_path / "out", **QUICK)
    with pytest.raises(InputError, match="made from other files"):
        release(ROOT / "examples/reviews.csv", tmp_path / "out", resume=True, **QUICK)
    resumed = release(answers, tmp_path / "out", resume=True, **QUICK).files[0]
    assert (
        resumed.read_bytes() == release(answers, tmp_path / "whole", **QUICK).files[0].read_bytes()
    )


def test_a_kept_column_that_repeats_the_original_stops_it(tmp_path):
    text = "omg I live in Leeds and the soup was sooo good!!"
    (tmp_path / "in.csv").write_text(f"text,raw\n{text},{text}\n")
    with pytest.raises(InputError, match="in the column 'raw'"):
        release(tmp_path / "in.csv", tmp_path / "out", keep_columns="raw", **QUICK)
    assert not (tmp_path / "out/public").exists()


def test_a_text_too_long_for_a_workbook_gets_a_csv_sheet(tmp_path, monkeypatch):
    monkeypatch.setattr("unprofile.tables.limits.MAX_SHEET_CELL_CHARACTERS", 400)
    (tmp_path / "in.csv").write_text(f"text\n{'It closes at four. ' * 30}\nIt was good.\n")
    done = release(tmp_path / "in.csv", tmp_path / "out", **QUICK, mask="url")
    assert done.review.name == "review.csv" and len(rows_of(done.files[0])) == 2


@pytest.mark.parametrize(
    ("name", "settings", "cause"),
    [
        ("captions.vtt", {"attribute": "age"}, "has no column 'age'"),
        ("qualtrics.csv", {"min_group": 0}, "Choose from 1"),
        ("qualtrics.csv", {"target": 60}, "takes labels"),
    ],
)
def test_a_wrong_call_writes_nothing(tmp_path, name, settings, cause):
    with pytest.raises(InputError, match=cause):
        release(ROOT / "tests/data/files" / name, tmp_path / "out", **QUICK, **settings)
    assert not (tmp_path / "out").exists()


def test_a_folder_of_other_files_is_never_cleared(answers, tmp_path):
    (tmp_path / "site/public").mkdir(parents=True)
    (tmp_path / "site/public/index.html").write_text("mine")
    with pytest.raises(InputError, match="files of another kind"):
        release(answers, tmp_path / "site", force=True, **QUICK)
