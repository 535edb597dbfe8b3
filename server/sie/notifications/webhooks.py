"""Sending one webhook, signed as Standard Webhooks specifies."""

import base64
import hmac
import secrets
import socket
import time
from functools import cache
from ipaddress import ip_address

import anyio
import httpx

from sie.notifications.addresses import INTERNAL, is_public

_SECRET_PREFIX = "whsec_"
_TIMEOUT_SECONDS = 15

_tls = cache(httpx.create_ssl_context)


class UndeliveredError(Exception):
    """Its message is shown to the tenant's Admins."""


def new_secret() -> str:
    return _SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def signed_headers(secret: str, message_id: str, timestamp: int, body: bytes) -> dict[str, str]:
    key = base64.b64decode(secret.removeprefix(_SECRET_PREFIX))
    signature = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return {
        "webhook-id": message_id,
        "webhook-timestamp": str(timestamp),
        "webhook-signature": "v1," + base64.b64encode(signature).decode(),
    }


async def send(url: str, secret: str, message_id: str, body: bytes, allow_internal: bool) -> int:
    """The reply's status, which is a success. Redirects are not followed, nor the reply read."""
    target = httpx.URL(url)
    headers = signed_headers(secret, message_id, int(time.time()), body)
    headers |= {"content-type": "application/json", "host": target.netloc.decode()}
    try:
        with anyio.fail_after(_TIMEOUT_SECONDS):
            status = await _post(target, await _addresses(target, allow_internal), headers, body)
    except (httpx.TransportError, OSError) as fault:
        raise UndeliveredError(f"No reply ({type(fault).__name__}).") from None
    if not httpx.codes.is_success(status):
        raise UndeliveredError(f"HTTP {status}")
    return status


async def _addresses(target: httpx.URL, allow_internal: bool) -> list[str]:
    found = await anyio.getaddrinfo(target.raw_host, None, type=socket.SOCK_STREAM)
    addresses = list(dict.fromkeys(str(address[0]) for *_, address in found))
    if not (allow_internal or all(is_public(ip_address(address)) for address in addresses)):
        raise UndeliveredError(INTERNAL)
    return addresses


async def _post(
    target: httpx.URL, addresses: list[str], headers: dict[str, str], body: bytes
) -> int:
    """To the addresses that were checked, so that a second look-up cannot lead elsewhere."""
    name = {"sni_hostname": target.raw_host.decode()}
    async with httpx.AsyncClient(
        verify=_tls(), trust_env=False, timeout=_TIMEOUT_SECONDS
    ) as client:
        for address in addresses:
            pinned = target.copy_with(host=address)
            try:
                async with client.stream(
                    "POST", pinned, headers=headers, content=body, extensions=name
                ) as reply:
                    return reply.status_code
            except httpx.ConnectError:
                continue
    raise ConnectionError
