import pytest

from sie.simplicity.answerability import FAMILIES
from sie.simplicity.assessment import assess
from sie.simplicity.decomposition import decompose
from sie.simplicity.neutrality import steering
from sie.simplicity.strategy import Strategy, investigation_strategy

CATEGORIES = {"assumptions", "perspectives", "trade-offs", "failure-modes", "second-order-effects"}
EXAMPLES = {
    "commercial": "Is this commercially justified?",
    "product": "Product validation",
    "value": "What is the customer value?",
    "readiness": "Are we ready?",
    "compliance": "Are we compliant?",
    "feasibility": "Is it technically feasible?",
    "strategy": "Strategic fit",
    "worth": "Is it worth it?",
}


def test_commercial_validation_establishes_the_problem_before_money() -> None:
    assert [part.ask for part in decompose("Is this commercially justified?")][:6] == [
        "Who experiences this problem?",
        "What happens when this problem is not resolved?",
        "How often does this problem happen?",
        "How do people deal with this problem today?",
        "Who has gone looking for help with this problem?",
        "How much do they spend on this problem today?",
    ]


@pytest.mark.parametrize("family", FAMILIES)
def test_every_family_asks_simple_neutral_questions_in_prerequisite_order(family: str) -> None:
    parts = decompose(EXAMPLES[family])
    assert {part.category for part in parts} == CATEGORIES
    earlier: set[str] = set()
    for part in parts:
        assert part.key.startswith(family)
        assert set(part.prerequisites) <= earlier
        assert assess(part.ask).acceptable
        assert not steering(part.ask)
        if part.category == "trade-offs":
            assert investigation_strategy(part.ask) is Strategy.CHOICE
        earlier.add(part.key)


@pytest.mark.parametrize(
    ("compound", "asks"),
    [
        ("What is the cost and who approves it?", "What is the cost? Who approves it?"),
        ("What are the cost and the timeline?", "What is the cost? What is the timeline?"),
        ("Who owns it? When is it due?", "Who owns it? When is it due?"),
        ("When and where does it ship?", "When does it ship? Where does it ship?"),
        (
            "Who is affected, how often, and at what cost?",
            "Who is affected? How often does that happen? What does that cost?",
        ),
        (
            "What are the cost and risks of the move?",
            "What is the cost of the move? What are the risks of the move?",
        ),
        (
            "What is the effect on staff and the cost of the move?",
            "What is the effect on staff? What is the cost of the move?",
        ),
        (
            "How will we reduce costs and keep staff?",
            "How will we reduce costs? How will we keep staff?",
        ),
        (
            "If it fails, who pays and who calls Dana?",
            "If it fails, who pays? If it fails, who calls Dana?",
        ),
        ("Which teams, systems and sites are affected?", ""),
    ],
)
def test_a_compound_gives_only_grammatical_single_questions(compound: str, asks: str) -> None:
    assert " ".join(part.ask for part in decompose(compound)) == asks


def test_a_piece_that_refers_back_waits_for_the_one_before() -> None:
    cost, approver = decompose("What is the cost and who approves it?")
    assert approver.prerequisites == (cost.key,)
    assert approver.category is None
    assert not decompose("What are the cost and the timeline?")[1].prerequisites


def test_a_container_inside_a_compound_is_opened_first() -> None:
    asks = [part.ask for part in decompose("Who pays, and is it commercially viable?")]
    assert (asks[0], asks[-1]) == ("Who experiences this problem?", "Who pays?")
