"""Throughput beside PostGraphile 5, on one database, in one run, with one process each.

python -m benchmarks.peer
"""

import asyncio
import os
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import uvloop

from benchmarks.timing import Api, Call, per_second, until_done, value
from scripts.client import node_for
from sie.cli.backends import with_database
from sie.demo.loading import MANIFEST
from sie.services import state_vectors
from sie.services.duties import CRITIC_JOB
from sie.settings import Settings
from sie.storage import schema
from tests.support.process import Installation

DECISIONS, WARM_UP_SECONDS, SECONDS = 200, 10, 60
# Short turns give both sides the same share of a host whose speed changes. But our jobs give way
# for five seconds, so only a longer turn includes what a write costs.
TURN_SECONDS = {"page": 1, "read": 1, "write": 20}
SUBJECTS = ("the PFAS coating", "a second shift", "the Brantwick contract", "our prices")
GENERATE = """mutation ($title: String!) {
    generateSocraticQuestions(input: {title: $title}) { id decisionId } }"""
ASKED = "(condition: {required: true, retiredAt: null}, orderBy: POSITION_ASC)"
OURS = {
    "page": """{ decisions(first: 50) { edges { node {
        id title status createdAt questions { id questionText category } } } } }""",
    "read": """query ($id: ID!) { socraticQuestions(decisionId: $id) {
        id questionText category generatedBy contextSnippets { source text } } }""",
    "write": """mutation ($id: ID!) { captureHumanJudgment(input: {
        questionId: $id, userResponse: "About 12 weeks" }) { auditTrailId } }""",
}
THEIRS = {
    "page": f"""{{ allDecisions(first: 50, orderBy: [CREATED_AT_DESC, ID_DESC]) {{ edges {{ node {{
        id title status createdAt
        questions: socraticQuestionsByTenantIdAndDecisionIdList{ASKED} {{
            id questionText category }} }} }} }} }}""",
    "read": """query ($id: UUID!) { allSocraticQuestionsList(
        condition: {decisionId: $id, required: true, retiredAt: null}, orderBy: POSITION_ASC
    ) { id questionText category generatedBy contextSnippets } }""",
    "write": """mutation ($id: UUID!, $decision: UUID!, $user: UUID!) {
        createHumanJudgment(input: {humanJudgment: {
            questionId: $id, decisionId: $decision, userId: $user,
            responseText: "About 12 weeks", needsMoreData: false }}) { humanJudgment { id } } }""",
}
NAMES = {
    "page": "A page of 50 decisions with their questions",
    "read": "`socraticQuestions`",
    "write": "Capturing a judgment",
}


@contextmanager
def postgraphile(database_url: str) -> Iterator[str]:
    folder = Path(__file__).with_name("postgraphile")
    name = dict(parse_qsl(urlsplit(database_url).query))["dbname"]  # Node's driver ignores it.
    environment = os.environ | {
        "DATABASE_URL": database_url,
        "PGDATABASE": name,
        "NODE_ENV": "production",
    }
    command = [node_for(folder), folder / "serve.js"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield f"http://127.0.0.1:{int(process.stdout.readline())}"
        finally:
            process.terminate()


async def compare(ours: Api, theirs: Api, tenant: dict[str, str], owner_url: str) -> None:
    token, tenant_id = tenant["token"], tenant["tenantId"]
    titles = (f"Change {SUBJECTS[n % len(SUBJECTS)]}, plan {n}" for n in range(DECISIONS))
    asked = [await value(ours.call(token, GENERATE, title=title)) for title in titles]
    async with schema.as_owner(owner_url) as owner:
        await owner.execute("ANALYZE")  # As autovacuum would within a minute.
    questions = [it[number] for number in range(5) for it in asked]
    calls: dict[str, tuple[list[Call], list[Call]]] = {
        "page": ([ours.call(token, OURS["page"])], [theirs.call(tenant_id, THEIRS["page"])]),
        "read": (
            [ours.call(token, OURS["read"], id=it[0]["decisionId"]) for it in asked],
            [theirs.call(tenant_id, THEIRS["read"], id=it[0]["decisionId"]) for it in asked],
        ),
        "write": (
            [ours.call(token, OURS["write"], id=it["id"]) for it in questions],
            [
                theirs.call(
                    *(tenant_id, THEIRS["write"]),
                    id=it["id"],
                    decision=it["decisionId"],
                    user=tenant["userId"],
                )
                for it in questions
            ],
        ),
    }
    pages = [await value(side[0]) for side in calls["page"]]
    texts = [
        [q["questionText"] for e in it["edges"] for q in e["node"]["questions"]] for it in pages
    ]
    assert texts[0] == texts[1], "The two must return the same questions."

    print("| Work | Ours, a second | PostGraphile | Ratio |\n| --- | --- | --- | --- |")

    async def rate(side: list[Call], seconds: float, has_jobs: bool) -> float:
        measured = await per_second(side, seconds)
        if has_jobs:  # They go on after a write, and must not take the peer's turn.
            await asyncio.sleep(1)
            await until_done(owner_url, state_vectors.JOB, CRITIC_JOB)
        return measured

    for name, sides in calls.items():
        turn = TURN_SECONDS[name]
        _, *rates = [
            [await rate(side, seconds, name == "write") for side in sides]
            for seconds in (WARM_UP_SECONDS, *[turn] * (SECONDS // turn))
        ]
        mine, other = map(statistics.mean, zip(*rates, strict=True))
        print(f"| {NAMES[name]} | {mine:,.0f} | {other:,.0f} | {mine / other:.2f}× |", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        installation = Installation(Path(scratch))
        with installation.serving() as server:
            tenant = installation.new_tenant("Harrowfield Seals (fictional)")
            installation.run("ingest", "--manifest", MANIFEST, SIE_TOKEN=tenant["token"])
            with (
                with_database(Settings(data_dir=installation.data_dir)) as settings,
                postgraphile(settings.app_database_url) as peer_url,
            ):
                uvloop.run(compare(Api(server.url), Api(peer_url), tenant, settings.database_url))


if __name__ == "__main__":
    main()
