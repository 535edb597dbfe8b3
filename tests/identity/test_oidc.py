"""Against oidc-provider, a certified provider, which insists on PKCE."""

import json
import subprocess
from pathlib import Path
from uuid import uuid4

import httpx
import pytest

from scripts.client import node_for
from tests.identity.browser import SET_ACTIVE
from tests.support.client import CREATE_USER
from tests.support.server import serving
from tests.support.tenant import Tenant

NOBODY = "UNAUTHENTICATED"


@pytest.fixture(scope="module")
def provider():
    """The issuer's URL."""
    folder = Path(__file__).with_name("provider")
    command = [node_for(folder), folder / "provider.js"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield next(line.strip() for line in process.stdout if line.startswith("http://"))
        finally:
            process.terminate()


@pytest.fixture(scope="module")
async def company(server):
    return await Tenant.create(server)


def with_provider(settings, issuer, tenant, client_id="confidential", secret="fictional"):
    update = {"oidc_issuer": issuer, "oidc_tenant_id": tenant.id}
    update |= {"oidc_client_id": client_id, "oidc_client_secret": secret}
    return settings.model_copy(update=update)


@pytest.fixture(scope="module")
async def sso(settings, provider, company):
    async with serving(with_provider(settings, provider, company)) as running:
        yield running


@pytest.fixture
def browser(new_browser, sso):
    return new_browser(sso)


@pytest.fixture
def email():
    return f"kim.{uuid4().hex}@example.com"


async def add_user(tenant, email):
    user = {"email": email, "name": "Kim (fictional)", "role": "EXECUTIVE"}
    return (await tenant.admin.query(CREATE_USER, input=user))["userId"]


async def start(browser):
    return httpx.URL((await browser.http.get("/auth/oidc/start")).headers["location"])


async def consent(url, **claims):
    """Where the provider sends the browser back to. With no claims, the person declines."""
    async with httpx.AsyncClient(timeout=60, trust_env=False) as http:
        form = (await http.get(url)).next_request.url
        answered = await http.post(form, content=json.dumps(claims or None))
        return (await http.send(answered.next_request)).next_request.url


async def land(browser, url):
    """The error shown on arrival, or None."""
    page = httpx.URL((await browser.http.get(url)).headers["location"])
    assert page.path == ("/sign-in" if "error" in page.params else "/")
    return page.params.get("error")


async def sign_in(browser, **claims):
    return await land(browser, await consent(await start(browser), **claims))


async def test_a_verified_address_signs_its_user_in(browser, company, email):
    user_id = await add_user(company, email)
    assert (await browser.http.get("/auth/options")).json() == {"oidc": True}
    assert await sign_in(browser, email=email.upper(), email_verified=True) is None
    assert await browser.who() == user_id
    assert len(browser.http.cookies) == 1


async def test_a_client_may_have_no_secret_but_not_a_wrong_one(
    settings, provider, company, new_browser, email
):
    await add_user(company, email)
    claims = {"email": email, "email_verified": True}
    async with serving(with_provider(settings, f"{provider}/", company, "public", None)) as it:
        assert await sign_in(new_browser(it), **claims) is None
    async with serving(with_provider(settings, provider, company, secret="wrong")) as it:
        assert "did not confirm" in await sign_in(new_browser(it), **claims)


@pytest.mark.parametrize("claims", [{}, {"email_verified": False}, {"email_verified": "false"}])
async def test_an_unverified_address_is_refused(browser, company, email, claims):
    await add_user(company, email)
    assert "not verified" in await sign_in(browser, email=email, **claims)
    assert await browser.who() == NOBODY


async def test_a_lookalike_or_deactivated_users_address_is_refused(browser, company, email):
    user_id = await add_user(company, email)
    lookalike = email.replace("k", "\N{KELVIN SIGN}")
    assert "No active" in await sign_in(browser, email=lookalike, email_verified=True)
    await company.admin.query(SET_ACTIVE, id=user_id, to=False)
    assert "No active" in await sign_in(browser, email=email, email_verified=True)
    assert await browser.who() == NOBODY


async def test_another_tenant_can_neither_capture_nor_block_an_address(
    browser, company, other_tenant, email
):
    await add_user(other_tenant, email)
    assert "No active" in await sign_in(browser, email=email, email_verified=True)
    user_id = await add_user(company, email)
    assert await sign_in(browser, email=email, email_verified=True) is None
    assert await browser.who() == user_id


async def test_a_reply_works_only_in_the_browser_that_asked_and_only_once(
    browser, new_browser, sso, company, email
):
    await add_user(company, email)
    back = await consent(await start(browser), email=email, email_verified=True)
    stranger = new_browser(sso)
    assert "began elsewhere" in await land(stranger, back)
    await start(stranger)
    assert "began elsewhere" in await land(stranger, back)
    stranger.http.cookies = browser.http.cookies
    assert await land(browser, back) is None
    assert "did not confirm" in await land(stranger, back)
    assert await stranger.who() == NOBODY


@pytest.mark.parametrize("parameter", ["nonce", "code_challenge"])
async def test_a_code_from_another_attempt_is_refused(browser, company, email, parameter):
    await add_user(company, email)
    url = (await start(browser)).copy_set_param(parameter, "x" * 43)
    back = await consent(url, email=email, email_verified=True)
    assert "did not confirm" in await land(browser, back)


async def test_declining_at_the_provider_leads_back_to_sign_in(browser):
    back = await consent(await start(browser))
    assert "did not let you in" in await land(browser, back)


async def test_a_wrong_issuer_is_explained(settings, provider, company, new_browser):
    async with serving(with_provider(settings, f"{provider}/typo", company)) as running:
        assert "cannot be reached" in await land(new_browser(running), "/auth/oidc/start")


async def test_with_no_provider_the_page_offers_none(new_browser):
    browser = new_browser()
    assert (await browser.http.get("/auth/options")).json() == {"oidc": False}
    assert "not set up" in await land(browser, "/auth/oidc/start")
