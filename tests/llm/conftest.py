from uuid import uuid4

import pytest

from tests.support.loopback import answering
from tests.support.modelled import REVIEW
from tests.support.providers import WIRES, Provider


@pytest.fixture
async def model(plug):
    """Plugs in a provider that follows a script, and returns it."""
    provider = Provider()
    async with answering(provider.handle) as url:

        async def scripted(*script, wire="openai", **settings):
            provider.wire, provider.script = WIRES[wire], list(script)
            await plug(
                llm_model=provider.wire.model,
                llm_base_url=url + provider.wire.base,
                # A new key has no pause on it, even if the port was used before.
                **{"llm_api_key": f"test-key-{uuid4().hex}", "llm_seconds": 60} | settings,
            )
            return provider

        yield scripted


@pytest.fixture
async def admin(tenant):
    await tenant.admin.upload("review.md", REVIEW, date="2024-04-01")
    return tenant.admin
