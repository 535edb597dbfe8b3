from urllib.parse import urlsplit
from uuid import uuid4

import pytest

from sie.storage import schema

EARLIER_DATA = """
INSERT INTO tenants (name) VALUES ('Fictional Ltd');
INSERT INTO users (email, name, role) VALUES ('a@example.com', 'A', 'admin');
INSERT INTO decisions (title, description, decision_type, scope, options, created_by)
SELECT 'Move?', '', 'general', '', '{}', id FROM users;
-- The clock steps back between the two entries.
INSERT INTO audit_trail (id, socratic_session_id, action, occurred_at, content_hash)
SELECT gen_random_uuid(), id, 'a', now() - n * interval '1 s', ''
FROM decisions, generate_series(1, 2) n;
INSERT INTO concept_links (term, document_id, passage_ids, weights)
SELECT 'kiln', gen_random_uuid(), array_agg(n), array_agg(n / 2.0) FROM generate_series(1, 300) n;
"""


@pytest.fixture
async def upgraded(settings, owner_sql):
    name, files = f"sie_test_{uuid4().hex}", sorted(schema.MIGRATIONS.glob("*.sql"))
    await owner_sql.execute(f"CREATE DATABASE {name}")
    try:
        url = urlsplit(settings.database_url)._replace(path=f"/{name}").geturl()
        async with schema.as_owner(url) as owner:
            await owner.execute(f"SET sie.tenant_id = '{uuid4()}'")
            scripts = [it.read_text() for it in files]
            for script in (*scripts[:2], EARLIER_DATA, *scripts[2:]):
                await owner.execute(script)
            yield owner
    finally:
        await owner_sql.execute(f"DROP DATABASE {name} WITH (FORCE)")


async def test_entries_from_before_the_feed_are_queued_for_it_in_order(upgraded):
    queued = await upgraded.fetch(
        "SELECT * FROM sealer_queue JOIN audit_trail ON id = entry_id ORDER BY arrival"
    )
    assert [it["sequence"] for it in queued] == [1, 2]


async def test_a_long_row_of_links_is_split_and_loses_none(upgraded):
    rows = await upgraded.fetch("SELECT passage_ids, weights FROM concept_links ORDER BY part")
    assert [len(ids) for ids, _ in rows] == [128, 128, 44]
    links = [link for row in rows for link in zip(*row, strict=True)]
    assert links == [(n, n / 2) for n in range(1, 301)]
