import json

from tests.support.client import approval_of
from tests.support.modelled import DECISION, RUNS
from tests.support.providers import Fails, Says

ANSWER = "We would accept 26 weeks of double running."
GAIN = "It ends reliance on a supplier that missed 14 deliveries."
LOSS = "It brings 26 weeks of double running."
REJECTED = [
    "This is the best option, despite double running.",
    "Double running makes it more attractive than staying.",
    "Double running costs $50,000.",
    "Dana opposes double running with Acme.",
    "It brightens the canteen.",
]


def statements(seen):
    def statement(part, text, source="A1", quote="weeks of double running"):
        return {"scenario": "S1", "part": part, "source": source, "quote": quote, "text": text}

    return {
        "statements": [
            statement("optimizes_for", GAIN, seen.finding("missed 14"), "missed 14 deliveries"),
            statement("sacrifices", LOSS),
            statement("unresolved", "Who staffs the double running?"),
            statement("finance", "Double running is cheap.", quote="never said this"),
            *(statement("operations", text) for text in REJECTED),
        ]
    }


async def answered(admin):
    decision = await admin.open_decision(**DECISION)
    await admin.answer_all(decision, ANSWER)
    return decision


async def test_only_grounded_neutral_statements_are_shown_and_marked(admin, model):
    decision = await answered(admin)
    provider = await model(Says(statements))
    scenarios = await admin.synthesise(decision)
    switch = next(it for it in scenarios if it["title"] == "Switch to Tessalyn")
    assert switch["optimizesFor"] == [
        f"{GAIN} (Written by a model, from Coating supplier review (1 Apr 2024).)"
    ]
    assert switch["sacrifices"] == [f"{LOSS} (Written by a model, from admin's answer.)"]
    assert not any(text in json.dumps(scenarios) for text in (*REJECTED, "is cheap"))
    (run,) = await admin.query(RUNS, id=decision.id)
    assert (run["purpose"], run["proposed"], len(run["rejections"])) == ("scenarios", 9, 6)
    assert "admin" not in provider.seen[0].message
    assert "acknowledged tradeoffs" in provider.seen[0].message

    query = "mutation ($input: ApprovalInput!) { approveDecision(input: $input) { status } }"
    own = approval_of(decision, switch, optimizesFor=None, sacrifices=None)
    assert await admin.query(query, input=own) == {"status": "APPROVED"}


async def test_a_models_statements_go_when_any_source_is_out_of_reach(tenant, admin, model):
    decision = await answered(admin)
    secret = "# Coating costs\n\nChanging our coating supplier would cost $900,000 in penalties."
    await admin.upload("costs.md", secret, domain="finance")
    planner = await admin.seat(decision, await tenant.add_user("PLANNER"), "OBSERVER")
    await model(Says(statements))
    assert LOSS in json.dumps(await admin.synthesise(decision))
    assert "a model" not in json.dumps(await planner.scenarios(decision))

    await admin.answer(decision.questions[0], "I take that back.")
    assert "a model" not in json.dumps(await admin.scenarios(decision))


async def test_scenarios_come_without_the_model_when_it_fails(admin, model):
    decision = await answered(admin)
    await model(Fails(401))
    assert len(await admin.synthesise(decision)) == 2
    assert "refused the key" in (await admin.query(RUNS, id=decision.id))[0]["fault"]
