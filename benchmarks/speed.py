"""Times what users call, over HTTP and on the command line, against a server that it starts.

python -m benchmarks.speed CORPORA
"""

import argparse
import asyncio
import json
import os
import platform
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterable
from itertools import cycle, islice
from pathlib import Path

import httpx

from benchmarks.corpora import case_sets, corpora, load
from sie.gaps import questions as gap_questions
from sie.gaps.analysis import analyze
from sie.gaps.model import GapOptions
from sie.llm.embeddings import Embedder
from sie.settings import Settings
from tests.support.process import COMMAND, Installation, Server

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

Call = Callable[[], Awaitable[object]]


def report(work: str, seconds: list[float]) -> None:
    slow = sorted(seconds)[int(0.95 * (len(seconds) - 1) + 0.5)]
    cells = (
        f"{1000 * it:,.{2 if it < 0.001 else 0}f}" for it in (statistics.median(seconds), slow)
    )
    print(f"| {work} | {len(seconds)} | {' | '.join(cells)} |", flush=True)


async def timed(call: Call) -> float:
    started = time.perf_counter()
    await call()
    return time.perf_counter() - started


async def in_turn(work: str, calls: Iterable[Call]) -> None:
    report(work, [await timed(call) for call in calls])


async def at_once(work: str, calls: Iterable[Call]) -> None:
    report(work, await asyncio.gather(*map(timed, calls)))


class Api:
    """Plain HTTP/1.1 on raw streams: with 100 connections, httpx costs more than the server."""

    def __init__(self, server: Server) -> None:
        self.url = httpx.URL(server.url)
        self.idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []
        self.replies: list[dict] = []

    def call(self, token: str, query: str, **variables: object) -> Call:
        body = json.dumps({"query": query, "variables": variables}).encode()
        head = (
            f"POST /graphql HTTP/1.1\r\nHost: {self.url.host}\r\nAuthorization: Bearer {token}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
        )

        async def send() -> None:
            self.idle = [each for each in self.idle if not each[0].at_eof()]
            opened = self.idle.pop() if self.idle else None
            reader, writer = opened or await asyncio.open_connection(self.url.host, self.url.port)
            writer.write(head.encode() + body)
            length = re.search(rb"content-length: (\d+)", await reader.readuntil(b"\r\n\r\n"))[1]
            reply = json.loads(await reader.readexactly(int(length)))
            self.idle.append((reader, writer))
            assert "errors" not in reply, reply["errors"]
            self.replies.extend(reply["data"].values())

        return send


async def requests(server: Server, tokens: dict[Path, str]) -> None:
    api = Api(server)
    cases = [
        (token, case.decision)
        for corpus, token in tokens.items()
        for cases in case_sets(corpus).values()
        for case in cases
    ]
    await in_turn("Uncached generation", (api.call(t, GENERATE, input=it) for t, it in cases))
    opened = [(token, asked) for (token, _), asked in zip(cases, api.replies, strict=True)]
    await in_turn("The same decision again", (api.call(t, GENERATE, input=it) for t, it in cases))
    reworded = [
        (token, it | {"title": f"Round {number}: {it['title']}"})
        for number, (token, it) in zip(range(50), cycle(cases))
    ]
    await at_once("50 uncached at once", (api.call(t, GENERATE, input=it) for t, it in reworded))

    def on_each_decision(query: str) -> list[Call]:
        return [api.call(token, query, id=asked[0]["decisionId"]) for token, asked in opened]

    answers = [
        api.call(token, CAPTURE, id=question["questionId"], text="About 12 weeks, by our count.")
        for token, asked in opened
        for question in asked
    ]
    await in_turn("`evidence`", on_each_decision(EVIDENCE))
    await in_turn("`captureHumanJudgment`", answers)
    await asyncio.sleep(5)  # Lets the jobs that those queued finish.
    await at_once("100 answers at once, on 20 decisions", islice(cycle(answers), 100))
    await asyncio.sleep(3)
    await at_once("100 answers at once, on one decision", answers[:5] * 20)
    await asyncio.sleep(3)
    await in_turn("`socraticQuestions`", on_each_decision(QUESTIONS))
    await in_turn("`problemStateVector`", on_each_decision(STATE))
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
    settings, seconds = Settings(), []
    embedder = Embedder(
        settings.embedding_model, settings.embedding_model_file, settings.model_cache_dir
    )
    for text in samples(folders, 1_000):
        found = analyze([text], GapOptions(), embedder.many)
        started = time.perf_counter()
        gap_questions.fill_templates(found.gaps, found.clusters, GapOptions())
        seconds.append(time.perf_counter() - started)
    report("Its template filling, 1,000 words", seconds)


def commands(installation: Installation) -> None:
    starts, helps = [], []
    for _ in range(5):
        started = time.perf_counter()
        with installation.serving("--demo"):
            starts.append(time.perf_counter() - started)
        started = time.perf_counter()
        subprocess.run([COMMAND, "--help"], capture_output=True, check=True)
        helps.append(time.perf_counter() - started)
    report("Warm start of `sie serve --demo`", starts)
    report("`sie --help`", helps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder of corpora, each with a manifest.csv")
    parser.add_argument("--data-dir", type=Path, help="keep the loaded corpora here between runs")
    arguments = parser.parse_args()
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print("| Work | Runs | Median, ms | p95, ms |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        installation = Installation(arguments.data_dir or Path(scratch))
        with installation.serving("--demo") as server:
            loaded = {corpus: load(installation, corpus) for corpus in corpora(arguments.corpora)}
            report("`sie ingest` of all the corpora", [sum(took for _, took in loaded.values())])
            asyncio.run(requests(server, {corpus: token for corpus, (token, _) in loaded.items()}))
        template_filling(loaded)
        commands(installation)


if __name__ == "__main__":
    main()
