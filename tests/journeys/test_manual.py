"""The examples in the manual work as they are printed."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def examples(page):
    return re.findall(r"```graphql\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


async def test_the_api_examples_lead_from_a_question_to_an_approval(demo):
    opening, answering, generating, approving = examples("api.md")

    questions = await demo.admin.query(opening)
    results = [await demo.admin.query(answering, questionId=it["questionId"]) for it in questions]
    decision_id = questions[0]["decisionId"]
    first, *_ = await demo.admin.query(generating, decisionId=decision_id)
    approved = await demo.admin.query(
        approving, decisionId=decision_id, scenarioId=first["scenarioId"]
    )

    assert [it["decision"]["gate"]["open"] for it in results] == [False] * 4 + [True]
    assert approved == {"status": "APPROVED", "selectedScenario": {"title": first["title"]}}


def test_every_link_in_the_manual_leads_somewhere():
    broken = [
        f"{page.name}: {target}"
        for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
        if not (page.parent / target).exists()
    ]

    assert broken == []
