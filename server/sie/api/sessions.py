"""The routes under /auth that start and end a browser's session."""

import orjson
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from sie.api import browsers, limits
from sie.errors import BadInputError
from sie.identity.model import SignIn
from sie.services import sign_in
from sie.services.engine import Engine


async def options(request: Request) -> Response:
    engine: Engine = request.state.engine
    return JSONResponse({"oidc": engine.settings.oidc_issuer is not None})


async def use_link(request: Request) -> Response:
    # Or another site could sign its visitor in to an account of its own choosing.
    browsers.require_own_page(request)
    secret = _secret(await limits.with_body_limit(request, limits.MAX_BODY_BYTES).body())
    session = await sign_in.with_link(request.state.engine, secret)
    return await begin(request, Response(status_code=204), session)


async def sign_out(request: Request) -> Response:
    browsers.require_own_page(request)
    await _end_current(request)
    response = Response(status_code=204)
    browsers.SESSION.clear(request, response)
    return response


async def begin(request: Request, response: Response, session: SignIn) -> Response:
    await _end_current(request)
    seconds = round(request.state.engine.settings.session_hours * 3600)
    browsers.SESSION.set(request, response, session.secret, seconds)
    return response


async def _end_current(request: Request) -> None:
    if secret := browsers.SESSION.read(request):
        await sign_in.sign_out(request.state.engine, secret)


def _secret(body: bytes) -> str:
    try:
        parsed = orjson.loads(body)
    except orjson.JSONDecodeError:
        parsed = None
    match parsed:
        case {"secret": str(secret)}:
            return secret
    raise BadInputError('The request must be JSON, as in {"secret": "..."}.')
