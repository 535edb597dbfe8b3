"""Eight fictional people take a decision from its questions to approval."""

import asyncio
import json

import pytest

from sie.demo.loading import MANIFEST
from sie.documents.manifest import read_manifest
from tests.support.client import (
    ADD_SCENARIO,
    APPROVE,
    ASSESS,
    CAPTURE,
    CHANGES,
    COMMENT,
    EXPORT,
    SCENARIOS,
    STANCE,
    SYNTHESISE,
    answer_to,
    approval_of,
)
from tests.support.samples import PFAS, shared
from tests.support.server import eventually

NEXT = "query ($id: ID!) { nextQuestion(decisionId: $id) { id requiredResponse } }"
PREVIEW = """query ($id: ID!) {
    approvalPreview(decisionId: $id) { scenarioId title optimizesFor sacrifices } }"""
DOMAINS = {"budget_snapshot": "finance", "incident_report": "supply", "capacity_report": "supply"}
TEAM = {
    "Ines": ("EXECUTIVE", [], "INITIATOR"),
    "Fiona": ("PLANNER", ["finance"], "REVIEWER"),
    "Sam": ("PLANNER", ["supply"], "REVIEWER"),
    "Arjun": ("EXECUTIVE", [], "APPROVER"),
    "Cora": ("PLANNER", ["compliance"], "CONTRIBUTOR"),
    "Omar": ("PLANNER", [], "OBSERVER"),
    "Vera": ("VIEWER", [], None),
    "Aud": ("AUDITOR", [], None),
}


def demo_case():
    return MANIFEST, PFAS


def farmbot_case():
    corpus = shared("data/corpora/farmbot")
    case = json.loads((corpus / "cases.json").read_text())[0]
    brief = {name: case[name] for name in ("title", "description", "options")}
    return corpus / "manifest.csv", brief | {"asOf": case["as_of"]}


async def load(admin, manifest):
    def upload(it):
        labels = {"title": it.title, "document_type": it.document_type, "date": it.date}
        labels["domain"] = it.domain or DOMAINS.get(it.document_type)
        fields = {name: str(value) for name, value in labels.items() if value}
        return admin.upload(it.path, it.file.read_bytes(), **fields)

    await asyncio.gather(*map(upload, read_manifest(manifest)))


async def answer_as_asked(user, decision, text):
    while (it := await user.query(NEXT, id=decision.id)) and it["requiredResponse"]:
        await user.answer(it, text)


@pytest.mark.parametrize("case", [demo_case, farmbot_case])
async def test_a_team_of_eight_takes_a_decision_to_approval(tenant, case):
    manifest, brief = case()
    await load(tenant.admin, manifest)
    team = {
        name: await tenant.add_user(role, domains, f"{name} (fictional)")
        for name, (role, domains, _) in TEAM.items()
    }
    ines, fiona, sam, arjun, cora, omar, vera, aud = team.values()

    decision = await ines.open_decision(**brief, externalRef="sop-12")
    assert any(it["contextSnippets"] for it in decision.questions)
    for name, (*_, seat) in TEAM.items():
        if seat not in (None, "INITIATOR"):
            await ines.seat(decision, team[name], seat)
    assert [it["kind"] for it in await arjun.inbox()] == ["ANSWER_AWAITED"]
    assert await vera.outcome(SCENARIOS, id=decision.id) == "NOT_FOUND"
    for user in (ines, arjun, cora, aud):
        assert await user.outcome(SCENARIOS, id=decision.id) == "GATE_CLOSED"

    await arjun.query(STANCE, id=decision.id, moment="BEFORE", leaning=brief["options"][0])
    await answer_as_asked(ines, decision, "12 weeks")
    assert await arjun.outcome(SYNTHESISE, id=decision.id) == "GATE_CLOSED"
    assert await arjun.state_vector(decision) is None
    await answer_as_asked(fiona, decision, "26 weeks")
    await answer_as_asked(sam, decision, "12 weeks")
    await arjun.answer(decision.questions[0], "", needsMoreData=True, dataOwnerId=sam.id)
    await answer_as_asked(arjun, decision, "30 weeks")
    seen = await ines.read(
        decision, "status progress { awaitedQuestionIds } disagreements { followUp { id } }"
    )
    assert seen["status"] == "EVALUATION"
    assert seen["progress"] == [{"awaitedQuestionIds": []}] * 4
    await ines.answer(seen["disagreements"][0]["followUp"], "Mine, from the last trial")

    generated = await ines.synthesise(decision)
    assert {it["title"] for it in generated} == set(brief["options"])
    own = {"title": "Run both for a quarter", "optimizesFor": ["Proof"], "sacrifices": ["Cash"]}
    added = await cora.query(ADD_SCENARIO, id=decision.id, input=own)
    assessed = await fiona.query(ASSESS, id=added["id"], risk=2.5, impact={"npv": -40000})
    assert (assessed["riskScore"], assessed["riskScoreBy"]) == (2.5, {"id": fiona.id})
    await sam.query(COMMENT, id=decision.id)
    for user in (ines, fiona, sam, arjun, cora, omar, aud):
        scenarios = await user.scenarios(decision)
        assert len(scenarios) == len(generated) + 1
        assert all(len(it["perspectives"]) >= 4 for it in scenarios)
        assert all(3 <= len(it["unresolvedQuestions"]) <= 5 for it in scenarios)

    await arjun.query(STANCE, id=decision.id, moment="AFTER", confidence=80)
    preview = await arjun.query(PREVIEW, id=decision.id)
    choice = approval_of(decision, added, optimizesFor=None, sacrifices=None)
    assert await ines.outcome(APPROVE, input=choice) == "FORBIDDEN"
    assert await arjun.query(APPROVE, input=choice) == {"status": "APPROVED"}
    assert await ines.outcome(CAPTURE, input=answer_to(decision.questions[0])) == "CONFLICT"

    published = await vera.scenarios(decision)
    assert {it["title"] for it in published} == {it["title"] for it in preview}
    assert [it["sacrifices"] for it in published if it["isSelected"]] == [["Cash"]]
    assert "weeks" not in await vera.query(EXPORT, id=decision.id)
    record = await aud.query(EXPORT, id=decision.id)
    assert "Chosen option: “Run both for a quarter”" in record
    assert "I need more data from Sam (fictional)" in record
    assert (await omar.inbox())[-1]["message"] == "Arjun (fictional) approved it."

    async def heard():
        return (await vera.query(CHANGES))["changes"]

    assert [(it["action"], it["externalRef"]) for it in await eventually(heard)] == [
        ("decision.approved", "sop-12")
    ]
