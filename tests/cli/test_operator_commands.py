import json
import socket
from uuid import uuid4

import asyncpg
import pytest

from sie.cli import preparing
from sie.cli.profile import Profile
from sie.embedded import servers
from sie.storage import schema
from tests.support.client import Client
from tests.support.samples import MEMO
from tests.support.server import serving


async def test_a_new_tenants_admin_can_sign_in_and_recover_a_lost_token(sie, server):
    made = await sie("tenant", "create", "Kilns (fictional)", "--admin-email", "A@x.test", "--json")
    made = json.loads(made.out)
    assert f"{made['tenantId']} Kilns (fictional)" in (await sie("tenant", "list")).out
    again = await sie("token", "create", made["tenantId"], "--email", "a@x.test")
    for token in (made["token"], again.out.split()[5]):
        me = await Client(server.http, token).query("{ me { id role } }")
        assert me == {"id": made["userId"], "role": "ADMIN"}
    assert "no active user" in (await sie("token", "create", uuid4(), "--email", "a@x.test")).status


async def test_db_url_prints_the_owners_url(sie, settings):
    assert (await sie("db", "url")).out == f"{settings.database_url}\n"


async def test_serve_names_a_port_that_is_taken(sie, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in (await sie("serve", "--port", taken.getsockname()[1])).status


async def test_a_start_indexes_anew_what_another_indexer_made(
    server, settings, admin, app_sql, tmp_path
):
    await admin.upload("memo.md", MEMO)
    decision = await admin.open_decision()
    before = [it["text"] for it in await admin.evidence(decision)]
    await app_sql.execute(
        """DELETE FROM passages;
           WITH old AS (DELETE FROM document_indexes RETURNING document_id)
           INSERT INTO document_indexes (document_id, indexer, passage_count)
           SELECT document_id, 'an older one', 1 FROM old"""
    )
    here = settings.model_copy(update={"data_dir": tmp_path})
    await server.call(preparing.prepare(here, Profile(), with_demo=False))
    assert [it["text"] for it in await admin.evidence(decision)] == before != []
    assert Profile.path(tmp_path).stat().st_mode & 0o077 == 0


@pytest.fixture
def cluster(tmp_path):
    """Like a hosted PostgreSQL: everyone but its superuser needs a password."""
    with servers.postgres(tmp_path / "hosted") as url:
        rules = "local all postgres trust\nlocal all all scram-sha-256\n"
        (tmp_path / "hosted/postgres/data/pg_hba.conf").write_text(rules)
        yield url


async def test_a_hosted_database_needs_no_superuser(sie, cluster, settings, monkeypatch):
    async def create_tenant_after(statement):
        async with schema.as_owner(cluster) as superuser:
            await superuser.execute(statement)
        return await sie("tenant", "create", "Kilns", "--admin-email", "a@x.test", "--json")

    url = cluster.replace("postgres@", "keeper:p%40ss%2F@")
    monkeypatch.setenv("SIE_DATABASE_URL", url)
    for step, still_missing in (
        ("CREATE ROLE keeper LOGIN; SELECT pg_reload_conf(), pg_sleep(0.1)", "Cannot connect"),
        ("ALTER ROLE keeper PASSWORD 'p@ss/'", "must own the database"),
        ("ALTER DATABASE sie OWNER TO keeper", "vector extension"),
        ("CREATE EXTENSION vector", "CREATEROLE"),
        ("ALTER ROLE keeper CREATEROLE; CREATE ROLE sie_app", "ADMIN option"),
    ):
        assert still_missing in (await create_tenant_after(step)).status
    made = json.loads((await create_tenant_after("GRANT sie_app TO keeper WITH ADMIN OPTION")).out)
    assert made["tenantId"] in (await sie("tenant", "list")).out

    async with schema.as_owner(url) as owner:
        app_url = await schema.server_url(owner, url)
        async with serving(settings.model_copy(update={"app_database_url": app_url})) as server:
            admin = Client(server.http, made["token"])
            await admin.answer_all(await admin.open_decision())
        assert await owner.fetch("TABLE human_judgments") == []
        with pytest.raises(asyncpg.InsufficientPrivilegeError, match="append-only"):
            await owner.execute("DELETE FROM human_judgments")
