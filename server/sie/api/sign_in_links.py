from datetime import datetime

import strawberry
from strawberry import field

from sie.api import browsers
from sie.api.context import Info
from sie.api.shared import UserId, resolver, uuid
from sie.services import sign_in


@strawberry.type(description="A link that signs one browser in, once.")
class SignInLink:
    url: str = field(description="Only its hash is stored, so it is shown once.")
    expires_at: datetime = field(description="When it stops working, if it is not used before.")


@strawberry.type
class Mutation:
    @resolver
    async def create_sign_in_link(self, info: Info, user_id: UserId) -> SignInLink:
        """For Admins. Whoever opens the link is signed in as that user."""
        link = await info.context.use(sign_in.SignInService).create_link(uuid(user_id))
        url = sign_in.link_url(browsers.base_url(info.context.request), link)
        return SignInLink(url=url, expires_at=link.expires_at)
