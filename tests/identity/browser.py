"""A cookie jar that calls the server as the web client does."""

from dataclasses import dataclass

import httpx

CSRF = {"X-SIE-CSRF": "1"}
ME = {"query": "{ me { id } }"}
CREATE_LINK = "mutation ($id: ID!) { createSignInLink(userId: $id) { url expiresAt } }"
SET_ACTIVE = "mutation ($id: ID!, $to: Boolean) { updateUser(userId: $id, active: $to) { id } }"


async def link_secret(admin, user=None):
    link = await admin.query(CREATE_LINK, id=(user or admin).id)
    return link["url"].partition("#")[2]


@dataclass
class Browser:
    http: httpx.AsyncClient

    async def use_link(self, secret):
        return await self.http.post("/auth/link", json={"secret": secret}, headers=CSRF)

    async def sign_in(self, admin, user=None):
        """Returns the Cookie header that it will send."""
        response = await self.use_link(await link_secret(admin, user))
        assert response.status_code == 204, response.text
        return {"Cookie": response.headers["set-cookie"].partition(";")[0]}

    async def who(self, **headers):
        """The signed-in user's ID, or else the error's code."""
        body = (await self.http.post("/graphql", json=ME, headers=CSRF | headers)).json()
        return (
            body["errors"][0]["extensions"]["code"]
            if "errors" in body
            else body["data"]["me"]["id"]
        )
