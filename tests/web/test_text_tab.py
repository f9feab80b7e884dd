"""Whole jobs on the text tab, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

POST = "🎂 I was sooo tired. I live in Leeds. My husband baked a cake. We took the kayak out."
REWRITE = "I was tired. I live in a city. My partner baked a cake. We took the kayak out."


@pytest.fixture
def page(open_page, client):
    page = open_page(client)
    page.wait_for_selector("[data-state=ready]")
    return page


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.locator("#original").press("Control+a")
    page.keyboard.press("Control+v")


def shows(page, text):
    expect(page.locator("#final")).to_have_value(text)
    expect(page.locator("#copy")).to_be_enabled()


def button(page, name):
    return page.locator("#text-panel").get_by_role("button", name=re.compile(f"^{name}")).first


def test_a_post_is_finished_by_mouse_and_leaves_nothing_to_the_next(page):
    paste(page, POST)
    shows(page, REWRITE)
    expect(page.locator("#original-marks .hidden")).to_have_text(["Leeds", "husband"])
    expect(page.locator("#final-marks .hidden")).to_have_text(["a city", "partner"])
    page.locator("#final-marks").get_by_text("a city").dblclick(delay=50)
    expect(page.locator("#menu b")).to_have_text(["Original", "Vaguer words", "Label", "Nothing"])
    button(page, "Nothing").dblclick()
    shows(page, REWRITE.replace("I live in a city. ", ""))
    expect(page.locator("#menu")).to_be_hidden()
    page.locator("#original-marks").get_by_text("Leeds").click()
    button(page, "Original").click()
    shows(page, result := REWRITE.replace("a city", "Leeds"))

    place = page.evaluate("""() => {
      const node = document.querySelector("#final-marks").lastChild.previousSibling;
      const range = new Range();
      range.setStart(node, node.data.indexOf("kayak") + 2);
      range.collapse(true);
      return range.getBoundingClientRect().toJSON();
    }""")
    page.mouse.dblclick(place["x"], place["y"] + 8)
    button(page, "Hide “kayak”").click()
    shows(page, result := result.replace("kayak", "[term]"))
    button(page, "Other wordings").click()
    button(page, "As you wrote it").click()
    shows(page, result := f"🎂 {result}".replace("tired", "sooo tired"))
    button(page, "Copy").click()
    expect(page.locator("#copy")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == result

    button(page, "New text").click()
    expect(page.locator("#final")).to_have_value("")
    paste(page, POST)
    shows(page, REWRITE)
    page.locator("#facts .chip", has_text="Leeds").click()
    button(page, "Original").click()
    shows(page, REWRITE.replace("a city", "Leeds"))
    paste(page, "I live in Leeds. I was tired.")
    shows(page, "I live in a city. I was tired.")
    expect(page.locator("#undo")).to_have_attribute("aria-disabled", "true")


def test_a_post_is_finished_by_keyboard(page):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    def tab_to(words, key="Tab"):
        for _ in range(20):
            press(key)
            if words in page.evaluate("document.querySelector('button:focus')?.textContent ?? ''"):
                return
        pytest.fail(f"{key} never reaches {words}")

    page.keyboard.insert_text("I live in Leeds. We took the kayak")
    shows(page, "I live in a city. We took the kayak.")
    press("Control+Shift+ArrowLeft")
    tab_to("Hide “kayak”")
    press("Enter")
    shows(page, re.compile(r"I live in a city\. We took the \[term\]"))
    tab_to("Leeds")
    press("Enter")
    expect(button(page, "Vaguer words")).to_be_focused()
    press("ArrowDown", "Enter")
    shows(page, re.compile(r"I live in \[place\]"))
    expect(page.locator("#facts .chip").first).to_be_focused()
    press("Control+z")
    shows(page, re.compile("I live in a city"))
    press("Control+Shift+z")
    shows(page, re.compile(r"I live in \[place\]"))

    page.locator("#final").press("Control+End")
    page.keyboard.type(" I have asthma.")
    expect(page.locator("#copy-note")).to_have_text("1 to check")
    tab_to("Hide all")
    press("Enter")
    shows(page, re.compile(r"\[term\]\.? I have a health problem\.$"))
    page.get_by_role("tab", name="Text").press("ArrowRight")
    expect(page.locator("#drop")).to_be_visible()


def test_a_post_is_finished_on_a_dark_phone(page):
    page.set_viewport_size({"width": 320, "height": 640})
    page.emulate_media(color_scheme="dark")
    markup = "<img src=x onerror=alert(1)>"
    paste(page, f"{POST}\n\n{markup} See {'x' * 90}\n")
    page.locator("#final-marks").get_by_text("a city").click()
    expect(page.locator("#menu")).to_be_in_viewport(ratio=1)
    for option in page.locator("#menu-options button").all():
        box = option.bounding_box()
        assert box["width"] > 280 and 40 <= box["height"] < 100
    button(page, "Label").click()
    shows(page, re.compile(r"I live in \[place\]"))
    page.get_by_text("Settings").first.click()
    page.locator("#text-settings").get_by_label("Contact details").check()
    expect(page.locator("#sentences")).to_contain_text(markup)
    assert page.locator("main img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    for area in ("#original", "#final"):
        assert page.locator(area).evaluate("area => area.scrollHeight <= area.clientHeight + 1")
    colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert int(re.findall(r"\d+", colour)[0]) < 64
    page.reload()
    assert page.warnings_before_leaving == 1


def test_try_again_repeats_whatever_failed(page):
    def fails_once(route, step):
        page.route(f"**/editor/{route}", lambda sent: sent.fulfill(status=503), times=1)
        step()
        expect(page.locator("#text-error")).to_be_in_viewport()
        expect(page.locator("#copy")).to_be_enabled(enabled=route != "draft")
        button(page, "Try again").click()

    fails_once("draft", lambda: paste(page, POST))
    shows(page, REWRITE)
    fails_once("fact", page.locator("#facts .chip").first.click)
    fails_once("draft", button(page, "Label").click)
    shows(page, REWRITE.replace("a city", "[place]"))
    fails_once("wordings", button(page, "Other wordings").click)
    expect(button(page, "As you wrote it")).to_be_visible()
    button(page, "Close").click()
    expect(page.locator("#menu")).to_be_hidden()

    page.clock.install()
    page.route("**/editor/draft", lambda sent: None, times=1)
    with page.expect_request("**/editor/draft"):
        page.locator("#final").fill("I was tired.")
    page.clock.fast_forward(21_000)
    expect(page.locator("#text-error")).to_contain_text("has not answered in 20 seconds")
    page.route("**/editor/draft", lambda sent: sent.abort(), times=1)
    button(page, "Try again").click()
    expect(page.locator("#text-error")).to_contain_text("The server does not answer")
    # Once the server is back, the page tries again by itself.
    page.clock.fast_forward(2_000)
    shows(page, "I was tired.")


def test_the_page_asks_for_the_token(open_page, start_server):
    page = open_page(start_server(token="a-token-for-this-test"))
    for attempt, hint in [("wrong", "Whoever started"), ("a-token-for-this-test", "is wrong")]:
        expect(page.locator("#token-hint")).to_contain_text(hint)
        page.locator("#token").fill(attempt)
        page.keyboard.press("Enter")
    page.locator("#original").fill("It was sooo good!!!")
    shows(page, "It was good.")
