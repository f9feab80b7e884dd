"""Whole jobs on the study tab, in Chromium."""

import json
import re
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.web.conftest import unpacked
from unprofile.release import release

STUDY = Path(__file__).parents[2] / "examples/study"
ANSWERS = (
    "pid;answer\nP01;My friend Ivy runs the café by the river.\n"
    "P02;We took the kayak out at dawn.\nP03;The <img src=x> tag was broken on that page.\n"
)


@pytest.fixture
def page(open_page, client):
    page = open_page(client)
    page.wait_for_selector("[data-state=ready]")
    page.get_by_role("tab", name="Study").click()
    yield page
    if stored := page.evaluate("sessionStorage.getItem('unprofile-study')"):
        client.delete(f"/editor/studies/{json.loads(stored)['id']}")


def button(page, name):
    return page.locator("#study-panel").get_by_role("button", name=name, exact=True)


def line(page, name):
    return page.locator("#items").get_by_role("group", name=name)


def settle(page):
    expect(page.locator("#study-panel")).to_have_attribute("aria-busy", "false")


def answers(encoding="utf-8"):
    return {"name": "answers.csv", "mimeType": "text/csv", "buffer": ANSWERS.encode(encoding)}


def without_neural_models(page):
    page.locator("#plan summary", has_text="Settings").click()
    page.get_by_label("Use neural models too").uncheck()


def finish(page, name="Update the release"):
    button(page, name).dblclick()
    expect(page.locator("#result")).to_be_visible(timeout=60_000)
    settle(page)


def download(page, half, press=lambda control: control.click()):
    with page.expect_download() as pending:
        press(button(page, f"Download the {half} files"))
    assert ("PRIVATE" in pending.value.suggested_filename) == (half == "private")
    return unpacked(pending.value.path())


def drop(page, *paths):
    """As from a file manager, which Playwright's own calls can't do with a folder."""
    box, session = page.locator("#drop").bounding_box(), page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        event = {"type": step, "x": box["x"] + 20, "y": box["y"] + 20, "data": data}
        session.send("Input.dispatchDragEvent", event)


def correct_on_the_sheet(path):
    book = openpyxl.load_workbook(path)
    for row in book["Sample"].iter_rows(min_row=2):
        if "any other way" in row[2].value:
            row[2].value, row[3].value = "And otherwise?", "yes"
        if "as crowded as ever" in row[2].value:
            row[4].value = "drop"
    for row in book["Who is who"].iter_rows(min_row=2):
        if row[1].value == "Rob":
            row[6].value = "her partner"
        if row[1].value == "Every well-known name":
            row[7].value = "keep"
    book["Who is who"].append(["term", "pharmacy"])
    book.save(path)


def test_a_folder_is_released_by_mouse_as_the_command_releases_it(page, tmp_path):
    settings = {"method": "plain", "neural": False, "drop": ["satisfaction"]}
    first = release(STUDY, tmp_path, **settings)
    drop(page, STUDY, first.private / "key.json")
    expect(page.locator("#files")).to_contain_text("key.jsonearlier key")
    expect(page.locator("#steps li")).to_have_text(first.account.plan.steps)
    email = page.locator("#tables li", has_text="j.pike@example.org")
    expect(email).to_contain_text("Leave out e-mail addresses, which can single someone out")
    page.get_by_label("satisfaction in wave1.csv").select_option("Leave out")
    without_neural_models(page)
    finish(page, "Make the release")

    page.get_by_label("Search").fill("rob")
    expect(page.locator("#items li")).to_have_count(1)
    line(page, "Rob").get_by_label("Published as").fill("her partner")
    page.get_by_label("Publish well-known names").check()
    expect(page.locator("#result")).to_be_hidden()
    page.get_by_label("Words that were missed", exact=True).fill("pharmacy")
    button(page, "Hide everywhere").click()
    page.get_by_role("radio", name="Sample").check()
    expect(page.locator("#found")).to_contain_text("You have read 0")
    if not page.locator("#items li", has_text="any other way").count():
        button(page, "Next").click()
    sampled = page.locator("#items li", has_text="any other way")
    sampled.get_by_label("Yes, it tells").check()
    sampled.get_by_role("button", name="Edit it").click()
    page.locator("#items textarea").fill("And otherwise?")
    page.get_by_label("Search").fill("as crowded as ever")
    line(page, "wave2.csv, line 3").get_by_label("Drop the row").check()
    settle(page)
    page.reload()
    expect(page.get_by_label("satisfaction in wave2.csv")).to_have_value("drop")
    finish(page)

    correct_on_the_sheet(first.review)
    done = release(STUDY, tmp_path, review=first.review)
    files = filter(Path.is_file, done.public.rglob("*"))
    written = {path.relative_to(done.public).as_posix(): path.read_bytes() for path in files}
    assert (public := download(page, "public")) == written
    assert b";" in public["wave1.csv"] and b"her partner" in public["wave1.csv"]
    private = download(page, "private")
    for name in ("changes.csv", "rows.csv", "log.jsonl"):
        assert private[name] == (done.private / name).read_bytes()
    for sentence in page.locator("#size, #findings li").all_inner_texts():
        assert sentence in public["statement.md"].decode()
    expect(page.locator("#findings")).to_contain_text("A person read 1 texts")


def test_a_study_is_released_by_keyboard(page):
    def tab_to(target, key="Tab"):
        for _ in range(60):
            page.keyboard.press(key)
            if target.evaluate("node => node === document.activeElement"):
                return
        pytest.fail(f"{key} never reaches {target}")

    def enter(target, key="Tab"):
        tab_to(target, key)
        page.keyboard.press("Enter")

    with page.expect_file_chooser() as chooser:
        enter(button(page, "Choose files"))
    chooser.value.set_files(answers("mac-roman"))
    enter(page.get_by_text("How the files are read"))
    tab_to(page.get_by_label("Encoding"))
    page.keyboard.type("mac-roman\n")
    expect(page.locator("#tables")).to_contain_text("the café")
    enter(page.locator("#plan summary", has_text="Settings"))
    tab_to(page.get_by_label("Use neural models too"))
    page.keyboard.press("Space")
    settle(page)
    enter(button(page, "Make the release"))
    expect(page.locator("#checking")).to_be_focused()

    tab_to(line(page, "Ivy").get_by_label("Published as"))
    page.keyboard.type("Fern")
    page.keyboard.press("Tab")
    expect(line(page, "Ivy").get_by_role("button", name="Reset")).to_be_visible()
    expect(line(page, "Ivy").get_by_label("Don’t hide it")).to_be_focused()
    tab_to(page.get_by_role("radio", name="Who is who"), "Shift+Tab")
    page.keyboard.press("ArrowRight")
    tab_to(line(page, "line 3").get_by_label("Drop the row"))
    page.keyboard.press("Space")
    expect(line(page, "line 3")).to_contain_text("withheld: removed in review")
    enter(button(page, "Update the release"))
    button(page, "Go to the downloads").press("Enter")
    expect(button(page, "Download the public files")).to_be_focused()
    table = download(page, "public", lambda _: page.keyboard.press("Enter"))["answers.csv"]
    assert ";My friend Fern" in table.decode("mac-roman") and b"kayak" not in table


def test_a_point_on_the_curve_is_chosen_on_a_dark_phone_and_outlasts_all(page, reviews):
    page.set_viewport_size({"width": 320, "height": 640})
    page.emulate_media(color_scheme="dark")
    page.set_input_files("#pick-files", reviews)
    page.get_by_label("group in reviews.csv").select_option("Label to hide")
    without_neural_models(page)
    finish(page, "Make the release")
    page.locator("#plot circle").nth(2).click()
    expect(page.locator("#steps")).to_contain_text("that tell group most")
    page.get_by_label("id in reviews.csv").select_option("Leave out")
    settle(page)
    page.reload()
    expect(page.locator("#points input").nth(2)).to_be_checked()
    finish(page)

    kept, score = re.findall(r"[\d.]+%", page.locator("#points label:has(:checked)").inner_text())
    public = download(page, "public")
    heading, *rows = public["reviews.csv"].decode().splitlines()
    assert heading == "review" and len(rows) == pytest.approx(2 * int(kept[:-1]), abs=1)
    assert len(rows) < 190
    expect(page.locator("#size")).to_contain_text(f"holds {len(rows)} of 200 rows")
    assert f"guesses group right {score}" in public["report.html"].decode()
    for name in ("Who is who", "Texts", "Sample"):
        page.get_by_role("radio", name=name).check()
        settle(page)
        assert page.evaluate("document.documentElement.scrollWidth") == 320
    expect(page.locator("#go")).to_be_in_viewport(ratio=1)


def test_a_job_outlasts_a_cancel_a_lost_request_and_a_duplicated_tab(page, gate):
    page.set_input_files("#pick-files", [answers(), answers() | {"name": "key.json"}])
    expect(page.locator("#refused")).to_contain_text("key.json is not the key of a release")
    page.get_by_text("How the files are read").click()
    page.get_by_label("Header row").fill("-1")
    page.keyboard.press("Tab")
    button(page, "Close").click()
    expect(page.get_by_label("Header row")).to_have_value("")
    without_neural_models(page)
    button(page, "Make the release").click()
    gate.wait_for_work()
    page.reload()
    expect(page.locator("#doing")).to_have_text("Rewriting: 0 of 3")
    button(page, "Cancel").click()
    expect(page.locator("#doing")).to_have_text("Stopping…")
    gate.opened.set()
    expect(page.locator("#doing")).to_contain_text("You cancelled the run")
    finish(page, "Make the release")

    page.get_by_role("radio", name="Texts").check()
    expect(line(page, "line 4")).to_contain_text("<img src=x>")
    page.route("**/corrections", lambda route: route.abort(), times=1)
    line(page, "line 3").get_by_label("Blank").check()
    button(page, "Try again").click()
    finish(page)
    assert b"kayak" not in download(page, "public")["answers.csv"]

    # A window that the page opens gets a copy of its session, as a duplicated tab does.
    with page.expect_popup() as opened:
        page.evaluate("void open(location.href)")
    twin = opened.value
    twin.wait_for_selector("[data-state=ready]", state="attached")
    twin.get_by_role("tab", name="Study").click()
    twin.set_input_files("#pick-files", answers() | {"name": "other.csv"})
    expect(twin.locator("#files li")).to_have_text(["other.csv\N{MULTIPLICATION SIGN}"])
    button(twin, "Delete and start again").click()
    expect(twin.locator("#plan")).to_be_hidden()
    assert "answers.csv" in download(page, "public")
    button(page, "Delete and start again").click()
    expect(page.locator("#drop")).to_be_visible()
    expect(page.locator("#checking")).to_be_hidden()
