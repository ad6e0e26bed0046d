import pytest

from tests.desktop.conftest import person
from tests.records.conftest import run
from tests.sharing.browser import FLAGS, MISSING, find_browser

__all__ = ["person", "run"]


@pytest.fixture(scope="module")
def browser(request):
    if (path := find_browser()) is None:
        (pytest.fail if request.config.getoption("needs_browser") else pytest.skip)(MISSING)
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def visit(browser):
    """Opens a file. The test fails if the page then asks for anything else, or its script fails."""
    contexts, requests, errors, files = [], [], [], set()

    def visit(path, width=1200, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": 740}, **options))
        page = contexts[-1].new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", errors.append)
        page.on("console", lambda message: errors.append(message.text))
        files.add(path.as_uri())
        page.goto(path.as_uri())
        return page

    yield visit
    for each in contexts:
        each.close()
    assert {each for each in requests if not each.startswith("blob:")} == files
    assert errors == []
