"""Every operation against every role, another tenant, and no credential."""

from dataclasses import replace
from uuid import uuid4

import pytest

from sie.api.schema import schema
from tests.support.client import Client
from tests.support.operations import ANYONE, EVERY, ROOTS, Estate


@pytest.mark.parametrize("kind", ROOTS)
def test_every_operation_has_a_row(kind):
    assert set(getattr(schema._schema, f"{kind}_type").fields) == set(ROOTS[kind])


@pytest.mark.parametrize("role", sorted(ANYONE))
async def test_each_role_may_do_what_its_rows_say_and_no_more(tenant, role):
    estate = await Estate.of(tenant)
    outcomes = await estate.outcomes(await estate.person(role), EVERY)
    allowed = {name for name, (roles, _) in EVERY.items() if role in roles}
    assert {name for name, code in outcomes.items() if code is None} == allowed, outcomes
    assert set(outcomes.values()) <= {None, "FORBIDDEN", "NOT_FOUND"}


@pytest.mark.parametrize("token", [None, "sie_unknown"])
async def test_no_operation_works_without_a_valid_token(server, tenant, token):
    estate = await Estate.of(tenant)
    outcomes = await estate.outcomes(Client(server.http, token), EVERY)
    assert outcomes == dict.fromkeys(EVERY, "UNAUTHENTICATED")


async def test_another_tenants_ids_behave_as_ids_that_do_not_exist(tenant, other_tenant):
    estate, outsider = await Estate.of(tenant), other_tenant.admin
    theirs = replace(estate, tenant=other_tenant)
    nothing = replace(theirs, ids={name: str(uuid4()) for name in estate.ids})
    for name in (name for name in EVERY if theirs.call(name) != nothing.call(name)):
        error = await theirs.refusal(outsider, name)
        assert error, name
        assert error.code == "NOT_FOUND", name
        assert error == await nothing.refusal(outsider, name)
    assert await estate.outcomes(tenant.admin, EVERY) == dict.fromkeys(EVERY)
