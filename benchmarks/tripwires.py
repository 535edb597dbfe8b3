"""Tripwires on real corpora, replayed in date order through the public API.

python -m benchmarks.tripwires CORPORA [--held-out] [--show]
"""

import argparse
import asyncio
import csv
import json
import tempfile
from collections import Counter
from pathlib import Path

import httpx

from benchmarks.corpora import OWN_CASES, corpora
from benchmarks.timing import until_done
from sie.services import news
from tests.support.client import (
    APPROVE,
    CAPTURE,
    GENERATE,
    SET_DEFAULTS,
    SYNTHESISE,
    Decision,
    answer_to,
    approval_of,
)
from tests.support.process import Installation, graphql

ALERTS = """{ challengedAssumptions(first: 100) {
    decisionId tripwires { id isOpen premise ask contextSnippets { metadata } } } }"""
REAFFIRM = 'mutation ($id: ID!) { reaffirmDecision(tripwireId: $id, note: "Seen.") { id } }'


def approve(client: httpx.Client, case: dict) -> str:
    """With no documents yet, the case's own question is asked as a default."""
    own = [{"category": "ASSUMPTIONS", "ask": case["ask"]}]
    client.post(
        "/graphql",
        json={"query": SET_DEFAULTS, "variables": {"type": case["id"], "questions": own}},
    )
    described = {"title": case["decision"], "decisionType": case["id"], "asOf": case["as_of"]}
    (questions,) = graphql(client, GENERATE, input=described).values()
    decision = Decision(questions[0]["decisionId"], questions)
    for question in questions:
        text = case["answer"] if question["category"] == "ASSUMPTIONS" else "Dana"
        graphql(client, CAPTURE, input=answer_to(question, text))
    ((chosen, *_),) = graphql(client, SYNTHESISE, id=decision.id).values()
    graphql(client, APPROVE, input=approval_of(decision, chosen))
    return decision.id


def replay(
    client: httpx.Client, corpus: Path, cases: list[dict], database_url: str
) -> list[tuple[dict, dict]]:
    """A document dated before a decision raises nothing on it, so all are approved first.

    Every alert is reaffirmed at once, so that none holds back a later one.
    """
    with (corpus / "manifest.csv").open(encoding="utf-8") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: row["date"])
    by_decision = {approve(client, case): case for case in cases}
    alerts = []
    for row in rows:
        labels = {name: row[name] for name in ("date", "title", "document_type") if row[name]}
        upload = {"file": (row["path"], (corpus / row["path"]).read_bytes())}
        client.post("/documents", data=labels, files=upload).raise_for_status()
        asyncio.run(until_done(database_url, news.JOB))
        for assumption in graphql(client, ALERTS)["challengedAssumptions"]:
            alert = assumption["tripwires"][-1]
            alerts.append((by_decision[assumption["decisionId"]], alert))
            graphql(client, REAFFIRM, id=alert["id"])
    return alerts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--held-out", action="store_true", help="add the held-out assumptions")
    parser.add_argument("--show", action="store_true", help="print each alert")
    arguments = parser.parse_args()
    files = {"development": OWN_CASES / "assumptions.json"}
    files |= {"held-out": OWN_CASES / "held-out/assumptions.json"} if arguments.held_out else {}
    cases = [
        it | {"set": name} for name, file in files.items() for it in json.loads(file.read_text())
    ]

    counts: Counter[tuple[str, str]] = Counter(
        (it["set"], "broken") for it in cases if it["broken"]
    )
    caught = set()
    with tempfile.TemporaryDirectory() as scratch:
        installation = Installation(Path(scratch))
        with installation.serving() as server:
            database_url = installation.run("db", "url").stdout.strip()
            for corpus in corpora(arguments.corpora):
                own = [it for it in cases if it["corpus"] == corpus.name]
                with server.client(installation.new_tenant(corpus.name)["token"]) as client:
                    alerts = replay(client, corpus, own, database_url)
                for case, alert in alerts:
                    path = alert["contextSnippets"][0]["metadata"]["path"]
                    is_listed = any(it["path"] == path for it in case["worth_reading"])
                    counts.update({(case["set"], "alerts"): 1, (case["set"], "listed"): is_listed})
                    caught |= {(case["set"], case["id"])} if is_listed and case["broken"] else set()
                    if arguments.show:
                        print(f"\n{case['set']} {case['id']}: {case['ask']} {case['answer']}")
                        print(" ", "listed" if is_listed else "unlisted", alert["premise"])
    print("\n| Assumptions | Alerts | On a listed document | Broken | Of those, alerted |")
    print("| --- " * 5 + "|")
    for name in files:
        cells = [counts[name, it] for it in ("alerts", "listed", "broken")]
        print("|", " | ".join(map(str, [name, *cells, sum(it == name for it, _ in caught)])), "|")


if __name__ == "__main__":
    main()
