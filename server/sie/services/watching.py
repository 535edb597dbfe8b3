"""Coming back to an approved decision: with an alert, a datum that is due, or its review date."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time
from uuid import UUID

from sie.access import policy
from sie.access.model import DecisionScope
from sie.approvals import store as approvals
from sie.audit import store as audit
from sie.decisions import store as decisions
from sie.decisions.model import Decision, DecisionStatus
from sie.identity.model import User
from sie.judgments import store as judgments
from sie.judgments.model import Judgment
from sie.learning import outcomes, tripwires
from sie.learning.reading import Objection
from sie.learning.tripwires import Alarm, Cause, Watched
from sie.notifications.model import Kind
from sie.services import opening
from sie.services.dossier import Dossier
from sie.services.engine import Engine
from sie.services.events import Event
from sie.storage import jobs
from sie.storage.database import Transaction
from sie.text import wording
from sie.text.quantities import spoken_date

DATES_JOB = "check_dates"
_ASKS = wording.read("sie.learning", "wording.toml")["tripwire"]
_REVIEW_DUE = "decision.review_due"


async def schedule(tx: Transaction, decision_id: UUID) -> None:
    for day in await _dates(tx, decision_id):
        start = datetime.combine(day, time(), UTC)
        await jobs.enqueue(tx, DATES_JOB, decision_id, delay=start - datetime.now(UTC))


async def alert(
    engine: Engine, tenant_id: UUID, assumption: Watched, it: Objection, domain: str | None
) -> None:
    alarm = Alarm(Cause.DOCUMENT, it.premise, it.ask(_ASKS), (it.snippet,))
    async with engine.database.writing(tenant_id) as tx:
        if case := await _approved(tx, assumption.decision_id):
            await _raise(engine, tx, case, assumption.judgment_id, alarm, domain)


async def check_dates(engine: Engine, tenant_id: UUID, decision_id: UUID) -> None:
    today = datetime.now(UTC).date()
    async with engine.database.writing(tenant_id) as tx:
        if (case := await _approved(tx, decision_id)) is None:
            return
        for it in case.all_judgments:
            if it.data_due and it.data_due <= today:
                await _raise(engine, tx, case, it.id, _datum_due(case, it), None)
        (approval,) = await approvals.of_decisions(tx, [decision_id])
        if (
            approval.review_date
            and approval.review_date <= today
            and not await outcomes.of_decisions(tx, [decision_id])
            and not await audit.has_happened(tx, decision_id, _REVIEW_DUE)
        ):
            event = await Event.of_the_engine(engine, tx, _REVIEW_DUE, case.decision)
            message = "Its review date has come. How did it turn out?"
            await event.tell(Kind.REVIEW_DUE, message, _leads(case.decision))


async def _dates(tx: Transaction, decision_id: UUID) -> set[date]:
    awaited = (it.data_due for it in await judgments.of_decisions(tx, [decision_id]))
    reviews = (it.review_date for it in await approvals.of_decisions(tx, [decision_id]))
    return {day for day in (*awaited, *reviews) if day}


async def _approved(tx: Transaction, decision_id: UUID) -> Dossier | None:
    await tx.lock(decision_id)
    decision = await decisions.get(tx, DecisionScope(), decision_id)
    if decision is None or decision.status is not DecisionStatus.APPROVED:
        return None
    return (await opening.open_many(tx, decision.collaborators[0].user, [decision]))[0]


def _datum_due(case: Dossier, it: Judgment) -> Alarm:
    (question,) = (each for each in case.all_questions if each.id == it.question_id)
    assert it.data_due
    premise = _ASKS["due_premise"].format(
        asked=spoken_date(it.answered_at.date()),
        name=it.user.name,
        due=spoken_date(it.data_due),
        ask=question.ask,
    )
    return Alarm(Cause.DATUM_DUE, premise, _ASKS["due"], question.context_snippets)


async def _raise(
    engine: Engine,
    tx: Transaction,
    case: Dossier,
    judgment_id: UUID,
    alarm: Alarm,
    domain: str | None,
) -> None:
    (judgment,) = (it for it in case.all_judgments if it.id == judgment_id)
    before = await tripwires.of_decisions(tx, [case.decision.id])
    if any(
        it.judgment_id == judgment_id and (not it.reaffirmation or alarm.repeats(it))
        for it in before
    ):
        return
    wanted = (judgment.data_owner, judgment.user, *_leads(case.decision), *case.decision.responders)
    for user in filter(None, wanted):
        if _may_own(case.seen_by(user), judgment, domain):
            await tripwires.add(tx, case.decision.id, judgment_id, user.id, alarm)
            event = await Event.of_the_engine(engine, tx, "tripwire.raised", case.decision)
            is_due = alarm.cause is Cause.DATUM_DUE
            message = "Awaited data is due." if is_due else "A new document bears on an assumption."
            await event.tell(Kind.TRIPWIRE, message, [user])
            return


def _may_own(view: Dossier, judgment: Judgment, domain: str | None) -> bool:
    user = view.reader
    sees_decision = view.seat or policy.decision_scope(user) == DecisionScope()
    is_able = user.active and policy.may_write(user) and policy.may_read(user, [domain])
    return bool(is_able and sees_decision) and any(it is judgment for _, it in view.exchanges)


def _leads(decision: Decision) -> Sequence[User]:
    return [it.user for it in decision.collaborators if policy.may_manage(it.user, it.role)]
