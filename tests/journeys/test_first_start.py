"""The real command, from an empty data folder. scripts/check-package runs this on the wheel."""

import json
import re
import subprocess

import httpx
import pytest

from sie.demo.loading import TENANT_NAME
from sie.embedded import locks
from tests.support.client import CAPTURE, QUESTIONS, STATE_VECTOR, answer_to
from tests.support.process import Installation, graphql
from tests.support.samples import MEMO

CSRF = {"X-SIE-CSRF": "1"}


def assert_ctrl_c_stops_everything(server, data_dir):
    assert server.interrupt() == 0
    assert "Traceback" not in server.output
    held = {it.parent.name: locks.is_held(it) for it in data_dir.glob("*/running.lock")}
    assert held == {"postgres": False, "redis": False}
    with pytest.raises(httpx.ConnectError):
        httpx.get(f"{server.url}/healthz", trust_env=False)


def assert_the_client_is_served(url):
    with httpx.Client(base_url=url, headers={"Accept": "text/html"}, trust_env=False) as browser:
        for page in ("/", "/graphql"):
            html = browser.get(page).raise_for_status().text
            files = re.findall(r'(?:src|href)="([^"]+)"', html)
            assert any(it.endswith(".js") for it in files)
            for file in (it for it in files if not it.startswith("data:")):
                assert file.startswith("/assets/")
                assert browser.get(file).raise_for_status().content


def tenants_behind_the_links(server):
    names = []
    for secret in re.findall(re.escape(server.url) + r"/sign-in#(\S+)", server.output):
        with httpx.Client(base_url=server.url, headers=CSRF, trust_env=False) as browser:
            assert browser.post("/auth/link", json={"secret": secret}).status_code == 204
            names.append(graphql(browser, "{ tenant { name } }")["tenant"]["name"])
    return names


def test_a_first_start_does_the_main_job_and_a_restart_keeps_it(tmp_path):
    sie = Installation(tmp_path / "data")
    (tmp_path / "memo.md").write_text(MEMO)
    paths = "{ documents { edges { node { path } } } }"

    with sie.serving("--demo") as server:
        assert_the_client_is_served(server.url)
        assert tenants_behind_the_links(server) == [TENANT_NAME, "My organisation"]
        own, demo = re.findall(r'"Bearer (\S+)"', server.output)
        (pasted,) = re.findall(r"^curl .*", server.output, re.MULTILINE)
        shell = subprocess.run(pasted, shell=True, capture_output=True, check=True, env={})
        printed = json.loads(shell.stdout)["data"]["generateSocraticQuestions"]
        assert len(printed) == 5
        assert any(it["premise"] for it in printed)

        loaded = sie.run("ingest", "memo.md", cwd=tmp_path)
        assert loaded.returncode == 0, loaded.stderr
        asked = json.loads(sie.run("ask", "Change our coating supplier?", "--json").stdout)
        decision_id = asked[0]["decisionId"]
        with server.client(own) as client:
            graphql(client, CAPTURE, input=answer_to({"id": asked[0]["questionId"]}))
            before = graphql(client, QUESTIONS, id=decision_id)
        with server.client(demo) as client:
            demo_documents = graphql(client, paths)
            assert "memo.md" not in str(demo_documents)
        assert_ctrl_c_stops_everything(server, sie.data_dir)

    with sie.serving("--demo", "--workers", "2") as server:
        assert own not in server.output
        assert tenants_behind_the_links(server) == [TENANT_NAME, "My organisation"]
        with server.client(own) as client:
            assert graphql(client, QUESTIONS, id=decision_id) == before
            assert "Twelve weeks" in str(graphql(client, STATE_VECTOR, id=decision_id))
            assert graphql(client, paths)["documents"]["edges"] == [{"node": {"path": "memo.md"}}]
        with server.client(demo) as client:
            assert graphql(client, paths) == demo_documents
        assert_ctrl_c_stops_everything(server, sie.data_dir)
