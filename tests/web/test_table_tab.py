"""The table tab, end to end in Chromium."""

import csv
from pathlib import Path

import pytest
from playwright.sync_api import expect


@pytest.fixture
def tab(stored_files, start_server, open_page):
    page = open_page(start_server())
    page.wait_for_selector("[name=strength]")
    page.get_by_role("tab", name="Table").click()
    return page


def download(page, name):
    with page.expect_download() as pending:
        page.get_by_role("link", name=name).click()
    return pending.value.suggested_filename, Path(pending.value.path()).read_text("utf-8")


def test_a_labelled_table_is_previewed_rewritten_audited_and_downloaded(
    tab, reviews, stored_files, tmp_path
):
    markup = "<script>alert(1)</script>"
    table = tmp_path / "mine.csv"
    table.write_text(reviews.read_text().replace("table 1 ", f"table {markup} "))
    tab.set_input_files("#file", table)
    expect(tab.locator("#file-facts")).to_contain_text("200 rows, 3 columns")
    expect(tab.get_by_label("Column review")).to_have_value("rewrite")
    expect(tab.locator("#preview-table")).to_contain_text(markup)
    tab.get_by_label("Column group").select_option("Leave out")
    tab.select_option("#attribute", "group")
    tab.uncheck("#neural")
    tab.get_by_role("button", name="Rewrite the table").click()

    expect(tab.locator("#counts dd")).to_have_text(["100", "0", "100", "0"])
    assert stored_files() == []
    title = tab.frame_locator("#report").get_by_role("heading", name="Privacy audit")
    expect(title).to_be_visible()
    # A browser's own font would mean that the report's styles were blocked.
    expect(title).not_to_have_css("font-family", '"Times New Roman"')
    name, content = download(tab, "Download table")
    rows = list(csv.reader(content.splitlines()))
    assert (name, rows[0], rows[2][0], len(rows)) == (
        "mine-rewritten.csv",
        ["id", "review"],
        "001",
        201,
    )
    assert "!" not in content
    assert "Privacy audit" in download(tab, "Download report")[1]


def test_progress_shows_and_a_run_can_be_cancelled_and_started_again(
    tab, reviews, gate, stored_files
):
    tab.set_input_files("#file", reviews)
    tab.get_by_role("button", name="Rewrite the table").click()
    expect(tab.locator("#job-status")).to_have_text("0 of 200 rows")
    tab.get_by_role("button", name="Cancel").click()
    expect(tab.locator("#job-status")).to_contain_text("Cancelled")
    assert stored_files() == []
    gate.opened.set()
    tab.get_by_role("button", name="Rewrite the table").click()
    expect(tab.get_by_role("link", name="Download table")).to_be_visible()
    expect(tab.locator("#report")).to_be_hidden()


def test_an_unreadable_file_is_explained(tab):
    tab.set_input_files("#file", {"name": "a.csv", "mimeType": "text/csv", "buffer": b"%PDF-1.7"})
    expect(tab.locator("#table-error")).to_contain_text("a.csv is a PDF file")
