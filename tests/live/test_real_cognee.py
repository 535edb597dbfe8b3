"""Against a real Cognee server. Opt in with LIVE_COGNEE_URL, and LIVE_COGNEE_API_KEY if needed."""

import os

import pytest

from sie.evidence import copies
from sie.llm import cognee as adapter
from tests.support.client import WITHDRAW
from tests.support.modelled import DECISION, REVIEW
from tests.support.samples import ROOT

STUDY = (ROOT / "server/sie/demo/documents/second-shift-study.md").read_text("utf-8")

pytestmark = pytest.mark.skipif("LIVE_COGNEE_URL" not in os.environ, reason="needs LIVE_COGNEE_URL")


async def test_it_follows_the_documents_and_its_hits_are_our_passages(
    server, tenant, other_tenant, plug, monkeypatch
):
    await plug(
        cognee_url=os.environ["LIVE_COGNEE_URL"],
        cognee_api_key=os.environ.get("LIVE_COGNEE_API_KEY"),
    )
    monkeypatch.setattr(adapter, "SEARCH_SECONDS", 60)
    cognee, admin = server.engine.cognee, tenant.admin

    async def search():
        hits = await cognee.search(tenant.id, DECISION["title"])
        async with server.engine.database.reading(tenant.id) as tx:
            return " ".join(it.text for it in hits), await copies.passages_of(tx, cognee.url, hits)

    async def found():
        await tenant.settled()
        return await server.call(search())

    assert await found() == ("", [])
    await other_tenant.admin.upload("theirs.md", REVIEW.replace("Quillmoor", "Elsewhere"))
    await other_tenant.settled()
    review = await admin.upload("review.md", REVIEW + STUDY, key="review")
    text, passages = await found()
    assert "Quillmoor" in text
    assert "Elsewhere" not in text
    assert len(passages) > 1
    assert await admin.evidence(await admin.open_decision(**DECISION))

    await admin.upload("review.md", REVIEW.replace("Quillmoor", "Tarnbeck"), key="review")
    text, passages = await found()
    assert ("Tarnbeck" in text, "Quillmoor" in text, len(passages)) == (True, False, 1)

    await admin.query(WITHDRAW, id=review["id"])
    assert await found() == ("", [])
