"""The table tab, end to end in Chromium."""

import csv
import io
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect

FILES = Path(__file__).parents[1] / "data/files"
ANSWERS = "id,answer\n1,I live in Leeds!!\n2,My wife is a nurse.\n3,The soup was sooo good.\n"
FOREIGN = "Сегодня очень хорошая погода и мы идём гулять."


def open_tab(open_page, server):
    page = open_page(server)
    page.wait_for_selector("[name=strength]", state="attached")
    page.get_by_role("tab", name="Table").click()
    return page


@pytest.fixture
def tab(stored_files, start_server, open_page):
    return open_tab(open_page, start_server())


def choose(page, file):
    if isinstance(file, str):
        file = {"name": "answers.csv", "mimeType": "text/csv", "buffer": file.encode()}
    page.set_input_files("#file", file)
    expect(page.locator("#preview")).to_be_visible()


def press(page, name):
    page.locator("#table-panel").get_by_role("button", name=name, exact=True).click()


def finish(page, button="#start"):
    page.locator(button).click()
    expect(page.locator("#result")).to_be_visible(timeout=120_000)


def download(page, label):
    with page.expect_download() as pending:
        press(page, label)
    return pending.value.suggested_filename, Path(pending.value.path()).read_bytes()


def rows_of(page, label="Download table"):
    return list(csv.DictReader(io.StringIO(download(page, label)[1].decode("utf-8-sig"))))


def counts(page):
    titles, numbers = (page.locator(f"#counts {tag}").all_inner_texts() for tag in ("dt", "dd"))
    return {title: int(n.replace(",", "")) for title, n in zip(titles, numbers, strict=True)}


def line(page, row):
    return page.get_by_role("group", name=f"Row {row},")


def start_unmasked(page, file=ANSWERS):
    choose(page, file)
    page.locator("#table-settings").get_by_label("All", exact=True).uncheck()
    page.locator("#table-settings").get_by_label("Contact details").check()
    page.uncheck("#neural")
    finish(page)


def test_a_labelled_table_is_released_at_the_point_that_is_picked(tab, reviews, stored_files):
    markup = "<script>alert(1)</script>"
    choose(tab, reviews.read_text().replace("table 1 ", f"table {markup} "))
    expect(tab.locator("#file-facts")).to_contain_text("200 rows, 3 columns")
    expect(tab.locator("#preview-table")).to_contain_text(markup)
    tab.select_option("#attribute", "group")
    tab.uncheck("#neural")
    expect(tab.get_by_label("Column group")).to_have_value("drop")
    expect(tab.locator("#steps")).to_contain_text("Replace id by keyed pseudonyms")
    expect(tab.locator("#cautions")).to_contain_text("only n-grams will attack")
    finish(tab)

    report = tab.frame_locator("#report")
    title = report.get_by_role("heading", name="Privacy audit")
    # A browser's own font would mean that the report's styles were blocked.
    expect(title).not_to_have_css("font-family", '"Times New Roman"')
    words = report.locator("body").inner_text()
    assert f"spacing: {counts(tab)['Unchanged']} of 200" in words
    assert "“How much to withhold”" in words and not re.search(r"--[a-z]|`[a-z_]+[`=]", words)
    rows = rows_of(tab)
    assert (len(rows), list(rows[0])) == (200, ["id", "review"])
    assert all(row["id"].startswith("id-") and "!" not in row["review"] for row in rows)
    public, private = (download(tab, f"{half} report") for half in ("Public", "Private"))
    assert (public[0], private[0]) == ("answers-report-public.html", "answers-report-PRIVATE.html")
    assert b"at table" not in private[1] + public[1]
    assert "key.json" in zipfile.ZipFile(io.BytesIO(download(tab, "Key and records")[1])).namelist()

    tab.locator("#plot circle").nth(2).click()
    kept = int(re.search(r"\d+", tab.locator("#points label:has(:checked)").inner_text())[0])
    expect(tab.locator("#result")).to_be_hidden()
    finish(tab, "#update")
    assert len(rows_of(tab)) == counts(tab)["In the output"] == pytest.approx(2 * kept, abs=1)
    assert kept < 90
    press(tab, "Delete it now")
    expect(tab.locator("#preview")).to_be_hidden()
    assert stored_files() == []


def test_flagged_rows_are_edited_blanked_and_dropped_in_place(tab):
    start_unmasked(tab, ANSWERS + "4,We met in Paris.\n5,I am 34 years old.\n")
    expect(line(tab, 1)).to_contain_text("fact (place)")
    line(tab, 4).get_by_role("button", name="Accept").click()
    expect(tab.locator("#flagged-count")).to_have_text("3 of 4 texts to look at")
    expect(tab.locator("#result")).to_be_visible()
    line(tab, 1).get_by_role("textbox").fill("I live in a town.")
    expect(tab.locator("#result")).to_be_hidden()
    line(tab, 2).get_by_role("button", name="Drop row").click()
    line(tab, 5).get_by_role("button", name="Blank").click()
    finish(tab, "#update")
    texts = ["", "I live in a town.", "The soup was good.", "We met in Paris."]
    assert sorted(row["answer"] for row in rows_of(tab)) == texts

    # Another run must not bring back what was taken out.
    tab.locator("#table-settings").get_by_label("Job", exact=True).check()
    tab.get_by_label("Column id").select_option("Leave out")
    expect(tab.locator("#stale")).to_contain_text("settings have changed")
    expect(tab.get_by_role("button", name="Download table")).to_be_hidden()
    finish(tab, "#update")
    assert sorted(rows_of(tab), key=lambda row: row["answer"]) == [{"answer": t} for t in texts]


def test_many_flagged_rows_are_paged_and_swept_by_reason(tab):
    rows = [f"{n},{FOREIGN}" for n in range(1, 51)] + ["51,I live in Leeds!!"]
    start_unmasked(tab, "\n".join(["id,answer", *rows]))
    expect(tab.locator("#lines li")).to_have_count(20)
    expect(tab.locator("#lines li").first).to_contain_text("Leeds")
    press(tab, "Next")
    line(tab, 25).get_by_role("button", name="Accept").click()
    tab.select_option("#flag", "not-english")
    expect(tab.locator("#flagged-count")).to_have_text("49 of 50 texts to look at")
    press(tab, "Drop all")
    finish(tab, "#update")
    assert sorted(row["answer"] for row in rows_of(tab)) == ["I live in Leeds.", FOREIGN]


def test_a_run_survives_a_double_click_a_dropped_request_and_a_reload(tab, reviews, gate):
    choose(tab, reviews)
    tab.get_by_label("Column group").select_option("Leave out")
    tab.uncheck("#neural")
    tab.locator("#start").dblclick()
    expect(tab.locator("#doing")).to_have_text("Rewriting: 0 of 200 rows")
    tab.route("**/jobs/*", lambda route: route.abort(), times=1)
    expect(tab.locator("#table-error")).to_be_in_viewport()
    expect(tab.locator("#table-error")).to_be_hidden()
    tab.reload()
    assert tab.warnings_before_leaving == 1
    expect(tab.locator("#doing")).to_have_text("Rewriting: 0 of 200 rows")
    expect(tab.get_by_label("Column group")).to_have_value("drop")
    gate.opened.set()
    expect(tab.locator("#result")).to_be_visible(timeout=60_000)
    assert list(rows_of(tab)[0]) == ["id", "review"]
    assert sum(map(len, gate.batches)) == 200


def test_corrections_outlast_a_reload_and_a_server_that_was_away(tab):
    start_unmasked(tab)
    tab.route("**/flagged/*", lambda route: route.abort(), times=1)
    line(tab, 1).get_by_role("textbox").fill("I live here.")
    expect(tab.locator("#table-error")).to_be_visible()
    expect(tab.locator("#flagged-count")).to_have_text("1 of 2 texts to look at")
    tab.reload()
    expect(line(tab, 1).get_by_role("textbox")).to_have_value("I live here.")
    expect(tab.locator("#stale")).to_contain_text("corrections")


def test_a_run_can_be_cancelled_and_started_again(tab, reviews, gate):
    choose(tab, reviews)
    tab.uncheck("#neural")
    press(tab, "Make the release")
    gate.wait_for_work()
    press(tab, "Cancel")
    expect(tab.locator("#job-status")).to_have_text("Cancelled.")
    gate.opened.set()
    finish(tab)
    assert len(rows_of(tab)) == 200


def test_the_sheet_and_the_header_row_are_chosen_and_shown(tab, tmp_path):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for title in ("Staff", "Patients"):
        sheet = workbook.create_sheet(title)
        for row in [["Survey"], [], ["contact", "answer"]]:
            sheet.append(row)
        for n in range(5):
            sheet.append([f"p{n}@example.org", f"The {title} room {n} was sooo cold all day."])
    workbook.save(tmp_path / "two.xlsx")
    choose(tab, tmp_path / "two.xlsx")
    expect(tab.locator("#sheet")).to_have_value("")
    expect(tab.locator("#problem")).to_contain_text("Name one with “Sheet”")
    tab.select_option("#sheet", "Patients")
    expect(tab.locator("#preview-table")).to_contain_text("The Patients room")
    expect(tab.locator("#header-row")).to_have_value("3")
    expect(tab.locator("th .badge")).to_have_text(["e-mail addresses"])
    tab.fill("#header-row", "0")
    tab.keyboard.press("Tab")
    expect(tab.locator("#file-facts")).to_contain_text("7 rows")


def test_a_workbook_saved_by_libreoffice_is_copied_without_a_column(tab):
    choose(tab, FILES / "lookup.xlsx")
    tab.get_by_label("A copy").check()
    tab.get_by_label("Column Name").select_option("Leave out")
    expect(tab.locator("#cautions")).to_contain_text("formulas become their values")
    finish(tab)
    name, content = download(tab, "Download file")
    sheet = openpyxl.load_workbook(io.BytesIO(content))[tab.input_value("#sheet")]
    assert name == "lookup-rewritten.xlsx"
    assert "Name" not in [cell.value for cell in sheet[1]] and sheet.max_row > 1


def test_a_transcript_keeps_its_form_and_takes_a_correction(tab):
    said = [f"Ann Lee: {FOREIGN}", "Tom Baker: omg i live by the old mill!!"] * 2
    cues = (f"00:00:0{n}.000 --> 00:00:0{n + 1}.000\n{words}" for n, words in enumerate(said))
    content = "\n\n".join(["WEBVTT", *cues]).encode()
    choose(tab, {"name": "call.vtt", "mimeType": "text/vtt", "buffer": content})
    tab.get_by_label("Ann Lee").uncheck()
    expect(tab.locator("#cautions")).to_contain_text("'Ann Lee' are masked, but not rewritten")
    tab.get_by_label("Ann Lee").check()
    finish(tab)
    line(tab, 1).get_by_role("textbox").fill("Where is home?")
    finish(tab, "#update")
    output = download(tab, "Download file")[1].decode()
    assert output.startswith("WEBVTT\n\n00:00:00.000 --> 00:00:01.000\n[name 1]: Where is home?")
    assert "[name 2]: I live by the old mill." in output


def test_a_survey_export_shows_its_questions_and_loses_its_identifiers(tab):
    choose(tab, FILES / "qualtrics.csv")
    expect(tab.locator("th .hint").first).not_to_be_empty()
    expect(tab.get_by_label("Column IPAddress")).to_have_value("drop")
    tab.uncheck("#neural")
    finish(tab)
    assert not re.search(rb"@|\d+\.\d+\.\d+\.\d+", download(tab, "Download table")[1])


def test_a_label_that_cannot_be_measured_is_refused_before_the_run(tab):
    choose(tab, "answer,group\nIt was good.,a\nIt was bad.,b\n")
    tab.select_option("#attribute", "group")
    expect(tab.locator("#problem")).to_contain_text("Too few rows")


def test_a_whole_job_with_a_token(stored_files, start_server, open_page):
    token = "a-token-of-some-length"
    page = open_page(start_server(token=token))
    for typed in ("wrong", token):
        page.get_by_label("Token", exact=True).fill(typed)
        page.get_by_role("button", name="Continue").click()
    page.wait_for_selector("[name=strength]", state="attached")
    page.get_by_role("tab", name="Table").click()
    start_unmasked(page)
    assert len(rows_of(page)) == 3


def test_an_unreadable_file_is_explained(tab):
    tab.set_input_files("#file", {"name": "a.pdf", "mimeType": "text/csv", "buffer": b"%PDF-1.7"})
    expect(tab.locator("#table-error")).to_contain_text("a.pdf is a PDF file")
