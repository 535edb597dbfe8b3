from collections.abc import Sequence
from uuid import UUID

from sie.access import policy
from sie.access.model import DecisionScope
from sie.audit import feed
from sie.audit import store as audit
from sie.errors import BadInputError, LimitExceededError, NotFoundError
from sie.notifications import webhook_store, webhooks
from sie.notifications.addresses import checked_url
from sie.notifications.model import Delivery, Webhook
from sie.services.engine import Engine, Service
from sie.services.events import ACTIONS
from sie.storage.codec import dump
from sie.storage.pages import page_size

JOB = "deliver_webhook"
MAX_WEBHOOKS = 20


class WebhookService(Service):
    async def every(self) -> list[Webhook]:
        policy.require_admin(self.user)
        async with self.reading() as tx:
            return await webhook_store.active(tx)

    async def deliveries(self, webhook: Webhook, first: int) -> list[Delivery]:
        async with self.reading() as tx:
            return await webhook_store.deliveries(tx, webhook.id, page_size(first))

    async def create(self, url: str, actions: Sequence[str]) -> tuple[Webhook, str]:
        """The webhook, and its secret."""
        policy.require_admin(self.user)
        url = checked_url(url, self.engine.settings.webhooks_allow_internal)
        if unknown := set(actions) - ACTIONS:
            raise BadInputError(
                f"There is no action {min(unknown)!r}. Use {', '.join(sorted(ACTIONS))}."
            )
        secret = webhooks.new_secret()
        async with self.writing() as tx:
            await tx.lock(tx.tenant_id)
            if len(await webhook_store.active(tx)) >= MAX_WEBHOOKS:
                raise LimitExceededError(f"A tenant can have {MAX_WEBHOOKS} webhooks.")
            webhook = await webhook_store.add(tx, url, sorted(set(actions)), secret)
            await audit.record(tx, "webhook.created", self.user.id)
        return webhook, secret

    async def delete(self, webhook_id: UUID) -> None:
        policy.require_admin(self.user)
        async with self.writing() as tx:
            if not await webhook_store.remove(tx, webhook_id):
                raise NotFoundError("There is no such webhook.")
            await audit.record(tx, "webhook.deleted", self.user.id)


async def deliver(engine: Engine, tenant_id: UUID, delivery_id: UUID) -> None:
    async with engine.database.reading(tenant_id) as tx:
        if (owed := await webhook_store.owed(tx, delivery_id)) is None:
            return
        (change,) = await feed.changes(tx, DecisionScope(), owed.position - 1, 1)
    data = {
        "decisionId": change.decision_id,
        "externalRef": change.external_ref,
        "cursor": str(change.position),
    }
    body = dump({"type": change.action, "timestamp": change.occurred_at, "data": data})
    allow_internal = engine.settings.webhooks_allow_internal
    try:
        status = await webhooks.send(owed.url, owed.secret, str(delivery_id), body, allow_internal)
    except webhooks.UndeliveredError as fault:
        await _note(engine, tenant_id, delivery_id, str(fault), delivered=False)
        raise
    await _note(engine, tenant_id, delivery_id, f"HTTP {status}", delivered=True)


async def _note(
    engine: Engine, tenant_id: UUID, delivery_id: UUID, result: str, delivered: bool
) -> None:
    async with engine.database.writing(tenant_id) as tx:
        await webhook_store.note_attempt(tx, delivery_id, result, delivered)
