import pytest

from sie.simplicity.strategy import Strategy, investigation_strategy


@pytest.mark.parametrize(
    ("ask", "strategy"),
    [
        ("Who experiences this problem?", Strategy.NAME),
        ("If the line stops, who tells the customers?", Strategy.NAME),
        ("Which supplier is late?", Strategy.NAME),
        ("Who owns “When to ship: May or June”?", Strategy.NAME),
        ("How many weeks late can this run be?", Strategy.NUMBER),
        ("What's the landed cost per kit?", Strategy.NUMBER),
        ("When the grant ends, how much is left?", Strategy.NUMBER),
        ("By when must the permit arrive?", Strategy.DATE),
        ("In which month does cash run out?", Strategy.DATE),
        ("Which gives way first: “Keep margin” or “Keep both plants”?", Strategy.CHOICE),
        ("Which does your plan use?", Strategy.CHOICE),
        ("Is the price fixed or variable?", Strategy.CHOICE),
        ("Has the board approved it?", Strategy.CONFIRMATION),
        ("Has anyone in Leeds or York objected?", Strategy.CONFIRMATION),
        ("What stops a third?", Strategy.DESCRIPTION),
        ("What is the reason for the price?", Strategy.DESCRIPTION),
        ("", Strategy.DESCRIPTION),
    ],
)
def test_the_strategy_is_the_shape_of_the_answer(ask: str, strategy: Strategy) -> None:
    assert investigation_strategy(ask) is strategy
