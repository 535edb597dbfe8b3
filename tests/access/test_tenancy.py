from tests.support.operations import Estate
from tests.support.samples import MEMO, PFAS


async def test_lists_keys_references_and_defaults_are_each_tenants_own(tenant, other_tenant):
    estate, outsider = await Estate.of(tenant), other_tenant.admin
    defaults = await outsider.query(estate.call("defaultQuestions"))
    await tenant.admin.query(estate.call("setDefaultQuestions"))
    assert await outsider.query(estate.call("defaultQuestions")) == defaults
    await tenant.settled()
    for name in ("documents", "decisions", "notifications"):
        assert await outsider.query(estate.call(name)) == {"edges": []}
    for name in ("tags", "scenarioTemplates", "webhooks"):
        assert await outsider.query(estate.call(name)) == []
    assert await outsider.query(estate.call("users")) == [{"id": outsider.id}]
    assert await outsider.query("{ changes { changes { id } } }") == {"changes": []}
    assert estate.decision.id not in await outsider.query(estate.call("exportDecisions"))
    ours = await tenant.admin.open_decision(externalRef="erp-1")
    assert (await outsider.open_decision(externalRef="erp-1")).id != ours.id
    assert (await outsider.upload("memo.md", MEMO, key="feed"))["status"] == "added"


async def test_another_tenants_document_cannot_be_replaced(admin, other_tenant):
    document = await admin.upload("memo.md", MEMO)
    replacing = await other_tenant.admin.try_upload("a.md", "Mine", document_id=document["id"])
    assert replacing["code"] == "NOT_FOUND"


async def test_an_equal_request_gets_nothing_from_another_tenants_cache_or_index(demo, admin):
    theirs, ours = await demo.admin.open_decision(**PFAS), await admin.open_decision(**PFAS)
    assert any(it["contextSnippets"] for it in theirs.questions)
    assert not any(it["contextSnippets"] for it in ours.questions)
    assert await admin.evidence(ours) == []
