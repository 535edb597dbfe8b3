from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from sie.services.engine import Engine


async def alive(_: Request) -> Response:
    return JSONResponse({"status": "ok"})


async def ready(request: Request) -> Response:
    """Ready without Redis too, since only speed depends on it."""
    engine: Engine = request.state.engine
    await engine.database.check()
    redis = "ok" if await engine.cache.is_reachable() else "unreachable"
    return JSONResponse({"status": "ok", "database": "ok", "redis": redis})
