"""Chromium for the tests. Every visit fails on a console error or a request to the outside."""

import shutil
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

PHONE = {"width": 390, "height": 844}
SMALL_PHONE = {"width": 320, "height": 568}
SMALL_SCREEN = {"width": 1024, "height": 600}
TABLET = {"width": 1024, "height": 768}
TV = {"width": 1920, "height": 1080}
PATIENCE_MS = 30_000

expect.set_options(timeout=PATIENCE_MS)


# One for each module: each conftest that imports this makes a fixture of its own, and two Playwrights cannot overlap.
@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("The browser tests need Chromium: apt install chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@pytest.fixture
def visit(chromium):
    contexts, faults = [], []

    def open_page(url, size=PHONE, expected=()):
        def note_error(text):
            if not any(allowed in text for allowed in expected):
                faults.append(text)

        def note_request(request):
            address = urlsplit(request.url)
            if address.scheme not in ("data", "blob") and address.hostname != "127.0.0.1":
                faults.append(f"Outside request: {request.url}")

        context = chromium.new_context(viewport=size, has_touch=size != TV, reduced_motion="reduce")
        contexts.append(context)
        context.on("request", note_request)
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and note_error(message.text))
        page.on("pageerror", lambda error: note_error(str(error)))
        page.goto(url)
        return page

    yield open_page
    found = list(faults)
    for context in contexts:
        context.close()
    assert found == []


def assert_accessible(page):
    """No serious or critical axe-core finding, and nothing wider than the screen."""
    violations = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    serious = [violation for violation in violations if violation["impact"] in ("serious", "critical")]
    assert [(violation["id"], [node["html"] for node in violation["nodes"]]) for violation in serious] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
