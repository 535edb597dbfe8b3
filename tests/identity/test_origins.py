"""Which pages may use the cookie. The foreign origins are header values, and never contacted."""

import json

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from tests.identity.browser import CREATE_LINK, CSRF, ME, link_secret
from tests.support.client import Client, Error
from tests.support.samples import MEMO
from tests.support.server import serving

PUBLIC, PARTNER = "https://sie.example.com", "https://erp.example.com"
FOREIGN = ["https://elsewhere.example", "http://127.0.0.1:1", "null"]
FILE = {"file": ("memo.md", MEMO.encode())}


@pytest.fixture(scope="module")
async def proxied(settings):
    update = {"public_url": PUBLIC, "allowed_origins": (PARTNER,)}
    async with serving(settings.model_copy(update=update)) as running:
        yield running


def socket_to(server, origin, headers=None):
    url, protocols = server.url.replace("http", "ws") + "/graphql", ["graphql-transport-ws"]
    return connect(
        url, origin=origin, subprotocols=protocols, additional_headers=headers, proxy=None
    )


async def first_message(socket):
    """From a feed that starts at the beginning, so that one is always due."""
    await socket.send(json.dumps({"type": "connection_init"}))
    await socket.recv()
    payload = {"query": 'subscription { decisionChanged(after: "0") { __typename } }'}
    await socket.send(json.dumps({"type": "subscribe", "id": "1", "payload": payload}))
    return await socket.recv()


@pytest.mark.parametrize("headers", [{}, *(CSRF | {"Origin": it} for it in FOREIGN)], ids=str)
async def test_the_cookie_needs_the_header_and_the_servers_own_origin(admin, browser, headers):
    await browser.sign_in(admin)
    secret, http = await link_secret(admin), browser.http
    replies = [
        await http.post("/graphql", json=ME, headers=headers),
        await http.get("/graphql", params=ME, headers=headers),
        await http.post("/documents", files=FILE, headers=headers),
        await http.post("/auth/link", json={"secret": secret}, headers=headers),
        await http.post("/auth/sign-out", headers=headers),
    ]
    assert {(it.status_code, Error.of(it).code) for it in replies} == {(403, "FORBIDDEN")}
    assert await browser.who() == admin.id
    assert (await browser.use_link(secret)).status_code == 204


async def test_the_servers_own_page_uploads_with_the_cookie(server, admin, browser):
    await browser.sign_in(admin)
    own = CSRF | {"Origin": server.url}
    assert (await browser.http.post("/documents", files=FILE, headers=own)).status_code == 200


async def test_a_token_overrules_the_cookie_and_needs_no_header(tenant, browser):
    viewer = await tenant.add_user("VIEWER")
    await browser.sign_in(tenant.admin)
    assert await Client(browser.http, viewer.token).query(ME["query"]) == {"id": viewer.id}
    assert await browser.who(Authorization="Bearer sie_unknown") == "UNAUTHENTICATED"


async def test_a_socket_uses_the_cookie_until_its_user_signs_out(server, admin, browser):
    cookie = await browser.sign_in(admin)
    await admin.open_decision()
    async with socket_to(server, server.url, cookie) as socket:
        assert "__typename" in await first_message(socket)
        await browser.http.post("/auth/sign-out", headers=CSRF)
        await admin.open_decision()
        assert "UNAUTHENTICATED" in await anext(it async for it in socket if "__typename" not in it)


@pytest.mark.parametrize("origin", [*FOREIGN, PARTNER])
async def test_a_socket_from_a_foreign_page_is_refused(server, admin, browser, origin):
    with pytest.raises(InvalidStatus, match="403"):
        await socket_to(server, origin, await browser.sign_in(admin))


async def test_only_a_listed_origin_passes_cors_and_opens_a_socket(server, proxied, admin):
    async def preflight(at, origin):
        asked = {"Access-Control-Request-Method": "POST", "Origin": origin}
        asked["Access-Control-Request-Headers"] = "authorization, apollographql-client-name"
        reply = await at.http.options("/graphql", headers=asked)
        return reply.headers.get("access-control-allow-origin")

    assert await preflight(proxied, PARTNER) == PARTNER
    assert await preflight(proxied, FOREIGN[0]) is None
    assert await preflight(server, PARTNER) is None
    refusal = await proxied.http.post("/documents", headers={"Origin": PARTNER})
    assert refusal.headers["access-control-allow-origin"] == PARTNER
    await admin.open_decision()
    async with socket_to(proxied, PARTNER, {"Authorization": f"Bearer {admin.token}"}) as socket:
        assert "__typename" in await first_message(socket)


async def test_behind_https_links_name_the_public_url_and_the_cookie_is_secure(
    proxied, admin, new_browser
):
    link = await Client(proxied.http, admin.token).query(CREATE_LINK, id=admin.id)
    page, _, secret = link["url"].partition("#")
    assert page == f"{PUBLIC}/sign-in"
    browser = new_browser(proxied)
    cookie, *attributes = (await browser.use_link(secret)).headers["set-cookie"].split("; ")
    assert cookie.startswith("__Host-")
    assert "Secure" in attributes
    assert await browser.who(Cookie=cookie, Origin=PUBLIC) == admin.id
    assert await browser.who(Cookie=cookie, Origin="http://sie.example.com") == "FORBIDDEN"


async def test_servers_on_two_ports_of_a_host_keep_their_own_sessions(
    settings, admin, other_tenant, browser, new_browser
):
    async with serving(settings) as second:
        other_tab = new_browser(second)
        other_tab.http.cookies = browser.http.cookies.jar
        await browser.sign_in(admin)
        await other_tab.sign_in(other_tenant.admin)
        assert (await browser.who(), await other_tab.who()) == (admin.id, other_tenant.admin.id)
