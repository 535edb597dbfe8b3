import pytest

from sie.llm import cognee as adapter
from tests.support.client import WITHDRAW
from tests.support.cognee import Cognee
from tests.support.loopback import answering
from tests.support.modelled import DECISION, REVIEW

ASIDE = "# Dock\n\nThe loading dock floods whenever the river rises above the old wall."


@pytest.fixture
async def cognee(plug):
    held = Cognee()
    async with answering(held.handle) as url:
        await plug(cognee_url=url, cognee_api_key="test-key")
        yield held


async def scores(user, **more):
    found = await user.evidence(await user.open_decision(**DECISION, **more))
    return {it["text"]: it["metadata"]["relevanceScore"] for it in found}


async def test_the_dataset_follows_documents_as_they_come_change_and_go(cognee, tenant):
    async def held():
        await tenant.settled()
        return sorted(text.rpartition("\n\n[sie")[0].strip() for text in cognee.files.values())

    admin = tenant.admin
    review = await admin.upload("review.md", REVIEW)
    await admin.upload("dock.md", ASIDE, key="dock")
    assert await held() == [REVIEW.strip(), ASIDE]
    await admin.upload("dock.md", f"{ASIDE} Twice.", key="dock")
    await admin.query(WITHDRAW, id=review["id"])
    assert await held() == [f"{ASIDE} Twice."]
    assert cognee.datasets == {f"sie_{tenant.id.hex}"}


async def test_a_hit_lifts_our_own_passage(cognee, tenant):
    await tenant.admin.upload("dock.md", ASIDE)
    await tenant.settled()
    ((text, before),) = (await scores(tenant.admin)).items()
    cognee.hits_hold = "floods"
    assert (await scores(tenant.admin))[text] > before


async def test_hits_that_the_reader_has_no_claim_to_change_nothing(cognee, tenant, other_tenant):
    admin = tenant.admin
    await admin.upload("review.md", REVIEW, date="2024-01-01")
    await admin.upload("later.md", f"{ASIDE} Later.", date="2026-01-01")
    await admin.upload("secret.md", f"{ASIDE} Secret.", date="2024-01-01", domain="finance")
    await other_tenant.admin.upload("theirs.md", f"{ASIDE} Theirs.")
    await tenant.settled()
    await other_tenant.settled()
    planner = await tenant.add_user("PLANNER")
    before = await scores(planner, asOf="2025-01-01")
    cognee.hits_hold = "floods"
    cognee.forged = [{"document_id": it, "text": "Never written.\0"} for it in cognee.files]
    cognee.forged += [{"document_id": it, "text": "Never written."} for it in cognee.files]
    assert await scores(planner, asOf="2025-01-01") == before


@pytest.mark.parametrize("fault", ["hang", "500", "page"])
async def test_the_built_in_search_stands_in_for_a_failing_cognee(
    cognee, tenant, fault, monkeypatch
):
    await tenant.admin.upload("review.md", REVIEW)
    await tenant.settled()
    before = await scores(tenant.admin)
    monkeypatch.setattr(adapter, "SEARCH_SECONDS", 0.3)
    cognee.fault, cognee.searches = fault, 0
    assert [await scores(tenant.admin) for _ in range(2)] == [before] * 2
    assert cognee.searches <= 2
