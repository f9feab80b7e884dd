"""The text tab, end to end in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from unprofile import Rewrite, Status
from unprofile.facts.finder import Finder
from unprofile.methods.plain import Plain
from unprofile.text.fact import Fact

POST = "🎂 The cake was sooo good. Yesterday my husband baked it in Leeds. It closes at four."
REWRITE = "The cake was good. Yesterday my partner baked it in Leeds. It closes at four."


def write(page, text=POST):
    page.get_by_label("Your text", exact=True).first.fill(text)
    expect(page.locator("#copy")).to_be_enabled()
    expect(page.locator("#remains")).to_have_attribute("aria-busy", "false")


def edit_button(page, name):
    return page.locator("#sentences").get_by_role("button", name=re.compile(name))


def findings(page):
    return page.locator("#findings .badge")


def test_a_pasted_post_loses_its_facts_with_no_click(open_page, client):
    page = open_page(client)
    page.wait_for_selector("[name=strength]")
    page.keyboard.insert_text("I'm 34 and I live in Leeds. My husband Tariq is a nurse.")
    final, settings = page.locator("#final"), page.locator("#text-settings")
    expect(page.locator("#copy")).to_be_enabled()
    expect(page.locator("#remains-note")).to_contain_text("Nothing was found")
    assert "My partner" in final.input_value()
    assert not re.search("34|Leeds|husband|Tariq|nurse", final.input_value())
    expect(settings.get_by_label("Vaguer words")).to_be_checked()
    expect(settings).to_contain_text("With nothing ticked, every kind of fact is hidden")


def test_labels_some_kinds_or_contact_details_can_be_chosen(open_page, client):
    page = open_page(client)
    final, settings = page.locator("#final"), page.locator("#text-settings")
    page.wait_for_selector("[name=strength]")
    write(page, "We met Maria Lopez in Leeds.")
    for label, expected in [
        ("Contact details", "We met Maria Lopez in Leeds."),
        ("Place", "We met Maria Lopez in [place]."),
        ("Vaguer words", "We met Maria Lopez in a city."),
        ("[name]", "We met Maria Lopez in [place]."),
        ("Place", "We met Maria Lopez in Leeds."),
        ("Contact details", "We met [name] in [place]."),
    ]:
        settings.get_by_label(label, exact=True).click()
        expect(final).to_have_value(expected)


def test_an_unsure_word_is_something_to_check(page, monkeypatch):
    fact = Fact(6, 13, "Reading", "place", score=0.2)
    monkeypatch.setattr(Finder, "read", lambda self, texts: [[fact]])
    write(page, "I saw Reading!!!")
    expect(findings(page)).to_have_text(["Unsure: Place"])
    expect(page.locator("#copy-note")).to_have_text("1 to check")


def test_edits_are_marked_with_reasons_and_the_result_is_copied(page):
    write(page)
    expect(page.locator("#final")).to_have_value(REWRITE)
    expect(edit_button(page, "Undo: .*husband").locator(".reason")).to_contain_text("family")
    # After an emoji, which is one code point and two of JavaScript's units.
    expect(page.locator("#original-marks .removed", has_text="sooo")).to_have_text("sooo")
    expect(page.locator("#final-marks .changed", has_text="partner")).to_have_count(1)
    expect(page.locator("#final-marks .finding")).to_have_text(["Leeds"])
    expect(page.locator("#final-marks .as-it-was")).to_have_text(["It closes at four."])
    expect(page.get_by_text("It does not make you anonymous")).to_be_visible()
    page.get_by_role("button", name="Copy").click()
    expect(page.locator("#copy")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == REWRITE


def test_an_undo_is_scanned_again_and_can_be_taken_back(page):
    write(page)
    edit_button(page, "Undo: .*husband").click()
    expect(page.locator("#final")).to_have_value(REWRITE.replace("partner", "husband"))
    expect(page.locator("#findings .quote").first).to_have_text("husband")
    edit_button(page, "Accept: .*husband").click()
    expect(findings(page)).to_have_text(["Place", "Left as it was"])
    page.get_by_role("button", name="Undo all").click()
    expect(page.locator("#final")).to_have_value(POST)


def test_a_manual_edit_is_scanned_and_outlasts_more_typing(page):
    write(page)
    page.locator("#findings").locator(".place", has_text="Leeds").click()
    page.keyboard.type("town, as I am pregnant")
    expect(findings(page)).to_have_text(["Gender", "Left as it was"])
    write(page, f"Hello there!!! {POST}")
    edited = REWRITE.replace("Leeds", "town, as I am pregnant")
    expect(page.locator("#final")).to_have_value(f"Hello there. {edited}")
    edit_button(page, "your edit").click()
    expect(page.locator("#final")).to_have_value(f"Hello there. {REWRITE}")


def test_a_sentence_that_is_typed_further_is_rewritten_afresh(page):
    write(page, "We saw it tho")
    edit_button(page, "Undo: tho").click()
    write(page, "We saw it thousands of times.")
    expect(page.locator("#final")).to_have_value("We saw it thousands of times.")
    expect(edit_button(page, "tho")).to_have_count(0)


def test_markup_in_the_text_stays_text(page):
    markup = "<script>alert(1)</script> <img src=x onerror=alert(2)>"
    write(page, f"{markup} It was sooo good!!!")
    assert markup in page.input_value("#final")
    expect(page.locator("#sentences")).to_contain_text("<script>alert(1)</script>")
    page.locator("#final").fill(f"{markup} typed it sooo well <script>alert(3)</script>")
    expect(edit_button(page, "your edit")).to_contain_text("<script>alert(3)")
    page.get_by_role("button", name="Other wordings").first.click()
    expect(page.locator(".wordings button").first).to_contain_text("<script>alert(1)")
    assert page.locator("main script, main img").count() == 0


def test_small_edits_are_folded_away(page):
    write(page, "we left at noon and i slept")
    expect(edit_button(page, "^Undo")).to_have_count(0)
    edit_button(page, "small edit").click()
    edit_button(page, "Undo: i to I").click()
    assert " and i slept" in page.input_value("#final")


def test_a_foreign_text_is_marked_as_not_rewritten(page):
    write(page, "Сегодня очень хорошая погода, и мы идём гулять.")
    expect(page.locator("#sentences .badge")).to_have_text("Not rewritten: not English")


def test_a_sentence_that_fell_back_is_marked_with_the_reason(page, monkeypatch):
    fallen = Rewrite("It closes at four.", Status.FALLBACK, "negation")
    monkeypatch.setattr(Plain, "rewrite", lambda self, rows: [fallen])
    write(page, fallen.text)
    expect(page.locator("#sentences .badge")).to_have_text("Fell back: negation")
    expect(findings(page)).to_have_text(["Fell back"])


def test_the_keyboard_alone_is_enough(page):
    def tab_to(name):
        for _ in range(40):
            page.keyboard.press("Tab")
            if name in page.evaluate("document.activeElement.ariaLabel ?? ''"):
                return
        pytest.fail(f"Tab never reaches {name}")

    page.keyboard.type("Yesterday my husband left.")
    expect(page.locator("#final")).to_have_value("Yesterday my partner left.")
    tab_to("Undo: ")
    page.keyboard.press("Enter")
    expect(page.locator("#final")).to_have_value("Yesterday my husband left.")
    page.keyboard.press("Space")
    expect(page.locator("#final")).to_have_value("Yesterday my partner left.")
    page.get_by_role("tab", name="Text").press("ArrowRight")
    expect(page.locator("#drop")).to_be_visible()


def test_it_fits_a_phone_and_follows_the_colour_scheme(page):
    page.set_viewport_size({"width": 320, "height": 640})
    write(page, f"{POST}\n\nSee {'x' * 90}\n")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    for area in ("#original", "#final"):
        assert page.locator(area).evaluate("area => area.scrollHeight <= area.clientHeight + 1")
    brightness = {}
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        brightness[scheme] = int(re.findall(r"\d+", colour)[0])
    assert brightness["dark"] < 64 < 192 < brightness["light"]


def test_a_stale_rewrite_cannot_be_copied_until_the_server_is_back(page):
    write(page)
    page.route("**/editor/draft", lambda route: route.abort())
    page.locator("#original").fill("Something else!!!")
    expect(page.locator("#text-error")).to_contain_text("The server does not answer")
    expect(page.locator("#copy")).to_be_disabled()
    page.unroute("**/editor/draft")
    expect(page.locator("#final")).to_have_value("Something else.")
    expect(page.locator("#text-error")).to_be_hidden()


def test_the_page_asks_for_the_token(open_page, start_server):
    page = open_page(start_server(token="a-token-for-this-test"))
    for attempt, hint in [("wrong", "Whoever started"), ("a-token-for-this-test", "is wrong")]:
        expect(page.locator("#token-hint")).to_contain_text(hint)
        page.locator("#token").fill(attempt)
        page.keyboard.press("Enter")
    write(page, "It was sooo good!!!")
    expect(page.locator("#final")).to_have_value("It was good.")


RANDOM_EDITING = """async ([text, answer]) => {
  const { Draft } = await import("/static/draft.js");
  const { carry } = await import("/static/carry.js");
  let seed = 1;
  const below = (n) => (seed = (seed * 48271) % 2147483647) % n;
  const faults = [];
  for (let round = 0; round < 200; round++) {
    const draft = new Draft(text, answer);
    for (let step = 0; step < 12; step++) {
      const characters = [...draft.text];
      if (below(3)) {
        const typed = ["", " ", "x", "😀", ". New one"][below(5)];
        characters.splice(below(characters.length + 1), below(4) * below(6), typed);
        draft.type(characters.join(""));
        if (draft.text !== characters.join("")) faults.push(["typing", round, step]);
      } else if (draft.edits.length) {
        const edit = draft.edits[below(draft.edits.length)];
        draft.switch(edit, !edit.on);
      }
      const bySentence = draft.placedSentences().map((placed) => placed.text).join("");
      if (bySentence !== draft.text || !bySentence.isWellFormed()) faults.push(["parts", round]);
    }
    const next = carry(draft, new Draft(text, answer));
    if (next.text !== draft.text) faults.push(["inheriting", draft.text, next.text]);
    for (const edit of draft.edits.filter((e) => e.id)) draft.switch(edit, false);
    draft.switchAll(false);
    if (draft.text !== text) faults.push(["undoing", round]);
  }
  return faults.slice(0, 3);
}"""


def test_any_mix_of_typing_and_undoing_keeps_the_draft_whole(page, client):
    text = f"omg 😍 i love it\n{POST}\nso good lol\nwe left"
    answer = client.post("/editor/draft", json={"text": text}).json()
    assert page.evaluate(RANDOM_EDITING, [text, answer]) == []
