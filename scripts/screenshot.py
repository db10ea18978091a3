"""Takes docs/report.png: the report on examples/posts.csv, beside one object's details."""

import base64
import shutil
import subprocess
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

_SIDE_BY_SIDE = """<body style="margin: 0; display: flex; background: #f4f5f7">
<img src="data:image/png;base64,{}" width="1040" height="900">
<img src="data:image/png;base64,{}" width="420" height="828"
  style="margin: 36px 0; border-radius: 12px; box-shadow: 0 4px 24px #18212f44">"""


def main() -> None:
    with tempfile.TemporaryDirectory() as out, sync_playwright() as driver:
        subprocess.run(["objsent", "analyze", "examples/posts.csv", "--out", out], check=True)
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_viewport_size({"width": 1040, "height": 900})
        page.goto((Path(out) / "report.html").as_uri())
        shots = [page.screenshot()]
        page.set_viewport_size({"width": 420, "height": 828})
        page.locator(".findings .link").first.click()
        shots.append(page.screenshot())
        page = page.context.browser.new_page()  # type: ignore[union-attr]
        page.set_viewport_size({"width": 1492, "height": 900})
        page.set_content(_SIDE_BY_SIDE.format(*(base64.b64encode(shot).decode() for shot in shots)))
        page.screenshot(path="docs/report.png")


if __name__ == "__main__":
    main()
