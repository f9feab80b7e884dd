"""The time from pasting a post into the editor until its rewrite is drawn, in Chromium."""

import argparse
import itertools
import shutil
import statistics
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Page, sync_playwright

from benchmarks.common.figures import report
from benchmarks.speed.server import POST_WORDS, make_posts, running_server

QUIET_BROWSER = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
# The page's own clock leaves out the time that it takes to drive the browser.
STOPWATCH = """() => {
  window.taken = new Promise((resolve) => addEventListener("paste", () => {
    const [start, copy] = [performance.now(), document.getElementById("copy")];
    const stop = () => resolve((performance.now() - start) / 1000);
    const look = () => (copy.disabled ? requestAnimationFrame(look) : setTimeout(stop));
    requestAnimationFrame(look);
  }, { once: true }));
}"""


@contextmanager
def open_page(arguments: list[str]) -> Iterator[Page]:
    """The page of a new server that is started with these arguments."""
    if not (chromium := shutil.which("chromium")):
        sys.exit("No Chromium on PATH. On Debian: apt-get install chromium")
    with running_server(arguments) as (port, _), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET_BROWSER)
        page = browser.new_page(permissions=["clipboard-read", "clipboard-write"])
        page.goto(f"http://127.0.0.1:{port}/")
        page.wait_for_selector("[data-state=ready]")
        yield page
        browser.close()


def main(arguments: argparse.Namespace) -> None:
    count, seconds = 3 if arguments.trial else 30, []
    with open_page([]) as page:
        for post in itertools.islice(make_posts(arguments.data), count):
            page.evaluate("text => navigator.clipboard.writeText(text)", post)
            page.evaluate(STOPWATCH)
            page.locator("#original").press("ControlOrMeta+v")
            seconds.append(page.evaluate("window.taken"))
            page.click("#new")

    pasted = f"{POST_WORDS} words from paste to rewrite"
    report(f"{pasted}: median seconds of {count}", statistics.median(seconds), high=0.5)
    report(f"{pasted}: most seconds", max(seconds))
