import pytest

from sie.decisions.model import Brief
from sie.questions import checks, defaults, slots
from sie.questions.model import Category
from sie.questions.patterns import ASKS, PATTERNS
from sie.simplicity.plain_language import in_plain_language

EXAMPLES = {
    **dict.fromkeys(["money", "amount", "first", "our_money"], "$40,000"),
    **dict.fromkeys(["share", "our_share"], "12%"),
    **dict.fromkeys(["duration", "age", "our_term"], "three years"),
    **dict.fromkeys(["need", "limit", "count", "our_count"], "400 tiles a day"),
    **dict.fromkeys(["date", "since"], "June 2031"),
    "second": "$45,000",
    "shortfall": "150",
    "options": "three",
    "excluded": "freight, duty and tax",
    "whether": "the glaze will survive frost",
    "group": "small retailers",
    "goal": "Keep both sites open",
    "rival_goal": "Keep margin above 30%",
    "subject": "drying room",
}
OPTIONS = [{}, {"option": "“Buy a second kiln and hire two potters”"}]


@pytest.mark.parametrize("option", OPTIONS)
def test_every_ask_passes_the_checks(option):
    asks = [(it.category, it.text) for it in PATTERNS]
    asks += [ask for key in defaults.BUILT_IN for ask in defaults.built_in(key).items()]
    objections = {
        text: checks.objection_to_ask(category, in_plain_language(filled))
        for category, text in asks
        if (filled := slots.fill(text, EXAMPLES | option))
    }
    assert {text: why for text, why in objections.items() if why} == {}


def test_every_theme_has_an_ask_in_every_category():
    assert all(categories.keys() == set(Category) for categories in ASKS.values())


def test_every_ask_demands_something_of_its_premise():
    assert all(it.kinds if it.theme == "general" else it.like for it in PATTERNS)


def test_the_compound_example_is_rejected():
    assert checks.objection_to_ask(
        Category.ASSUMPTIONS,
        "Have you measured the current financial or operational cost to users who lack justified "
        "confidence, and what baseline budget do they currently allocate for comparable "
        "decision-support methods?",
    )


def test_a_trade_off_must_offer_a_choice():
    assert checks.objection_to_ask(Category.TRADE_OFFS, "What would you give up?")


def test_advice_in_disguise_is_rejected():
    assert checks.objection_to_ask(Category.ASSUMPTIONS, "Have you considered delaying?")


def test_spellings_of_a_type_share_their_defaults():
    assert defaults.type_key("S&OP") == defaults.type_key("sop") == "sales_and_operations_planning"


def test_an_ask_names_an_option_that_changes_something():
    brief = Brief("The kiln", options=("Keep the old kiln", "Buy a second kiln"))
    assert slots.of_decision(brief)["option"] == "“Buy a second kiln”"


@pytest.mark.parametrize(
    ("title", "option"),
    [
        ("Renew the clay contract for five years", "Renew for five years"),
        ("Renew for five years, or go to tender?", "Go to tender"),
    ],
)
def test_the_option_at_stake_is_the_one_that_the_title_puts_forward(title, option):
    brief = Brief(title, options=("Renew for one year", "Renew for five years", "Go to tender"))
    assert slots.of_decision(brief)["option"] == f"“{option}”"


@pytest.mark.parametrize("assent", ["Yes", "Approve", "Go ahead."])
def test_an_option_that_only_assents_is_not_named(assent):
    ours = slots.of_decision(Brief("Buy a second kiln", options=(assent, "No")))
    assert slots.fill("{if} who fires it?", ours) == "If you go ahead, who fires it?"
