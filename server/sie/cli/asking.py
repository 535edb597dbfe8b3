"""`sie ask`: a decision's five questions, in the terminal."""

import json
from collections.abc import Sequence
from typing import Any

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from sie.cli.client import connected, printable, reply
from sie.text.dates import parse_date

_GENERATE = """
mutation ($input: DecisionContextInput!) {
  generateSocraticQuestions(input: $input) {
    questionId decisionId category premise ask generatedBy
    contextSnippets { source text metadata }
  }
}"""
_HYPHENATED = {"TRADE_OFFS": "Trade-offs", "SECOND_ORDER_EFFECTS": "Second-order effects"}


def ask(
    title: str,
    description: str | None,
    options: Sequence[str] | None,
    decision_type: str | None,
    as_of: str | None,
    as_json: bool,
) -> None:
    decision = {
        "title": title,
        "description": description,
        "options": options,
        "decisionType": decision_type,
        "asOf": parse_date(as_of).isoformat() if as_of else None,
    }
    with connected() as client:
        # Escaped, so that an argument in the wrong encoding gets the server's plain refusal.
        body = json.dumps({"query": _GENERATE, "variables": {"input": decision}})
        response = client.post(
            "/graphql", content=body, headers={"Content-Type": "application/json"}
        )
    questions = reply(response)["data"]["generateSocraticQuestions"]
    if as_json:
        print(json.dumps(questions, indent=2))
        return
    console = Console(highlight=False)
    for number, question in enumerate(questions, 1):
        console.print(f"\n{number}. {_heading(question['category'])}", style="cyan")
        for line, style in _lines(question):
            console.print(Padding.indent(Text(printable(line), style), 3))
    console.print(f"\nDecision {questions[0]['decisionId']}", style="dim")


def _lines(question: dict[str, Any]) -> list[tuple[str, str]]:
    if not question["premise"]:
        return [(question["ask"], "bold"), ("A default question: it cites no document.", "dim")]
    places = [snippet["metadata"] for snippet in question["contextSnippets"]]
    sources = [it["path"] + (f", page {it['page']}" if it["page"] else "") for it in places]
    cited = "Source: " + "; ".join(dict.fromkeys(sources))
    return [(question["premise"], ""), (question["ask"], "bold"), (cited, "dim")]


def _heading(category: str) -> str:
    return _HYPHENATED.get(category) or category.replace("_", " ").capitalize()
