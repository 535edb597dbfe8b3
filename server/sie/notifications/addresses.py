"""Which addresses a webhook may be sent to. Pure: the caller looks names up."""

import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

import httpx

from sie.errors import BadInputError
from sie.text import inputs

INTERNAL = "The address is internal. The operator can allow that with SIE_WEBHOOKS_ALLOW_INTERNAL."

_MAX_URL_CHARS = 2_000
_GLOBAL_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")
_LOCAL_SUFFIXES = (".localhost", ".local", ".internal", ".home.arpa")


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast
    # These forms carry an IPv4 address inside them, and reach it.
    if inner := address.ipv4_mapped or address.sixtofour:
        return is_public(inner)
    if address in _NAT64:
        return is_public(IPv4Address(address.packed[-4:]))
    return address in _GLOBAL_UNICAST and address.is_global


def checked_url(url: str, allow_internal: bool) -> str:
    url = inputs.required_text("url", url, _MAX_URL_CHARS)
    try:
        parts = httpx.URL(url)
    except (httpx.InvalidURL, ValueError):
        raise BadInputError("url is not a valid web address.") from None
    if parts.scheme not in ("http", "https") or not parts.host or (parts.port or 1) > 65535:
        raise BadInputError("url must be an http or https address.")
    if parts.userinfo:
        raise BadInputError("url must not hold a password. Deliveries are signed instead.")
    if not allow_internal and _is_plainly_internal(parts.host):
        raise BadInputError(INTERNAL)
    return url


def _is_plainly_internal(host: str) -> bool:
    with suppress(ValueError):
        return not is_public(ip_address(host))
    # Resolvers also read 2130706433 and 0x7f.1 as addresses.
    with suppress(OSError, ValueError):
        return not is_public(IPv4Address(socket.inet_aton(host)))
    name = host.rstrip(".")
    return "." not in name or name.endswith(_LOCAL_SUFFIXES)
