"""Something that happened to a decision: its audit entry, and telling the people concerned."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self
from uuid import UUID

from sie.access import policy
from sie.audit import store as audit
from sie.decisions.model import Collaborator, Decision
from sie.identity import store as identity
from sie.identity.model import User
from sie.notifications import mail as mailing
from sie.notifications import store as notifications
from sie.notifications.model import Kind
from sie.services.engine import Engine, Service
from sie.storage import jobs
from sie.storage.database import Transaction

MAIL_JOB = "mail_notification"

ACTIONS = frozenset(
    f"{subject}.{verb}"
    for subject, verbs in {
        "decision": "opened status_changed tagged untagged approved withdrawn superseded purged "
        "review_due reaffirmed",
        "outcome": "recorded",
        "tripwire": "raised",
        "receipt": "issued",
        "hold": "placed released",
        "questions": "generated regenerated",
        "question": "added rated tagged untagged",
        "judgment": "captured deleted",
        "stance": "recorded",
        "state_vector": "stored",
        "collaborator": "added removed replaced preferences_set reminded",
        "comment": "added",
        "gate": "skipped",
        "scenarios": "generated revealed",
        "scenario": "added revised assessed",
    }.items()
    for verb in verbs.split()
)
"""Every action of a decision's log, as the change feed and webhooks name them."""


@dataclass(frozen=True, slots=True)
class Event:
    engine: Engine
    actor_id: UUID | None
    tx: Transaction
    decision: Decision
    action: str
    entry_id: UUID

    @classmethod
    async def record(
        cls, service: Service, tx: Transaction, action: str, decision: Decision
    ) -> Self:
        entry_id = await audit.record(tx, action, service.user.id, decision.id)
        return cls(service.engine, service.user.id, tx, decision, action, entry_id)

    @classmethod
    async def of_the_engine(
        cls, engine: Engine, tx: Transaction, action: str, decision: Decision
    ) -> Self:
        entry_id = await audit.record(tx, action, None, decision.id)
        return cls(engine, None, tx, decision, action, entry_id)

    async def announce(self, kind: Kind, message: str) -> None:
        """To the other collaborators who want to hear of it."""
        others = (it for it in self.decision.collaborators if it.user.id != self.actor_id)
        await self.tell(kind, message, [it.user for it in others if _wants(it, kind)])

    async def tell(self, kind: Kind, message: str, users: Sequence[User]) -> None:
        hearers = [user.id for user in users if user.active and self._may_hear(user)]
        if not hearers:
            return
        sent = await notifications.add(
            self.tx, self.entry_id, self.decision.id, kind, message, hearers
        )
        if self.engine.settings.smtp_url:
            others = (id_ for user_id, id_ in sent.items() if user_id != self.actor_id)
            await jobs.enqueue(self.tx, MAIL_JOB, *others)

    def _may_hear(self, user: User) -> bool:
        actions = policy.visible_actions(user)
        return actions is None or self.action in actions


def _wants(collaborator: Collaborator, kind: Kind) -> bool:
    preferences = collaborator.preferences
    return {
        Kind.STATUS_CHANGE: preferences.notify_on_status_change,
        Kind.COMMENT: preferences.notify_on_new_comment,
        Kind.SCENARIO_ADDED: preferences.notify_on_scenario_added,
    }.get(kind, True)


async def mail(engine: Engine, tenant_id: UUID, notification_id: UUID) -> None:
    settings = engine.settings
    async with engine.database.reading(tenant_id) as tx:
        user = await identity.get_user(tx, await notifications.recipient_of(tx, notification_id))
        assert user
        due = await notifications.get(tx, policy.decision_scope(user), user.id, notification_id)
    if settings.smtp_url and user.active and due and not due.mailed_at:
        letter = mailing.compose(due, user, settings.mail_from, settings.public_url)
        await mailing.send(settings.smtp_url, letter)
        async with engine.database.writing(tenant_id) as tx:
            await notifications.mark_mailed(tx, notification_id)
