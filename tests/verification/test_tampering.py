"""A superuser changes the database, with its guards off, and covers the tracks as best they can."""

import json
from contextlib import asynccontextmanager

import pytest

from sie.audit import log, signing
from sie.proof import entries
from sie.proof.merkle import Frontier
from sie.proof.notes import ProofError
from sie.services import sealer
from sie.storage.database import Database
from sie.verification.rows import AUDITED
from tests.support.operations import EVERY, Estate

OURS = "tenant_id = current_tenant()"
ANSWER = f"(SELECT id FROM human_judgments WHERE {OURS} ORDER BY arrival LIMIT 1)"
ENTRY = f"(SELECT id FROM audit_trail WHERE human_judgment_id = {ANSWER})"
LAST = f"(SELECT max(position) FROM audit_positions WHERE {OURS})"
COPY = """INSERT INTO human_judgments (
    decision_id, question_id, user_id, response_text, needs_more_data
) SELECT decision_id, question_id, user_id, 'Forged', false FROM human_judgments"""
CUT = f"""
    DELETE FROM audit_trail WHERE id IN (
        SELECT entry_id FROM audit_positions WHERE {OURS} AND position = {LAST});
    DELETE FROM audit_tree WHERE {OURS} AND position = {LAST};
    DELETE FROM audit_positions WHERE {OURS} AND position = {LAST}"""

ROWS = {
    "an edited answer": f"UPDATE human_judgments SET response_text = 'No' WHERE id = {ANSWER}",
    "a backdated answer": f"UPDATE human_judgments SET answered_at = '2020-01-01' WHERE {OURS}",
    "an edited question": f"UPDATE socratic_questions SET ask = 'Who?' WHERE {OURS}",
    "an edited snippet": f"""UPDATE socratic_questions
        SET context_snippets = replace(context_snippets::text, '14', '4')::jsonb WHERE {OURS}""",
    "an edited scenario": f"UPDATE decision_scenarios SET trade_offs = '{{}}' WHERE {OURS}",
    "an edited seat": f"UPDATE decision_collaborators SET role = 'approver' WHERE {OURS}",
    "an edited role": f"UPDATE users SET role = 'admin' WHERE {OURS}",
    "an edited document": f"UPDATE document_versions SET text = 'All was well.' WHERE {OURS}",
    "a swapped token": f"""UPDATE api_tokens SET token_hash = sha256(token_hash)
        WHERE user_id IN (SELECT id FROM users WHERE {OURS} AND role <> 'admin')""",
    "a deleted answer": f"DELETE FROM human_judgments WHERE id = {ANSWER}",
    "a deleted reveal": f"DELETE FROM scenario_reveals WHERE {OURS}",
    "an inserted answer": f"{COPY} WHERE id = {ANSWER}",
}
OF_THE_TENANT = {"an edited role", "an edited document", "a swapped token"}
ENTRIES = {
    "a deleted entry": f"DELETE FROM audit_trail WHERE id = {ENTRY}",
    "an erased entry": f"UPDATE audit_trail SET content = NULL, salt = NULL WHERE id = {ENTRY}",
    "another actor": f"UPDATE audit_trail SET actor_id = NULL WHERE id = {ENTRY}",
    "a renumbered entry": f"UPDATE audit_trail SET sequence = 999 WHERE id = {ENTRY}",
    "an inserted entry": """INSERT INTO audit_trail (id, sequence, action, occurred_at,
        content_hash) VALUES (gen_random_uuid(), 999, 'user.updated', now(), '')""",
    "reordered entries": f"""
        UPDATE audit_positions SET position = position - 12 WHERE {OURS} AND position IN (5, 6);
        UPDATE audit_positions SET position = -position - 1 WHERE {OURS} AND position < 0""",
    "a cut-off tail": CUT,
    "no checkpoint": f"DELETE FROM audit_checkpoints WHERE {OURS}",
}


@pytest.fixture
async def superuser(settings, tenant, owner_sql):
    @asynccontextmanager
    async def unguarded():
        async with Database.connect(settings.database_url) as it, it.writing(tenant.id) as tx:
            await tx.connection.execute(
                """SET LOCAL session_replication_role = replica;
                   CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql
                       AS 'BEGIN RETURN NULL; END'"""
            )
            yield tx
            await tx.connection.execute(guard)

    guard = await owner_sql.fetchval("SELECT pg_get_functiondef('refuse_change'::regproc)")
    yield unguarded
    await owner_sql.execute("DELETE FROM signer_queue WHERE tenant = $1", tenant.id)


async def rebuild_tree(tx):
    await tx.connection.execute(f"DELETE FROM audit_tree WHERE {OURS}; SET LOCAL ROLE sie_app")
    tree = Frontier()
    for entry in await log.between(tx, 0, 10_000):
        hashes = tree.append(entries.leaf_hash_of(entry))
        sql = "INSERT INTO audit_tree (position, hashes) VALUES ($1, $2)"
        await tx.connection.execute(sql, tree.size, hashes)
    await tx.connection.execute("RESET ROLE")


async def assert_never_signed_again(record):
    tenant, vault = record.tenant, record.custody.vault
    before = vault.checkpoint(tenant.id)
    await tenant.add_user("VIEWER")
    with pytest.raises(ProofError):
        await tenant.server.call(sign_in_turn(record))
    assert vault.checkpoint(tenant.id) == before


async def sign_in_turn(record):
    custody, tenant_id = record.custody, record.tenant.id
    await sealer.seal(custody.database, tenant_id)
    async with custody.database.writing(tenant_id) as tx:
        await signing.sealing.wait_for_turn(tx)
        await signing.sign(tx, custody.vault.keyring(), custody.vault)


async def test_all_that_the_api_can_do_verifies(make_record, tenant):
    record, estate = await make_record(tenant), await Estate.of(tenant)
    assert set((await estate.outcomes(tenant.admin, EVERY)).values()) == {None}
    assert (await record.verify()).signed > 50
    assert await record.problem() is None


async def test_every_table_of_tenant_data_is_verified_or_derived(owner_sql):
    derived = {
        *("audit_trail", "audit_positions", "audit_tree", "audit_checkpoints"),
        *("document_indexes", "passages", "concepts", "concept_links", "cognee_copies"),
        *("notifications", "webhook_deliveries"),
    }
    tables = await owner_sql.fetch("SELECT relname FROM pg_class WHERE relrowsecurity")
    assert {it["relname"] for it in tables} == derived | set(AUDITED)


@pytest.mark.parametrize("name", [*ROWS, *ENTRIES])
async def test_tampering_is_caught_and_stops_the_signing(record, superuser, name):
    async with superuser() as tx:
        await tx.connection.execute((ROWS | ENTRIES)[name])
    if name in ROWS.keys() - OF_THE_TENANT:
        assert "The row" in await record.problem()
    with pytest.raises(ProofError):
        await record.verify()
    assert await record.problem()
    await assert_never_signed_again(record)


async def test_an_answer_rewritten_with_every_hash_is_named(record, superuser):
    async with superuser() as tx:
        entry = await tx.connection.fetchrow(f"SELECT * FROM audit_trail WHERE id = {ENTRY}")
        content = json.loads(json.dumps(entry["content"]).replace("Twelve weeks", "No"))
        await tx.connection.execute(ROWS["an edited answer"])
        await tx.connection.execute(
            "UPDATE audit_trail SET content = $2, content_hash = $3 WHERE id = $1",
            *(entry["id"], content, entries.content_hash(entry["salt"], content)),
        )
        await rebuild_tree(tx)
    await assert_never_signed_again(record)
    with pytest.raises(ProofError, match=f"Entry {entry['id']} .* is not what was signed"):
        await record.verify()

    record.custody.vault.folder.joinpath(f"{record.tenant.id}.leaves").unlink()
    with pytest.raises(ProofError, match="not the ones that were signed"):
        await record.verify()


async def test_a_tail_cut_back_to_an_older_checkpoint_is_caught(record, superuser):
    older = record.custody.vault.checkpoint(record.tenant.id)
    await record.receipt()
    await record.tenant.settled()
    async with superuser() as tx:
        await tx.connection.execute(CUT)
        await tx.connection.execute(f"UPDATE audit_checkpoints SET note = $1 WHERE {OURS}", older)
    with pytest.raises(ProofError, match="rolled back"):
        await record.verify()
    record.custody.vault.set_halt(record.tenant.id, None)
    await assert_never_signed_again(record)


async def test_signing_resumes_once_the_row_is_put_right(record, superuser):
    async with superuser() as tx:
        await tx.connection.execute(ROWS["an edited answer"])
    with pytest.raises(ProofError, match=r"of human_judgments differs from the log. Entry"):
        await record.verify()
    async with superuser() as tx:
        await tx.connection.execute(ROWS["an edited answer"].replace("No", "Twelve weeks"))
    await record.verify()
    assert await record.receipt()
