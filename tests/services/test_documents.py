import asyncio
import os
import signal

import pytest

from sie.errors import BadInputError
from sie.services import preparation
from tests.support.client import DOCUMENT, RELABEL, WITHDRAW
from tests.support.samples import MEMO

REVISED = MEMO.replace("26 weeks", "31 weeks")
PAGE = """query ($after: String, $search: String, $all: Boolean! = false) {
    documents(first: 2, after: $after, search: $search, includeWithdrawn: $all) {
        edges { node { path } } pageInfo { hasNextPage endCursor } } }"""


def paths(page):
    return [edge["node"]["path"] for edge in page["edges"]]


async def test_loading_the_same_file_again_adds_nothing_even_in_a_race(admin, app_sql):
    results = await asyncio.gather(*(admin.upload("memo.md", MEMO) for _ in range(3)))
    results.append(await admin.upload("copy.md", MEMO, title="A copy"))
    assert sorted(it["status"] for it in results) == ["added", *["unchanged"] * 3]
    assert len({it["id"] for it in results}) == 1
    assert await app_sql.fetchval("SELECT count(*) FROM document_versions") == 1


@pytest.mark.parametrize("by", ["key", "document_id"])
async def test_a_new_version_is_the_evidence_but_past_questions_keep_the_old(admin, by):
    first = await admin.upload("memo.md", MEMO, key="feed", date="2024-04-01", severity="high")
    decision = await admin.open_decision()
    name = {"key": "feed", "document_id": first["id"]}[by]
    second = await admin.upload("new.md", REVISED, **{by: name})

    assert second == {"path": "new.md", "status": "replaced", "id": first["id"], "version": 2}
    now = await admin.query(DOCUMENT, id=first["id"])
    assert (now["text"], now["severity"]) == (REVISED, "high")
    assert now["date"] > "2024-04-01"
    assert (await admin.query(DOCUMENT, id=first["id"], version=1))["text"] == MEMO
    assert (await admin.error(DOCUMENT, id=first["id"], version=3)).code == "NOT_FOUND"
    evidence = str(await admin.evidence(decision))
    assert ("31 weeks" in evidence, "26 weeks" in evidence) == (True, False)
    assert await admin.questions(decision) == decision.questions


async def test_the_same_file_can_bring_labels_and_a_key_later(admin):
    first = await admin.upload("memo.md", MEMO)
    again = await admin.upload("memo.md", MEMO, key="feed", document_type="incident report")
    assert (again["status"], again["version"]) == ("relabelled", 1)
    assert (await admin.upload("memo.md", REVISED, key="feed"))["id"] == first["id"]
    assert (await admin.query(DOCUMENT, id=first["id"]))["documentType"] == "incident_report"


async def test_labels_are_corrected_kept_or_cleared_one_by_one(admin):
    memo = await admin.upload("memo.md", MEMO, date="2024-04-01", severity="low", domain="supply")
    changes = {"title": "Zephyr notes", "date": None, "domain": "  "}
    assert await admin.query(RELABEL, id=memo["id"], input=changes) == {
        "title": "Zephyr notes",
        "documentType": "other",
        "date": None,
        "severity": "low",
        "domain": None,
    }
    assert {it["source"] for it in await admin.evidence(await admin.open_decision())} == {
        "Zephyr notes"
    }
    for bad in ({"title": " "}, {"documentType": None}, {"date": "9999-12-31"}):
        assert (await admin.error(RELABEL, id=memo["id"], input=bad)).code == "BAD_USER_INPUT"


async def test_a_withdrawn_document_stays_readable_but_is_no_evidence(admin):
    memo = await admin.upload("memo.md", MEMO, key="feed")
    decision = await admin.open_decision()
    assert await admin.evidence(decision)
    await admin.query(WITHDRAW, id=memo["id"])

    assert await admin.evidence(decision) == []
    assert (await admin.query(DOCUMENT, id=memo["id"]))["text"] == MEMO
    assert paths(await admin.query(PAGE)) == []
    assert paths(await admin.query(PAGE, all=True)) == ["memo.md"]
    assert (await admin.error(WITHDRAW, id=memo["id"])).code == "CONFLICT"
    assert (await admin.upload("memo.md", MEMO, key="feed"))["status"] == "added"


async def test_as_of_ignores_only_what_was_written_later(admin):
    await admin.upload("memo.md", MEMO, date="2024-04-01")
    assert await admin.evidence(await admin.open_decision(asOf="2024-03-31")) == []
    assert await admin.evidence(await admin.open_decision(asOf="2024-04-01"))


@pytest.mark.parametrize("day", ["0001-01-01", "9999-12-31"])
async def test_a_file_that_states_an_absurd_date_breaks_nothing(admin, day):
    await admin.upload("memo.md", f"---\ndate: {day}\n---\n{MEMO}")
    await admin.upload("mail.eml", f"Date: 31 Dec {day[:4]} 12:00 +0000\n\n{REVISED}")
    cited = {it["metadata"]["path"] for it in await admin.evidence(await admin.open_decision())}
    assert cited == {"memo.md", "mail.eml"}


async def test_documents_are_paged_newest_first_and_searched(admin):
    for name in "abc":
        await admin.upload(f"{name}.txt", f"Note {name}")
    first = await admin.query(PAGE)
    rest = await admin.query(PAGE, after=first["pageInfo"]["endCursor"])
    assert (paths(first), paths(rest)) == (["c.txt", "b.txt"], ["a.txt"])
    assert [it["pageInfo"]["hasNextPage"] for it in (first, rest)] == [True, False]
    assert paths(await admin.query(PAGE, search="B.TXT")) == ["b.txt"]


@pytest.mark.parametrize("fault", [(os._exit, 1), (signal.pause,)], ids=["crash", "hang"])
async def test_a_worker_that_crashes_or_hangs_costs_only_its_file(server, admin, fault):
    with pytest.raises(BadInputError, match="crashed its reader, or took over 1 s"):
        await server.call(preparation.in_worker(1, *fault))
    assert (await admin.upload("memo.md", MEMO))["status"] == "added"


async def test_a_reindex_does_not_undo_a_title_given_meanwhile(
    server, tenant, app_sql, monkeypatch
):
    memo, index = await tenant.admin.upload("memo.md", MEMO), preparation.index
    overtaken = asyncio.Event()
    started, loop = asyncio.Event(), asyncio.get_running_loop()

    async def slow(content, title, embedder):
        if title == "Aardvark":
            loop.call_soon_threadsafe(started.set)
            await overtaken.wait()
        return await index(content, title, embedder)

    monkeypatch.setattr(preparation, "index", slow)
    first = asyncio.create_task(
        tenant.admin.query(RELABEL, id=memo["id"], input={"title": "Aardvark"})
    )
    await started.wait()
    await tenant.admin.query(RELABEL, id=memo["id"], input={"title": "Zebra"})
    server.loop.call_soon_threadsafe(overtaken.set)
    await first
    assert (await app_sql.fetchval("SELECT terms FROM passages")).startswith("zebra")
