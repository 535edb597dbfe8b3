import asyncio

import pytest

from sie.audit import store as audit
from sie.storage import jobs
from tests.support.client import CAPTURE, GENERATE, RATE, REGENERATE, answer_to
from tests.support.samples import CATEGORIES, MEMO, PFAS
from tests.support.server import eventually

NEXT = "query ($id: ID!) { nextQuestion(decisionId: $id) { id requiredResponse prerequisiteIds } }"
DECISION = """query ($id: ID!) { decision(decisionId: $id) {
    title status questions { id strategy } collaborators { role user { id } } } }"""
PAGE = """query ($after: String, $search: String, $status: DecisionStatus) {
    decisions(first: 2, after: $after, search: $search, status: $status) {
        edges { cursor node { title } } pageInfo { hasNextPage } } }"""


async def test_without_documents_the_defaults_cite_nothing_and_say_so(admin):
    decision = await admin.open_decision(decisionType="S&OP")
    assert {it["category"] for it in decision.questions} == CATEGORIES
    for it in decision.questions:
        assert (it["generatedBy"], it["premise"], it["contextSnippets"]) == ("hardcoded", None, [])


async def test_whoever_opens_a_decision_is_its_initiator(admin):
    opened = await admin.open_decision()
    decision = await admin.query(DECISION, id=opened.id)
    assert decision["collaborators"] == [{"role": "INITIATOR", "user": {"id": admin.id}}]
    assert [it["id"] for it in decision["questions"]] == [it["id"] for it in opened.questions]


async def test_a_missing_title_is_cut_from_the_description_in_any_script(admin):
    opened = await admin.open_decision(None, description="涂层供应商" * 40)
    assert (await admin.query(DECISION, id=opened.id))["title"] == "涂层供应商" * 24 + "…"


async def test_asking_again_returns_the_same_questions_and_cannot_reword(admin):
    first = await admin.open_decision("Move?", externalRef="erp-1")
    await admin.upload("memo.md", MEMO)
    assert await admin.open_decision(None, decisionId=first.id) == first
    assert await admin.open_decision("Move?", decisionId=first.id, externalRef="erp-1") == first
    assert await admin.open_decision(None, externalRef="erp-1") == first
    for other in ({"title": "Stay?"}, {"externalRef": "erp-2"}):
        error = await admin.error(GENERATE, input={"decisionId": first.id, **other})
        assert error.code == "BAD_USER_INPUT"


async def test_racing_requests_with_one_external_ref_open_one_decision(admin, app_sql):
    opened = await asyncio.gather(*(admin.open_decision(externalRef="erp-1") for _ in range(8)))
    assert all(it == opened[0] for it in opened)
    assert await app_sql.fetchval("SELECT count(*) FROM decisions") == 1


async def test_decisions_are_paged_newest_first_and_filtered(admin):
    async def titles(**variables):
        return [it["node"]["title"] for it in (await admin.query(PAGE, **variables))["edges"]]

    for title in ("Buy a kiln", "Sell the old kiln", "Cut 5% of cost"):
        await admin.open_decision(title)
    first = await admin.query(PAGE)
    await admin.open_decision("Hire")
    assert first["pageInfo"]["hasNextPage"]
    assert await titles(after=first["edges"][0]["cursor"]) == ["Sell the old kiln", "Buy a kiln"]
    assert await titles(search="KILN sell") == ["Sell the old kiln"]
    assert await titles(search="%") == ["Cut 5% of cost"]
    assert await titles(status="APPROVED") == []


async def test_a_retried_capture_stores_one_row_even_in_a_race(admin, app_sql):
    question = (await admin.open_decision()).questions[0]
    entries = await asyncio.gather(*(admin.answer(question, idempotencyKey="k") for _ in range(8)))
    assert len({*entries, await admin.answer(question, idempotencyKey="k")}) == 1
    reused = await admin.error(CAPTURE, input=answer_to(question, "No", idempotencyKey="k"))
    assert reused.code == "CONFLICT"
    assert await app_sql.fetchval("SELECT count(*) FROM human_judgments") == 1


async def test_a_revised_answer_and_rating_show_while_the_old_stay_on_record(admin, app_sql):
    decision = await admin.open_decision()
    question = decision.questions[0]
    assert await admin.query(RATE, id=question["id"], rating=2) == {"question": {"impactRating": 2}}
    await admin.answer(question, "Dana")
    await admin.answer(question, "Robin")
    await admin.query(RATE, id=question["id"], rating=5)
    now = (await admin.questions(decision))[0]
    assert (now["userResponse"], now["impactRating"], len(now["judgments"])) == ("Robin", 5, 1)
    assert await app_sql.fetchval("SELECT count(*) FROM human_judgments") == 2
    (row,) = await app_sql.fetch("SELECT response_text, impact_rating FROM current_judgments")
    assert tuple(row) == ("Robin", 5)
    for rating in (0, 6):
        assert (await admin.error(RATE, id=question["id"], rating=rating)).code == "BAD_USER_INPUT"


async def test_a_capture_returns_the_question_and_decision_as_they_now_stand(admin):
    question = (await admin.open_decision()).questions[0]
    query = CAPTURE.replace(
        "auditTrailId", "question { userResponse } decision { questions { userResponse } }"
    )
    result = await admin.query(query, input=answer_to(question, "Dana"))
    assert result["question"] == result["decision"]["questions"][0] == {"userResponse": "Dana"}


async def test_filler_is_refused_with_a_pointer_to_needing_more_data(admin):
    question = (await admin.open_decision()).questions[0]
    error = await admin.error(CAPTURE, input=answer_to(question, "asdf"))
    assert (error.code, "needsMoreData" in error.message) == ("BAD_USER_INPUT", True)


async def test_a_closed_decision_takes_ratings_and_retries_but_no_answers(admin, app_sql):
    decision = await admin.open_decision()
    question = decision.questions[0]
    entry = await admin.answer(question, idempotencyKey="k")
    await app_sql.execute("UPDATE decisions SET status = 'approved'")
    assert (await admin.error(CAPTURE, input=answer_to(question))).code == "CONFLICT"
    assert await admin.answer(question, idempotencyKey="k") == entry
    assert await admin.query(RATE, id=question["id"])
    assert await admin.query(NEXT, id=decision.id) is None


async def test_next_question_walks_the_required_in_order_then_follow_ups_then_ends(demo):
    decision, walked = await demo.admin.open_decision(**PFAS), []
    required = {it["id"] for it in decision.questions}
    while question := await demo.admin.query(NEXT, id=decision.id):
        assert question["id"] not in walked
        assert question["requiredResponse"] == (len(walked) < 5)
        assert required & set(question["prerequisiteIds"]) <= set(walked)
        await demo.admin.answer(question)
        walked.append(question["id"])
    assert set(walked[:5]) == required
    assert {it["id"] for it in await demo.admin.questions(decision)} == set(walked)


async def test_regenerating_retires_the_old_set_until_the_first_answer(admin, app_sql):
    old = await admin.open_decision()
    await admin.upload("memo.md", MEMO, date="2024-04-01")
    new = await admin.query(REGENERATE, id=old.id)
    assert await admin.questions(old) == new
    assert any(it["contextSnippets"] for it in new)
    retired = "SELECT count(*) FROM socratic_questions WHERE required AND retired_at IS NOT NULL"
    assert await app_sql.fetchval(retired) == 5
    assert (await admin.error(CAPTURE, input=answer_to(old.questions[0]))).code == "NOT_FOUND"
    await admin.answer(new[0])
    assert (await admin.error(REGENERATE, id=old.id)).code == "CONFLICT"


async def test_diagnostics_say_why_each_candidate_won_or_lost(demo):
    decision = await demo.admin.open_decision(**PFAS)
    query = "query ($id: ID!) { questionDiagnostics(decisionId: $id) { ask selected reason } }"
    found = await demo.admin.query(query, id=decision.id)
    assert {it["ask"] for it in found if it["selected"]} == {it["ask"] for it in decision.questions}
    assert len(found) > 5
    assert all(it["reason"] for it in found)


async def test_the_state_vector_keeps_disagreement_and_open_points(tenant, admin):
    decision = await admin.open_decision()
    dana = await tenant.seat(decision, await tenant.add_user("EXECUTIVE"))
    choice, risk = decision.question("TRADE_OFFS"), decision.question("FAILURE_MODES")
    await admin.answer(choice, "Margin")
    await dana.answer(choice, "Delivery")
    await admin.answer(risk, "Ask the lab", needsMoreData=True)
    await admin.answer(decision.question("ASSUMPTIONS"), "It rained. We accept a delay.")

    vector = await admin.state_vector(decision)
    choices = [f"{choice['ask']} admin: Margin", f"{choice['ask']} Dana (fictional): Delivery"]
    assert vector["strategicPriorities"] == choices
    (other,) = set(vector["acknowledgedTradeoffs"]) - set(choices)
    assert other.endswith("admin: We accept a delay.")
    assert vector["unresolvedUncertainties"] == [
        f"{risk['ask']} admin: I need more data. Ask the lab"
    ]
    assert "It rained." in vector["humanJustification"]


async def test_not_knowing_is_no_choice_between_goals(admin):
    decision = await admin.open_decision()
    await admin.answer(decision.question("TRADE_OFFS"), "I don't know yet.")
    vector = await admin.state_vector(decision)
    assert vector["strategicPriorities"] == vector["acknowledgedTradeoffs"] == []
    assert len(vector["unresolvedUncertainties"]) == 1


async def test_a_job_stores_the_state_vector_with_its_embedding(admin, app_sql):
    decision, embeddings = await admin.open_decision(), set()
    stored = """SELECT id::text, human_justification, vector_dims(vector_embedding) AS width,
                    vector_norm(vector_embedding) AS norm, vector_embedding::text
                FROM problem_state_vectors WHERE human_justification LIKE '%' || $1"""
    for text in ("Margin", "Delivery on time"):
        await admin.answer(decision.questions[0], text)
        row = await eventually(lambda text=text: app_sql.fetchrow(stored, text))
        vector = await admin.state_vector(decision)
        assert tuple(row)[:4] == (vector["id"], vector["humanJustification"], 768, pytest.approx(1))
        embeddings.add(row["vector_embedding"])
    assert len(embeddings) == 2


async def test_jobs_run_again_after_the_queue_loses_its_connection(admin, app_sql, owner_sql):
    cut = """SELECT pg_terminate_backend(pid) FROM pg_stat_activity
             WHERE datname = current_database() AND application_name = $1"""
    await eventually(lambda: owner_sql.fetchval(cut, jobs.CONNECTION_NAME))
    await admin.answer((await admin.open_decision()).questions[0])
    await eventually(lambda: app_sql.fetchval("SELECT count(*) FROM problem_state_vectors"))


async def test_an_answer_is_not_stored_if_its_audit_entry_fails(admin, app_sql, monkeypatch):
    question = (await admin.open_decision()).questions[0]
    monkeypatch.setattr(audit, "content_hash", None)
    assert (await admin.error(CAPTURE, input=answer_to(question))).code == "INTERNAL_SERVER_ERROR"
    assert await app_sql.fetchval("SELECT count(*) FROM human_judgments") == 0
