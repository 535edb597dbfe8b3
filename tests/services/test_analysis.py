import pytest

from tests.support.client import SET_DEFAULTS
from tests.support.samples import CATEGORIES, PFAS

ASSESS = "query ($text: String!) { assessQuestion(text: $text) { acceptable reasons } }"
DEFAULTS = "query ($type: String!) { defaultQuestions(decisionType: $type) { category ask isOwn } }"
GAPS = """query ($text: String, $id: ID, $most: Int! = 15) {
    analyzeGaps(text: $text, decisionId: $id, maxTotalQuestions: $most) {
        researchQuestions { question type bridgeConcepts gap { from to severity score } }
        reason simple detailed markdown summary { total byType bySeverity topQuestions }
        clusters { index name } nodes { index cluster } edges { source target weight } } }"""
OWN = {"category": "PERSPECTIVES", "ask": "Who runs the night shift?"}


async def test_a_compound_question_is_rejected_and_every_ask_shown_passes(demo):
    compound = "Who pays for it, and when will the new line be ready?"
    verdict = await demo.admin.query(ASSESS, text=compound)
    assert (verdict["acceptable"], bool(verdict["reasons"])) == (False, True)
    for question in (await demo.admin.open_decision(**PFAS)).questions:
        assert (await demo.admin.query(ASSESS, text=question["ask"]))["acceptable"]


async def test_a_decisions_gaps_come_in_every_format_with_their_graph(demo):
    decision = await demo.admin.open_decision(**PFAS)
    found = await demo.admin.query(GAPS, id=decision.id, most=4)
    asked = [it["question"] for it in found["researchQuestions"]]
    assert found["summary"]["total"] == len(asked) == 4
    assert found["simple"] == [it["question"] for it in found["detailed"]] == asked
    assert all(question in found["markdown"] for question in asked)
    clusters, nodes = ({it["index"] for it in found[part]} for part in ("clusters", "nodes"))
    assert {it["gap"]["from"] for it in found["researchQuestions"]} <= clusters
    assert {it["target"] for it in found["edges"]} <= nodes


async def test_a_text_without_gaps_gets_a_reason(admin):
    found = await admin.query(GAPS, text="Kilns.")
    assert (found["researchQuestions"], bool(found["reason"])) == ([], True)


async def test_gap_analysis_takes_one_subject_and_sane_options(admin):
    both = {"text": "Kilns.", "id": (await admin.open_decision()).id}
    for variables in ({}, both, {"text": "Kilns.", "most": 0}):
        assert (await admin.error(GAPS, **variables)).code == "BAD_USER_INPUT"
    assert (await admin.error(GAPS, text="a" * 500_001)).code == "LIMIT_EXCEEDED"


async def test_a_tenant_replaces_a_default_in_any_spelling_and_can_go_back(admin):
    built_in = await admin.query(DEFAULTS, type="S&OP")
    assert {it["category"] for it in built_in} == CATEGORIES
    assert built_in != await admin.query(DEFAULTS, type="MRP override")
    await admin.open_decision(decisionType="S&OP")  # A cached draft must not outlive the change.

    replaced = await admin.query(SET_DEFAULTS, type="sop", questions=[OWN])
    assert [it for it in replaced if it not in built_in] == [OWN | {"isOwn": True}]
    decision = await admin.open_decision(decisionType="S&OP")
    assert decision.question("PERSPECTIVES")["ask"] == OWN["ask"]
    assert await admin.query(SET_DEFAULTS, type="S&OP", questions=[]) == built_in


@pytest.mark.parametrize(
    "questions",
    [[OWN | {"ask": "Who pays? When do they pay?"}], [OWN, OWN | {"ask": "Who pays?"}]],
    ids=["compound", "two in one category"],
)
async def test_a_default_that_could_not_be_asked_is_refused(admin, questions):
    error = await admin.error(SET_DEFAULTS, type="sop", questions=questions)
    assert error.code == "BAD_USER_INPUT"


@pytest.mark.parametrize(
    ("context", "is_routine", "reason"),
    [
        ({"title": "Reorder the usual gloves"}, True, "Reorder"),
        ({"title": "Reorder gloves for $50,000"}, False, "$50,000"),
        ({"title": "Renew the lease for 10 years"}, False, "10 years"),
        ({"title": "Reorder gloves after the ban"}, False, "ban"),
        ({"title": "Reorder gloves", "options": ["Red", "Blue", "Green"]}, False, "3 options"),
        ({"title": "Paint the hall"}, False, "Nothing"),
    ],
)
async def test_a_decision_is_routine_only_where_it_shows_so(admin, context, is_routine, reason):
    query = "query ($id: ID!) { decision(decisionId: $id) { complexity { isRoutine reasons } } }"
    found = await admin.query(query, id=(await admin.open_decision(**context)).id)
    assert found["complexity"]["isRoutine"] == is_routine
    assert reason in found["complexity"]["reasons"][0]
