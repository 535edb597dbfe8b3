"""Over a stand-in for the built client. The first-start journey fetches the real one."""

import pytest

from sie.api import pages
from tests.support.client import Error
from tests.support.server import serving

HTML = {"Accept": "text/html,*/*;q=0.8"}
SCRIPT = "console.log('Hello');\n" * 100


@pytest.fixture(scope="module")
async def http(settings, tmp_path_factory):
    static = tmp_path_factory.mktemp("static")
    (static / "assets").mkdir()
    (static / "assets/index-abc123.js").write_text(SCRIPT)
    (static / "index.html").write_text("client")
    (static / "playground.html").write_text("playground")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pages, "STATIC", static)
        async with serving(settings) as running:
            yield running.http


@pytest.mark.parametrize("path", ["/", "/documents", "/sign-in?error=x", "/decisions/1/record"])
async def test_any_page_is_the_client_under_a_strict_policy(http, path):
    response = await http.get(path, headers=HTML)
    assert (response.text, response.headers["cache-control"]) == ("client", "no-store")
    policy = response.headers["content-security-policy"]
    assert {"default-src 'self'", "frame-ancestors 'none'"} <= set(policy.split("; "))
    assert "unsafe" not in policy


async def test_the_playground_is_our_own_and_runs_no_inline_script(http):
    response = await http.get("/graphql", headers=HTML)
    assert response.text == "playground"
    policy = response.headers["content-security-policy"].split("; ")
    assert [it for it in policy if "unsafe" in it] == ["style-src 'self' 'unsafe-inline'"]


async def test_assets_are_compressed_and_cached_for_good(http):
    response = await http.get("/assets/index-abc123.js")
    assert (response.text, response.headers["content-encoding"]) == (SCRIPT, "gzip")
    assert "immutable" in response.headers["cache-control"]


@pytest.mark.parametrize("path", ["old-123.js", "%2e%2e/index.html", "%00", ""])
async def test_a_missing_asset_is_neither_a_page_nor_cached(http, path):
    response = await http.get(f"/assets/{path}", headers=HTML)
    assert (response.status_code, response.headers["cache-control"]) == (404, "no-store")


async def test_api_replies_and_refusals_are_never_stored_or_sniffed(admin):
    for response in (await admin.send("{ me { id } }"), await admin.post("/nowhere", HTML)):
        assert response.headers["content-type"] == "application/json"
        assert response.headers["cache-control"] == "no-store"
        assert response.headers["x-content-type-options"] == "nosniff"


async def test_a_checkout_with_no_client_says_how_to_build_it(http, monkeypatch, tmp_path):
    monkeypatch.setattr(pages, "STATIC", tmp_path)
    assert "scripts/build-client" in Error.of(await http.get("/")).message
