"""Make the pictures of the page in docs/images, from a real server and the examples.

Name `editor` or `study` to make only that one.
"""

import io
import re
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).parents[1]
QUIET_BROWSER = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def save(png: bytes, name: str) -> None:
    picture, path = Image.open(io.BytesIO(png)).convert("RGB"), ROOT / f"docs/images/{name}.png"
    # A palette more than halves the file. This way of choosing one keeps the pale tints apart.
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(path)
    print(f"Wrote {path}, {path.stat().st_size // 1000} KB.")


def text_tab(page: Page) -> bytes:
    page.get_by_role("button", name="Try an example").click()
    page.locator("#final-marks .hidden", has_text="healthcare").click()
    page.wait_for_selector("#menu[open]")
    picture = page.screenshot(full_page=True)
    page.keyboard.press("Escape")
    return picture


def study_tab(page: Page) -> bytes:
    """From the review to the downloads."""
    page.get_by_role("tab", name="Study").click()
    page.set_input_files("#pick-folder", ROOT / "examples/study")
    page.get_by_role("button", name="Make the release").click()
    page.wait_for_selector("#items li")
    page.get_by_label("Search").fill("P03")
    page.wait_for_selector("#found:has-text('Page 1 of 1')")
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    edges = "id => document.getElementById(id).getBoundingClientRect().y + scrollY"
    top, bottom = (page.evaluate(edges, name) for name in ("checking", "bar"))
    clip = {"x": 0, "y": top - 8, "width": 1200, "height": bottom - top}
    return page.screenshot(full_page=True, clip=clip)


def photograph(url: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=QUIET_BROWSER
        )
        page = browser.new_page(viewport={"width": 1200, "height": 800}, device_scale_factor=1.5)
        page.set_default_timeout(300_000)
        page.goto(url)
        page.wait_for_selector("[data-state=ready]")
        for name, take in {"editor": text_tab, "study": study_tab}.items():
            if name in sys.argv[1:] or not sys.argv[1:]:
                save(take(page), name)
        browser.close()


def main() -> None:
    command = [sys.executable, "-m", "unprofile", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            for line in server.stderr or ():
                print(line, end="", file=sys.stderr)
                if url := re.search(r"http://127\.0\.0\.1:\d+/", line):
                    photograph(url[0])
                    return
            sys.exit("The server did not start.")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
