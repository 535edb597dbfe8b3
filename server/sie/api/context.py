"""What a resolver is given: the caller's services, and loaders that live for one request."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import strawberry
from starlette.requests import HTTPConnection
from strawberry.dataloader import DataLoader

from sie.decisions.model import Decision
from sie.errors import UnauthenticatedError
from sie.identity.model import User
from sie.services import tenants
from sie.services.decisions import DecisionService
from sie.services.dossier import Dossier
from sie.services.engine import Engine, Service

S = TypeVar("S", bound=Service)


@dataclass
class Context:
    engine: Engine
    signed_in: User | None

    @classmethod
    async def of(cls, request: HTTPConnection) -> "Context":
        engine: Engine = request.state.engine
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return cls(engine, None)
        return cls(engine, await tenants.authenticate(engine.database, secret.strip()))

    @property
    def user(self) -> User:
        if self.signed_in is None:
            raise UnauthenticatedError("Send a valid token as `Authorization: Bearer TOKEN`.")
        return self.signed_in

    def use(self, service: type[S]) -> S:
        return service(self.engine, self.user)

    @cached_property
    def dossiers(self) -> DataLoader[Decision, Dossier]:
        # Keyed by object and not by ID, so that a later mutation in the request reads afresh.
        held: list[Decision] = []

        def identity(decision: Decision) -> int:
            held.append(decision)
            return id(decision)

        return DataLoader(self.use(DecisionService).dossiers, cache_key_fn=identity)


Info = strawberry.Info[Context, None]
