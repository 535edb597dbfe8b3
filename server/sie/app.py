"""The ASGI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import structlog
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.routing import Mount, Route, WebSocketRoute

from sie.api import errors, headers, health, observing, oidc, pages, rates, sessions, uploads
from sie.api.view import View
from sie.observability import logs, telemetry
from sie.services import background
from sie.services.engine import Engine
from sie.settings import Settings

log = structlog.get_logger()


def create_app(settings: Settings | None = None) -> Starlette:
    settings = settings or Settings()

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[dict[str, object]]:
        try:
            with telemetry.exporting():
                async with Engine.start(settings) as engine, background.running(engine):
                    log.info("worker_started")
                    yield {"engine": engine, "allowances": rates.Allowances()}
        except Exception as fault:
            log.error("worker_failed", **logs.described(fault))
            raise
        log.info("worker_stopped")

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
        middleware=[
            *_observers(settings),
            Middleware(headers.safe),
            *_cors(settings),
            Middleware(errors.coded),
            Middleware(rates.on_sign_in_routes),
        ],
        exception_handlers={HTTPException: errors.no_route},
        lifespan=lifespan,
    )
    app.router.default = pages.client
    return app


def _observers(settings: Settings) -> list[Middleware]:
    is_observed = settings.log_level == "info" or telemetry.wanted_signals()
    return [Middleware(observing.requests)] if is_observed else []


def _cors(settings: Settings) -> list[Middleware]:
    cors = Middleware(
        CORSMiddleware,
        allow_origins=settings.allowed_origins,
        allow_methods=["GET", "POST"],
        allow_headers=["*"],  # Apollo clients and tracers add their own.
        expose_headers=["Retry-After"],
        allow_credentials=True,
    )
    return [cors] if settings.allowed_origins else []
