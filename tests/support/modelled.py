"""A fictional decision, and what a good model would write for it."""

from tests.support.client import GENERATE

REVIEW = """\
# Coating supplier review

Our only coating supplier, Quillmoor, missed 14 deliveries in March 2024 and the line stopped \
for 9 days. Qualifying a second coating supplier takes 26 weeks because each part must be tested.

The coating quote of $4.10 per part does not include freight or import duty. Customers \
complained that late coated parts stopped their own assembly lines. Our top priority is to keep \
coated parts on time for every customer.
"""
DECISION = {
    "title": "Should we change our coating supplier?",
    "options": ["Switch to Tessalyn", "Stay with Quillmoor"],
}
_GOOD = [
    ("assumptions", "does not include freight", "What is the price per part with freight added?"),
    ("perspectives", "Customers complained", "Which customers have been told about Tessalyn?"),
    ("trade-offs", "top priority", "Which comes first: parts on time or a cheaper coating?"),
    ("failure-modes", "missed 14 deliveries", "What covers the line if it stops for 9 days again?"),
    ("second-order-effects", "takes 26 weeks", "Who supplies the coating during those 26 weeks?"),
]
ASKS = [ask for *_, ask in _GOOD]
RUNS = """query ($id: ID) { modelRuns(decisionId: $id) {
    purpose model promptVersion inputTokens outputTokens attempts fault proposed
    rejections { reason } } }"""


def question(seen, category, quote, text, cites=None):
    reference = cites or seen.finding(quote)
    return {"category": category, "contextReference": reference, "quote": quote, "text": text}


def good(seen):
    return {"questions": [question(seen, *each) for each in _GOOD]}


async def ask(user, **more):
    """The five questions, and the run that is on their record."""
    questions = await user.query(GENERATE, input=DECISION | more)
    runs = await user.query(RUNS, id=questions[0]["decisionId"])
    return questions, runs[0] if runs else None


def by_model(questions):
    return sorted(it["ask"] for it in questions if it["generatedBy"] == "dynamic-llm")
