from uuid import UUID, uuid4

from sie.llm import breaker
from sie.llm.breaker import Breaker
from sie.services.rollout import Rollout
from sie.storage.cache import Cache
from tests.support.client import CHANGES, REGENERATE, Decision
from tests.support.modelled import ASKS, DECISION, ask, by_model, good
from tests.support.providers import Says

SET = "mutation ($percent: Int!) { setModelRollout(percent: $percent) { percent isEnabled } }"
BACKFILL = "mutation { backfillQuestions }"
LATER = "laterQuestions { ask premise addedAt }"


def test_a_higher_percentage_only_adds_decisions():
    ids = [UUID(int=number) for number in range(2000)]
    tenth, half = ({it for it in ids if Rollout("m", True, p).includes(it)} for p in (10, 50))
    assert tenth < half
    assert 150 < len(tenth) < 250
    assert all(map(Rollout("m", True, 100).includes, ids))


async def test_a_decision_keeps_its_arm_when_it_is_regenerated(admin, model):
    await model(Says(good))
    await admin.query(SET, percent=50)
    for _ in range(6):
        questions, _ = await ask(admin)
        decision_id = questions[0]["decisionId"]
        assert bool(by_model(questions)) == Rollout("m", True, 50).includes(UUID(decision_id))
        assert by_model(await admin.query(REGENERATE, id=decision_id)) == by_model(questions)


async def test_a_rollback_takes_effect_at_once_for_that_tenant_alone(admin, other_tenant, model):
    provider = await model(Says(good), Says(""))
    assert by_model((await ask(admin))[0])
    await admin.query(SET, percent=0)
    questions, run = await ask(admin)
    await admin.approve(Decision(questions[0]["decisionId"], questions))
    assert (by_model(questions), run, len(provider.seen)) == ([], None, 1)
    assert (await ask(other_tenant.admin))[1]
    assert (await admin.error(SET, percent=101)).code == "BAD_USER_INPUT"


async def test_nothing_is_sent_while_the_flag_is_off(admin, model):
    provider = await model(Says(good), enable_dynamic_questions=False)
    await admin.approve(await admin.open_decision())
    assert (await admin.error(BACKFILL)).code == "CONFLICT"
    assert provider.seen == []


async def test_a_backfill_adds_later_questions_and_leaves_the_record_alone(tenant, admin, model):
    decision = await admin.open_decision(**DECISION)
    await admin.approve(decision)
    await tenant.settled()

    async def record():
        return await admin.questions(decision), await admin.query(
            CHANGES, after="0", id=decision.id
        )

    questions, log = await record()
    await model(Says(good))
    assert await admin.query(BACKFILL) == 1
    await tenant.settled()
    later = (await admin.read(decision, LATER))["laterQuestions"]
    assert sorted(it["ask"] for it in later) == sorted(ASKS)
    assert ((now := await record())[0], now[1]["changes"]) == (questions, log["changes"])
    assert await admin.query(BACKFILL) == 0
    viewer = await tenant.add_user("VIEWER")
    assert await viewer.read(decision, LATER) == {"laterQuestions": []}


async def test_after_a_pause_one_request_tries_and_success_ends_it(monkeypatch):
    monkeypatch.setattr(breaker, "FIRST_PAUSE_SECONDS", 0)
    guard = Breaker(Cache(None), uuid4())
    for _ in range(breaker.FAULTS_IN_A_ROW):
        assert guard.admit(60) is None
        await guard.failed("Down.")
    assert guard.admit(60) is None
    assert guard.admit(60).reason == "Down."
    guard.succeeded()
    assert guard.admit(60) is None
