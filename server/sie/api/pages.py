"""The web client and the playground, as web/ builds them into static/."""

from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from sie.errors import UnavailableError

STATIC = Path(__file__).parent / "static"

_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
_PLAYGROUND_POLICY = (
    f"{_POLICY}; style-src 'self' 'unsafe-inline'; font-src 'self' data:; worker-src 'self' blob:"
)


class _HashedFiles(StaticFiles):
    async def check_config(self) -> None:
        """A checkout has no folder until the client is built, and should answer 404."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
        return response


def assets() -> ASGIApp:
    """Only these are compressed: the size of a compressed reply can betray a secret in it."""
    return GZipMiddleware(_HashedFiles(directory=STATIC / "assets", check_dir=False), 500, 6)


async def client(scope: Scope, receive: Receive, send: Send) -> None:
    """Answers whatever no route did, since the client has routes of its own."""
    if scope["type"] != "http":
        await send({"type": "websocket.close"})
        return
    accepted = Request(scope).headers.get("accept", "")
    if scope["method"] not in ("GET", "HEAD") or "text/html" not in accepted:
        raise HTTPException(404)
    await index(Request(scope))(scope, receive, send)


def index(_: Request) -> Response:
    return _page("index.html", _POLICY)


def playground() -> Response:
    return _page("playground.html", _PLAYGROUND_POLICY)


def _page(name: str, policy: str) -> Response:
    try:
        html = (STATIC / name).read_bytes()
    except FileNotFoundError:
        raise UnavailableError("The web client is not built. Run scripts/build-client.") from None
    headers = {"Content-Security-Policy": policy, "Cross-Origin-Opener-Policy": "same-origin"}
    return HTMLResponse(html, headers=headers)
