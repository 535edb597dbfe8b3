from contextlib import AsyncExitStack

import httpx
import pytest

from tests.identity.browser import Browser


@pytest.fixture
async def new_browser(server):
    async with AsyncExitStack() as stack:

        def make(at=server):
            http = httpx.AsyncClient(base_url=at.url, timeout=120, trust_env=False)
            stack.push_async_callback(http.aclose)
            return Browser(http)

        yield make


@pytest.fixture
def browser(new_browser):
    return new_browser()
