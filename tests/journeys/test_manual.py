"""The examples in the manual work as they are printed."""

import asyncio
import csv
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from scripts.client import WEB, node_for
from sie.demo.loading import MANIFEST
from tests.support.process import COMMAND

ROOT = Path(__file__).parents[2]


def examples(page, language="graphql"):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


async def printed(tenant, *command, cwd):
    environment = os.environ | {
        "SIE_URL": tenant.server.url,
        "SIE_TOKEN": tenant.admin.token,
        "PATH": os.pathsep.join([str(Path(COMMAND).parent), *os.get_exec_path()]),
        "NO_PROXY": "127.0.0.1",
    }
    return await asyncio.to_thread(
        subprocess.check_output, command, env=environment, cwd=cwd, text=True
    )


async def test_the_curl_example_lists_decisions(tenant, tmp_path):
    await tenant.admin.open_decision("Buy a kiln")
    (script,) = examples("api.md", "sh")
    reply = json.loads(await printed(tenant, "sh", "-c", script, cwd=tmp_path))
    assert reply["data"]["decisions"]["edges"] == [
        {"node": {"title": "Buy a kiln", "status": "INQUIRY"}}
    ]


async def test_the_apollo_example_prints_five_questions(tenant):
    (script,) = examples("api.md", "js")
    lines = await printed(tenant, node_for(WEB), "--input-type=module", "-e", script, cwd=WEB)
    assert [line[-1] for line in lines.splitlines()] == ["?"] * 5


async def test_a_first_decision_quotes_the_readers_own_documents(tenant, tmp_path):
    (manifest,) = examples("first-decision.md", "csv")
    (tmp_path / "manifest.csv").write_text(manifest)
    for row in csv.DictReader(manifest.splitlines()):
        shutil.copy(MANIFEST.with_name(row["path"]), tmp_path)
    loading, asking, *_ = examples("first-decision.md", "sh")
    await printed(tenant, "sh", "-c", loading, cwd=tmp_path)
    questions = await printed(tenant, "sh", "-c", asking, cwd=tmp_path)
    (shown,) = examples("first-decision.md", "text")
    assert " ".join(shown.split()) in " ".join(questions.split()), questions


async def test_the_api_examples_lead_from_a_question_to_an_approval(demo):
    opening, answering, generating, approving = examples("api.md")

    questions = await demo.admin.query(opening)
    results = [await demo.admin.query(answering, questionId=it["questionId"]) for it in questions]
    decision_id = questions[0]["decisionId"]
    first, *_ = await demo.admin.query(generating, decisionId=decision_id)
    approved = await demo.admin.query(
        approving, decisionId=decision_id, scenarioId=first["scenarioId"]
    )

    assert [it["decision"]["gate"]["open"] for it in results] == [False] * 4 + [True]
    assert approved == {"status": "APPROVED", "selectedScenario": {"title": first["title"]}}


def test_every_link_in_the_manual_leads_somewhere():
    broken = [
        f"{page.name}: {target}"
        for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
        if not (page.parent / target).exists()
    ]

    assert broken == []
