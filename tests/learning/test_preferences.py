"""Seeded simulations: the real pipeline on the demo's documents, with simulated ratings."""

import os
import random
from collections import Counter
from datetime import date
from uuid import uuid4

import pytest

from sie.decisions.model import Brief
from sie.learning import preferences
from sie.learning.observations import Worth
from sie.questions import pipeline
from sie.questions.model import Origin
from sie.services.drafting import DraftingService
from tests.support.client import RATE
from tests.support.samples import MEMO

TITLES = [
    "Switch to Tessalyn coating before the PFAS ban",
    "Add a second shift at Millbeck",
    "Override the MRP plan to expedite the Brantwick order",
    "Raise our prices by 8%",
    "Cut the maintenance budget",
    "Renew the Brantwick contract for three years",
    "Buy a second coating line",
    "Withdraw from the Veldmark market",
    "Build inventory ahead of the spring forecast",
    "Move coating to a single supplier",
]
USEFUL = {"standing_rule", "admitted_exclusion", "recorded_doubt"}
DECISIONS = 50
SEEDS = range(int(os.environ.get("SIMULATION_SEEDS", "2")))


@pytest.fixture(scope="module")
async def ask(demo):
    """The five drafts for one of the titles, under some learned weights."""
    service, asked = DraftingService(demo.server.engine, demo.founder), {}
    briefs = {it: Brief(it, as_of=date(2026, 12, 1)) for it in TITLES}
    evidence = {
        title: await demo.server.call(service.evidence(brief, pipeline.PASSAGES_READ))
        for title, brief in briefs.items()
    }

    def five(title, learned):
        if (key := (title, *learned.items())) not in asked:
            embedder = demo.server.engine.embedder
            asked[key] = pipeline.generate(
                briefs[title], evidence[title], {}, embedder, (), learned
            )
        return asked[key].drafts[:5]

    return five


def worth(kind, rating, decision_type="general"):
    return Worth(uuid4(), uuid4(), decision_type, kind, Origin.EVIDENCE, rating, None)


def simulate(ask, seed, rate):
    """The questions chosen for every title at the start, and after the decisions."""
    chance, history = random.Random(seed), []
    for _ in range(DECISIONS):
        drafts = ask(chance.choice(TITLES), preferences.learned(history, "general"))
        history += [worth(it.kind, rate(chance, it.kind)) for it in drafts]
    return (
        [it for title in TITLES for it in ask(title, learned)]
        for learned in ({}, preferences.learned(history, "general"))
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_useful_kinds_come_to_be_chosen_twice_as_often(ask, seed):
    def rate(chance, kind):
        return chance.choice([3, 4, 5, 5] if kind in USEFUL else [1, 2, 2, 3, 4])

    before, after = (sum(it.kind in USEFUL for it in each) for each in simulate(ask, seed, rate))
    print(f"Useful kinds in 50 questions: {before} at the start, {after} after.")
    assert after >= 2 * before > 0


@pytest.mark.parametrize("seed", SEEDS)
def test_random_ratings_leave_the_choice_nearly_as_it_was(ask, seed):
    results = simulate(ask, seed, lambda chance, _: chance.randint(1, 5))
    before, after = (Counter(it.kind for it in each) for each in results)
    print(f"Of 50 questions, {(after - before).total()} changed kind.")
    assert (after - before).total() <= 3


def test_one_rating_changes_nothing():
    usual = [worth("figure", 3) for _ in range(20)]
    assert preferences.learned([*usual, worth("risk", 5)], "general") == {}
    assert preferences.learned([worth("risk", 1)], "general") == {}


def test_a_type_of_decision_can_have_its_own_taste():
    ratings = [
        worth(kind, 5 if (kind == "risk") == (decision_type == "S&OP") else 1, decision_type)
        for kind in ("risk", "figure")
        for decision_type in ("S&OP", "pricing")
    ] * 15
    assert (
        preferences.learned(ratings, "sop")["risk"]
        > 0
        > preferences.learned(ratings, "Pricing")["risk"]
    )
    assert preferences.learned(ratings, "hiring") == {}


async def test_ratings_show_in_the_diagnostics_of_their_own_tenant_alone(tenant, other_tenant):
    async def lifts(admin):
        await admin.upload("memo.md", MEMO)
        query = "query ($id: ID!) { questionDiagnostics(decisionId: $id) { generatedBy learned } }"
        found = await admin.query(query, id=(await admin.open_decision()).id)
        return {it["learned"] for it in found if it["generatedBy"] == "hardcoded"}

    assert await lifts(tenant.admin) == {0}
    for _ in range(6):
        for question in (await tenant.admin.open_decision()).questions:
            await tenant.admin.query(
                RATE, id=question["id"], rating=5 if question["premise"] else 1
            )
    assert max(await lifts(tenant.admin)) < 0
    assert await lifts(other_tenant.admin) == {0}
