"""The headers that every reply carries, unless its route has set its own."""

from starlette.types import ASGIApp, Message, Receive, Scope, Send

_DEFAULTS = {
    b"cache-control": b"no-store",
    b"content-security-policy": b"default-src 'self'; frame-ancestors 'none'",
    b"referrer-policy": b"same-origin",
    b"x-content-type-options": b"nosniff",
    b"x-frame-options": b"DENY",
}


def safe(app: ASGIApp) -> ASGIApp:
    async def with_defaults(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_defaults(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = dict(message["headers"])
                missing = (header for header in _DEFAULTS.items() if header[0] not in own)
                message["headers"] = [*message["headers"], *missing]
            await send(message)

        await app(scope, receive, send_with_defaults)

    return with_defaults
