"""OpenID Connect: the code flow with PKCE, which ends in a verified address."""

import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Self

import structlog

from sie.errors import UnauthenticatedError
from sie.settings import Settings

if TYPE_CHECKING:
    from authlib.integrations.starlette_client import StarletteOAuth2App

log = structlog.get_logger()


class Attempt(NamedTuple):
    """What the browser holds while it is away, so that any worker can take it back."""

    state: str
    nonce: str
    code_verifier: str

    @classmethod
    def new(cls) -> Self:
        return cls(*(secrets.token_urlsafe(32) for _ in cls._fields))

    @classmethod
    def resume(cls, held: str | None, state: str | None) -> Self:
        parts = (held or "").split(".")
        if len(parts) != len(cls._fields) or not all(parts) or parts[0] != state:
            raise UnauthenticatedError("That sign-in took too long or began elsewhere. Try again.")
        return cls(*parts)

    def __str__(self) -> str:
        return ".".join(self)


class Provider:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    async def authorization_url(self, attempt: Attempt, callback_url: str) -> str:
        with _faults_as("The identity provider cannot be reached. Try again shortly."):
            created = await self._client.create_authorization_url(callback_url, **attempt._asdict())
        return str(created["url"])

    async def verified_address(self, attempt: Attempt, callback_url: str, code: str) -> str:
        with _faults_as("The identity provider did not confirm who you are. Try again."):
            token = await self._client.fetch_access_token(
                callback_url, code=code, code_verifier=attempt.code_verifier
            )
            claims = await self._client.parse_id_token(token, attempt.nonce)
            if claims is None:
                raise ValueError("The provider sent no ID token.")
            if not {"email", "email_verified"} <= claims.keys():
                # Some providers keep these out of the ID token. Authlib matches the two subjects.
                claims = await self._client.userinfo(token={**token, "userinfo": claims})
        email = claims.get("email")
        if not isinstance(email, str) or claims.get("email_verified") not in (True, "true"):
            raise UnauthenticatedError("The identity provider has not verified your address.")
        # Beyond ASCII, lower() can turn one address into another: the kelvin sign becomes k.
        return email.lower() if email.isascii() else email

    @cached_property
    def _client(self) -> "StarletteOAuth2App":
        # Slow to import, and most servers never need it.
        from authlib.integrations.starlette_client import StarletteIntegration, StarletteOAuth2App

        issuer = str(self._settings.oidc_issuer).removesuffix("/")
        return StarletteOAuth2App(
            StarletteIntegration("oidc"),
            client_id=self._settings.oidc_client_id,
            client_secret=self._settings.oidc_client_secret,
            server_metadata_url=f"{issuer}/.well-known/openid-configuration",
            client_kwargs={"scope": "openid email", "code_challenge_method": "S256", "timeout": 10},
        )


@contextmanager
def _faults_as(message: str) -> Iterator[None]:
    try:
        yield
    except Exception as fault:  # A provider's odd reply surfaces as almost any type.
        # OAuth's code, such as invalid_client. The message could quote the provider's whole reply.
        code = re.sub(r"(?s)[^a-z_].*", "", str(getattr(fault, "error", "")))[:40]
        log.warning("oidc_failed", fault=type(fault).__name__, reason=code)
        raise UnauthenticatedError(message) from None
