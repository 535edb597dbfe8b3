"""Times what users call, over HTTP and on the command line, against a server that it starts.

python -m benchmarks.speed CORPORA
"""

import argparse
import asyncio
import os
import platform
import re
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable
from itertools import cycle, islice
from pathlib import Path
from uuid import uuid4

import uvloop

from benchmarks import commands
from benchmarks.corpora import case_sets, corpora, load
from benchmarks.timing import HEADING, Api, Call, in_turn, megabytes, report, timed, value
from sie.gaps import questions as gap_questions
from sie.gaps.analysis import analyze
from sie.gaps.model import GapOptions
from sie.llm.embeddings import Embedder
from sie.settings import Settings
from tests.support.client import CREATE_USER, SEAT
from tests.support.process import Installation, Server

BURSTS, WARM_UP_SECONDS = 3, 15
GENERATE = """mutation ($input: DecisionContextInput!) { generateSocraticQuestions(input: $input) {
    questionId decisionId questionText category contextSnippets { source text metadata } } }"""
CAPTURE = """mutation ($id: ID!, $text: String!) {
    captureHumanJudgment(input: {questionId: $id, userResponse: $text}) { auditTrailId } }"""
QUESTIONS = """query ($id: ID!) { socraticQuestions(decisionId: $id) {
    questionId questionText category contextSnippets { source text } userResponse answeredAt } }"""
EVIDENCE = "query ($id: ID!) { evidence(decisionId: $id) { source text } }"
STATE = """query ($id: ID!) { problemStateVector(decisionId: $id) {
    strategicPriorities acknowledgedTradeoffs unresolvedUncertainties humanJustification } }"""
SCENARIOS = """mutation ($id: ID!) { generateScenarios(decisionId: $id) {
    title optimizesFor sacrifices unresolvedQuestions perspectives { domain text } } }"""
PAGE = """{ decisions(first: 50) { edges { node { id title status tags { name }
    collaborators { role user { name } } questions { id ask category } } } } }"""
GAPS = "query ($text: String!) { analyzeGaps(text: $text) { researchQuestions { question } } }"


async def loading(installation: Installation, server: Server, root: Path) -> dict[Path, str]:
    """Each corpus's token. Meanwhile someone in another tenant reads their questions."""
    api, token = Api(server.url), installation.new_tenant("Bystander (fictional)")["token"]
    (asked, *_) = await value(api.call(token, GENERATE, input={"title": "Move the warehouse"}))
    read, waits = api.call(token, QUESTIONS, id=asked["decisionId"]), []
    loaded = asyncio.create_task(
        asyncio.to_thread(lambda: {it: load(installation, it) for it in corpora(root)})
    )
    while not loaded.done():
        waits.append(await timed(read))
        await asyncio.sleep(0.1)
    report("`sie ingest` of all the corpora", [sum(took for _, took in loaded.result().values())])
    report("`socraticQuestions` meanwhile", waits)
    return {corpus: token for corpus, (token, _) in loaded.result().items()}


async def team_of_eight(api: Api, token: str, asked: list[dict]) -> None:
    decision_id = asked[0]["decisionId"]
    for number in range(7):
        person = {"email": f"{uuid4().hex}@example.com", "name": "Fictional", "role": "EXECUTIVE"}
        made = await value(api.call(token, CREATE_USER, input=person))
        await api.call(token, SEAT, id=decision_id, user=made["userId"], role="REVIEWER")()
        for question in asked:
            text = f"About {number + 2} weeks, by our count."
            await api.call(made["token"], CAPTURE, id=question["questionId"], text=text)()
    await in_turn("`problemStateVector`, 8 people", [api.call(token, STATE, id=decision_id)] * 50)


def cases_of(tokens: dict[Path, str]) -> list[tuple[str, dict]]:
    return [
        (token, case.decision)
        for corpus, token in tokens.items()
        for cases in case_sets(corpus).values()
        for case in cases
    ]


def answers_to(api: Api, opened: Iterable[tuple[str, list[dict]]]) -> list[Call]:
    return [
        api.call(token, CAPTURE, id=question["questionId"], text="About 12 weeks, by our count.")
        for token, asked in opened
        for question in asked
    ]


async def bursts(server: Server, tokens: dict[Path, str], workers: str) -> None:
    """Each burst comes to a server that is warm and idle. The first is not counted."""
    await asyncio.sleep(WARM_UP_SECONDS)
    seconds = defaultdict(list)
    for _ in range(1 + BURSTS):
        worded = [
            (token, it | {"title": f"Case {uuid4().hex[:6]}: {it['title']}"})
            for token, it in islice(cycle(cases_of(tokens)), 50)
        ]
        api = await Api(server.url).connected(50)
        generations = [api.call(token, GENERATE, input=it) for token, it in worded]
        seconds["50 uncached generations"].append(await asyncio.gather(*map(timed, generations)))
        opened = [
            (token, await value(call))
            for (token, _), call in zip(worded[:21], generations, strict=False)
        ]
        for work, decisions, times in (
            ("100 answers on 20 decisions", opened[:20], 1),
            ("100 answers on one decision", opened[20:], 20),
        ):
            await asyncio.sleep(3)
            answers = answers_to(await Api(server.url).connected(100), decisions) * times
            seconds[work].append(await asyncio.gather(*map(timed, answers)))
        await asyncio.sleep(3)
    for work, rounds in seconds.items():
        report(f"{work} at once, {workers}", [it for each in rounds[1:] for it in each])


async def requests(server: Server, tokens: dict[Path, str]) -> None:
    api, cases = Api(server.url), cases_of(tokens)
    await in_turn("Uncached generation", (api.call(t, GENERATE, input=it) for t, it in cases))
    await in_turn("The same decision again", (api.call(t, GENERATE, input=it) for t, it in cases))
    opened = [(token, await value(api.call(token, GENERATE, input=it))) for token, it in cases]

    def on_each_decision(query: str) -> list[Call]:
        return [api.call(token, query, id=asked[0]["decisionId"]) for token, asked in opened]

    await in_turn("`evidence`", on_each_decision(EVIDENCE))
    await in_turn("`captureHumanJudgment`", answers_to(api, opened))
    await asyncio.sleep(5)  # Lets the jobs that those queued finish.
    await in_turn("`socraticQuestions`", on_each_decision(QUESTIONS))
    await team_of_eight(api, *opened[0])
    await in_turn("`generateScenarios`", on_each_decision(SCENARIOS))
    token = cases[-1][0]
    for number in range(50):
        await api.call(token, GENERATE, input={"title": f"Filler {number}"})()
    await in_turn("A page of 50 decisions with questions", [api.call(token, PAGE)] * 30)
    for count in (1_000, 10_000):
        texts = samples(tokens, count)
        await in_turn(
            f"`analyzeGaps`, {count:,} words", (api.call(token, GAPS, text=it) for it in texts)
        )


def samples(folders: Iterable[Path], words: int) -> list[str]:
    opening = re.compile(rf"(?:\s*\S+\s){{{words}}}")
    texts = (file.read_text("utf-8") for it in folders for file in sorted(it.rglob("*.md")))
    return [opening.match(text)[0] for text in texts if len(text.split()) > words][::3][:30]


def template_filling(folders: Iterable[Path]) -> None:
    embedder, seconds = Embedder.of(Settings()), []
    for text in samples(folders, 1_000):
        found = analyze([text], GapOptions(), embedder.many)
        started = time.perf_counter()
        gap_questions.fill_templates(found.gaps, found.clusters, GapOptions())
        seconds.append(time.perf_counter() - started)
    report("Its template filling, 1,000 words", seconds)


def warm_starts(installation: Installation) -> None:
    seconds = []
    for _ in range(5):
        started = time.perf_counter()
        with installation.serving("--demo"):
            seconds.append(time.perf_counter() - started)
    report("Warm start of `sie serve --demo`", seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder of corpora, each with a manifest.csv")
    parser.add_argument("--data-dir", type=Path, help="keep the loaded corpora here between runs")
    arguments = parser.parse_args()
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print(HEADING)
    with tempfile.TemporaryDirectory() as scratch:
        installation = Installation(arguments.data_dir or Path(scratch))
        with installation.serving("--demo") as server:
            tokens = uvloop.run(loading(installation, server, arguments.corpora))
            uvloop.run(requests(server, tokens))
            uvloop.run(bursts(server, tokens, "1 worker"))
            after_work = megabytes(server.process.pid)
        with installation.serving("--workers", "2") as server:
            uvloop.run(bursts(server, tokens, "2 workers"))
        template_filling(tokens)
        warm_starts(installation)
        with installation.serving() as server:
            time.sleep(10)
            at_rest = megabytes(server.process.pid)
            commands.time_all(installation, server.url, next(iter(tokens.values())), runs=5)
        print(f"\nA worker holds {at_rest} MB at rest, and {after_work} MB after all this.")


if __name__ == "__main__":
    main()
