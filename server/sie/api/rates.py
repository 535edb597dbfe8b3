"""How often one caller may ask. Each worker counts for itself, so a check does no I/O."""

import ipaddress
import math
import time
from collections.abc import Callable, Hashable

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send

from sie.errors import RateLimitedError

_MINUTE = 60.0


class Allowances:
    """A caller may spend a minute's allowance at once, and earns it back evenly."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._whole_again_at: dict[Hashable, float] = {}
        self._next_sweep = 0.0

    def __len__(self) -> int:
        return len(self._whole_again_at)

    def spend(self, caller: Hashable, per_minute: int) -> None:
        now = self._clock()
        if now >= self._next_sweep:
            self._whole_again_at = {k: at for k, at in self._whole_again_at.items() if at > now}
            self._next_sweep = now + _MINUTE
        owed = max(self._whole_again_at.get(caller, now) - now, 0) + _MINUTE / per_minute
        if owed > _MINUTE:
            raise RateLimitedError(math.ceil(owed - _MINUTE))
        self._whole_again_at[caller] = now + owed


def count_request(request: HTTPConnection, secret: str | None) -> None:
    # Hashed, so that a huge false token is not kept.
    caller = hash(secret) if secret else _address(request)
    limit = request.state.engine.settings.requests_per_minute
    request.state.allowances.spend(("request", caller), limit)


def count_sign_in(request: HTTPConnection) -> None:
    limit = request.state.engine.settings.sign_ins_per_minute
    request.state.allowances.spend(("sign-in", _address(request)), limit)


def on_sign_in_routes(app: ASGIApp) -> ASGIApp:
    async def counted(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["path"].startswith("/auth/"):
            count_sign_in(HTTPConnection(scope))
        await app(scope, receive, send)

    return counted


def _address(request: HTTPConnection) -> str:
    host = request.client.host if request.client else ""
    try:
        address = ipaddress.IPv6Address(host)
    except ValueError:
        return host
    # One IPv6 subscriber has a whole /64 to choose from.
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
