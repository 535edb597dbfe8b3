import json

import httpx
import pytest

from sie.settings import Settings
from tests.identity.browser import CSRF


async def test_an_operator_gets_a_link_for_any_user(sie, server, tenant, monkeypatch):
    monkeypatch.setenv("SIE_PUBLIC_URL", "https://sie.example.com/")
    run = await sie("link", "create", tenant.id, "--email", "Admin@example.com", "--json")
    page, _, secret = json.loads(run.out)["url"].partition("#")
    assert page == "https://sie.example.com/sign-in"
    async with httpx.AsyncClient(base_url=server.url, headers=CSRF, trust_env=False) as browser:
        reply = await browser.post("/auth/link", json={"secret": secret})
    assert reply.status_code == 204


async def test_a_link_for_an_unknown_address_is_refused(sie, tenant):
    run = await sie("link", "create", tenant.id, "--email", "nobody@example.com")
    assert "no active user nobody@example.com" in run.status


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SIE_ALLOWED_ORIGINS", "*"),
        ("SIE_ALLOWED_ORIGINS", "https://*.example.com"),
        ("SIE_PUBLIC_URL", "https://example.com/sie"),
        ("SIE_PUBLIC_URL", "https://"),
        ("SIE_SESSION_HOURS", "0"),
        ("SIE_OIDC_CLIENT_ID", "sie"),
    ],
)
async def test_a_bad_setting_is_named_in_one_line(sie, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    (line,) = (await sie("tenant", "list")).status.splitlines()
    assert name in line


def test_origins_are_spelled_as_browsers_spell_them(monkeypatch):
    monkeypatch.setenv("SIE_ALLOWED_ORIGINS", "https://ERP.example.com:443/, http://localhost:5173")
    assert Settings().allowed_origins == ("https://erp.example.com", "http://localhost:5173")
