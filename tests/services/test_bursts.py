"""Calls that share a transaction must end as they would have one by one."""

import asyncio
from uuid import UUID, uuid4

import pytest

from sie.errors import BadInputError, ForbiddenError, NotFoundError
from sie.judgments.model import Answer
from sie.services import tenants
from sie.services.inquiry import InquiryService
from tests.support.server import eventually

ENTRIES = """SELECT id, action, actor_id::text, content::jsonb -> 'written' AS written
             FROM audit_trail WHERE stream_id = $1 AND action ~ '^(judgment|decision.status)'
             ORDER BY sequence"""


@pytest.fixture
def at_once(server):
    """Each call is a client, a method of the inquiry service, and its arguments."""

    async def run(calls):
        signing_in = (tenants.authenticate(server.engine.database, it.token) for it, *_ in calls)
        services = [InquiryService(server.engine, it) for it in await asyncio.gather(*signing_in)]
        made = (method(it, *rest) for it, (_, method, *rest) in zip(services, calls, strict=True))
        return await asyncio.gather(*made, return_exceptions=True)

    return lambda *calls: server.call(run(calls))


def answer(client, question, text="12 weeks", key=None):
    question_id = UUID(question["id"])
    return client, InquiryService.capture_human_judgment, question_id, Answer(text), key


async def test_each_answer_has_its_own_entry_or_refusal(tenant, admin, at_once, app_sql):
    decision, other = await admin.open_decision(), await admin.open_decision()
    reviewer = await admin.seat(decision, await tenant.add_user("EXECUTIVE"))
    first, *rest = decision.questions
    results = await at_once(
        answer(admin, first),
        answer(reviewer, other.questions[0]),
        answer(admin, first, "asdf"),
        answer(admin, {"id": str(uuid4())}),
        answer(reviewer, first, "40 weeks"),
        *(answer(admin, it) for it in rest),
        answer(reviewer, first, "41 weeks"),
    )
    assert list(map(type, results[1:4])) == [ForbiddenError, BadInputError, NotFoundError]

    *captured, status_change = await app_sql.fetch(ENTRIES, decision.id)
    assert status_change["action"] == "decision.status_changed"
    assert status_change["actor_id"] == admin.id
    assert [it["id"] for it in captured] == [it.audit_entry_id for it in results[:1] + results[4:]]
    assert [it["actor_id"] for it in captured] == [
        admin.id,
        reviewer.id,
        *[admin.id] * 4,
        reviewer.id,
    ]
    assert ["socratic_questions" in it["written"] for it in captured] == [False, True, *[False] * 5]
    read = await admin.read(decision, "status disagreements { followUp { kind } }")
    assert read == {
        "status": "EVALUATION",
        "disagreements": [{"followUp": {"kind": "disagreement"}}],
    }


async def test_a_locked_decision_holds_up_no_other(server, tenant, admin, at_once):
    locked, free = await admin.open_decision(), await admin.open_decision()
    held = server.engine.database.writing(tenant.id)
    tx = await server.call(held.__aenter__())
    try:
        await server.call(tx.lock(UUID(locked.id)))
        both = (answer(admin, it.questions[0]) for it in (locked, free))
        waiting = asyncio.create_task(at_once(*both))
        await eventually(lambda: admin.state_vector(free))
        await admin.answer(free.questions[1])
        assert await admin.state_vector(locked) is None
    finally:
        await server.call(held.__aexit__(None, None, None))
    assert [str(it.decision_id) for it in await waiting] == [locked.id, free.id]


async def test_a_retry_beside_its_original_is_stored_once(admin, at_once, app_sql):
    decision = await admin.open_decision()
    twice = [answer(admin, decision.questions[0], key="k")] * 2
    original, retry, bystander = await at_once(*twice, answer(admin, decision.questions[1]))
    assert original == retry
    entries = await app_sql.fetch(ENTRIES, decision.id)
    assert [it["id"] for it in entries] == [original.audit_entry_id, bystander.audit_entry_id]


async def test_each_reader_sees_only_their_own_view(tenant, other_tenant, admin, at_once):
    decision = await admin.open_decision()
    reviewer = await admin.seat(decision, await tenant.add_user("EXECUTIVE"))
    outsider = await tenant.add_user("PLANNER")
    question_id = UUID(decision.questions[0]["id"])
    await at_once(
        answer(admin, decision.questions[0]),
        (admin, InquiryService.flag_impactful_question, question_id, 5),
    )
    readers = (admin, reviewer, outsider, other_tenant.admin)
    own, sealed, *unseen = await at_once(
        *((it, InquiryService.open, UUID(decision.id)) for it in readers)
    )
    assert (len(own.exchanges), list(own.ratings)) == (1, [question_id])
    assert (sealed.exchanges, sealed.ratings) == ([], {})
    assert list(map(type, unseen)) == [NotFoundError] * 2
