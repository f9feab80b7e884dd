import csv

import openpyxl
import pytest

from unprofile import InputError, Options, Rewrite, Rewriter, Status
from unprofile.run import rewrite_file
from unprofile.run.flags import FLAGS
from unprofile.run.review import export_review, merge_review
from unprofile.tables.table import read_table

PLAIN = Options(method="plain", mask="email")
EVERY_FLAG = list(FLAGS)
ORIGINAL = (
    "id;text\r\n001;The soup was cold!!!\r\n002;The bread was warm.\r\n"
    "003;Суп был совсем холодный, и мы больше не придём.\r\n"
    "004;=SUM(1) is at https://example.org/me\r\n005;The tea was weak.\r\n"
)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_bytes(ORIGINAL.encode())
    return lambda **keywords: rewrite_file("in.csv", "out.csv", PLAIN, flag=EVERY_FLAG, **keywords)


def edit_sheet(path, change):
    with path.open(newline="", encoding="utf-8-sig") as stream:
        rows = list(csv.DictReader(stream))
    change(rows)
    with path.open("w", newline="", encoding="utf-8") as stream:
        writer = csv.DictWriter(stream, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(reversed(rows))


def test_a_corrected_workbook_is_merged(run, tmp_path):
    run(review="sheet.xlsx")
    book = openpyxl.load_workbook("sheet.xlsx")
    sheet = book.active
    assert [cell.value for cell in sheet["A"]] == ["row", 2, 3, 4, 5]
    assert sheet["D4"].data_type == "s"
    sheet["E2"], sheet["F3"], sheet["F4"] = "Warm bread; good.", " Drop", "blank"
    book.save("sheet.xlsx")
    summary = merge_review(tmp_path / "out.csv", tmp_path / "sheet.xlsx", tmp_path / "final.csv")
    assert (summary.corrected, summary.dropped, summary.blanked, summary.kept) == (1, 1, 1, 1)
    assert (tmp_path / "final.csv").read_bytes() == (
        b'id;text\r\n001;The soup was cold.\r\n002;"Warm bread; good."\r\n004;\r\n'
        b"005;The tea was weak.\r\n"
    )


def test_a_sheet_that_is_only_sorted_and_saved_changes_nothing(run, tmp_path):
    run(review="sheet.csv")
    assert ",=SUM" not in (tmp_path / "sheet.csv").read_text()
    edit_sheet(tmp_path / "sheet.csv", lambda rows: None)
    merge_review(tmp_path / "out.csv", tmp_path / "sheet.csv", tmp_path / "final.csv")
    assert (tmp_path / "final.csv").read_bytes() == (tmp_path / "out.csv").read_bytes()


def test_blanked_rows_can_be_filled_in(run, tmp_path):
    run(review="sheet.csv", flagged="blank")
    edit_sheet(tmp_path / "sheet.csv", lambda rows: rows[1].update(text="The soup was cold."))
    merge_review(tmp_path / "out.csv", tmp_path / "sheet.csv", tmp_path / "final.csv")
    cold = "The soup was cold."
    assert read_table("final.csv").column("text") == [cold, None, cold, None, None]


def test_a_later_export_equals_the_runs_own(run, tmp_path, monkeypatch):
    class FailsOnSoup(Rewriter):
        def rewrite(self, texts, **keywords):
            results = super().rewrite(texts, **keywords)
            return [Rewrite(results[0].text, Status.FALLBACK, "negation"), *results[1:]]

    monkeypatch.setattr("unprofile.run.executors.Rewriter", FailsOnSoup)
    run(review="own.csv", log="log.jsonl")
    paths = [tmp_path / name for name in ("in.csv", "out.csv", "later.csv")]
    assert export_review(*paths, PLAIN, flag=EVERY_FLAG, log=tmp_path / "log.jsonl") == 5
    assert paths[2].read_bytes() == (tmp_path / "own.csv").read_bytes()
    assert read_table(paths[2]).column("why")[0] == "fallback (negation)"
    assert export_review(*paths, PLAIN, flag=EVERY_FLAG, force=True) == 4
    export_review(*paths, PLAIN, force=True)
    assert read_table(paths[2]).column("row") == ["3", "4"]


def test_an_export_finds_facts_with_the_runs_settings(command, tmp_path):
    (tmp_path / "terms.txt").write_text("soup\n")
    for name in ("a.csv", "b.csv"):
        (tmp_path / name).write_text("text\nThe soup was cold.\nMy mother was late.\n")

    def reasons(*flags):
        call = ["review", "export", "a.csv", "b.csv", "-o", "s.csv", "--flag", "fact", "--force"]
        assert command(*call, *flags)[0] == 0
        return read_table("s.csv").column("why")

    assert reasons() == []
    assert reasons("--terms", "terms.txt") == ["fact (term)"]


@pytest.mark.parametrize("suffix", ["xlsx", "csv", "csv.gz", "jsonl", "parquet"])
def test_only_its_owner_can_read_a_sheet(run, tmp_path, suffix):
    sheets = own, later = [tmp_path / f"{name}.{suffix}" for name in ("own", "later")]
    for _ in ("new", "replaced"):
        run(review=own, force=True)
        export_review(tmp_path / "in.csv", tmp_path / "out.csv", later, force=True)
        for sheet in sheets:
            assert sheet.stat().st_mode & 0o777 == 0o600
            sheet.chmod(0o644)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows[0].update(id=""), "lost its id"),
        (lambda rows: rows[0].update(action="maybe"), "Use keep, blank, drop"),
        (lambda rows: rows[0].update(text="#NAME?"), "after an apostrophe"),
        (lambda rows: rows[0].update(id=rows[0]["id"].replace("r2", "r1")), "id of another row"),
        (
            lambda rows: rows[0].update(id=rows[0]["id"].replace("r2", "r99"), row=99),
            "is not the row",
        ),
        (
            lambda rows: [row.update(verdict=row.pop("action")) for row in rows],
            "no column 'action'",
        ),
        (lambda rows: rows.append({**rows[0], "text": "other"}), "repeats row 2"),
    ],
)
def test_a_sheet_that_does_not_fit_is_refused(run, tmp_path, change, message):
    run(review="sheet.csv")
    edit_sheet(tmp_path / "sheet.csv", change)
    with pytest.raises(InputError, match=message):
        merge_review(tmp_path / "out.csv", tmp_path / "sheet.csv", tmp_path / "final.csv")
    assert not (tmp_path / "final.csv").exists()
