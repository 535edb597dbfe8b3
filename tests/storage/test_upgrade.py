from urllib.parse import urlsplit
from uuid import uuid4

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
"""


async def test_entries_from_before_the_feed_are_queued_for_it_in_order(settings, owner_sql):
    name, files = f"sie_test_{uuid4().hex}", sorted(schema.MIGRATIONS.glob("*.sql"))
    await owner_sql.execute(f"CREATE DATABASE {name}")
    try:
        url = urlsplit(settings.database_url)._replace(path=f"/{name}").geturl()
        async with schema.as_owner(url) as owner:
            await owner.execute(f"SET sie.tenant_id = '{uuid4()}'")
            scripts = [it.read_text() for it in files]
            for script in (*scripts[:2], EARLIER_DATA, *scripts[2:]):
                await owner.execute(script)
            queued = await owner.fetch(
                "SELECT * FROM sealer_queue JOIN audit_trail ON id = entry_id ORDER BY arrival"
            )
        assert [it["sequence"] for it in queued] == [1, 2]
    finally:
        await owner_sql.execute(f"DROP DATABASE {name} WITH (FORCE)")
