from datetime import date

from sie.decisions.model import Brief
from sie.evidence import store
from sie.evidence.model import Lane
from sie.services.drafting import DraftingService

KILN = Brief("Buy a second kiln to raise tile output", as_of=date(2030, 6, 1))
LIMIT = "The kiln can fire at most {} tiles a day, and that limits the output of the works."


async def hits(tenant, brief=KILN, limit=20):
    service = DraftingService(tenant.server.engine, tenant.founder)
    return (await tenant.server.call(service.evidence(brief, limit))).hits


def paths(found):
    return [hit.snippet.source.path for hit in found]


async def test_an_empty_tenant_has_no_evidence(tenant):
    assert await hits(tenant) == ()


async def test_the_first_seven_cover_every_lane(demo):
    found = await hits(demo, Brief("Switch to a PFAS-free coating", as_of=date(2027, 1, 1)), 7)
    assert {hit.snippet.lane for hit in found} == set(Lane)


async def test_a_short_list_is_the_start_of_a_longer_one(demo):
    brief = Brief("Add a second shift at Millbeck", as_of=date(2027, 1, 1))
    short, long = [[it.snippet.text for it in await hits(demo, brief, n)] for n in (5, 30)]
    assert short == long[:5]


async def test_nothing_written_after_the_decision_is_evidence(tenant, admin):
    await admin.upload("before.md", LIMIT.format(400), date="2030-06-01")
    await admin.upload("after.md", LIMIT.format(500), date="2030-06-02")
    await admin.upload("undated.md", "The kiln shed has room for a second kiln.")
    assert set(paths(await hits(tenant))) == {"before.md", "undated.md"}


async def test_age_and_type_never_exclude_a_passage(tenant, admin):
    await admin.upload("party.md", "The summer party is on the lawn.", date="2030-05-01")
    await admin.upload("old.md", "Our last new kiln cracked and we lost $50k.", date="2015-01-01")
    old, recent = await hits(tenant)
    assert old.snippet.source.path == "old.md"
    assert old.staleness > recent.staleness


async def test_a_superseded_edition_ranks_below_its_successor(tenant, admin):
    await admin.upload("a.md", LIMIT.format(400), title="Capacity", date="2030-04-01")
    await admin.upload("b.md", LIMIT.format(450), title="Capacity", date="2030-05-01")
    new, old = await hits(tenant)
    assert paths([new, old]) == ["b.md", "a.md"]
    assert old.staleness > 1 > new.staleness


async def test_the_index_agrees_with_exact_search_beside_another_tenant(
    tenant, other_tenant, monkeypatch
):
    crowd = "".join(f"# Kiln {n}\n\n{LIMIT.format(n) * 6}\n\n" for n in range(100, 140))
    await other_tenant.admin.upload("theirs.md", crowd)
    # They share no word with the decision, so only the search by meaning can find them.
    await tenant.admin.upload("oven.md", "Our furnace bakes ceramics slowly.")
    await tenant.admin.upload("party.md", "The summer picnic is on the lawn.")
    exact = paths(await hits(tenant))
    monkeypatch.setattr(store, "EXACT_SEARCH_LIMIT", 0)
    assert paths(await hits(tenant)) == exact == ["oven.md", "party.md"]


async def test_the_subject_that_a_decision_names_outranks_its_theme(tenant):
    budget = "We overspent the {0} budget by $20,000, so only $5,000 of it is left this year."
    for subject in ("travel", "catering", "training", "events", "stationery", "furniture"):
        await tenant.admin.upload(f"{subject}.md", budget.format(subject))
    await tenant.admin.upload("erp.md", "The ERP costs $9,000 because we must rent its servers.")

    found = await hits(tenant, Brief("Cut spending on the ERP to save money"))

    assert paths(found)[0] == "erp.md"


async def test_a_word_in_every_passage_of_a_long_document_is_linked_to_each(tenant, admin, app_sql):
    sections = (f"# Firing {n}\n\nThe kiln read {n:0400}." for n in range(300))
    await admin.upload("log.md", "\n\n".join(sections))
    linked = await app_sql.fetch(
        "SELECT unnest(passage_ids) FROM concept_links WHERE term = 'kiln'"
    )
    passages = await app_sql.fetch("SELECT id FROM passages ORDER BY id")
    counted = await app_sql.fetchval("SELECT passage_count FROM concepts WHERE term = 'kiln'")
    assert sorted(it for (it,) in linked) == [it for (it,) in passages]
    assert counted == len(passages) > 250
