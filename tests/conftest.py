"""One real server for the run, and a fresh tenant for each test."""

from contextlib import AsyncExitStack

import asyncpg
import pytest
from hypothesis import is_hypothesis_test
from hypothesis import settings as hypothesis_settings

from sie.demo import loading
from sie.llm.chat import Chat
from sie.llm.cognee import Cognee
from sie.llm.contradictions import Referee
from sie.services.documents import DocumentService
from sie.storage import schema
from tests.support.server import backends, serving
from tests.support.tenant import Tenant

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    # Properties run before the server starts. Its job queue draws on the global `random`,
    # which Hypothesis would take for a fault in a strategy.
    items.sort(key=lambda item: not is_hypothesis_test(item.obj))


@pytest.fixture(scope="session")
async def settings(tmp_path_factory):
    async with backends(tmp_path_factory.mktemp("data")) as ready:
        yield ready


@pytest.fixture(scope="session")
def contradiction_model(settings):
    """Fetched first, or a slow download would time out whichever test needed it."""
    return Referee.of(settings).folder()


@pytest.fixture(scope="session")
async def server(settings, contradiction_model):
    async with serving(settings) as running:
        yield running


@pytest.fixture
def configure(server, monkeypatch):
    """Change the running server's settings, for one test."""

    def change(**settings):
        changed = server.engine.settings.model_copy(update=settings)
        monkeypatch.setitem(vars(server.engine), "settings", changed)

    return change


@pytest.fixture
async def plug(server, configure, monkeypatch):
    """Give the running server a model or a Cognee, for one test."""
    stack = AsyncExitStack()

    async def plug_in(**settings):
        configure(**settings)
        for name, kind in (("chat", Chat), ("cognee", Cognee)):
            opened = kind.connect(server.engine.settings, server.engine.cache)
            adapter = await server.call(stack.enter_async_context(opened))
            monkeypatch.setitem(vars(server.engine), name, adapter)

    yield plug_in
    await server.call(stack.aclose())


@pytest.fixture
async def tenant(server):
    return await Tenant.create(server)


@pytest.fixture
async def other_tenant(server):
    return await Tenant.create(server)


@pytest.fixture
def admin(tenant):
    return tenant.admin


@pytest.fixture(scope="session")
async def demo(server):
    """Shared: open decisions in it, but leave its documents as they are."""
    tenant = await Tenant.create(server)
    await server.call(loading.load(DocumentService(server.engine, tenant.founder)))
    return tenant


@pytest.fixture
async def owner_sql(settings):
    """As the database's owner. The embedded one is a superuser, and sees every tenant."""
    async with schema.as_owner(settings.database_url) as connection:
        yield connection


@pytest.fixture
async def app_sql(settings, tenant):
    """As the server's own role, inside `tenant`."""
    inside = {"sie.tenant_id": str(tenant.id)}
    connection = await asyncpg.connect(settings.app_database_url, server_settings=inside)
    yield connection
    await connection.close()
