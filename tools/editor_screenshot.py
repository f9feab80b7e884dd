"""Make docs/images/editor.png from a real server, with the editor's own example post."""

import io
import re
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

IMAGE = Path(__file__).parents[1] / "docs/images/editor.png"
QUIET_BROWSER = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def photograph(url: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=QUIET_BROWSER
        )
        page = browser.new_page(viewport={"width": 1200, "height": 800}, device_scale_factor=1.5)
        page.set_default_timeout(120_000)
        page.goto(url)
        page.wait_for_selector("[name=strength]")
        page.get_by_role("button", name="Try an example").click()
        page.wait_for_selector("#remains[aria-busy=false] #findings .warning")
        page.locator("#original").blur()
        picture = Image.open(io.BytesIO(page.screenshot(full_page=True))).convert("RGB")
        browser.close()
    # A palette more than halves the file. This way of choosing one keeps the pale tints apart.
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(IMAGE)


def main() -> None:
    command = [sys.executable, "-m", "unprofile", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            for line in server.stderr or ():
                print(line, end="", file=sys.stderr)
                if url := re.search(r"http://127\.0\.0\.1:\d+/", line):
                    photograph(url[0])
                    print(f"Wrote {IMAGE}, {IMAGE.stat().st_size // 1000} KB.")
                    return
            sys.exit("The server did not start.")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
