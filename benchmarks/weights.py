"""Fits the weights in learning/suspicions.toml on the development assumptions.

python -m benchmarks.weights CORPORA [--data-dir KEPT]
"""

import argparse
import asyncio
import json
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np

from benchmarks.corpora import OWN_CASES, corpora, load
from sie.cli.backends import with_database
from sie.evidence import retrieval
from sie.learning import suspicions
from sie.learning.claims import Claim
from sie.learning.reading import Passage
from sie.learning.suspicions import Suspicion
from sie.llm.contradictions import Pair, Referee
from sie.llm.embeddings import Embedder
from sie.services.tenants import authenticate
from sie.settings import Settings
from sie.storage.database import Database
from tests.support.process import Installation

RIDGE, NEWTON_STEPS, PAIRS_AT_ONCE = 2, 10, 32
DOCUMENTS = "SELECT id, path, date FROM documents ORDER BY date"


@dataclass(frozen=True)
class Example:
    case: dict
    path: str
    suspicion: Suspicion

    @property
    def is_listed(self) -> bool:
        return any(it["path"] == self.path for it in self.case["worth_reading"])


async def examples(settings: Settings, token: str, cases: Sequence[dict]) -> list[Example]:
    claims = [Claim(it["ask"], it["answer"], int(it["as_of"][:4]), it["decision"]) for it in cases]
    async with Database.connect(settings.app_database_url) as database:
        user = await authenticate(database, token)
        async with database.reading(user.tenant_id) as tx:
            rarity = await retrieval.rarity(tx, set().union(*(it.wider_terms for it in claims)))
            documents = [
                (path, day, [Passage(it) for it in await retrieval.of_document(tx, id_)])
                for id_, path, day in await tx.connection.fetch(DOCUMENTS)
            ]
    embedder = Embedder.of(settings)
    return [
        Example(case, path, suspicion)
        for case, claim in zip(cases, claims, strict=True)
        for path, day, passages in documents
        if day is None or day >= date.fromisoformat(case["as_of"])
        for suspicion in suspicions.about(claim, passages, rarity, embedder)
    ]


def weigh(referee: Referee, wanted: Iterable[Pair]) -> dict[Pair, float]:
    pairs, odds = sorted(set(wanted)), []
    for start in range(0, len(pairs), PAIRS_AT_ONCE):
        odds += referee.log_odds(pairs[start : start + PAIRS_AT_ONCE])
    return dict(zip(pairs, odds, strict=True))


def fit(signs: np.ndarray, is_listed: np.ndarray) -> tuple[np.ndarray, float]:
    """By logistic regression: the weights, and the score at which the odds are even."""
    mean, spread = signs.mean(0), signs.std(0)
    rows = np.c_[(signs - mean) / spread, np.ones(len(signs))]
    fitted = np.zeros(rows.shape[1])
    for _ in range(NEWTON_STEPS):
        chance = 1 / (1 + np.exp(-rows @ fitted))
        curvature = rows.T * (chance * (1 - chance)) @ rows + RIDGE * np.eye(len(fitted))
        fitted += np.linalg.solve(curvature, rows.T @ (is_listed - chance) - RIDGE * fitted)
    weights = fitted[:-1] / spread
    return weights, float(weights @ mean - fitted[-1])


def report(found: Sequence[Example], signs: Sequence[dict[str, float]], broken: int) -> None:
    table = np.array([list(it.values()) for it in signs], float)
    is_listed = np.array([it.is_listed for it in found])
    weights, even = fit(table, is_listed)
    for name, weight in zip(signs[0], weights, strict=True):
        print(f"{name} = {weight:.2f}")

    origins, odds = np.array([it.case["corpus"] for it in found]), np.zeros(len(found))
    for own in (origins == name for name in set(origins)):
        others_weights, others_even = fit(table[~own], is_listed[~own])
        odds[own] = table[own] @ others_weights - others_even
    print("\nEach corpus by weights fitted on the others, and each assumption's first alert only:")
    print("\n| Bar | Alerts | On a listed document | Broken ones alerted |\n" + "| --- " * 4 + "|")
    for margin in np.arange(0, 1.3, 0.2):
        passing = (it for it, score in zip(found, odds, strict=True) if score >= margin)
        first = {it.case["id"]: it for it in reversed(list(passing))}.values()
        listed = [it for it in first if it.is_listed]
        caught = sum(it.case["broken"] for it in listed)
        print(f"| {even + margin:.1f} | {len(first)} | {len(listed)} | {caught} of {broken} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--data-dir", type=Path, help="keep the loaded corpora here between runs")
    arguments = parser.parse_args()
    cases, found = json.loads((OWN_CASES / "assumptions.json").read_text()), []
    with tempfile.TemporaryDirectory() as scratch:
        installation = Installation(arguments.data_dir or Path(scratch))
        own_settings = Settings(data_dir=installation.data_dir)
        with installation.serving(), with_database(own_settings) as settings:
            for corpus in corpora(arguments.corpora):
                own = [it for it in cases if it["corpus"] == corpus.name]
                found += asyncio.run(examples(settings, load(installation, corpus)[0], own))
    referee, doubts = Referee.of(settings), [it.suspicion for it in found]
    verdicts = weigh(referee, (it.first_pair for it in doubts))
    verdicts |= weigh(referee, (pair for it in doubts for pair in it.further_pairs(verdicts)))
    weighed = [it for it in found if it.suspicion.signs(verdicts)]
    signs = [it.suspicion.signs(verdicts) for it in weighed]
    report(weighed, signs, sum(it["broken"] for it in cases))


if __name__ == "__main__":
    main()
