"""What a resolver is given: the caller's services, and loaders that live for one request."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import strawberry
from starlette.requests import HTTPConnection
from strawberry.dataloader import DataLoader

from sie.api import browsers, rates
from sie.errors import BadInputError, UnauthenticatedError
from sie.identity.model import User
from sie.services import sign_in, tenants
from sie.services.engine import Engine, Service

S = TypeVar("S", bound=Service)


K = TypeVar("K")
V = TypeVar("V")

_SIGN_IN = "Sign in, or send a valid token as `Authorization: Bearer TOKEN`."


@dataclass
class Context:
    engine: Engine
    request: HTTPConnection
    is_socket: bool = False
    signed_in: User | None = None
    connection_params: Mapping[str, object] = field(default_factory=dict)
    _is_counted: bool = False
    _loaders: dict[object, DataLoader[Any, Any]] = field(default_factory=dict)

    @classmethod
    async def of(cls, request: HTTPConnection) -> "Context":
        is_socket = request.scope["type"] == "websocket"
        context = cls(request.state.engine, request, is_socket)
        if not is_socket:
            context.signed_in = await context._authenticate()
        return context

    @property
    def user(self) -> User:
        # A socket outlives any one check of its token, so it carries only what signs in again.
        if self.is_socket:
            raise BadInputError("A WebSocket carries subscriptions only. Send this over HTTP.")
        if self.signed_in is None:
            raise UnauthenticatedError(_SIGN_IN)
        return self.signed_in

    async def sign_in(self) -> User:
        """Browsers cannot set a socket's headers, so the token may come with connection_init."""
        if user := await self._authenticate():
            return user
        raise UnauthenticatedError(_SIGN_IN)

    async def _authenticate(self) -> User | None:
        # A wrong token never falls back on the cookie, which may be someone else's.
        token = _bearer(self.connection_params) or _bearer(self.request.headers)
        session = browsers.SESSION.read(self.request) if token is None else None
        if session and not self.is_socket:  # A socket's origin was checked at its handshake.
            browsers.require_own_page(self.request)
        # A socket signs in again at every event, which is our doing and not the caller's.
        if not self._is_counted:
            rates.count_request(self.request, token or session)
            self._is_counted = True
        if token is not None:
            user = await tenants.authenticate(self.engine.database, token)
        elif session:
            user = await sign_in.session_user(self.engine, session)
        else:
            return None
        if user is None:
            rates.count_sign_in(self.request)
        return user

    def use(self, service: type[S]) -> S:
        return service(self.engine, self.user)

    def load(
        self, service: type[S], batch: Callable[[S, list[K]], Awaitable[Sequence[V]]], key: K
    ) -> Awaitable[V]:
        """One call of `batch` serves every key that the request asks for at this depth."""
        if batch not in self._loaders:
            self._loaders[batch] = DataLoader(partial(batch, self.use(service)), cache_key_fn=_Same)
        return self._loaders[batch].load(key)

    def release(self) -> None:
        """The executor is in a cycle, so all that was loaded would wait for the collector."""
        self._loaders.clear()


@dataclass(frozen=True, slots=True)
class _Same:
    """Keys by object and not by value, so that a later mutation in the request reads afresh."""

    held: object

    def __hash__(self) -> int:
        return id(self.held)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.held is self.held


def _bearer(headers: Mapping[str, object]) -> str | None:
    value = headers.get("authorization") or headers.get("Authorization")
    scheme, _, secret = str(value).partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


Info = strawberry.Info[Context, None]
