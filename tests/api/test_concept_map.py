import re

from sie.services import concept_map
from tests.support.client import WITHDRAW
from tests.support.samples import MEMO

MAP = "{ conceptMap { reason clusters { name } nodes { concept } edges { weight } gaps { score } }}"


async def test_the_map_has_topics_and_is_the_same_each_time(demo):
    drawn = await demo.admin.query(MAP)
    assert all(drawn[part] for part in ("clusters", "nodes", "edges", "gaps"))
    assert await demo.admin.query(MAP) == drawn


async def test_the_map_draws_only_on_current_documents_that_the_caller_may_see(tenant, admin):
    memo = await admin.upload("memo.md", MEMO, domain="finance")
    insider = await tenant.add_user("PLANNER", ["finance"])
    outsider = await tenant.add_user("PLANNER", ["sales"])
    assert "coating" in str(await insider.query(MAP)).lower()
    assert (await outsider.query(MAP))["nodes"] == []
    assert (await (await tenant.add_user("VIEWER")).error(MAP)).code == "FORBIDDEN"
    await admin.query(WITHDRAW, id=memo["id"])
    empty = await admin.query(MAP)
    assert (empty["nodes"], bool(empty["reason"])) == ([], True)


async def test_a_large_library_is_sampled_evenly(admin, monkeypatch):
    for number in range(12):
        await admin.upload(f"{number:02}.md", MEMO.replace("Quillmoor", f"Firm{number}"))
    read, analyze = [], concept_map.analyze
    monkeypatch.setattr(concept_map, "MAX_PASSAGES", 4)
    monkeypatch.setattr(
        concept_map, "analyze", lambda texts, *more: read.extend(texts) or analyze(texts, *more)
    )
    await admin.query(MAP)
    assert re.findall(r"Firm(\d+)", "".join(read)) == ["0", "3", "6", "9"]


async def test_codes_repeated_down_a_table_are_not_topics(admin):
    await admin.upload("memo.md", MEMO)
    await admin.upload("sales.csv", "sku,region\n" + "widget,northern\n" * 200)

    concepts = {node["concept"].lower() for node in (await admin.query(MAP))["nodes"]}

    assert "coating" in concepts
    assert not concepts & {"widget", "northern"}
