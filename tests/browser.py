"""Headless Chromium. Import both fixtures."""

import shutil

import pytest

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    with playwright.sync_playwright() as driver:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield driver.chromium.launch(executable_path=chromium, args=[offline])


@pytest.fixture
def page(browser):
    """Fails on an error in a script, a breach of the policy, or a request to another site."""
    with browser.new_context() as context:
        page, faults = context.new_page(), []
        local = ("file:", "http://127.0.0.1:", "blob:http://127.0.0.1:")
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(local) or faults.append(sent.url))
        yield page
        assert not faults
