"""The ASGI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.routing import Mount, Route, WebSocketRoute

from sie.api import errors, headers, health, oidc, pages, sessions, uploads
from sie.api.view import View
from sie.services import background
from sie.services.engine import Engine
from sie.settings import Settings


def create_app(settings: Settings | None = None) -> Starlette:
    settings = settings or Settings()

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[dict[str, Engine]]:
        async with Engine.start(settings) as engine, background.running(engine):
            yield {"engine": engine}

    view = View()
    app = Starlette(
        routes=[
            Route("/graphql", view, methods=["GET", "POST"]),
            WebSocketRoute("/graphql", view),
            Route("/documents", uploads.upload_documents, methods=["POST"]),
            Route("/documents", pages.index),
            Route("/auth/options", sessions.options),
            Route("/auth/link", sessions.use_link, methods=["POST"]),
            Route("/auth/sign-out", sessions.sign_out, methods=["POST"]),
            *oidc.Flow(settings).routes(),
            Route("/healthz", health.alive),
            Route("/readyz", health.ready),
            Mount("/assets", pages.assets()),
            Route("/", pages.index),
        ],
        middleware=[Middleware(headers.safe), *_cors(settings), Middleware(errors.coded)],
        exception_handlers={HTTPException: errors.no_route},
        lifespan=lifespan,
    )
    app.router.default = pages.client
    return app


def _cors(settings: Settings) -> list[Middleware]:
    cors = Middleware(
        CORSMiddleware,
        allow_origins=settings.allowed_origins,
        allow_methods=["GET", "POST"],
        allow_headers=["*"],  # Apollo clients and tracers add their own.
        allow_credentials=True,
    )
    return [cors] if settings.allowed_origins else []
