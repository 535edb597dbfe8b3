"""Against a real model. Opt in with LIVE_LLM_URL, the base URL of a Chat Completions server.

Run with -s to read what it wrote, and what became of it.
"""

import os
from collections import Counter
from dataclasses import replace

import pytest

from sie.questions import checks, prompting
from sie.questions.model import Category
from sie.text import tokens
from tests.support.client import GENERATE, Decision
from tests.support.modelled import RUNS
from tests.support.samples import CATEGORIES, PFAS

pytestmark = pytest.mark.skipif("LIVE_LLM_URL" not in os.environ, reason="needs LIVE_LLM_URL")

DECISIONS = [
    PFAS,
    {
        "title": "Add a second shift at Millbeck",
        "description": "Orders are 15% above capacity. A second shift needs 20 operators by March.",
        "options": ["Add a permanent shift", "Use weekend overtime"],
    },
    {"title": "Override the MRP plan to expedite the Brantwick order"},
]
DIAGNOSTICS = "query ($id: ID!) { questionDiagnostics(decisionId: $id) { ask generatedBy reason } }"
# Only the five headings and the format: none of our rules on what makes a question good.
BARE = """You advise executives by the Socratic method. From the decision and context that follow,
write exactly 5 strategic questions, one for each of assumptions, perspectives, trade-offs,
failure-modes and second-order-effects. Give only questions, each with concrete data from the
context. Reply in JSON:
{"questions":[{"category":"assumptions","contextReference":"F2","quote":"words of finding F2",
"text":"the question"}, and four more]}"""


@pytest.fixture
async def live(plug, server, monkeypatch):
    monkeypatch.setattr(server.http, "timeout", 900)
    await plug(
        llm_model=f"openai:{os.environ.get('LIVE_LLM_NAME', 'local')}",
        llm_base_url=os.environ["LIVE_LLM_URL"],
        llm_json_schema=os.environ.get("LIVE_LLM_JSON_SCHEMA") != "false",
        llm_seconds=600,
        llm_scenario_seconds=600,
    )


@pytest.mark.parametrize("instructions", ["ours", "bare"])
async def test_no_rejected_candidate_reaches_a_user(demo, live, monkeypatch, instructions):
    prompts, briefing = [], prompting.briefing

    def noted(*arguments):
        made = briefing(*arguments)
        if instructions == "bare":
            made = replace(made, prompt=replace(made.prompt, instructions=BARE))
        prompts.append(made.prompt)
        return made

    monkeypatch.setattr(prompting, "briefing", noted)
    monkeypatch.setattr(prompting, "VERSION", instructions)
    totals = Counter()
    for decision in DECISIONS:
        questions = await demo.admin.query(GENERATE, input=decision | {"asOf": PFAS["asOf"]})
        (run,) = await demo.admin.query(RUNS, id=questions[0]["decisionId"])
        reasons = {it["reason"] for it in run["rejections"]}
        considered = await demo.admin.query(DIAGNOSTICS, id=questions[0]["decisionId"])
        written = [it for it in considered if it["generatedBy"] == "dynamic-llm"]
        estimate = tokens.estimate(prompts[-1].instructions + prompts[-1].data)
        print(f"\n{decision['title']}: {run['inputTokens']} tokens in ({estimate} estimated)")
        print(run["fault"], *(f"\n  {it['ask']}\n    {it['reason']}" for it in written))

        assert {it["category"] for it in questions} == CATEGORIES
        rejected = {it["ask"] for it in written if it["reason"] in reasons}
        assert rejected.isdisjoint(it["ask"] for it in questions)
        assert not any(
            checks.objection_to_ask(Category[it["category"]], it["ask"]) for it in questions
        )
        assert 0 < run["inputTokens"] <= 2000
        assert run["outputTokens"] <= 500
        shown = sum(it["generatedBy"] == "dynamic-llm" for it in questions)
        totals.update(proposed=run["proposed"], rejected=len(run["rejections"]), shown=shown)
    print(f"\nWith {instructions} instructions: {dict(totals)}")
    assert totals["proposed"]


async def test_scenarios_stay_neutral(demo, live, configure):
    configure(enable_dynamic_questions=False)
    questions = await demo.admin.query(GENERATE, input=PFAS)
    decision = Decision(questions[0]["decisionId"], questions)
    await demo.admin.answer_all(decision, "We would accept a lower margin to keep Veldmark.")
    configure(enable_dynamic_questions=True)
    assert len(await demo.admin.synthesise(decision)) == len(PFAS["options"])
    (run,) = await demo.admin.query(RUNS, id=decision.id)
    print(run)
    assert run["outputTokens"]
    assert (await demo.admin.read(decision, "synthesis { isNeutral }"))["synthesis"]["isNeutral"]
