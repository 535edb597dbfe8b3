from datetime import datetime
from typing import Annotated, Self

import strawberry
from strawberry import ID, argument, field

from sie.api.context import Info
from sie.api.shared import First, public_id, resolver, resolver_as, uuid
from sie.notifications import model
from sie.services.webhooks import WebhookService


@strawberry.type(description="One change, sent to one webhook.")
class WebhookDelivery:
    id: ID = field(description="Sent as the webhook-id header, the same on every try.")
    attempts: int = field(description="How often it has been tried.")
    last_result: str | None = field(description="What came of the last try.")
    delivered_at: datetime | None = field(description="When it was accepted.")


@strawberry.type(description="An address that is told of each change to a decision.")
class Webhook:
    record: strawberry.Private[model.Webhook]
    id: ID = field(description="The webhook's ID.")
    url: str = field(description="Where changes are posted.")
    actions: list[str] = field(description="The actions that it is told of. Empty means all.")

    @resolver_as(list[WebhookDelivery])
    async def deliveries(self, info: Info, first: First = 20) -> list[model.Delivery]:
        """Newest first."""
        return await info.context.use(WebhookService).deliveries(self.record, first)

    @classmethod
    def of(cls, it: model.Webhook) -> Self:
        return cls(record=it, id=public_id(it.id), url=it.url, actions=list(it.actions))


@strawberry.type(description="A webhook with its signing secret.")
class NewWebhook:
    webhook: Webhook = field(description="The webhook.")
    secret: str = field(description="For any Standard Webhooks library. It is shown once.")


@strawberry.type
class Query:
    @resolver
    async def webhooks(self, info: Info) -> list[Webhook]:
        """For Admins."""
        return [Webhook.of(it) for it in await info.context.use(WebhookService).every()]


@strawberry.type
class Mutation:
    @resolver
    async def create_webhook(
        self,
        info: Info,
        url: Annotated[str, argument(description="A public http or https address.")],
        actions: Annotated[list[str] | None, argument(description="By default, all.")] = None,
    ) -> NewWebhook:
        """For Admins. Deliveries are signed, and retried for about a day."""
        webhook, secret = await info.context.use(WebhookService).create(url, actions or ())
        return NewWebhook(webhook=Webhook.of(webhook), secret=secret)

    @resolver
    async def delete_webhook(
        self, info: Info, webhook_id: Annotated[ID, argument(description="The webhook.")]
    ) -> bool:
        """For Admins. Deliveries that are still owed are dropped."""
        await info.context.use(WebhookService).delete(uuid(webhook_id))
        return True
