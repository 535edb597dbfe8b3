"""Real Chromium against a real `sie serve`, with a fresh tenant for each test."""

import os
import shutil
from contextlib import AsyncExitStack, closing

import pytest
from playwright.async_api import async_playwright, expect

from tests.browser.organisation import Organisation
from tests.browser.visitor import AXE, DESKTOP, PATIENCE_MS, Visitor
from tests.support.process import Installation

BROWSERS = ("chromium", "chromium-browser", "google-chrome")


def lacking(reason):
    if os.environ.get("SIE_REQUIRE_BROWSER"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


@pytest.fixture(scope="session")
async def browser():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not program:
        lacking("The browser tests need Chromium, and there is no `chromium` on PATH.")
    if not AXE.exists():
        lacking("The browser tests need axe-core: run `npm ci && npm run build` in web/.")
    expect.set_options(timeout=PATIENCE_MS)
    async with async_playwright() as playwright:
        chromium = await playwright.chromium.launch(
            executable_path=program, args=["--disable-quic"]
        )
        yield chromium
        await chromium.close()


@pytest.fixture(scope="session")
def site(browser, tmp_path_factory):
    """It asks for the browser only so that no server starts for tests that are skipped."""
    installation = Installation(tmp_path_factory.mktemp("site"))
    with installation.serving() as server:
        yield installation, server


@pytest.fixture
def organisation(site):
    with closing(Organisation(*site)) as it:
        yield it


@pytest.fixture
async def visit(browser, organisation):
    """Opens a browser of a person's own. Whatever it then does wrong fails the test."""
    visitors = []
    async with AsyncExitStack() as contexts:

        async def open_browser(link=None, device=DESKTOP):
            context = await browser.new_context(base_url=organisation.url, viewport=device.viewport)
            contexts.push_async_callback(context.close)
            visitor = await Visitor.start(context, organisation.url, device)
            visitors.append(visitor)
            if link:
                await visitor.sign_in(link)
            return visitor

        yield open_browser
    assert [fault for visitor in visitors for fault in visitor.faults] == []
