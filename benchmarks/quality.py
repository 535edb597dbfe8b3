"""Recall of the evidence, and the grounding and variety of the questions, through the public API.

python -m benchmarks.quality CORPORA [--show] [--no-baseline] [--data-dir KEPT]
"""

import argparse
import re
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

import httpx

from benchmarks.baseline import Baseline
from benchmarks.corpora import Case, case_sets, corpora, load
from sie.questions.patterns import PATTERNS
from sie.text.markup import plain
from sie.text.terms import words
from tests.support.process import Installation, graphql

GENERATE = """mutation ($input: DecisionContextInput!) { generateSocraticQuestions(input: $input) {
    decisionId category premise ask contextSnippets { source text metadata } } }"""
EVIDENCE = "query ($id: ID!) { evidence(decisionId: $id, first: 20) { text metadata } }"
DOCUMENT = "query ($id: ID!) { document(documentId: $id) { title date text } }"
DEPTHS = (7, 20)
_SLOTS_MASKED = [
    re.compile(".+".join(map(re.escape, re.split(r"\{\w+\}", pattern.text))))
    for pattern in PATTERNS
]


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    patterns: Counter[str] = field(default_factory=Counter)

    def share(self, part: str, whole: str) -> str:
        return f"{self.counts[part] / self.counts[whole]:.0%}" if part in self.counts else "-"

    def row(self, name: str) -> str:
        recalls = [
            " / ".join(self.share(f"{system}@{depth}", "labels") for depth in DEPTHS)
            for system in ("engine", "baseline")
        ]
        commonest = self.patterns.most_common(1)[0][1] / self.counts["questions"]
        cells = [name, self.counts["cases"], *recalls, self.share("quoting", "questions")]
        cells += [
            self.share("labelled", "quoting"),
            self.counts["misattributed"],
            f"{commonest:.0%}",
        ]
        return "| " + " | ".join(map(str, cells)) + " |"


def recall(system: str, case: Case, results: list[tuple[str, str]]) -> dict[str, int]:
    return {
        f"{system}@{depth}": sum(
            any(label.is_in(*result) for result in results[:depth]) for label in case.labels
        )
        for depth in DEPTHS
    }


def is_misattributed(client: httpx.Client, question: dict) -> bool:
    """The premise must name the document and its year, and quote a passage that it holds."""
    snippet = question["contextSnippets"][0]
    document = graphql(client, DOCUMENT, id=snippet["metadata"]["documentId"])["document"]
    where, quote = re.match(r"(.*?): “(.*)”", question["premise"]).groups()
    return not (
        snippet["text"] in document["text"]
        and " ".join(words(quote)) in " ".join(words(plain(snippet["text"])))
        and words(where)[:3] == words(f"{document['title']} {where.partition(' (')[2]}")[:3]
        and (document["date"] or "undated")[:4] in where
    )


def measure(client: httpx.Client, baseline: Baseline | None, case: Case, show: bool) -> Tally:
    questions = graphql(client, GENERATE, input=case.decision)["generateSocraticQuestions"]
    evidence = graphql(client, EVIDENCE, id=questions[0]["decisionId"])["evidence"]
    quoting = [question for question in questions if question["premise"]]
    tally = Tally()
    tally.counts.update(
        cases=1,
        labels=len(case.labels),
        questions=len(questions),
        quoting=len(quoting),
        misattributed=sum(is_misattributed(client, question) for question in quoting),
        labelled=sum(
            any(
                label.is_in(it["contextSnippets"][0]["metadata"]["path"], it["premise"])
                for label in case.labels
            )
            for it in quoting
        ),
        **recall("engine", case, [(it["metadata"]["path"], it["text"]) for it in evidence]),
    )
    if baseline:
        said = case.decision
        query = " ".join([said["title"], said["description"], *(said["options"] or ())])
        found = baseline.search(query, date.fromisoformat(said["asOf"]), max(DEPTHS))
        tally.counts.update(recall("baseline", case, found))
    for question in questions:
        ask = question["ask"]
        tally.patterns[next((it.pattern for it in _SLOTS_MASKED if it.fullmatch(ask)), ask)] += 1
    if show:
        print(f"\n{case.id}: {case.decision['title']}")
        for question in questions:
            print(f"  {question['category']}: {question['premise'] or ''}\n    {question['ask']}")
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder of corpora, each with a manifest.csv")
    parser.add_argument("--show", action="store_true", help="print the questions, but no held-out")
    parser.add_argument("--no-baseline", action="store_true", help="save the minutes that it takes")
    parser.add_argument("--data-dir", type=Path, help="keep the loaded corpora here between runs")
    arguments = parser.parse_args()

    totals: dict[str, Tally] = defaultdict(Tally)
    with tempfile.TemporaryDirectory() as scratch:
        installation = Installation(arguments.data_dir or Path(scratch))
        with installation.serving() as server:
            for corpus in corpora(arguments.corpora):
                token, _ = load(installation, corpus)
                baseline = None if arguments.no_baseline else Baseline(corpus)
                with server.client(token) as client:
                    for name, cases in case_sets(corpus).items():
                        for case in cases:
                            show = arguments.show and name != "held-out"
                            tally = measure(client, baseline, case, show)
                            for total in (
                                totals[f"{name}: {corpus.name}"],
                                totals[name],
                                totals["all"],
                            ):
                                total.counts.update(tally.counts)
                                total.patterns.update(tally.patterns)
    print(
        "\n| Cases | Count | Recall at 7 / 20 | Baseline | Questions that quote "
        "| Premise is a labelled passage | Misattributed | Commonest pattern |"
    )
    print("| --- " * 8 + "|")
    for name in sorted(totals):
        print(totals[name].row(name))


if __name__ == "__main__":
    main()
