import asyncio
import hashlib

import pytest

from tests.identity.browser import CREATE_LINK, CSRF, SET_ACTIVE, link_secret
from tests.support.client import Error

NOBODY = "UNAUTHENTICATED"
EXPIRE = "UPDATE sign_ins SET expires_at = now() WHERE tenant_id = $1"


async def test_a_link_signs_its_user_in_with_a_cookie_that_scripts_cannot_read(
    server, tenant, browser
):
    viewer = await tenant.add_user("VIEWER")
    link = await tenant.admin.query(CREATE_LINK, id=viewer.id)
    page, _, secret = link["url"].partition("#")
    assert page == f"{server.url}/sign-in"
    assert await browser.who() == NOBODY
    response = await browser.use_link(secret)
    assert response.status_code == 204
    assert {"HttpOnly", "SameSite=strict"} <= set(response.headers["set-cookie"].split("; "))
    assert await browser.who() == viewer.id


async def test_of_browsers_that_race_for_a_link_one_gets_in(admin, new_browser):
    secret = await link_secret(admin)
    replies = await asyncio.gather(*(new_browser().use_link(secret) for _ in range(6)))
    assert sorted(it.status_code for it in replies) == [204, 401, 401, 401, 401, 401]
    assert Error.of(await new_browser().use_link(secret)).code == NOBODY


async def test_links_and_sessions_expire(tenant, browser, owner_sql):
    await browser.sign_in(tenant.admin)
    secret = await link_secret(tenant.admin)
    await owner_sql.execute(EXPIRE, tenant.id)
    assert await browser.who() == NOBODY
    assert (await browser.use_link(secret)).status_code == 401


async def test_a_secret_works_only_as_what_it_was_issued_as(admin, new_browser):
    name, _, session = (await new_browser().sign_in(admin))["Cookie"].partition("=")
    link, stranger = await link_secret(admin), new_browser()
    for secret in (link, admin.token):
        assert await stranger.who(Cookie=f"{name}={secret}") == NOBODY
    for secret in (link, session):
        assert await stranger.who(Authorization=f"Bearer {secret}") == NOBODY
    for secret in (session, admin.token):
        assert (await stranger.use_link(secret)).status_code == 401


async def test_signing_out_ends_that_session_on_the_server_and_no_other(admin, new_browser):
    laptop, phone = new_browser(), new_browser()
    copied = await laptop.sign_in(admin)
    await phone.sign_in(admin)
    for _ in range(2):
        assert (await laptop.http.post("/auth/sign-out", headers=CSRF)).status_code == 204
    assert not laptop.http.cookies
    assert await new_browser().who(**copied) == NOBODY
    assert await phone.who() == admin.id


async def test_a_new_sign_in_ends_the_session_it_replaces_but_a_failed_one_does_not(
    tenant, browser, new_browser
):
    first = await browser.sign_in(tenant.admin)
    assert (await browser.use_link("mistyped")).status_code == 401
    assert await browser.who() == tenant.admin.id
    await browser.sign_in(tenant.admin, await tenant.add_user("VIEWER"))
    assert await new_browser().who(**first) == NOBODY


async def test_deactivation_ends_sessions_and_links_for_good(tenant, admin, browser):
    leaver = await tenant.add_user("EXECUTIVE")
    await browser.sign_in(admin, leaver)
    unused = await link_secret(admin, leaver)
    await admin.query(SET_ACTIVE, id=leaver.id, to=False)
    assert "deactivated" in (await admin.error(CREATE_LINK, id=leaver.id)).message
    await admin.query(SET_ACTIVE, id=leaver.id, to=True)
    assert await browser.who() == NOBODY
    assert (await browser.use_link(unused)).status_code == 401


async def test_only_the_users_own_admin_issues_a_link(tenant, other_tenant):
    executive = await tenant.add_user("EXECUTIVE")
    assert (await executive.error(CREATE_LINK, id=executive.id)).code == "FORBIDDEN"
    assert (await other_tenant.admin.error(CREATE_LINK, id=executive.id)).code == "NOT_FOUND"


async def test_each_step_is_audited_and_only_hashes_are_kept(tenant, browser, app_sql):
    link = await link_secret(tenant.admin)
    await browser.use_link(link)
    (session,) = browser.http.cookies.values()
    await browser.http.post("/auth/sign-out", headers=CSRF)
    trail = await app_sql.fetch("SELECT action, content::text FROM audit_trail ORDER BY sequence")
    actions = ["tenant.created", "sign_in_link.issued", "session.started", "session.ended"]
    assert [it["action"] for it in trail] == actions
    rows = await app_sql.fetch("SELECT * FROM sign_ins")
    hashes = {hashlib.sha256(it.encode()).digest() for it in (link, session)}
    assert {it["secret_hash"] for it in rows} == hashes
    assert not any(secret in it["content"] for it in trail for secret in (link, session))


@pytest.mark.parametrize("body", [b"", b"null", b"[]", b"\xff", b"{}", b'{"secret": 7}'])
async def test_a_malformed_sign_in_is_refused_plainly(browser, body):
    response = await browser.http.post("/auth/link", content=body, headers=CSRF)
    assert Error.of(response).code == "BAD_USER_INPUT"


@pytest.mark.parametrize("secret", ["", "\x00", "é" * 50_000], ids=["empty", "nul", "long"])
async def test_an_odd_secret_is_just_a_wrong_one(browser, secret):
    assert (await browser.use_link(secret)).status_code == 401
