"""The ASGI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.responses import RedirectResponse
from starlette.routing import Route, WebSocketRoute

from sie.api import errors, health, uploads
from sie.api.view import View
from sie.services import background
from sie.services.engine import Engine
from sie.settings import Settings


def create_app(settings: Settings | None = None) -> Starlette:
    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[dict[str, Engine]]:
        async with Engine.start(settings or Settings()) as engine, background.running(engine):
            yield {"engine": engine}

    view = View()
    return Starlette(
        routes=[
            Route("/graphql", view, methods=["GET", "POST"]),
            WebSocketRoute("/graphql", view),
            Route("/documents", uploads.upload_documents, methods=["POST"]),
            Route("/healthz", health.alive),
            Route("/readyz", health.ready),
            Route("/", RedirectResponse("/graphql"), methods=["GET"]),
        ],
        middleware=[Middleware(errors.coded)],
        exception_handlers={HTTPException: errors.no_route},
        lifespan=lifespan,
    )
