"""A tenant and its people, all of them fictional."""

from dataclasses import dataclass
from uuid import UUID, uuid4

from sie.access.model import CollaboratorRole
from sie.audit import store as audit
from sie.decisions import store as decisions
from sie.identity.model import User
from sie.services import tenants
from tests.support.client import CREATE_USER, Client
from tests.support.server import Server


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

    async def seat(self, decision, user, role="REVIEWER"):
        """Make `user` a collaborator on the decision, and return them."""

        async def write():
            decision_id, by = UUID(decision.id), self.founder.id
            async with self.server.engine.database.writing(self.id) as tx:
                await decisions.seat(tx, decision_id, UUID(user.id), CollaboratorRole[role], by)
                await audit.record(tx, "collaborator.added", by, decision_id)

        await self.server.call(write())
        return user
