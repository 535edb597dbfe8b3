"""The feed, subscriptions, mail, webhooks, lists and export."""

import asyncio
import csv
import io
import re
from email import message_from_bytes, policy
from types import SimpleNamespace
from uuid import UUID

import asyncpg
import pytest
from aiosmtpd.smtp import SMTP
from graphql import get_named_type, is_leaf_type
from markdown_it import MarkdownIt
from standardwebhooks import Webhook

from sie.api.schema import schema
from sie.audit import store as audit
from sie.services import decisions
from tests.support import client as api
from tests.support.samples import PFAS
from tests.support.server import eventually
from tests.support.sockets import subscribed

CHANGED = "subscription ($after: String) { decisionChanged(after: $after) { action cursor } }"
HOOK = 'mutation ($url: String!) { createWebhook(url: $url, actions: ["comment.added"]) {secret} }'
MUTE = """mutation ($id: ID!) {
    setNotificationPreferences(decisionId: $id, notifyOnNewComment: false) { id } }"""
PAGE = """query ($first: Int!) { decisions(first: $first) { edges { node {
    tags { name } collaborators { user { name } }
    questions { tags { name } judgments { revisions { userResponse } } } } } } }"""


async def test_the_feed_misses_nothing_under_concurrent_and_slow_writers(
    server, tenant, admin, app_sql
):
    busy, slow = await admin.open_decision(), await admin.open_decision()
    seen, cursor = [], None

    async def has_read(entry_ids):
        nonlocal cursor
        page = await admin.query(api.CHANGES, after=cursor, first=7)
        cursor = page["cursor"]
        seen.extend(it["id"] for it in page["changes"])
        return set(entry_ids) <= set(seen)

    held = server.engine.database.writing(tenant.id)
    tx = await server.call(held.__aenter__())
    try:
        late = await server.call(audit.record(tx, "comment.added", None, UUID(slow.id)))
        early = await asyncio.gather(*map(admin.answer, busy.questions * 4))
        await eventually(lambda: has_read(early))
    finally:
        await server.call(held.__aexit__(None, None, None))
    await tenant.settled()
    written = await app_sql.fetch("SELECT id::text FROM audit_trail WHERE stream_id <> tenant_id")
    await eventually(lambda: has_read(it["id"] for it in written))
    assert len(seen) == len(written)
    assert seen.index(str(late)) > max(map(seen.index, early))


async def test_a_subscription_resumes_at_its_cursor_and_ends_with_its_token(tenant, admin):
    decision, user = await admin.open_decision(), await tenant.add_user("AUDITOR")
    await admin.query(api.COMMENT, id=decision.id)
    async with subscribed(tenant, user, CHANGED, after="0") as live:
        _, second = await live.next(), await live.next()
    async with subscribed(tenant, user, CHANGED, after=second["cursor"]) as live:
        assert (await live.next())["action"] == "comment.added"
        (token,) = await user.query("{ tokens { id } }")
        await user.query("mutation ($id: ID!) { revokeToken(tokenId: $id) { id } }", **token)
        await admin.query(api.COMMENT, id=decision.id)
        assert (await live.errors())[0]["extensions"]["code"] == "UNAUTHENTICATED"


async def test_notifications_arrive_live_unless_muted(tenant, admin):
    decision = await admin.open_decision()
    user = await tenant.seat(decision, await tenant.add_user("PLANNER"))
    await user.query(MUTE, id=decision.id)
    await tenant.settled()
    async with subscribed(tenant, user, "subscription { notificationAdded { kind } }") as live:
        await admin.query(api.COMMENT, id=decision.id)
        await admin.query(api.DROP, id=decision.id)
        assert await live.next() == {"kind": "STATUS_CHANGE"}


async def test_a_notification_is_mailed_and_a_title_cannot_add_a_header(tenant, admin, configure):
    letters = []

    async def keep(_server, _session, envelope):
        letters.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def session():
        return SMTP(SimpleNamespace(handle_DATA=keep), hostname="localhost")

    async with await asyncio.get_running_loop().create_server(session, "127.0.0.1", 0) as smtp:
        configure(smtp_url=f"smtp://127.0.0.1:{smtp.sockets[0].getsockname()[1]}")
        decision = await admin.open_decision("Zoë’s line\nBcc: other@example.com")
        user = await tenant.seat(decision, await tenant.add_user("PLANNER"))
        await tenant.settled()
    (letter,) = letters
    assert (letter["To"], letter["Bcc"]) == ((await user.query("{ me { email } }"))["email"], None)
    assert letter["Subject"].startswith("Zoë’s line Bcc")


async def test_a_webhook_is_signed_and_retried_under_one_id(tenant, admin):
    posts = []

    async def receive(reader, writer):
        headers = dict(re.findall(r"(\S+): (.*)\r", (await reader.readuntil(b"\r\n\r\n")).decode()))
        posts.append((await reader.readexactly(int(headers["Content-Length"])), headers))
        writer.write(b"HTTP/1.1 %d X\r\n\r\n" % (503 if len(posts) == 1 else 204))
        writer.close()

    async with await asyncio.start_server(receive, "127.0.0.1", 0) as receiver:
        url = f"http://127.0.0.1:{receiver.sockets[0].getsockname()[1]}/hook"
        verifier = Webhook((await admin.query(HOOK, url=url))["secret"])
        await admin.query(api.COMMENT, id=(await admin.open_decision(externalRef="erp-1")).id)
        await tenant.settled()
    first, second = (verifier.verify(*post) for post in posts)
    assert first == second
    assert (first["type"], first["data"]["externalRef"]) == ("comment.added", "erp-1")
    assert len({headers["webhook-id"] for _, headers in posts}) == 1


async def test_a_page_of_fifty_takes_as_many_statements_as_a_page_of_one(
    tenant, admin, monkeypatch
):
    tag = await admin.query(api.SAVE_TAG, name="Q4")
    for _ in range(50):
        decision = await admin.open_decision()
        await admin.query(api.TAG, id=decision.id, tag=tag["id"])
        await admin.answer(decision.questions[0])
    await tenant.settled()
    statements = []
    for name in ("fetch", "fetchrow", "fetchval"):

        def counted(connection, sql, *arguments, run=getattr(asyncpg.Connection, name), **more):  # noqa: B008
            if not re.search("pgqueuer|_queue|pg_notify", sql):  # Those poll by themselves.
                statements.append(sql)
            return run(connection, sql, *arguments, **more)

        monkeypatch.setattr(asyncpg.Connection, name, counted)
    counts = []
    for first in (1, 50):
        statements.clear()
        assert len((await admin.query(PAGE, first=first))["edges"]) == first
        counts.append(len(statements))
    assert 0 < counts[0] == counts[1] <= 8


@pytest.mark.parametrize("text", ["=1+1", "# <b>Hi</b> [a](b) *x* `y`"])
async def test_exports_keep_a_users_text_as_text(admin, text):
    decision = await admin.open_decision(text, description=text)
    html = MarkdownIt().render(await admin.query(api.EXPORT, id=decision.id))
    assert f"<p>{text.replace('<', '&lt;').replace('>', '&gt;')}</p>" in html
    (row,) = csv.DictReader(io.StringIO(await admin.query("{ exportDecisions }")))
    assert row["title"] == ("'" + text if text[0] == "=" else text)


async def test_each_filter_narrows_the_list(tenant, admin):
    await admin.open_decision()
    wanted = await admin.open_decision("Move north?", decisionType="site_move", externalRef="e1")
    user = await tenant.seat(wanted, await tenant.add_user("PLANNER"))
    await admin.query(api.TAG, id=wanted.id, tag=(await admin.query(api.SAVE_TAG, name="Q4"))["id"])
    await admin.query(api.DROP, id=wanted.id)
    conditions = ('tag: "q4"', 'decisionType: "Site move"', 'externalRef: "e1"')
    conditions += (f'collaboratorId: "{user.id}"', 'awaitingMe: false, createdFrom: "2020-01-01"')
    for it in ("status: WITHDRAWN", 'search: "NORTH"', *(f"filter: {{{c}}}" for c in conditions)):
        found = await admin.query(f"{{ decisions({it}) {{ edges {{ node {{ id }} }} }} }}")
        assert found["edges"] == [{"node": {"id": wanted.id}}], it


async def test_awaited_decisions_are_paged_however_far_apart_they_lie(tenant, admin, monkeypatch):
    monkeypatch.setattr(decisions, "_LEAST_STEP", 1)
    reviewer, awaited = await tenant.add_user("EXECUTIVE"), []
    for number in range(8):
        decision = await admin.open_decision()
        await tenant.seat(decision, reviewer)
        if number in (0, 1, 7):
            awaited.insert(0, decision.id)
        else:
            await reviewer.answer_all(decision)
    query = """query ($after: String) {
        decisions(first: 2, after: $after, filter: {awaitingMe: true}) {
            edges { node { id } } pageInfo { hasNextPage endCursor } } }"""
    first = await reviewer.query(query)
    second = await reviewer.query(query, after=first["pageInfo"]["endCursor"])
    assert [it["node"]["id"] for it in (*first["edges"], *second["edges"])] == awaited
    assert [it["pageInfo"]["hasNextPage"] for it in (first, second)] == [True, False]


async def test_each_field_of_a_decision_can_be_asked_for_alone(demo):
    """What is loaded for a decision depends on the names in the query."""
    decision = await demo.admin.open_decision(**PFAS)
    for name, it in schema._schema.get_type("Decision").fields.items():
        inner = "" if is_leaf_type(get_named_type(it.type)) else "{ __typename }"
        assert name in await demo.admin.read(decision, f"{name} {inner}")
    read = await demo.admin.read(decision, "questions { cited: contextSnippets { text } }")
    expected = [[s["text"] for s in it["contextSnippets"]] for it in decision.questions]
    assert any(expected)
    assert [[s["text"] for s in it["cited"]] for it in read["questions"]] == expected
