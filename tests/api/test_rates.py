from itertools import count

import pytest

from sie.api.rates import Allowances
from sie.errors import RateLimitedError
from tests.support.client import Client, Error

ME = "{ me { id } }"
_hosts = count(1)


@pytest.fixture
def elsewhere():
    """The header by which a proxy on loopback names a client, new for each call."""
    return lambda: {"X-Forwarded-For": f"192.0.2.{next(_hosts)}"}


async def ask(client, headers=None):
    return await client.post("/graphql", headers, json={"query": ME})


async def test_a_credential_over_its_limit_is_told_when_to_return(tenant, configure):
    busy, quiet = await tenant.add_user("EXECUTIVE"), await tenant.add_user("EXECUTIVE")
    configure(requests_per_minute=1)
    await busy.query(ME)
    for refused in (await ask(busy), await busy.post("/documents")):
        assert (refused.status_code, Error.of(refused).code) == (429, "RATE_LIMITED")
        assert 1 <= int(refused.headers["retry-after"]) <= 60
    assert await quiet.query(ME) == {"id": quiet.id}


async def test_failed_sign_ins_limit_their_address_and_lock_out_no_valid_token(
    server, admin, configure, elsewhere
):
    configure(sign_ins_per_minute=1)
    here = elsewhere()
    first, second = (Client(server.http, f"mistyped-{n}") for n in range(2))
    assert Error.of(await ask(first, here)).code == "UNAUTHENTICATED"
    assert Error.of(await ask(second, here)).code == "RATE_LIMITED"
    assert (await server.http.get("/auth/options", headers=here)).status_code == 429
    assert (await server.http.get("/auth/options", headers=elsewhere())).status_code == 200
    assert (await ask(admin, here)).json() == {"data": {"me": {"id": admin.id}}}


async def test_an_ipv6_network_is_one_address(server, configure):
    configure(sign_ins_per_minute=1)
    statuses = [
        (await server.http.get("/auth/options", headers={"X-Forwarded-For": host})).status_code
        for host in ("2001:db8::1", "2001:db8::2", "2001:db8:1::1")
    ]
    assert statuses == [200, 429, 200]


def test_an_allowance_is_earned_back_evenly_and_idle_callers_are_forgotten():
    now = 1000.0
    allowances = Allowances(lambda: now)
    for _ in range(6):
        allowances.spend("a", 6)
    with pytest.raises(RateLimitedError, match="in 10 s"):
        allowances.spend("a", 6)
    now += 10
    allowances.spend("a", 6)
    with pytest.raises(RateLimitedError):
        allowances.spend("a", 6)
    now += 61
    allowances.spend("b", 6)
    assert len(allowances) == 1
