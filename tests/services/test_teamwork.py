"""Answers, seats, scenarios and approval, among fictional colleagues."""

import asyncio
import json

import pytest

from tests.support import client as api
from tests.support.client import answer_to, approval_of
from tests.support.samples import MEMO

ANSWERS = """questions { judgments { user { id } userResponse afterSeeingOthers afterReveal
    revisions { userResponse } } }"""
TEMPLATE = """mutation ($id: ID, $input: ScenarioInput!) {
    saveScenarioTemplate(templateId: $id, input: $input) { id } }"""


@pytest.fixture
async def decision(admin):
    return await admin.open_decision()


@pytest.fixture
async def reviewer(tenant, decision):
    return await tenant.seat(decision, await tenant.add_user("PLANNER"))


async def own_first_answer(user, decision):
    given = (await user.read(decision, ANSWERS))["questions"][0]["judgments"]
    return next(it for it in given if it["user"]["id"] == user.id)


async def test_of_racing_approvals_exactly_one_wins(admin, decision, app_sql):
    await admin.answer_all(decision)
    choices = [approval_of(decision, it) for it in await admin.synthesise(decision)] * 2
    outcomes = await asyncio.gather(*(admin.outcome(api.APPROVE, input=it) for it in choices))
    assert sorted(outcomes, key=str) == ["CONFLICT"] * (len(choices) - 1) + [None]
    frozen = json.loads(await app_sql.fetchval("SELECT frozen FROM approvals"))
    assert frozen["scenario"]["id"] == choices[outcomes.index(None)]["scenarioId"]
    assert len(frozen["judgments"]) == 5
    assert "Twelve weeks" in frozen["state_vector"]["human_justification"]


async def test_approval_is_refused_if_the_previewed_text_has_changed(admin, decision):
    async def previewed():
        query = "query ($id: ID!) { approvalPreview(decisionId: $id) { fingerprint } }"
        return [it["fingerprint"] for it in await admin.query(query, id=decision.id)]

    await admin.answer_all(decision)
    chosen, other, *_ = await admin.synthesise(decision)
    stale = approval_of(decision, chosen, previewed=await previewed())
    await admin.query(api.REVISE, id=other["id"], input={"title": "Close the Leeds plant"})
    assert await admin.outcome(api.APPROVE, input=stale) == "CONFLICT"
    assert await admin.outcome(api.APPROVE, input=stale | {"previewed": await previewed()}) is None


async def test_a_deletion_hides_the_revisions_and_closes_the_gate(admin, decision):
    first = decision.questions[0]
    await admin.answer_all(decision, "Dana")
    await admin.answer(first, "Lee")
    revisions = (await own_first_answer(admin, decision))["revisions"]
    assert [it["userResponse"] for it in revisions] == ["Dana", "Lee"]
    await admin.query(api.DELETE, id=first["id"])
    assert await admin.read(decision, "status scenarios { id }") == {
        "status": "INQUIRY",
        "scenarios": None,
    }
    await admin.answer(first, "Kim")
    assert (await own_first_answer(admin, decision))["revisions"] == [{"userResponse": "Kim"}]
    assert await admin.read(decision, "status") == {"status": "EVALUATION"}


async def test_missing_data_is_an_uncertainty_with_its_owner_and_a_real_date(admin, decision):
    wait = answer_to(decision.questions[0], "", needsMoreData=True, dataOwnerId=admin.id)
    refused = await admin.outcome(api.CAPTURE, input=wait | {"dataDue": "9999-12-31"})
    assert refused == "BAD_USER_INPUT"
    await admin.query(api.CAPTURE, input=wait | {"dataDue": "2027-03-01"})
    (uncertainty,) = (await admin.state_vector(decision))["unresolvedUncertainties"]
    assert "from admin by 1 Mar 2027" in uncertainty


async def test_an_answer_is_marked_by_what_its_author_could_have_seen(admin, decision, reviewer):
    async def marks_after_answering():
        await reviewer.answer(decision.questions[0])
        own = await own_first_answer(reviewer, decision)
        return own["afterSeeingOthers"], own["afterReveal"]

    await admin.answer_all(decision)
    assert await marks_after_answering() == (False, False)
    await reviewer.query(api.DELETE, id=decision.questions[0]["id"])
    assert await marks_after_answering() == (True, False)
    await reviewer.answer_all(decision)
    await reviewer.synthesise(decision)
    assert await marks_after_answering() == (True, True)


@pytest.mark.parametrize("past", ["observer", "auditor", None])
async def test_a_late_responder_is_marked_if_answers_were_ever_open_to_them(
    tenant, admin, decision, past
):
    late = await tenant.add_user("AUDITOR" if past == "auditor" else "PLANNER")
    await admin.answer_all(decision)
    if past == "observer":
        await admin.seat(decision, late, "OBSERVER")
        await admin.query(api.UNSEAT, id=decision.id, user=late.id)
    await admin.query(api.UPDATE_USER, id=late.id, role="PLANNER")
    await (await admin.seat(decision, late)).answer(decision.questions[0])
    assert (await own_first_answer(late, decision))["afterSeeingOthers"] is bool(past)


async def test_stances_are_sealed_and_belong_to_their_moment(admin, decision, reviewer):
    await admin.query(api.STANCE, id=decision.id, moment="BEFORE", confidence=90)
    assert await reviewer.read(decision, "stances { confidence }") == {"stances": []}
    assert await reviewer.outcome(api.STANCE, id=decision.id, moment="AFTER") == "CONFLICT"
    await reviewer.answer_all(decision)
    assert await reviewer.outcome(api.STANCE, id=decision.id, moment="BEFORE") == "CONFLICT"
    assert (await reviewer.read(decision, "stances { confidence }"))["stances"] == [
        {"confidence": 90}
    ]


async def test_a_disagreement_gets_one_follow_up_and_no_entry_in_the_feed(
    tenant, admin, decision, reviewer
):
    for user, text in ((admin, "4 weeks"), (reviewer, "26 weeks"), (reviewer, "30 weeks")):
        await user.answer(decision.questions[0], text)
    (found,) = (await admin.read(decision, "disagreements { kind followUp { id } }"))[
        "disagreements"
    ]
    assert (found["kind"], bool(found["followUp"])) == ("NUMBERS", True)
    await tenant.settled()
    actions = [it["action"] for it in (await admin.query(api.CHANGES))["changes"]]
    assert set(actions[3:]) == {"judgment.captured", "state_vector.stored"}


async def test_a_follow_up_is_no_longer_asked_once_people_agree(admin, decision, reviewer):
    async def next_kind():
        query = "query ($id: ID!) { nextQuestion(decisionId: $id) { id kind } }"
        while (it := await admin.query(query, id=decision.id)) and it["kind"] != "disagreement":
            await admin.answer(it)
        return it and it["kind"]

    await admin.answer_all(decision, "4 weeks")
    await reviewer.answer(decision.questions[0], "26 weeks")
    assert await next_kind() == "disagreement"
    await reviewer.answer(decision.questions[0], "4 weeks")
    assert await next_kind() is None


async def test_a_leaver_is_replaced_and_what_they_said_stays(tenant, admin, decision):
    leaver = await tenant.seat(decision, await tenant.add_user("PLANNER"), "APPROVER")
    successor = await tenant.add_user("PLANNER")
    await leaver.answer_all(decision, "Dana knows")
    await admin.query(api.REPLACE, id=decision.id, user=leaver.id, successor=successor.id)
    await admin.query(api.UPDATE_USER, id=leaver.id, active=False)
    demoting = await admin.outcome(
        api.REPLACE, id=decision.id, user=leaver.id, successor=successor.id
    )
    assert demoting == "BAD_USER_INPUT"
    await successor.approve(decision)
    assert "Dana knows" in await successor.query(api.EXPORT, id=decision.id)


async def test_no_change_may_strand_a_required_question(tenant, admin):
    memo = await admin.upload("memo.md", MEMO, domain="finance", date="2024-04-01")
    only, outsider = [await tenant.add_user("PLANNER", [it]) for it in ("finance", "supply")]
    decision = await only.open_decision()
    changes = [
        (api.UPDATE_USER, {"id": only.id, "domains": []}),
        (api.UPDATE_USER, {"id": only.id, "active": False}),
        (api.UPDATE_USER, {"id": only.id, "role": "VIEWER"}),
        (api.RELABEL, {"id": memo["id"], "input": {"domain": "legal"}}),
        (api.REPLACE, {"id": decision.id, "user": only.id, "successor": outsider.id}),
    ]
    assert [await admin.outcome(query, **it) for query, it in changes] == ["CONFLICT"] * 5
    await admin.seat(decision, admin)
    await admin.query(api.UPDATE_USER, id=only.id, domains=[])
    assert await admin.outcome(api.UNSEAT, id=decision.id, user=admin.id) == "CONFLICT"


async def test_only_a_routine_decision_skips_the_gate_and_only_if_allowed(admin, app_sql):
    routine = await admin.open_decision("Weekly reorder of gloves")
    weighty = await admin.open_decision("Close the plant?")
    assert await admin.outcome(api.SYNTHESISE, id=routine.id) == "GATE_CLOSED"
    await admin.query(api.ROUTINE_MAY_SKIP)
    assert await admin.outcome(api.SYNTHESISE, id=weighty.id) == "GATE_CLOSED"
    await admin.synthesise(routine)
    assert await admin.read(routine, "status") == {"status": "EVALUATION"}
    assert len(await app_sql.fetch("SELECT FROM audit_trail WHERE action = 'gate.skipped'")) == 1


async def test_editing_a_template_leaves_a_decisions_copy_alone(admin, decision):
    template = await admin.query(TEMPLATE, input={"title": "Wait", "sacrifices": ["Time"]})
    await admin.answer_all(decision)
    copy = await admin.query(api.ADD_SCENARIO, id=decision.id, template=template["id"])
    await admin.query(TEMPLATE, id=template["id"], input={"sacrifices": ["Money"]})
    assert copy["sacrifices"] == ["Time"]
    assert await admin.scenarios(decision) == [copy]


async def test_a_form_sent_back_untouched_revises_nothing(admin, decision):
    await admin.answer_all(decision)
    seen, *_ = await admin.synthesise(decision)
    form = {name: seen[name] for name in ("title", "optimizesFor", "sacrifices")}
    form["perspectives"] = [
        {"domain": p["domain"], "text": p["text"]} for p in seen["perspectives"]
    ]
    assert await admin.query(api.REVISE, id=seen["id"], input=form) == seen


async def test_scenarios_keep_other_domains_from_a_planner_and_answers_from_a_viewer(tenant, admin):
    await admin.upload("memo.md", MEMO, domain="finance", date="2024-04-01")
    decision, viewer = await admin.open_decision(), await tenant.add_user("VIEWER")
    planner = await tenant.seat(decision, await tenant.add_user("PLANNER", ["supply"]), "APPROVER")
    hidden = next(it for it in decision.questions if it["contextSnippets"])
    for question in decision.questions:
        await admin.answer(question, "Confidential" if question["contextSnippets"] else "Dana")
    await admin.answer(hidden, "", needsMoreData=True)
    await planner.approve(decision)
    assert "Quillmoor" in await admin.query(api.EXPORT, id=decision.id)
    for reader in (planner, viewer):
        seen = str(await reader.scenarios(decision)) + await reader.query(
            api.EXPORT, id=decision.id
        )
        assert not any(it in seen for it in ("Confidential", "Quillmoor", hidden["ask"]))
    assert "Dana" not in str(await viewer.scenarios(decision))
    frozen = (await admin.read(decision, "approval { unresolved { question state } }"))["approval"]
    assert [it["state"] for it in frozen["unresolved"] if hidden["ask"] in it["question"]] == [
        "OPEN"
    ]
