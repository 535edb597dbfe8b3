import asyncio
import hashlib
import json
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal
from uuid import UUID

import orjson
import rfc8785
from hypothesis import given, settings
from hypothesis import strategies as st

from sie.audit.content import as_json
from sie.proof.entries import canonical, content_hash
from sie.services.events import ACTIONS
from sie.storage.codec import dump
from tests.support.client import ROUTINE_MAY_SKIP
from tests.support.operations import MUTATIONS, Estate

RECORDS = """tenants users api_tokens documents document_versions decisions decision_collaborators
    question_sets socratic_questions default_questions human_judgments judgment_events
    problem_state_vectors decision_collaborator_preferences stances comments tags decision_tags
    socratic_question_tags scenarios decision_scenarios scenario_runs scenario_reveals approvals
    webhooks"""
JSONB_COLUMNS = """SELECT attname FROM pg_attribute
    WHERE attrelid = $1::text::regclass AND atttypid = 'jsonb'::regtype"""


async def checked_trail(sql):
    """The entries, once each hash is recomputed without the server's code."""
    entries, last = await sql.fetch("SELECT * FROM audit_trail ORDER BY sequence"), {}
    for it in entries:
        spelled = rfc8785.dumps(json.loads(it["content"]))
        assert hashlib.sha256(it["salt"] + spelled).digest() == it["content_hash"]
        assert it["sequence"] == last.get(it["stream_id"], 0) + 1
        last[it["stream_id"]] = it["sequence"]
    return entries


async def test_every_row_that_any_mutation_writes_is_in_a_hashed_entry(tenant, app_sql):
    estate = await Estate.of(tenant)
    assert await estate.outcomes(tenant.admin, MUTATIONS) == dict.fromkeys(MUTATIONS)
    await tenant.settled()
    written = [json.loads(it["content"])["written"] for it in await checked_trail(app_sql)]
    for table in RECORDS.split():
        audited = [row for entry in written for row in entry.get(table, ())]
        rows = await app_sql.fetch(f"TABLE {table}")
        assert rows, table
        jsonb = {it["attname"] for it in await app_sql.fetch(JSONB_COLUMNS, table)}
        for row in map(as_json, rows):
            # This connection leaves jsonb as text, so only the other columns are compared.
            assert any(
                all(row[name] == entry[name] for name in entry.keys() - jsonb) for entry in audited
            ), (table, row)


async def test_the_actions_that_webhooks_can_ask_for_are_those_that_are_written(
    tenant, admin, app_sql
):
    await admin.query(ROUTINE_MAY_SKIP)
    await admin.synthesise(await admin.open_decision("Weekly reorder of gloves"))
    await tenant.settled()
    estate = await Estate.of(tenant)
    await estate.outcomes(admin, MUTATIONS)
    for name in ("tagDecision", "tagQuestion"):
        await admin.query(estate.call(name).replace("tagId", "tagged: false, tagId"))
    await admin.query(estate.call("setLegalHold").replace("true", "false"))
    await tenant.settled()
    written = await app_sql.fetch("SELECT action FROM audit_trail WHERE stream_id <> tenant_id")
    # The tests of retention, the critic and outcomes bring these about.
    later = {"decision.purged", "question.added", "decision.review_due"}
    assert {it["action"] for it in written} == ACTIONS - later


async def test_concurrent_writers_leave_no_gap(tenant, admin, app_sql):
    decision, text = await admin.open_decision(), 'Zoë said "1e21" \\ 🙂\n\u2028'
    answers = [admin.answer(question, f"{text}.") for question in decision.questions * 4]
    results = await asyncio.gather(*answers, *(tenant.add_user("VIEWER") for _ in range(8)))
    entries = await checked_trail(app_sql)
    captured = [it for it in entries if it["human_judgment_id"]]
    assert {str(it["id"]) for it in captured} == set(results[:20])
    assert {(str(it["actor_id"]), it["response_text"]) for it in captured} == {
        (admin.id, f"{text}.")
    }
    assert sum(it["action"] == "user.created" for it in entries) == 8


def test_the_canonical_form_is_fixed():
    noon = datetime(2026, 1, 2, 13, tzinfo=timezone(timedelta(hours=1)))
    row = {"z": (UUID(int=1), Decimal("1.50"), b"\xff"), "a": [noon, date(2026, 1, 2), 1.0, None]}
    spelled = (
        b'salt{"a":["2026-01-02T12:00:00.000000+00:00","2026-01-02",1,null],'
        b'"z":["00000000-0000-0000-0000-000000000001","1.50","ff"]}'
    )
    assert content_hash(b"salt", as_json(row)) == hashlib.sha256(spelled).digest()


COLUMNS = st.one_of(
    *(st.none(), st.booleans(), st.text(), st.integers(-(2**31), 2**31), st.floats(-1e9, 1e9)),
    *(st.uuids(), st.binary(), st.dates(), st.datetimes(timezones=st.just(UTC))),
)


@given(st.dictionaries(st.text(), COLUMNS | st.lists(COLUMNS)))
def test_the_hash_survives_storage_in_any_order_and_depends_on_the_salt(row):
    content = as_json(row)
    stored = dict(reversed(orjson.loads(dump(content)).items()))
    assert content_hash(b"a", stored) == content_hash(b"a", content) != content_hash(b"b", content)


SCALARS = st.none() | st.booleans() | st.integers(1 - 2**53, 2**53 - 1) | st.text(max_size=5)
SCALARS |= st.floats(allow_nan=False, allow_infinity=False) | st.floats(-1e-3, 1e-3)
KEYS = st.text(max_size=3) | st.sampled_from(["\uffff", "\U0001f600", "\x7f"])


@settings(max_examples=1000)
@given(st.dictionaries(KEYS, SCALARS | st.lists(SCALARS, max_size=2), max_size=3))
def test_the_quick_canonical_form_is_the_rfcs(content):
    assert canonical(content) == rfc8785.dumps(content)
