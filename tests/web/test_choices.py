"""What the user removed from a rewrite stays out of it, in Chromium."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

POST = "We had soup. I'm 34 and I live in Leeds. It rained all day."
WITHOUT = "We had soup. I am 34. It rained all day."


class Editor:
    def __init__(self, page):
        self.page, self.left, self.right = page, page.locator("#original"), page.locator("#final")

    def settle(self):
        expect(self.page.locator("#text-panel")).to_have_attribute("data-state", "ready")
        expect(self.page.locator("#remains")).to_have_attribute("aria-busy", "false")
        return self.right.input_value()

    def write(self, text):
        self.left.fill(text)
        return self.settle()

    def replace(self, pane, old, new=""):
        """Select the first `old` in a pane, and type over it."""
        pane.focus()
        start = pane.input_value().index(old)
        pane.evaluate(f"area => area.setSelectionRange({start}, {start + len(old)})")
        self.page.keyboard.insert_text(new) if new else self.page.keyboard.press("Delete")

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).first.click()


@pytest.fixture
def editor(page):
    return Editor(page)


@pytest.fixture
def edited(editor):
    editor.write(POST)
    editor.replace(editor.right, " and I live in Leeds")
    assert editor.settle() == WITHOUT
    return editor


@pytest.mark.parametrize(
    ("changes", "result"),
    [
        ([POST.replace("34", "34,")], WITHOUT.replace("34", "34,")),
        ([POST.replace("live in", "live, in")], WITHOUT),
        (["", POST], WITHOUT),
        (["We had soup. It rained all day.", POST], WITHOUT),
        ([POST.replace(" live in Leeds", ""), POST], WITHOUT),
        (["Quite another text.", POST], WITHOUT),
        (
            ["We had soup. It rained all day.", "I'm 34 and I live in Leeds. We had soup."],
            "I am 34. We had soup.",
        ),
    ],
)
def test_a_removal_outlasts_changes_on_the_left(edited, changes, result):
    for text in changes:
        assert "Leeds" not in edited.write(text)
    assert edited.settle() == result
    expect(edited.page.locator("#copy")).to_be_enabled()


def test_a_retyped_rewrite_outlasts_a_space(editor):
    editor.write(POST)
    editor.right.fill("")
    editor.page.keyboard.type("I am an adult.")
    assert editor.write(POST.replace("soup.", "soup. ")) == "I am an adult."


def test_a_removal_outlasts_two_distant_edits_while_the_server_is_down(edited):
    page = edited.page
    page.route("**/{editor/*,health}", lambda route: route.abort())
    edited.replace(edited.left, "soup", "pie")
    edited.replace(edited.left, "day", "night")
    expect(page.locator("#text-error")).to_be_in_viewport()
    page.unroute("**/{editor/*,health}")
    assert edited.settle() == "We had pie. I am 34. It rained all night."
    expect(page.locator("#text-error")).to_be_hidden()


def test_the_user_is_asked_where_a_choice_cannot_be_kept(edited):
    page = edited.page
    assert edited.write(POST.replace("live", "work")) == WITHOUT
    expect(page.locator("#doubts")).to_contain_text("You changed “and I work in Leeds”")
    expect(page.locator("#copy")).to_be_disabled()
    edited.press("Keep it out")
    assert edited.write(f"{edited.left.input_value()} I like Leeds.").endswith("I like […].")
    edited.press("Let it in")
    assert edited.settle() == f"{WITHOUT} I like Leeds."
    expect(page.locator("#copy")).to_be_enabled()


def test_also_mask_reaches_a_sentence_that_the_user_has_retyped(editor):
    editor.write("Yesterday Maria Lopez rang about the soup.")
    editor.right.fill("")
    editor.page.keyboard.type("Maria Lopez phoned.")
    editor.page.get_by_role("checkbox", name="Name", exact=True).check()
    expect(editor.right).to_have_value("[name] phoned.")


def test_the_default_reaches_what_the_user_has_typed(editor):
    editor.write("We had soup.")
    editor.right.fill("We had soup. I live in Leeds.")
    editor.page.locator("#text-settings").get_by_label("Contact details").uncheck()
    expect(editor.right).to_have_value("We had soup. I live in a city.")


def test_each_fact_has_its_remedies_and_copy_counts_those_left(editor):
    page = editor.page
    editor.write("We met Maria Lopez in Leeds. Then we went to Paris, with Tom Hardy.")
    expect(page.locator("#copy-note")).to_have_text("4 facts remain")
    page.locator("#copy").press("Tab")
    expect(page.get_by_role("button", name="Generalise all")).to_be_focused()
    editor.press("Mask Maria Lopez")
    expect(editor.right).to_have_value(re.compile(r"We met \[name\] in Leeds"))
    editor.press("Keep Paris")
    editor.press("Remove Tom Hardy")
    expect(page.locator("#copy-note")).to_have_text("1 fact remains")
    editor.press("Generalise Leeds")
    expect(page.locator("#copy-note")).to_be_hidden()
    assert editor.settle() == "We met [name] in a city. Then we went to Paris."
    for _ in range(4):
        editor.press("Undo")
    editor.settle()
    editor.press("Mask all")
    expect(editor.right).to_have_value(
        "We met [name] in [place]. Then we went to [place], with [name]."
    )


def test_edit_scrolls_to_the_fact(editor):
    editor.write("We live in Leeds.\n" + "It rained all day.\n" * 60)
    editor.page.locator("#findings .place", has_text="Leeds").first.click()
    expect(editor.page.locator("#final-marks .finding").first).to_be_in_viewport()


def test_undo_goes_by_word_and_across_buttons(editor):
    page, start = editor.page, editor.write("We live in Leeds.")
    editor.right.press("Control+End")
    page.keyboard.type(" Very nice")
    editor.settle()
    editor.press("Mask Leeds")
    expect(editor.right).to_have_value("We live in [place]. Very nice")
    for expected in (f"{start} Very nice", f"{start} Very ", f"{start} ", start):
        page.keyboard.press("Control+z")
        expect(editor.right).to_have_value(expected)
    editor.write("Hello. We live in Leeds.")
    for _ in range(4):
        editor.right.press("Control+Shift+z")
    expect(editor.right).to_have_value("Hello. We live in [place]. Very nice")


def test_leaving_a_text_needs_a_yes(editor):
    editor.page.reload()
    editor.left.click()
    editor.write(POST)
    editor.page.reload()
    assert editor.page.warnings_before_leaving == 1


def test_a_server_that_hangs_gets_a_time_out(editor):
    page = editor.page
    page.clock.install()
    page.route("**/editor/draft", lambda route: None)
    with page.expect_request("**/editor/draft"):
        editor.left.fill(POST)
    page.clock.fast_forward(21_000)
    expect(page.locator("#text-error")).to_contain_text("has not answered in 20 seconds")
    page.unroute("**/editor/draft")
    editor.press("Try again")
    assert "Leeds" in editor.settle()


SENTENCES = [
    "omg I'm 34 and I live in Leeds!!",
    "My husband Tariq is sooo tired.",
    "we went to Harrogate, and it was lovely",
    "Priya Sharma rang me about the soup.",
    "I have diabetes so I skipped the cake.",
    "It rained all day.",
]
FACTS = ["34", "Leeds", "Tariq", "Harrogate", "Priya", "diabetes"]


def test_no_mix_of_200_actions_restores_a_removed_fact(page):
    script = Path(__file__).with_name("random_actions.js").read_text("utf-8")
    outcome = page.evaluate(
        script, {"seed": 16, "steps": 200, "sentences": SENTENCES, "facts": FACTS}
    )
    assert outcome["restored"] == [], outcome
    assert outcome["removed"] >= 5
