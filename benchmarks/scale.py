"""Every operation and screen in a small tenant and in a large one, and the audit of the large one.

python -m benchmarks.scale CORPORA [--data-dir KEPT] [--only PART...]
"""

import argparse
import asyncio
import shutil
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import httpx
from playwright.async_api import async_playwright

from benchmarks import large_tenant
from benchmarks.commands import time_all
from benchmarks.corpora import corpora, load
from benchmarks.speed import EVIDENCE, GENERATE, answers_to, cases_of, team_of_eight
from benchmarks.timing import HEADING, Api, at_once, in_turn, megabytes, timed, value
from sie.cli.backends import with_database, with_redis
from sie.decisions.model import Brief, Description
from sie.evidence import lexical, store
from sie.services import tenants
from sie.services.drafting import DraftingService
from sie.services.engine import Engine
from sie.settings import Settings
from tests.support.client import Client
from tests.support.operations import MUTATIONS, QUERIES, Estate
from tests.support.process import COMMAND, Installation
from tests.support.server import Server
from tests.support.tenant import Tenant

SCREENS = (
    *("/", "/decisions/{decision}", "/decisions/{decision}/scenarios"),
    *("/decisions/{decision}/record", "/inbox", "/documents", "/hindsight", "/map", "/people"),
)
NEEDS_A_MODEL = "backfillQuestions"
LAST_REPLY = "Math.max(...performance.getEntriesByType('resource').map((it) => it.responseEnd))"


@dataclass
class Bench:
    installation: Installation
    small: Tenant
    large: Tenant
    decisions: list[dict]


def brief_of(it: dict) -> Brief:
    wording = (it[name] for name in ("title", "description", "decisionType", "scope", "options"))
    return Description(*wording, date.fromisoformat(it["asOf"])).checked()


async def retrieval(bench: Bench) -> None:
    api, token = Api(bench.large.server.url), bench.large.admin.token
    salt = time.time_ns()  # A kept data folder must not give cached drafts.
    fresh = [it | {"scope": f"{it['scope']} {salt}"} for it in bench.decisions]
    generations = [api.call(token, GENERATE, input=it) for it in fresh]
    print(HEADING)
    await in_turn("Uncached generation", generations)
    opened = [await value(call) for call in generations]
    await in_turn(
        "`evidence`", [api.call(token, EVIDENCE, id=it[0]["decisionId"]) for it in opened]
    )
    await at_once("100 answers at once", answers_to(api, ((token, it) for it in opened[:20])))
    await team_of_eight(api, token, opened[20])
    others = (it | {"scope": f"{it['scope']} again"} for it in fresh[:50])
    await at_once(
        "50 uncached generations at once", (api.call(token, GENERATE, input=it) for it in others)
    )

    drafting = DraftingService(bench.large.server.engine, bench.large.founder)

    async def top_twenty(brief: Brief) -> set[tuple[str, int]]:
        hits = (await drafting.evidence(brief, 20)).hits
        return {(hit.snippet.source.path, hit.snippet.start) for hit in hits}

    shares = []
    for brief in map(brief_of, bench.decisions):
        found = await top_twenty(brief)
        with (
            patch.object(store, "EXACT_SEARCH_LIMIT", float("inf")),
            patch.object(lexical, "MAX_LINKS", float("inf")),
        ):
            shares.append(len(found & await top_twenty(brief)) / 20)
    print(f"\nIt keeps {statistics.mean(shares):.1%} of exact search's top 20.\n")


async def operations(bench: Bench) -> None:
    names = [name for name in (*QUERIES, *MUTATIONS) if name != NEEDS_A_MODEL]
    times: dict[str, list[float]] = {name: [] for name in names}
    for tenant in (bench.small, bench.large):
        estate = await Estate.of(tenant)
        for name, taken in times.items():
            send = partial(tenant.admin.query, estate.call(name))
            taken.append(min([await timed(send) for _ in range(3 if name in QUERIES else 1)]))
    print("| Operation | Small, ms | Large, ms |\n| --- | --- | --- |")
    for name, (small, large) in sorted(times.items(), key=lambda it: -it[1][1]):
        print(f"| `{name}` | {1000 * small:,.0f} | {1000 * large:,.0f} |")


async def screens(bench: Bench) -> None:
    times: dict[str, list[float]] = {path: [] for path in SCREENS}
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for tenant in (bench.small, bench.large):
            decision = await tenant.admin.open_decision(**bench.decisions[0])
            await tenant.admin.approve(decision)
            await tenant.settled()
            link = "mutation ($id: ID!) { createSignInLink(userId: $id) { url } }"
            url = httpx.URL((await tenant.admin.query(link, id=tenant.admin.id))["url"])
            page = await browser.new_page(base_url=tenant.server.url)
            await page.goto(f"{url.raw_path.decode()}#{url.fragment}")
            await page.get_by_role("button", name="Sign out").wait_for()
            for path, taken in times.items():
                await page.goto(path.format(decision=decision.id), wait_until="networkidle")
                taken.append(await page.evaluate(LAST_REPLY))
    print("\n| Screen | Small, ms | Large, ms |\n| --- | --- | --- |")
    for path, (small, large) in times.items():
        print(f"| `{path}` | {small:,.0f} | {large:,.0f} |")


async def audit(bench: Bench) -> None:
    def verify() -> None:
        command, environment = [COMMAND, "audit", "verify"], bench.installation.environment()
        moments, peak = [time.perf_counter()], 0
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
            for _ in process.stdout:  # A line for each tenant.
                moments.append(time.perf_counter())
                peak = max(peak, megabytes(process.pid, "VmHWM"))
        assert process.returncode == 0
        print(
            f"\n`sie audit verify`: {max(b - a for a, b in pairwise(moments)):.0f} s for the large "
            f"tenant and {moments[-1] - moments[0]:.0f} s for all {len(moments) - 1}, in {peak} MB."
        )

    await asyncio.to_thread(verify)


async def commands(bench: Bench) -> None:
    print(f"\n{HEADING}")
    large = bench.large
    await asyncio.to_thread(time_all, bench.installation, large.server.url, large.admin.token, 3)


PARTS = {part.__name__: part for part in (retrieval, operations, screens, audit, commands)}


async def run(
    installation: Installation, settings: Settings, url: str, arguments: argparse.Namespace
) -> None:
    tokens = {corpus: load(installation, corpus)[0] for corpus in corpora(arguments.corpora)}
    decisions = [decision for _, decision in cases_of(tokens)]
    async with (
        Engine.start(settings) as engine,
        httpx.AsyncClient(base_url=url, timeout=600, trust_env=False) as http,
    ):
        server = Server(url, http, engine, asyncio.get_running_loop())

        async def tenant_of(token: str) -> Tenant:
            user = await tenants.authenticate(engine.database, token)
            return Tenant(server, user, Client(http, token, str(user.id)))

        sources = [await tenant_of(token) for token in tokens.values()]
        saved = installation.data_dir / "large.token"
        if not saved.exists():
            briefs = [replace(brief_of(it), as_of=None) for it in decisions]
            saved.write_text(await large_tenant.build(engine, [it.id for it in sources], briefs))
        bench = Bench(installation, sources[0], await tenant_of(saved.read_text()), decisions)
        for name in arguments.only:
            await PARTS[name](bench)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder of corpora, each with a manifest.csv")
    parser.add_argument("--data-dir", type=Path, help="keep the tenants here between runs")
    parser.add_argument("--only", nargs="*", choices=PARTS, default=list(PARTS))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        # The one webhook points at this server itself.
        loopback = {"SIE_WEBHOOKS_ALLOW_INTERNAL": "true"}
        installation = Installation(arguments.data_dir or Path(scratch), loopback)
        with (
            installation.serving() as server,
            with_database(Settings(data_dir=installation.data_dir)) as half,
            with_redis(half) as settings,
        ):
            asyncio.run(run(installation, settings, server.url, arguments))


if __name__ == "__main__":
    main()
