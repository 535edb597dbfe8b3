"""The connection that client commands make to a running server."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx

from sie.cli.profile import Profile
from sie.errors import BadInputError, UnauthenticatedError, UnavailableError
from sie.settings import LOOPBACK_HOSTS, Settings

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@contextmanager
def connected() -> Iterator[httpx.Client]:
    settings = Settings()
    profile = Profile.read(settings.data_dir)
    url = settings.url or profile.url
    try:
        is_loopback = httpx.URL(url).host in LOOPBACK_HOSTS
        # The local token is never sent to another machine.
        token = settings.token or (profile.token if is_loopback or url == profile.url else None)
        if not token:
            raise UnauthenticatedError("Start `sie serve` first, or set SIE_URL and SIE_TOKEN.")
        if not (token.isascii() and token.strip().isprintable()):
            raise UnauthenticatedError("SIE_TOKEN holds characters that no token has.")
        with httpx.Client(
            base_url=url,
            headers={"Authorization": f"Bearer {token.strip()}"},
            timeout=httpx.Timeout(None, connect=10),
            trust_env=not is_loopback,
        ) as client:
            yield client
    except (httpx.TransportError, httpx.InvalidURL) as fault:
        raise UnavailableError(f"No answer from {url} ({fault}). Is `sie serve` running?") from None


def reply(response: httpx.Response) -> Any:
    if "json" not in response.headers.get("content-type", ""):
        raise UnavailableError(f"{response.url} answered {response.status_code}, and not in JSON.")
    body = response.json()
    if errors := body.get("errors"):
        raise BadInputError(printable(errors[0]["message"]))
    return body


def printable(text: str) -> str:
    """Without the control characters by which a document could command a terminal."""
    return _CONTROL.sub("", text)
