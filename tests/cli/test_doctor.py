import asyncio

import pytest

from tests.support.cognee import Cognee
from tests.support.loopback import answering
from tests.support.process import Installation
from tests.support.providers import WIRES, Fails, Provider, Says


@pytest.fixture
def doctor(settings, tmp_path):
    urls = {"SIE_DATABASE_URL": settings.database_url, "SIE_REDIS_URL": settings.redis_url}

    async def run(step, **more):
        provider = Provider(WIRES["openai"], [step])
        async with answering(provider.handle) as model, answering(Cognee().handle) as cognee:
            plugged = {
                "SIE_LLM_MODEL": "openai:local",
                "SIE_LLM_BASE_URL": f"{model}/v1",
                "SIE_COGNEE_URL": cognee,
            }
            installation = Installation(tmp_path, urls | plugged | more)
            return await asyncio.to_thread(installation.run, "doctor")

    return run


async def test_it_passes_when_all_is_well(doctor):
    done = await doctor(
        Says({"questions": [{}]}), SIE_COGNEE_API_KEY="test-key", SIE_LLM_SECONDS="60"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert [line.split()[0] for line in done.stdout.splitlines()] == ["ok"] * 7


async def test_it_names_the_setting_behind_each_fault(doctor, tmp_path):
    done = await doctor(
        Fails(401),
        SIE_DATABASE_URL=f"postgresql:///none?host={tmp_path}",
        SIE_REDIS_URL=f"unix://{tmp_path}/none",
    )
    assert done.returncode == 1
    failures = [line for line in done.stdout.splitlines() if line.startswith("FAIL")]
    names = ("DATABASE_URL", "REDIS_URL", "LLM_API_KEY", "COGNEE_API_KEY")
    assert all(f"SIE_{name}" in line for name, line in zip(names, failures, strict=True))
