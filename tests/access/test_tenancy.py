from dataclasses import replace
from uuid import uuid4

from sie.api.schema import schema
from tests.support.client import Client
from tests.support.operations import MUTATIONS, QUERIES, Estate
from tests.support.samples import MEMO, PFAS

EVERY = QUERIES | MUTATIONS


def test_the_list_of_operations_is_complete():
    roots = (schema._schema.query_type, schema._schema.mutation_type)
    assert [set(root.fields) for root in roots] == [set(QUERIES), set(MUTATIONS)]


async def test_no_operation_works_without_a_valid_token(server, tenant):
    estate = await Estate.of(tenant)
    outcomes = await estate.outcomes(Client(server.http, "sie_unknown"), EVERY)
    assert outcomes == dict.fromkeys(EVERY, "UNAUTHENTICATED")


async def test_another_tenants_ids_behave_as_ids_that_do_not_exist(tenant, other_tenant):
    estate, outsider = await Estate.of(tenant), other_tenant.admin
    nothing = replace(estate, ids={name: str(uuid4()) for name in estate.ids})
    for name in (name for name, call in EVERY.items() if "$" in call):
        error = await outsider.error(estate.call(name))
        assert error.code == "NOT_FOUND", name
        assert error == await outsider.error(nothing.call(name))
    replacing = await outsider.try_upload("a.md", "Mine", document_id=estate.ids["document"])
    assert replacing["code"] == "NOT_FOUND"
    assert await estate.outcomes(tenant.admin, EVERY) == dict.fromkeys(EVERY)


async def test_lists_keys_references_and_defaults_are_each_tenants_own(tenant, other_tenant):
    estate, outsider = await Estate.of(tenant), other_tenant.admin
    defaults = await outsider.query(estate.call("defaultQuestions"))
    await tenant.admin.query(estate.call("setDefaultQuestions"))
    assert await outsider.query(estate.call("defaultQuestions")) == defaults
    for name in ("documents", "decisions"):
        assert await outsider.query(estate.call(name)) == {"edges": []}
    assert (await outsider.open_decision(externalRef="erp-1")).id != estate.decision.id
    assert (await outsider.upload("memo.md", MEMO, key="feed"))["status"] == "added"


async def test_an_equal_request_gets_nothing_from_another_tenants_cache_or_index(demo, admin):
    theirs, ours = await demo.admin.open_decision(**PFAS), await admin.open_decision(**PFAS)
    assert any(it["contextSnippets"] for it in theirs.questions)
    assert not any(it["contextSnippets"] for it in ours.questions)
    assert await admin.evidence(ours) == []
