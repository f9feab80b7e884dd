import json
import zipfile

import krippendorff
import numpy as np
import pytest
from openpyxl import load_workbook
from typer.testing import CliRunner

from unprofile import InputError
from unprofile.audit.ratings.scoring import _alpha, score_sheets
from unprofile.audit.ratings.sheets import export_sheets
from unprofile.cli.app import app

# The worked example of Krippendorff's "Computing Krippendorff's Alpha-Reliability": ordinal 0.815.
EXAMPLE = ["123321412   ", "1233224125 3", " 3332342251 ", "12332441251 "]


def fill(path, rate):
    book = load_workbook(path)
    for _, original, rewrite, content, fluency in book["Ratings"].iter_rows(min_row=2):
        content.value, fluency.value = rate(original.value, rewrite.value)
    book.save(path)


def cells(path):
    return list(load_workbook(path)["Ratings"].iter_rows(min_row=2, values_only=True))


def test_sheets_are_blind_shuffled_and_empty_and_are_read_back(posts, scrub, save, tmp_path):
    rows, folder = posts(30), tmp_path / "sheets"
    files = [save("a.jsonl", rows), save("trimmed.jsonl", scrub(rows)), save("copied.jsonl", rows)]
    run = CliRunner().invoke
    folder.mkdir(0o755)
    sheets = run(
        app, ["ratings", "export", *files, "-o", str(folder), "--rows", "20"]
    ).stdout.split()
    assert [p.stat().st_mode & 0o777 for p in (folder, *folder.iterdir())] == [0o700] + [0o600] * 4
    first, second, _ = map(cells, sheets)
    assert len(first) == 40
    assert first != second
    assert sorted(first) == sorted(second)
    assert {row[3:] for row in first} == {(None, None)}
    with zipfile.ZipFile(sheets[0]) as archive:
        assert not any(b"trimmed" in archive.read(name) for name in archive.namelist())
    with pytest.raises(InputError, match="No ratings were found"):
        score_sheets(folder)

    fill(sheets[0], lambda old, new: (5, 4) if old == new else (2, None))
    fill(sheets[1], lambda old, new: ("5 ", 4.0) if old == new else (3, None))
    result = run(app, ["ratings", "score", str(folder), "--json", str(tmp_path / "r.json")])
    found = json.loads((tmp_path / "r.json").read_text())
    assert (found["raters"], found["blank_sheets"], found["blank_ratings"]) == (2, 1, 40)
    means = {name: [m[c]["mean"] for c in m] for name, m in found["methods"].items()}
    assert means == {"trimmed": [2.5, None], "copied": [5, 4]}
    assert found["alpha"]["fluency"] is None
    assert "2.50" in result.stdout
    with pytest.raises(InputError, match="may hold ratings"):
        export_sheets(rows, {"x": rows}, folder)


def test_alpha_is_krippendorffs_ordinal_one(tmp_path):
    texts = [f"{number}" for number in range(12)]
    sheets = export_sheets(texts, {"x": texts}, tmp_path / "sheets", raters=4)
    for sheet, line in zip(sheets, EXAMPLE, strict=True):
        fill(sheet, lambda old, new, line=line: (line[int(old)], None))
    assert score_sheets(tmp_path / "sheets")["alpha"]["content"] == 0.815


@pytest.mark.parametrize("seed", range(10))
def test_alpha_agrees_with_the_reference_library(seed):
    rng = np.random.default_rng(seed)
    ratings = np.clip(rng.integers(1, 6, 30) + rng.integers(-1, 2, (2 + seed % 4, 30)), 1, 5)
    ratings = np.where(rng.random(ratings.shape) < 0.3, np.nan, ratings)
    expected = krippendorff.alpha(ratings, level_of_measurement="ordinal")
    assert _alpha(ratings) == pytest.approx(expected, abs=0.00051)


def test_a_text_never_becomes_a_formula(tmp_path):
    texts = ["=1+1", "#N/A", "bell \x07"]
    (sheet,) = export_sheets(texts, {"x": texts}, tmp_path / "sheets", raters=1)
    assert {row[2] for row in cells(sheet)} == {"=1+1", "#N/A", "bell  "}
    assert {cell.data_type for cell in load_workbook(sheet)["Ratings"]["C"]} == {"s"}


@pytest.mark.parametrize("rating", [0, 6, 3.5, "good", True])
def test_a_rating_off_the_scale_is_refused_by_its_row(tmp_path, rating):
    (sheet,) = export_sheets(["Hi."], {"x": ["Hello."]}, tmp_path / "sheets", raters=1)
    fill(sheet, lambda old, new: (3, rating))
    with pytest.raises(InputError, match=r"Row 2 of .*rater-1.xlsx has the fluency rating"):
        score_sheets(tmp_path / "sheets")


def test_a_foreign_or_damaged_sheet_is_refused(tmp_path):
    (_,), (other,) = (export_sheets(["Hi."], {"x": ["Yo."]}, tmp_path / n, raters=1) for n in "ab")
    fill(other, lambda old, new: (3, 3))
    with pytest.raises(InputError, match="no item of this key"):
        score_sheets(tmp_path / "a", [other])
    other.write_text("not a workbook")
    with pytest.raises(InputError, match="is damaged"):
        score_sheets(tmp_path / "b")
    with pytest.raises(InputError, match="missing or damaged"):
        score_sheets(tmp_path)
