"""One Chromium for all of these tests, and a fresh profile for each visit."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.explorer.story import WORLD, Story
from tests.explorer.visit import Visit

expect.set_options(timeout=20_000)


# Not for the session: while Playwright runs, its event loop keeps other tests from starting theirs.
@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def visit(browser):
    """Takes a caller of the API, and any of Playwright's options for a page."""
    visits = []

    def start(api, **options):
        page = browser.new_page(**{"viewport": {"width": 1440, "height": 900}} | options)
        visits.append(Visit(page, api))
        return visits[-1]

    yield start
    for ended in visits:
        ended.page.close()
        ended.check()


@pytest.fixture
def story(browser, load_world):
    return Story(load_world(WORLD))
