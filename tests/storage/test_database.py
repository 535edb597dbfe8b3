import asyncio
import socket
from datetime import UTC, datetime
from types import SimpleNamespace
from uuid import uuid4

import asyncpg
import pytest
from pgqueuer.errors import RetryRequested
from tenacity import AsyncRetrying, retry_if_exception_type

from sie.errors import UnavailableError
from sie.storage import jobs, schema
from sie.storage.database import POOL_SIZE, Database
from sie.storage.traffic import Traffic
from tests.support.operations import Estate
from tests.support.server import eventually

SPECIFIED = {
    "socratic_questions": "id decision_id question_text category context_snippets generated_by "
    "created_at",
    "human_judgments": "id question_id user_id decision_id response_text impact_rating answered_at "
    "led_to_decision_change created_at",
    "problem_state_vectors": "id decision_id strategic_priorities acknowledged_tradeoffs "
    "unresolved_uncertainties human_justification vector_embedding created_at updated_at",
    "audit_trail": "socratic_session_id human_judgment_id problem_state_vector_id",
    "scenarios": "id title description template created_by created_at updated_at",
    "decision_scenarios": "id decision_id scenario_id is_selected trade_offs unresolved_questions "
    "perspectives financial_impact risk_score created_at",
    "tags": "id name category color created_at",
    "decision_tags": "decision_id tag_id tagged_by tagged_at",
    "socratic_question_tags": "question_id tag_id",
    "decision_collaborators": "decision_id user_id role added_by added_at",
    "decision_collaborator_preferences": "decision_id user_id notify_on_status_change "
    "notify_on_new_comment notify_on_scenario_added",
}
TENANT_TABLES = """
SELECT relname AS name, relrowsecurity AND relforcerowsecurity AS is_forced,
    ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid) AS columns
FROM pg_class c
WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace AND relname NOT LIKE 'pgqueuer%'
  AND relname NOT IN ('schema_migrations', 'server_login', 'audit_keys')
  AND relname NOT IN ('sealer_queue', 'signer_queue')
"""
ADD_TAG = "INSERT INTO tags (name) VALUES ('Urgent') RETURNING *"


@pytest.fixture
async def database(settings):
    async with Database.connect(settings.app_database_url) as connected:
        yield connected


async def test_every_specified_table_and_column_exists(owner_sql):
    found = {it["name"]: it["columns"] for it in await owner_sql.fetch(TENANT_TABLES)}
    for table, columns in SPECIFIED.items():
        assert set(columns.split()) <= set(found[table]), table


async def test_every_tenant_table_has_its_tenant_and_forced_row_level_security(owner_sql):
    tables = await owner_sql.fetch(TENANT_TABLES)
    assert [it["name"] for it in tables if not it["is_forced"]] == []
    assert [it["name"] for it in tables if "tenant_id" not in it["columns"]] == ["tenants"]


async def test_the_servers_role_reaches_no_row_of_another_tenant(other_tenant, app_sql):
    estate = await Estate.of(other_tenant)
    await other_tenant.admin.answer(estate.decision.questions[0])
    for table in [*(it["name"] for it in await app_sql.fetch(TENANT_TABLES)), "current_judgments"]:
        column = "id" if table == "tenants" else "tenant_id"
        assert not await app_sql.fetch(f"SELECT FROM {table} WHERE {column} = $1", other_tenant.id)
    with pytest.raises(asyncpg.InsufficientPrivilegeError, match="row-level security"):
        await app_sql.execute(
            "INSERT INTO tags (tenant_id, name) VALUES ($1, 'a')", other_tenant.id
        )
    with pytest.raises(asyncpg.InsufficientPrivilegeError):
        await app_sql.fetch("TABLE server_login")


@pytest.mark.parametrize("table", ["human_judgments", "judgment_events", "audit_trail"])
@pytest.mark.parametrize(
    "change", ["UPDATE {} SET id = id", "DELETE FROM {}", "TRUNCATE {} CASCADE"]
)
async def test_the_record_cannot_be_changed_even_by_the_owner(owner_sql, app_sql, table, change):
    with pytest.raises(asyncpg.InsufficientPrivilegeError):
        await app_sql.execute(change.format(table))
    # A cascade locks table after table, and may meet one of the server's jobs coming the other way.
    is_deadlock = retry_if_exception_type(asyncpg.DeadlockDetectedError)
    with pytest.raises(asyncpg.InsufficientPrivilegeError, match="append-only"):
        await AsyncRetrying(retry=is_deadlock)(owner_sql.execute, change.format(table))


@pytest.mark.parametrize("kind", ["reading", "writing"])
async def test_a_reused_connection_has_left_its_tenant(database, tenant, kind):
    seen = "SELECT pg_backend_pid(), count(*) FROM users"
    async with getattr(database, kind)(tenant.id) as tx:
        pid, count = await tx.connection.fetchrow(seen)
    await eventually(lambda: not database._endings)
    async with database.without_tenant() as connection:
        assert (count, *await connection.fetchrow(seen)) == (1, pid, 0)


@pytest.mark.parametrize("is_lost", [False, True], ids=["kept", "connection lost"])
async def test_a_finished_read_gives_its_connection_back(database, tenant, owner_sql, is_lost):
    endings = set()
    for _ in range(2 * POOL_SIZE):
        async with asyncio.timeout(30), database.reading(tenant.id) as tx:
            assert await tx.connection.fetchval("SELECT count(*) FROM users") == 1
            if is_lost:
                pid = tx.connection.get_server_pid()
                await owner_sql.execute("SELECT pg_terminate_backend($1)", pid)
        endings |= database._endings
    assert await asyncio.gather(*endings) == [None] * 2 * POOL_SIZE


@pytest.mark.parametrize("kind", ["reading", "writing", "examining"])
async def test_no_plan_is_compiled_whatever_the_server_says(database, tenant, kind):
    async with getattr(database, kind)(tenant.id) as tx:
        assert await tx.connection.fetchval("SHOW jit") == "off"


async def test_a_write_without_an_audit_entry_cannot_commit(database, tenant, app_sql):
    with pytest.raises(RuntimeError, match="No audit entry"):
        async with database.writing(tenant.id) as tx:
            await tx.write("tags", ADD_TAG)
    assert await app_sql.fetch("TABLE tags") == []


@pytest.mark.parametrize(
    "fault",
    [
        "SELECT pg_terminate_backend(pg_backend_pid())",
        "SELECT pg_cancel_backend(pg_backend_pid()), pg_sleep(60)",
    ],
    ids=["connection lost", "statement cancelled"],
)
async def test_a_database_fault_is_unavailable_and_the_next_request_works(
    database, tenant, fault, caplog
):
    with pytest.raises(UnavailableError):
        async with database.writing(tenant.id) as tx:
            await tx.connection.execute(fault)
    await database.check()
    assert "active transaction" not in caplog.text


async def test_a_database_from_a_newer_release_is_refused(owner_sql):
    await owner_sql.execute("INSERT INTO schema_migrations (name) VALUES ('9999_later')")
    try:
        with pytest.raises(UnavailableError, match="9999_later"):
            await schema.migrate(owner_sql)
    finally:
        await owner_sql.execute("DELETE FROM schema_migrations WHERE name = '9999_later'")


async def test_the_owner_may_not_serve_requests(settings):
    with pytest.raises(UnavailableError, match="SIE_APP_DATABASE_URL"):
        await schema.check_confined(settings.database_url)


@pytest.mark.parametrize(
    ("attempts", "outcome"), [(0, RetryRequested), (jobs.MAX_ATTEMPTS - 1, RuntimeError)]
)
async def test_a_failing_job_is_retried_then_dropped_without_its_message(attempts, outcome):
    async def handler(*_):
        raise ValueError("confidential")

    job = SimpleNamespace(
        payload=uuid4().bytes * 2,
        attempts=attempts,
        entrypoint="job",
        execute_after=datetime.now(UTC),
    )
    with pytest.raises(outcome) as raised:
        await jobs._with_backoff(handler, Traffic())(job)
    assert "confidential" not in repr(raised.value) + repr(vars(raised.value))


async def test_a_connection_that_has_just_broken_is_closed_quietly(settings):
    async with schema.as_owner(settings.database_url) as owner:
        owner._transport.get_extra_info("socket").shutdown(socket.SHUT_WR)
    assert owner.is_closed()
