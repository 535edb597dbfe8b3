import pytest

from tests.support.client import (
    CAPTURE,
    CREATE_USER,
    DOCUMENT,
    GENERATE,
    QUESTIONS,
    RATE,
    RELABEL,
    SEAT,
    WITHDRAW,
    Client,
    Error,
    answer_to,
)
from tests.support.samples import MEMO


@pytest.mark.parametrize("role", ["VIEWER", "AUDITOR"])
async def test_readers_neither_upload_nor_answer_even_when_seated(tenant, admin, role):
    decision = await admin.open_decision()
    reader = await tenant.seat(decision, await tenant.add_user(role), "OBSERVER")
    promoted = await admin.outcome(SEAT, id=decision.id, user=reader.id, role="REVIEWER")
    assert promoted == "BAD_USER_INPUT"
    response = await reader.post("/documents", files={"file": ("memo.md", MEMO.encode())})
    assert (response.status_code, Error.of(response).code) == (403, "FORBIDDEN")
    assert (await reader.error(CAPTURE, input=answer_to(decision.questions[0]))).code == "FORBIDDEN"


async def test_a_viewer_sees_approved_decisions_without_their_questions(tenant, admin):
    decision, viewer = await admin.open_decision(), await tenant.add_user("VIEWER")
    listing = "{ decisions { edges { node { id questions { ask } } } } }"
    assert await viewer.query(listing) == {"edges": []}
    await admin.approve(decision)
    assert (await viewer.query(listing))["edges"] == [
        {"node": {"id": decision.id, "questions": []}}
    ]
    assert (await viewer.error(QUESTIONS, id=decision.id)).code == "FORBIDDEN"


async def test_a_planner_sees_nothing_drawn_from_another_domain(tenant, admin):
    memo = await admin.upload("memo.md", MEMO, domain="Finance", date="2024-04-01")
    decision = await admin.open_decision()
    cited = [it for it in decision.questions if it["contextSnippets"]]
    insider = await tenant.seat(decision, await tenant.add_user("PLANNER", ["finance"]))
    outsider = await tenant.seat(decision, await tenant.add_user("PLANNER", ["supply"]))
    everything = """query ($id: ID!) {
        socraticQuestions(decisionId: $id) { questionText contextSnippets { text } }
        nextQuestion(decisionId: $id) { questionText } evidence(decisionId: $id) { text }
        questionDiagnostics(decisionId: $id) { premise ask } documents { edges { node { text } } }
        analyzeGaps(decisionId: $id) { nodes { concept } } }"""

    async def sees_it(user):
        response = await user.send(everything, id=decision.id)
        assert "errors" not in response.json()
        return any(word in response.text.lower() for word in ("quillmoor", "26 weeks"))

    assert (await sees_it(insider), await sees_it(outsider)) == (True, False)
    assert len(await outsider.questions(decision)) == 5 - len(cited)
    assert (await outsider.error(CAPTURE, input=answer_to(cited[0]))).code == "NOT_FOUND"
    assert (await outsider.error(DOCUMENT, id=memo["id"])).code == "NOT_FOUND"
    assert not any(it["premise"] for it in (await outsider.open_decision()).questions)

    await admin.query(RELABEL, id=memo["id"], input={"domain": "supply"})
    assert (await sees_it(insider), await sees_it(outsider)) == (False, True)


async def test_a_planner_keeps_only_their_own_documents_in_their_own_domains(tenant, admin):
    planner = await tenant.add_user("PLANNER", ["supply"])
    await admin.upload("memo.md", MEMO, key="feed")
    for fields in ({"domain": "finance"}, {"key": "feed"}):
        assert (await planner.try_upload("a.md", "Mine", **fields))["code"] == "FORBIDDEN"
    own = await planner.upload("a.md", "Mine", domain="supply")
    moved = await planner.error(RELABEL, id=own["id"], input={"domain": "finance"})
    assert moved.code == "FORBIDDEN"
    assert (await planner.query(WITHDRAW, id=own["id"]))["withdrawnAt"]


async def test_an_external_ref_does_not_lead_a_planner_into_a_hidden_decision(tenant, admin):
    await admin.open_decision(externalRef="erp-1")
    planner = await tenant.add_user("PLANNER")
    error = await planner.error(GENERATE, input={"title": "Move?", "externalRef": "erp-1"})
    assert error.code == "CONFLICT"


async def answers_seen(user, decision):
    """Checks that the state vector shows just what the question does."""
    seen = {it["userResponse"] for it in (await user.questions(decision))[0]["judgments"]}
    vector = str(await user.state_vector(decision))
    assert seen == {text for text in ("Alpha", "Beta") if text in vector}
    return seen


async def test_a_responder_sees_colleagues_answers_only_after_giving_their_own(tenant, admin):
    decision = await admin.open_decision()
    reviewer = await tenant.seat(decision, await tenant.add_user("PLANNER"))
    await reviewer.answer_all(decision)
    await reviewer.answer(decision.questions[0], "Alpha")
    await admin.answer(decision.questions[1])
    assert await answers_seen(admin, decision) == set()
    await admin.answer(decision.questions[0], "Beta")
    assert await answers_seen(admin, decision) == {"Alpha", "Beta"}


async def test_onlookers_wait_for_all_five_answers_but_auditors_do_not(tenant, admin):
    decision = await admin.open_decision()
    executive, auditor = await tenant.add_user("EXECUTIVE"), await tenant.add_user("AUDITOR")
    observer = await tenant.seat(decision, await tenant.add_user("PLANNER"), "OBSERVER")
    first, *rest = decision.questions
    await admin.answer(first, "Alpha")
    seen = [await answers_seen(user, decision) for user in (executive, observer, auditor)]
    assert seen == [set(), set(), {"Alpha"}]
    for question in rest:
        await admin.answer(question)
    assert await answers_seen(executive, decision) == {"Alpha"}
    assert await answers_seen(observer, decision) == {"Alpha"}
    assert (await observer.error(RATE, id=first["id"])).code == "FORBIDDEN"


async def test_a_revoked_token_stops_at_once_and_no_secret_is_stored(server, tenant, app_sql):
    user = await tenant.add_user("PLANNER")
    spare = await user.query('mutation { createToken(name: "Feed") { tokenId token } }')
    feed = Client(server.http, spare["token"])
    assert await feed.query("{ me { id role } }") == {"id": user.id, "role": "PLANNER"}
    await user.query(
        "mutation ($id: ID!) { revokeToken(tokenId: $id) { id } }", id=spare["tokenId"]
    )
    assert (await feed.error("{ me { id } }")).code == "UNAUTHENTICATED"
    assert [bool(it["revokedAt"]) for it in await user.query("{ tokens { revokedAt } }")] == [0, 1]
    for table in ("api_tokens", "audit_trail"):
        assert spare["token"] not in str([dict(it) for it in await app_sql.fetch(f"TABLE {table}")])

    await app_sql.execute("UPDATE users SET active = false")
    assert (await user.error("{ me { id } }")).code == "UNAUTHENTICATED"


@pytest.mark.parametrize(
    ("email", "code"), [("Admin@Example.com", "CONFLICT"), ("Dana <d@x>", "BAD_USER_INPUT")]
)
async def test_a_user_needs_an_address_of_their_own(admin, email, code):
    user = {"email": email, "name": "Dana (fictional)", "role": "VIEWER"}
    assert (await admin.error(CREATE_USER, input=user)).code == code
