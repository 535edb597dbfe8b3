"""GraphQL over HTTP, as its reference implementation audits it."""

import asyncio
import json
import subprocess
from pathlib import Path

import pytest

from scripts.client import node_for
from tests.support.client import Client, Error

JSON, GRAPHQL = "application/json", "application/graphql-response+json"


async def test_every_audit_of_graphql_http_passes(server):
    folder = Path(__file__).with_name("audits")
    command = [node_for(folder), folder / "run.js", f"{server.url}/graphql"]
    results = json.loads(await asyncio.to_thread(subprocess.check_output, command))
    assert [it for it in results if it["status"] != "ok"] == []
    assert len(results) == 61


@pytest.mark.parametrize(
    ("accept", "media_type", "status"),
    [
        (f"{GRAPHQL},{JSON};q=0.9", GRAPHQL, 400),
        (f"{JSON}, {GRAPHQL}; q=0.5", JSON, 200),
        (f"{GRAPHQL};q=0", JSON, 200),
        (f"{GRAPHQL};q=much", JSON, 200),
    ],
)
async def test_an_invalid_query_keeps_its_code_in_the_preferred_media_type(
    admin, accept, media_type, status
):
    response = await admin.post("/graphql", {"Accept": accept}, json={"query": "{ nothing }"})
    assert response.headers["content-type"] == media_type
    assert (response.status_code, Error.of(response).code) == (status, "BAD_USER_INPUT")


async def test_an_error_in_a_field_is_a_successful_request(server):
    nobody = Client(server.http, None)
    response = await nobody.post("/graphql", {"Accept": GRAPHQL}, json={"query": "{ me { id } }"})
    assert (response.status_code, response.json()["data"]) == (200, None)
    assert Error.of(response).code == "UNAUTHENTICATED"
