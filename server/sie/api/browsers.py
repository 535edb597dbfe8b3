"""Cookies, and the checks that keep another site from using them."""

from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection
from starlette.responses import Response

from sie.errors import ForbiddenError
from sie.settings import Settings

CSRF_HEADER = "X-SIE-CSRF"


@dataclass(frozen=True)
class Cookie:
    stem: str
    same_site: Literal["strict", "lax"]

    def read(self, request: HTTPConnection) -> str | None:
        return request.cookies.get(self._name(request)) if "cookie" in request.headers else None

    def set(self, request: HTTPConnection, response: Response, value: str, seconds: int) -> None:
        response.set_cookie(
            self._name(request),
            value,
            max_age=seconds,
            secure=_is_secure(request),
            httponly=True,
            samesite=self.same_site,
        )

    def clear(self, request: HTTPConnection, response: Response) -> None:
        self.set(request, response, "", 0)

    def _name(self, request: HTTPConnection) -> str:
        # Browsers share cookies between a host's ports. The prefix stops a subdomain planting one.
        port = urlsplit(base_url(request)).netloc.rpartition(":")[2]
        prefix = "__Host-" if _is_secure(request) else ""
        return prefix + self.stem + (f"_{port}" if port.isascii() and port.isdecimal() else "")


SESSION = Cookie("sie_session", "strict")


def base_url(request: HTTPConnection) -> str:
    """Where people reach this server."""
    scheme = "https" if request.scope["scheme"] in ("https", "wss") else "http"
    return _settings(request).public_url or f"{scheme}://{request.url.netloc}"


def is_foreign(request: HTTPConnection) -> bool:
    """Browsers name the calling page on every POST and socket; other clients name none."""
    origin, settings = request.headers.get("origin"), _settings(request)
    if origin is None or origin == settings.public_url or origin in settings.allowed_origins:
        return False
    # A proxy may have ended TLS without saying so, which makes https safe to accept on http.
    schemes = ("https",) if _is_secure(request) else ("https", "http")
    return origin not in (f"{scheme}://{request.url.netloc}" for scheme in schemes)


def require_own_page(request: HTTPConnection) -> None:
    """A form cannot send the header, and another site's script cannot without CORS."""
    if is_foreign(request):
        raise ForbiddenError(
            "This page's origin may not call the server. See SIE_PUBLIC_URL and "
            "SIE_ALLOWED_ORIGINS."
        )
    if request.headers.get(CSRF_HEADER) != "1":
        raise ForbiddenError(f"A request that relies on the cookie must send `{CSRF_HEADER}: 1`.")


def _is_secure(request: HTTPConnection) -> bool:
    return base_url(request).startswith("https:")


def _settings(request: HTTPConnection) -> Settings:
    settings: Settings = request.state.engine.settings
    return settings
