"""A tenant and its people, all of them fictional."""

from dataclasses import dataclass
from uuid import uuid4

from sie.identity.model import User
from sie.services import tenants
from tests.support.client import CREATE_USER, Client
from tests.support.server import Server, eventually

_IS_IDLE = """SELECT NOT EXISTS (SELECT FROM sealer_queue WHERE tenant = $1)
    AND NOT EXISTS (SELECT FROM signer_queue WHERE tenant = $1)
    AND NOT EXISTS (SELECT FROM pgqueuer WHERE substr(payload, 1, 16) = uuid_send($1)
                    AND (entrypoint <> 'check_dates' OR execute_after <= now()))"""


@dataclass
class Tenant:
    server: Server
    founder: User
    admin: Client

    @classmethod
    async def create(cls, server):
        made = await server.call(
            tenants.create(server.engine.database, "Fictional Ltd", "admin@example.com")
        )
        return cls(server, made.user, Client(server.http, made.secret, str(made.user.id)))

    @property
    def id(self):
        return self.founder.tenant_id

    async def add_user(self, role, domains=(), name="Dana (fictional)"):
        user = {"email": f"{uuid4().hex}@example.com", "name": name, "role": role}
        made = await self.admin.query(CREATE_USER, input=user | {"domains": list(domains)})
        return Client(self.server.http, made["token"], made["userId"])

    async def settled(self):
        """Wait until its log is signed, and its jobs are done."""

        async def is_idle():
            async with self.server.engine.database.without_tenant() as connection:
                return await connection.fetchval(_IS_IDLE, self.id)

        await eventually(lambda: self.server.call(is_idle()))

    async def seat(self, decision, user, role="REVIEWER"):
        return await self.admin.seat(decision, user, role)
