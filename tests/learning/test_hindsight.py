import random

from hypothesis import given
from hypothesis import strategies as st

from sie.learning import statistics
from tests.support.client import RATE, STANCE, WITHDRAW

OUTCOME = """mutation ($id: ID!, $succeeded: Boolean!, $summary: String! = "It went as planned") {
    recordOutcome(input: {decisionId: $id, summary: $summary, succeeded: $succeeded}) {
        outcome { succeeded } } }"""
CHANGE = """mutation ($id: ID!) { stateDecisionChange(questionId: $id, ledToDecisionChange: true) {
    question { ledToDecisionChange } } }"""
BAND = "label confidence isOverconfident success { sampleSize value }"
FAILURE = "The Tessalyn coating peeled, and we lost $80,000 in scrapped parts"


async def decide(admin, succeeded, confidence=90, **described):
    decision = await admin.open_decision(**described)
    await admin.query(STANCE, id=decision.id, moment="BEFORE", confidence=50)
    await admin.answer_all(decision)
    await admin.query(STANCE, id=decision.id, moment="AFTER", confidence=confidence)
    await admin.approve(decision)
    await admin.query(OUTCOME, id=decision.id, succeeded=succeeded, summary=FAILURE)
    return decision


async def test_an_outcome_needs_an_approval_and_may_be_revised(tenant, admin):
    assert (
        await admin.outcome(OUTCOME, id=(await admin.open_decision()).id, succeeded=True)
        == "CONFLICT"
    )
    decision = await decide(admin, True)
    assert await admin.query(OUTCOME, id=decision.id, succeeded=False) == {
        "outcome": {"succeeded": False}
    }
    viewer = await tenant.add_user("VIEWER")
    seen = await viewer.read(decision, "outcome { succeeded summary } reasoning { stage }")
    assert seen["outcome"] == {"succeeded": False, "summary": None}
    assert [it["stage"] for it in seen["reasoning"]] == ["CHOICE", "OUTCOME"]
    steps = (await admin.read(decision, "reasoning { stage }"))["reasoning"]
    assert [it["stage"] for it in steps] == ["QUESTION", "ANSWER"] * 5 + ["CHOICE", "OUTCOME"]


async def test_confidence_is_set_against_outcomes_with_its_sample_size(tenant, other_tenant, admin):
    for _ in range(3):
        await decide(admin, False, decisionType="pricing")
    await decide(admin, True, confidence=30)
    bands = [
        {
            "label": "20–40%",
            "confidence": 0.3,
            "isOverconfident": False,
            "success": {"sampleSize": 1, "value": 1},
        },
        {
            "label": "80–100%",
            "confidence": 0.9,
            "isOverconfident": True,
            "success": {"sampleSize": 3, "value": 0},
        },
    ]
    query = f"{{ calibration {{ {BAND} }} }}"
    assert await admin.query(query) == bands
    assert await other_tenant.admin.query(query) == []

    decision = await admin.open_decision()
    await admin.answer(decision.question("PERSPECTIVES"), "", needsMoreData=True)
    query = f"""{{ myPatterns {{
        byDecisionType {{ {BAND} }} deferrals {{ category share {{ value }} }} }} }}"""
    mine = await admin.query(query)
    assert [it["label"] for it in mine["byDecisionType"] if it["isOverconfident"]] == ["pricing"]
    assert {
        it["category"]: it["share"]["value"] for it in mine["deferrals"] if it["share"]["value"]
    } == {"PERSPECTIVES": 0.2}
    assert (await (await tenant.add_user("EXECUTIVE")).query(query))["byDecisionType"] == []


async def test_a_stated_change_and_an_inferred_one_are_kept_apart(tenant, admin):
    decision = await admin.open_decision(options=["Stay", "Switch"])
    reviewer = await admin.seat(decision, await tenant.add_user("EXECUTIVE"))
    await admin.query(STANCE, id=decision.id, moment="BEFORE", confidence=80, leaning="Stay")
    await admin.answer_all(decision)
    await admin.query(STANCE, id=decision.id, moment="AFTER", confidence=60, leaning="switch")
    await admin.query(RATE, id=decision.questions[0]["id"], rating=5)
    query = """{ questionImpact { sources { generatedBy impactRating { value }
        statedChange { value } inferredChange { value } confidenceShift { value } } } }"""

    async def figures(user):
        *_, defaults = (await user.query(query))["sources"]
        return [it["value"] for name, it in defaults.items() if name != "generatedBy"]

    assert await figures(admin) == [5, None, 1, -20]
    assert await figures(reviewer) == [5, None, None, None]
    stated = await admin.query(CHANGE, id=decision.questions[1]["id"])
    assert stated == {"question": {"ledToDecisionChange": True}}
    assert await figures(admin) == [5, 1, 1, -20]
    fields = "inferredDecisionChange questionsThatMattered { id }"
    mattered = [{"id": it["id"]} for it in decision.questions[:2]]
    assert list((await admin.read(decision, fields)).values()) == [True, mattered]
    assert list((await reviewer.read(decision, fields)).values()) == [None, []]


async def test_a_past_decision_is_found_and_cited_by_those_who_may_see_it(
    tenant, other_tenant, admin
):
    past = await decide(
        admin,
        False,
        title="Change our coating supplier?",
        options=["Switch to Tessalyn coating", "Switch coating slowly"],
    )
    await decide(admin, True, title="Hold the summer party on a boat?")
    await tenant.settled()
    again = await admin.open_decision("Should we try a new coating supplier again?")
    fields = "similarDecisions(first: 1) { id outcome { succeeded } }"
    assert (await admin.read(again, fields))["similarDecisions"] == [
        {"id": past.id, "outcome": {"succeeded": False}}
    ]
    assert any("lost $80,000" in (it["premise"] or "") for it in again.questions)
    assert past.id not in str(await admin.evidence(past))
    assert await admin.outcome(WITHDRAW, id=past.id) == "CONFLICT"
    assert await admin.query("{ documents { edges { cursor } } }") == {"edges": []}
    bank = (
        'query ($ok: Boolean) { reasoningBank(about: "coating suppliers", succeeded: $ok) { id } }'
    )
    assert (await admin.query(bank, ok=False), await other_tenant.admin.query(bank)) == (
        [{"id": past.id}],
        [],
    )

    planner = await tenant.add_user("PLANNER")
    theirs = await planner.open_decision("Should we try a new coating supplier again?")
    assert await planner.evidence(theirs) == []
    assert (await planner.read(theirs, fields))["similarDecisions"] == []
    nested = f'{{ decision(decisionId: "{again.id}") {{ similarDecisions {{ {fields} }} }} }}'
    assert await admin.outcome(nested) == "LIMIT_EXCEEDED"


@given(st.lists(st.booleans(), min_size=1))
def test_a_share_lies_within_its_interval(trials):
    it = statistics.share(trials)
    assert 0 <= it.low <= it.value + 1e-9 <= it.high + 2e-9 <= 1 + 2e-9


def test_the_interval_of_a_mean_holds_the_truth_about_19_times_in_20():
    chance = random.Random(1)
    estimates = [
        statistics.mean([chance.randint(1, 5) for _ in range(8)], 1, 5) for _ in range(1000)
    ]
    assert 930 < sum(it.low <= 3 <= it.high for it in estimates) < 970
