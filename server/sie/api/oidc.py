"""The two routes of OpenID Connect. People arrive by navigation, so errors go to /sign-in."""

from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from sie.api import browsers, errors, sessions
from sie.errors import NotFoundError, UnauthenticatedError
from sie.identity.model import SignIn
from sie.identity.oidc import Attempt, Provider
from sie.services import sign_in
from sie.settings import Settings

_CALLBACK = "/auth/oidc/callback"
_ATTEMPT_SECONDS = 600
# Lax, since the browser comes back from the provider's site.
_ATTEMPT = browsers.Cookie("sie_oidc", "lax")


class Flow:
    def __init__(self, settings: Settings) -> None:
        self._provider = Provider(settings)
        self._tenant_id = settings.oidc_tenant_id

    def routes(self) -> list[Route]:
        return [Route("/auth/oidc/start", self._start), Route(_CALLBACK, self._finish)]

    async def _start(self, request: Request) -> Response:
        attempt = Attempt.new()
        try:
            if self._tenant_id is None:
                raise NotFoundError("Single sign-on is not set up. Ask an Admin for a link.")
            url = await self._provider.authorization_url(attempt, _callback_url(request))
        except Exception as fault:
            return _back_to_sign_in(request, fault)
        response = RedirectResponse(url, 303)
        _ATTEMPT.set(request, response, str(attempt), _ATTEMPT_SECONDS)
        return response

    async def _finish(self, request: Request) -> Response:
        try:
            session = await self._session(request)
            response = await sessions.begin(request, RedirectResponse("/", 303), session)
        except Exception as fault:
            response = _back_to_sign_in(request, fault)
        _ATTEMPT.clear(request, response)
        return response

    async def _session(self, request: Request) -> SignIn:
        attempt = Attempt.resume(_ATTEMPT.read(request), request.query_params.get("state"))
        code = request.query_params.get("code")
        if not code or self._tenant_id is None:
            raise UnauthenticatedError("The identity provider did not let you in.")
        email = await self._provider.verified_address(attempt, _callback_url(request), code)
        return await sign_in.with_verified_address(request.state.engine, self._tenant_id, email)


def _callback_url(request: Request) -> str:
    return browsers.base_url(request) + _CALLBACK


def _back_to_sign_in(request: Request, fault: Exception) -> Response:
    message = str(errors.public(fault, request.url.path))
    return RedirectResponse(f"/sign-in?error={quote(message)}", 303)
