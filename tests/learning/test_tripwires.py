import os

import pytest

from tests.support.client import DELETE, SUPERSEDE
from tests.support.samples import today
from tests.support.server import eventually

ASSUMED = "Quillmoor delivers coating within 6 weeks."
NEWS = "# Supplier notice\n\nQuillmoor now delivers coating in 14 weeks, after a fire at its plant."
PACKING = "Yes, the pump kit ships in two boxes."
PACKING_NEWS = "The pump kit now ships in a single box."
RULE = "# Hiring policy\n\nWe must not hire contractors for coating work. The canteen opens at 8."
OPEN = """{ challengedAssumptions { ask judgment { userResponse }
    tripwires { id cause premise ask isOpen owner { id } contextSnippets { text } } } }"""
REGISTER = "assumptions { tripwires { isOpen reaffirmation { note } } }"
REAFFIRM = (
    'mutation ($id: ID!) { reaffirmDecision(tripwireId: $id, note: "We hold stock.") { id } }'
)
NEXT = "query ($id: ID!) { nextQuestion(decisionId: $id) { id kind premise ask requiredResponse } }"


async def approve_assuming(admin, answer):
    decision = await admin.open_decision()
    await admin.answer(decision.question("ASSUMPTIONS"), answer)
    await admin.approve(decision)
    return decision


@pytest.fixture
async def approved(admin):
    return await approve_assuming(admin, ASSUMED)


async def alerts(tenant, user=None):
    await tenant.settled()
    found = await (user or tenant.admin).query(OPEN)
    return [alert for it in found for alert in it["tripwires"] if alert["isOpen"]]


async def test_a_new_document_raises_one_cited_question_for_the_owner(tenant, admin, approved):
    await admin.upload("notice.md", NEWS)
    await admin.upload("again.md", f"{NEWS} We are sorry.")
    (alert,) = await alerts(tenant)
    assert alert["premise"].endswith(
        ": “Quillmoor now delivers coating in 14 weeks, after a fire at its plant.”"
    )
    assert alert["ask"] == "With 14 weeks in place of your 6 weeks, does the decision still stand?"
    assert alert["owner"] == {"id": admin.id}
    assert [it["kind"] for it in await admin.inbox()].count("TRIPWIRE") == 1

    await admin.query(REAFFIRM, id=alert["id"])
    assert await admin.outcome(REAFFIRM, id=alert["id"]) == "CONFLICT"
    await admin.upload("reminder.md", "# Reminder\n\nQuillmoor delivers our coating in 14 weeks.")
    assert await alerts(tenant) == []
    await admin.upload("worse.md", NEWS.replace("14", "20"))
    assert len(await alerts(tenant)) == 1

    await admin.query(SUPERSEDE, id=approved.id, successor=(await admin.open_decision()).id)
    assert await alerts(tenant) == []
    (assumption,) = (await admin.read(approved, REGISTER))["assumptions"]
    assert [it["reaffirmation"] for it in assumption["tripwires"]] == [
        {"note": "We hold stock."},
        None,
    ]


async def test_a_row_is_quoted_with_its_header(tenant, admin, approved):
    table = "| Supplier | Lead time |\n| --- | --- |\n| Quillmoor delivers coating | 14 weeks |"
    await admin.upload("suppliers.md", f"# Suppliers\n\n{table}")
    (alert,) = await alerts(tenant)
    assert alert["premise"].endswith(
        ", in a table of Supplier | Lead time: “Quillmoor delivers coating | 14 weeks”"
    )


@pytest.mark.parametrize(
    ("news", "is_raised"),
    [
        (PACKING_NEWS, True),
        ("The pump kit ships in a single box.", True),
        ("The pump kit ships in two boxes, with a manual.", False),
        ("The pump kit now has a printed manual in each of its two boxes.", False),
        ("A single box is the cheapest way to ship a pump kit.", False),
        ("Should the pump kit now ship in a single box?", False),
    ],
)
async def test_a_change_that_no_rule_knows_is_weighed_by_the_model(tenant, admin, news, is_raised):
    await approve_assuming(admin, PACKING)
    await admin.upload("packing.md", f"# Packing\n\n{news}")
    quotes = [it["premise"].partition(": ")[2] for it in await alerts(tenant)]
    assert quotes == [f"“{news}”"] * is_raised


async def test_the_model_overrules_an_ending_that_bears_the_answer_out(tenant, admin, configure):
    await approve_assuming(admin, "The Larkspur dashboards keep running.")
    news = "We moved our dashboards from the deprecated server to Larkspur."
    await admin.upload("move.md", f"# Dashboards\n\n{news}")
    assert await alerts(tenant) == []
    configure(contradiction_model="off")
    await admin.upload("again.md", f"# Monitoring\n\n{news}")
    assert len(await alerts(tenant)) == 1


@pytest.mark.parametrize(
    ("answer", "news"),
    [
        (ASSUMED, "Quillmoor delivers coating in 5 weeks."),
        (ASSUMED, "If it had a fire, Quillmoor would deliver coating in 14 weeks."),
        (
            "The grant pays $50k for our travel.",
            "The grant pays for our travel, and for a $90k van.",
        ),
    ],
)
async def test_a_figure_that_leaves_the_answer_standing_raises_nothing(tenant, admin, answer, news):
    await approve_assuming(admin, answer)
    await admin.upload("note.md", f"# Note\n\n{news}")
    assert await alerts(tenant) == []


async def test_with_the_model_off_only_rules_raise_alerts(tenant, admin, approved, configure):
    configure(contradiction_model="off")
    await approve_assuming(admin, PACKING)
    await admin.upload("both.md", f"{NEWS}\n\n{PACKING_NEWS}")
    assert ["14 weeks" in it["ask"] for it in await alerts(tenant)] == [True]


async def test_a_missing_model_delays_only_its_own_alerts(
    tenant, admin, approved, configure, contradiction_model, tmp_path
):
    configure(contradiction_model=str(tmp_path / "absent"))
    await approve_assuming(admin, PACKING)
    await admin.upload("both.md", f"{NEWS}\n\n{PACKING_NEWS}", key="both")
    assert len(await eventually(lambda: admin.query(OPEN))) == 1
    # Nor is its news lost when the document is replaced meanwhile.
    await admin.upload("both.md", f"{NEWS}\n\n{PACKING_NEWS}\n\nIt rained.", key="both")
    configure(contradiction_model=str(contradiction_model))
    assert len(await alerts(tenant)) == 2


async def test_a_model_whose_worker_dies_delays_only_its_own_alerts(
    tenant, admin, approved, configure, monkeypatch, tmp_path
):
    os.mkfifo(tmp_path / "config.json")  # Reading it hangs, until the worker's alarm ends it.
    monkeypatch.setattr("sie.services.news._DOWNLOAD_SECONDS", 1)
    configure(contradiction_model=str(tmp_path))
    await admin.upload("notice.md", NEWS)
    assert len(await eventually(lambda: admin.query(OPEN))) == 1
    await tenant.settled()


async def test_old_agreeing_and_other_tenants_documents_raise_nothing(
    tenant, other_tenant, approved
):
    await tenant.admin.upload("old.md", NEWS, date="2019-01-01")
    await tenant.admin.upload("fine.md", NEWS.replace("14", "5"))
    await other_tenant.admin.upload("theirs.md", NEWS)
    await other_tenant.settled()
    assert await alerts(tenant) == []


@pytest.mark.parametrize("came_first", [True, False])
async def test_an_edit_is_news_though_the_document_keeps_its_old_date(tenant, admin, came_first):
    memo = "# Supplier memo\n\nDate: 4 March 2019\n\nQuillmoor delivers coating in 12 weeks."
    if came_first:
        await admin.upload("memo.md", memo, key="memo")
    await approve_assuming(admin, ASSUMED)
    await admin.upload("memo.md", memo, key="memo")
    await admin.upload("memo.md", f"{memo}\n\nIt rained.", key="memo")
    assert await alerts(tenant) == []
    await admin.upload("memo.md", memo.replace("12", "14"), key="memo")
    assert ["14 weeks" in it["ask"] for it in await alerts(tenant)] == [True]


async def test_an_alert_goes_only_to_someone_who_may_read_its_document(tenant, admin):
    decision = await admin.open_decision()
    planner = await admin.seat(decision, await tenant.add_user("PLANNER", ["supply"]))
    await planner.answer(decision.question("ASSUMPTIONS"), ASSUMED)
    await admin.approve(decision)
    await admin.upload("notice.md", NEWS, domain="finance")
    (alert,) = await alerts(tenant)
    assert alert["owner"] == {"id": admin.id}
    assert await alerts(tenant, planner) == []
    assert await planner.outcome(REAFFIRM, id=alert["id"]) == "NOT_FOUND"


async def test_a_datum_that_is_due_and_a_review_date_come_back(tenant, admin):
    decision = await admin.open_decision()
    owner = await admin.seat(decision, await tenant.add_user("EXECUTIVE"), "CONTRIBUTOR")
    awaiting = {"needsMoreData": True, "dataOwnerId": owner.id}
    await admin.answer(decision.questions[0], "", dataDue=today(), **awaiting)
    await admin.answer(decision.questions[1], "", dataDue="2999-01-01", **awaiting)
    await admin.approve(decision, reviewDate=today())
    (alert,) = await alerts(tenant)
    assert (alert["cause"], alert["owner"]) == ("DATUM_DUE", {"id": owner.id})
    assert [it["kind"] for it in await admin.inbox()].count("REVIEW_DUE") == 1


@pytest.mark.parametrize(
    ("document", "answer", "ask"),
    [
        (
            NEWS,
            ASSUMED,
            "Which figure does your plan use: this 14 weeks or the one in your answer?",
        ),
        (RULE, "We will hire contractors for the coating work.", "Who has confirmed"),
    ],
)
async def test_the_critic_offers_one_follow_up_to_the_author_alone(
    tenant, admin, document, answer, ask
):
    decision = await admin.open_decision("Should we repaint the car park?")
    reviewer = await admin.seat(decision, await tenant.add_user("EXECUTIVE"))
    await admin.upload("note.md", document)
    await reviewer.answer_all(decision, "Dana")
    await admin.answer_all(decision, "Dana")
    for _ in range(2):
        await admin.answer(decision.questions[0], answer)
        await tenant.settled()
    offered = await admin.query(NEXT, id=decision.id)
    assert (offered["kind"], offered["requiredResponse"]) == ("critic", False)
    assert offered["ask"].startswith(ask)
    assert await reviewer.query(NEXT, id=decision.id) is None
    assert await reviewer.outcome(DELETE, id=offered["id"]) == "NOT_FOUND"
    assert (await admin.read(decision, "gate { open }"))["gate"]["open"]
    await admin.answer(offered, "The document's")
    await tenant.settled()
    assert await admin.query(NEXT, id=decision.id) is None
