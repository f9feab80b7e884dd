"""How fast the study tab shows, searches and corrects a list of 2,000 entities, in Chromium."""

import argparse
import itertools
import re
import statistics
from collections.abc import Callable
from functools import partial

from playwright.sync_api import Page

from benchmarks.common.figures import report
from benchmarks.speed.page import open_page

FRIENDS = ("Ivy", "Rob", "Priya", "Tom", "Olive", "Gareth", "Anita", "Joan")
# From the user's last event until the page has its answers and has drawn them.
STOPWATCH = """() => {
  const panel = document.getElementById("study-panel");
  let start;
  const note = () => (start = performance.now());
  for (const type of ["input", "change"]) addEventListener(type, note, true);
  window.taken = new Promise((resolve) => new MutationObserver(() => {
    if (!start || panel.ariaBusy === "true") return;
    requestAnimationFrame(() => setTimeout(() => resolve((performance.now() - start) / 1000)));
  }).observe(panel, { attributeFilter: ["aria-busy"] }));
}"""


def timed(page: Page, act: Callable[[], None]) -> float:
    page.evaluate(STOPWATCH)
    act()
    return float(page.evaluate("window.taken"))


def main(arguments: argparse.Namespace) -> None:
    # Each row has a participant and a friend of theirs.
    rows, rounds = (40, 2) if arguments.trial else (1_000, 10)
    lines = (
        f"P{number:04},My friend {friend} takes the bus with me on most days."
        for number, friend in zip(range(rows), itertools.cycle(FRIENDS))
    )
    table = "\n".join(["participant,answer", *lines]).encode()
    seconds: dict[str, list[float]] = {"show": [], "search": [], "take an edit": []}
    with open_page(["--method", "plain"]) as page:
        page.get_by_role("tab", name="Study").click()
        page.set_input_files("#pick-files", {"name": "a.csv", "mimeType": "", "buffer": table})
        page.get_by_role("button", name="Make the release").click()
        page.wait_for_selector("#items li", timeout=600_000)
        entities = re.findall(r"[\d,]*\d", page.inner_text("#found"))[-1]
        texts, who = (page.get_by_role("radio", name=name) for name in ("Texts", "Who is who"))
        for number in range(rounds):
            timed(page, texts.check)
            seconds["show"].append(timed(page, who.check))
            seconds["search"].append(timed(page, partial(page.fill, "#search", f"P{number:04}")))
            field = page.get_by_label("Published as").last
            field.fill(f"Friend {number}")
            seconds["take an edit"].append(timed(page, field.blur))

    for what, taken in seconds.items():
        report(f"{entities} entities: median seconds to {what}", statistics.median(taken), high=0.5)
