from dataclasses import asdict, replace
from datetime import UTC, date, datetime
from uuid import uuid4

import pytest

from sie.decisions.model import Brief
from sie.questions import pipeline
from sie.questions.model import Category, Origin, Question
from sie.questions.unknowns import next_to_ask
from sie.services.drafting import DraftingService
from sie.text.markup import plain

DAY = date(2027, 1, 4)
PFAS = Brief(
    "How do we respond to the PFAS ban?",
    "Veldmark, our largest market, bans PFAS from 1 January 2028. We need to keep shipping "
    "200,000 coated parts a week and protect our margin.",
    "regulatory response",
    options=("Switch to Tessalyn coating", "Seek an exemption", "Withdraw from Veldmark"),
)
BROAD = Brief("Is this commercially justified?")


async def generate(tenant, brief, own=None):
    """Without the cache, so that every call runs the pipeline."""
    engine, brief = tenant.server.engine, replace(brief, as_of=DAY)
    service = DraftingService(engine, tenant.founder)
    evidence = await tenant.server.call(service.evidence(brief, pipeline.PASSAGES_READ))
    return pipeline.generate(brief, evidence, own or {}, engine.embedder)


def required(questions):
    return [draft for draft in questions.drafts if draft.required]


def proposed(questions):
    return {diagnostic.kind for diagnostic in questions.diagnostics}


async def test_five_questions_rest_on_five_facts_one_in_each_category(demo):
    five = required(await generate(demo, PFAS))
    assert sorted(it.category for it in five) == sorted(Category)
    assert len({it.premise for it in five}) == len({it.ask for it in five}) == 5
    for draft in five:
        snippet = draft.context_snippets[0]
        assert f"“{plain(snippet.text[slice(*snippet.quote_span)])}”" in draft.premise
        assert draft.premise.startswith(snippet.source.title)


async def test_a_ceiling_is_set_against_the_decisions_own_number(demo):
    first = required(await generate(demo, PFAS))[0]
    assert "never produced more than 130,000 parts a week" in first.premise
    assert "the other 70,000" in first.ask


async def test_the_same_input_gives_the_same_questions(demo):
    one, other = [await generate(demo, PFAS) for _ in range(2)]
    assert [it.text for it in one.drafts] == [it.text for it in other.drafts]
    assert one.diagnostics == other.diagnostics


async def test_every_candidate_has_a_reason(demo):
    diagnostics = (await generate(demo, PFAS)).diagnostics
    assert sum(it.selected for it in diagnostics) == 5 < len(diagnostics)
    assert all(it.reason for it in diagnostics)


@pytest.mark.parametrize(
    ("title", "kind", "shown"),
    [
        ("Add a second shift at Millbeck", "priced_precedent", "$410,000"),
        ("Add a second shift at Millbeck", "admitted_exclusion", "recruitment, training"),
        ("Add a second shift at Millbeck", "absent_voice", "works council"),
        ("Add a second shift at Millbeck", "measured_ceiling", "five operators"),
        ("Hire ten permanent operators", "standing_rule", "hiring is frozen"),
        ("Keep the laboratory engineers after the grant", "dated_cliff", "30 June 2027"),
        ("Change the coating material", "recurring_failure", "under-curing"),
        ("Run the curing oven hotter", "open_action", "no closure recorded"),
        ("Approve the budget for customer requalification", "conflicting_figures", "$2.1 million"),
        ("Defend our share of the Veldmark gasket market", "stale_figure", "31%"),
        ("Use the new coating in hot oil service", "recorded_doubt", "survive five years"),
        ("Spend margin to speed up deliveries", "competing_priorities", "on-time delivery"),
    ],
)
async def test_each_kind_of_finding_is_asked_about(demo, title, kind, shown):
    drafts = (await generate(demo, Brief(title))).drafts
    assert any(it.kind == kind and shown in it.text for it in drafts), [it.text for it in drafts]


async def test_a_subject_that_the_decision_leaves_out_is_asked_about(tenant, admin):
    await admin.upload(
        "works.md",
        "Every tile passes through the drying room before the kiln. The drying room holds at most "
        "300 tiles. More tile output means more work for the drying room.",
    )
    questions = await generate(tenant, Brief("Buy a second kiln to raise tile output"))
    assert any(it.kind == "gap" and "drying room" in it.ask for it in questions.diagnostics)


@pytest.mark.parametrize(
    ("names", "is_conflict"),
    [(("shop.md", "brochure.md"), True), (("prices-1.md", "prices-2.md"), False)],
)
async def test_two_figures_conflict_unless_one_edition_replaces_the_other(
    tenant, admin, names, is_conflict
):
    first, second = names
    await admin.upload(first, "The garden kiln sells for $3,200 in our shop.", date="2026-11-01")
    await admin.upload(second, "Our list price for a garden kiln is $3,350.", date="2026-12-01")
    questions = await generate(tenant, Brief("Change the price of the garden kiln"))
    assert ("conflicting_figures" in proposed(questions)) == is_conflict


async def test_a_cliff_that_has_passed_is_not_asked_about(tenant, admin):
    await admin.upload("grant.md", "The grant for the kiln project runs out on 30 June 2026.")
    questions = await generate(tenant, Brief("Extend the kiln project on the grant"))
    assert "dated_cliff" not in proposed(questions)


async def test_a_view_in_minutes_is_marked_as_one(tenant, admin):
    said = "We do not know whether the new glaze will survive frost."
    await admin.upload("minutes.md", said, title="Works meeting", date="2026-12-01")
    drafts = (await generate(tenant, Brief("Sell the new glaze for outdoor tiles"))).drafts
    premises = [it.premise for it in drafts if it.premise]
    assert premises == [f"Works meeting (1 Dec 2026), said in discussion: “{said}”"]


@pytest.mark.parametrize(
    "title", ["Pick a name for the office dog", "Redesign the staff choir's logo"]
)
async def test_irrelevant_documents_give_defaults_that_cite_nothing(demo, title):
    for draft in (await generate(demo, Brief(title))).drafts:
        assert (draft.generated_by, draft.premise) == (Origin.DEFAULT, None)
        assert draft.context_snippets == ()


async def test_a_tenants_own_default_replaces_the_built_in_one(tenant):
    ask = "Who at the quarry has been told?"
    questions = await generate(tenant, Brief("Buy a kiln"), {Category.PERSPECTIVES: ask})
    assert ask in [it.ask for it in required(questions)]


async def test_a_broad_decision_starts_at_who_has_the_problem(tenant):
    first = (await generate(tenant, BROAD)).drafts[0]
    assert (first.ask, first.kind) == ("Who experiences this problem?", "decomposition")


@pytest.fixture
async def questions(tenant):
    return [
        Question(**asdict(it), id=uuid4(), decision_id=uuid4(), created_at=datetime.now(UTC))
        for it in (await generate(tenant, BROAD)).drafts
    ]


def walk(questions, is_known):
    resolved, asked = {}, []
    while question := next_to_ask(questions, resolved):
        resolved[question.unknown] = is_known
        asked.append(question)
    return asked


def test_questions_come_after_what_they_rest_on(questions):
    asked = walk(questions, is_known=True)
    assert [it.required for it in asked] == [True] * 5 + [False] * (len(questions) - 5)
    order = [it.unknown for it in asked[:5]]
    for position, question in enumerate(asked[:5]):
        assert set(question.prerequisites).isdisjoint(order[position:])


def test_needing_more_data_holds_back_follow_ups_but_no_required_question(questions):
    assert len(questions) > 5
    assert walk(questions, is_known=False) == questions[:5]


async def test_a_plain_sentence_is_quoted_only_for_a_decision_on_its_own_subject(tenant, admin):
    said = "We divide the hosting cost among customers based on the usage of each one."
    await admin.upload("billing.md", said, title="Billing", date="2026-12-01")
    flat = Brief(
        "Offer a large customer one flat price",
        "They want a fixed yearly price with hosting included, whatever their usage.",
    )
    for brief, is_quoted in ((flat, True), (Brief("Hire two engineers"), False)):
        premises = [it.premise or "" for it in (await generate(tenant, brief)).drafts]
        assert any(said in it for it in premises) == is_quoted
