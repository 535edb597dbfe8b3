"""What a model may and may not put before a reader."""

import asyncio
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sie.decisions.model import MAX_OPTIONS, Brief
from sie.llm.chat import items_in
from sie.questions import prompting
from sie.simplicity.grounding import invention
from sie.text import tokens
from tests.support.client import Decision
from tests.support.modelled import ASKS, ask, by_model, good, question
from tests.support.providers import Fails, Says
from tests.support.samples import PFAS

STOPPED = "the line stopped"
BAD = {
    "quotation is not": ("the line exploded", "Who restarts the line?", "F1"),
    "was not given": (STOPPED, "Who restarts the line?", "F99"),
    "a number": (STOPPED, "What covers the line for 9 weeks?"),
    "a date": (STOPPED, "Who restarts the line in october?"),
    "a name": (STOPPED, "Who at Acme restarts the line?"),
    "not one question": (STOPPED, "Keep a second line ready."),
    "steers": (STOPPED, "Wouldn't a second line be safer?"),
    "open-ended": (STOPPED, "How does this affect the line?"),
    "does not follow": (STOPPED, "Who books the party?"),
}


@pytest.mark.parametrize("reason", BAD)
async def test_a_bad_candidate_is_kept_only_as_a_diagnostic(admin, model, reason):
    await model(Says(lambda it: {"questions": [question(it, "failure-modes", *BAD[reason])]}))
    questions, run = await ask(admin)
    assert not by_model(questions)
    assert reason in run["rejections"][0]["reason"]
    query = "query ($id: ID!) { questionDiagnostics(decisionId: $id) { ask selected } }"
    diagnostics = await admin.query(query, id=questions[0]["decisionId"])
    assert {"ask": BAD[reason][1], "selected": False} in diagnostics


async def test_a_compound_question_is_split_and_the_rest_filled_from_findings(admin, model):
    compound = "Who restarts the line, and what does a stopped line cost per day?"
    await model(Says(lambda it: {"questions": [question(it, "failure-modes", STOPPED, compound)]}))
    questions, _ = await ask(admin)
    assert by_model(questions) == ["Who restarts the line?"]
    assert "evidence" in {it["generatedBy"] for it in questions}


async def test_with_no_documents_a_model_may_cite_the_decision(other_tenant, model):
    text = "Who at Tessalyn has seen your coating?"
    await model(
        Says(lambda it: {"questions": [question(it, "perspectives", "Switch to", text, "D")]})
    )
    questions, _ = await ask(other_tenant.admin)
    assert by_model(questions) == [text]
    assert not any(it["premise"] or it["contextSnippets"] for it in questions)


async def test_a_server_that_takes_no_schema_may_fence_its_json(admin, model):
    fenced = Says(lambda seen: f"Sure!\n```json\n{json.dumps(good(seen))}\n```")
    provider = await model(fenced, llm_json_schema=False)
    assert by_model((await ask(admin))[0]) == sorted(ASKS)
    assert provider.seen[0].schema is None


async def test_a_providers_own_key_never_goes_to_another_address(admin, model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "meant-for-openai")
    provider = await model(Says(good), llm_api_key=None)
    await ask(admin)
    assert provider.seen[0].key == "none"


async def test_equal_requests_cost_one_call_but_a_fallback_is_not_kept(admin, model):
    provider = await model(Fails(400), Says(good))
    assert not by_model((await ask(admin))[0])
    results = await asyncio.gather(*(ask(admin) for _ in range(4)))
    assert all(by_model(questions) == sorted(ASKS) for questions, _ in results)
    assert len(provider.seen) == 2
    assert sum(run["inputTokens"] for _, run in results) == 900


async def test_a_models_question_inherits_every_document_in_its_prompt(tenant, admin, model):
    secret = "# Coating costs\n\nChanging our coating supplier would cost $900,000 in penalties."
    await admin.upload("costs.md", secret, domain="finance")
    provider = await model(Says(good))
    questions, _ = await ask(admin)
    assert "900,000" in provider.seen[0].message
    decision = Decision(questions[0]["decisionId"], questions)
    planner = await admin.seat(decision, await tenant.add_user("PLANNER", ["supply"]))
    assert await planner.questions(decision) == []

    await planner.open_decision()
    assert "900,000" not in provider.seen[1].message


async def test_the_longest_decision_keeps_to_the_budgets(demo, model):
    provider = await model(Says(""), Fails(400))
    options = [f"Option {number}: {'PFAS 7,5 ' * 50}" for number in range(MAX_OPTIONS)]
    await demo.admin.open_decision(**PFAS)
    await demo.admin.open_decision(
        "PFAS ban " * 55, description=PFAS["description"] * 100, options=options, scope="é" * 500
    )
    assert len(provider.seen[0].data["findings"]) >= 7
    for seen in provider.seen:
        assert tokens.estimate(seen.instructions + seen.message) <= prompting.INPUT_TOKENS
        assert prompting.size(seen.data["findings"]) <= prompting.CONTEXT_TOKENS


@pytest.mark.parametrize(
    ("text", "invented"),
    [
        ("Who covers nine days of Quillmoor's delay?", None),
        ("What pays the $1,200 in March?", None),
        ("Who pays $1,200k?", "a number"),
        ("Who pays €1,200?", "a number"),
        ("Who hires twenty people?", "a number"),
        ("Acme's quote covers what?", "a name"),
        ("Who uses iOS?", "a name"),
        ("Who writes to a@b.org?", "an address"),
    ],
)
def test_what_counts_as_invented(text, invented):
    assert invention(text, "Quillmoor stopped for 9 days in March, costing $1200.") == invented


@given(st.text(), st.integers(0, 40))
def test_clipped_text_fits_its_budget(text, budget):
    assert tokens.estimate(tokens.clipped(text, budget)) <= budget + tokens.estimate("…")


_JSON = st.recursive(
    st.none() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["questions", "text"]), inner),
)


@given(_JSON, st.integers(0, 200))
def test_any_reply_gives_items_of_printable_text(reply, length):
    prompt = prompting.briefing(Brief("A kiln"), []).prompt
    for item in items_in(json.dumps({"questions": reply})[:length], prompt):
        assert item.keys() == prompt.fields.keys()
        assert all(value.isprintable() for value in item.values())
