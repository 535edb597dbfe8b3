from datetime import UTC, date, datetime
from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sie.decisions.model import Brief
from sie.identity.model import TenantRole, User
from sie.judgments.model import Judgment
from sie.questions.model import Category, Origin, Question
from sie.scenarios import courses, presentation
from sie.scenarios.model import WORDING, Content, Statement
from sie.scenarios.neutrality import MAX_DETAIL_RATIO, neutralised
from sie.scenarios.synthesis import synthesise
from sie.simplicity.neutrality import steering

NOW = datetime(2027, 1, 4, tzinfo=UTC)
DANA = User(uuid4(), uuid4(), "dana@example.com", "Dana (fictional)", TenantRole.PLANNER, (), True)
MOVE = Brief(
    "Where do we make the pumps?",
    "The lease ends in June.",
    options=("Move production to Leeds", "Outsource assembly", "Renew the lease"),
)


def exchange(text, **details):
    question = Question(
        id=uuid4(),
        decision_id=uuid4(),
        created_at=NOW,
        unknown="default:assumptions",
        prerequisites=(),
        category=Category.ASSUMPTIONS,
        premise=None,
        ask="What would change?",
        context_snippets=(),
        document_ids=(),
        generated_by=Origin.DEFAULT,
        kind="default",
        pattern="",
        required=True,
    )
    ids = (uuid4(), question.decision_id, question.id)
    return question, Judgment(*ids, DANA, text, bool(details), NOW, **details)


def scenarios(brief, *exchanges):
    made = synthesise(brief, dict.fromkeys(courses.of(brief), ()), exchanges, ())
    return {content.title: content for content in made.values()}


def texts(statements):
    return [statement.text for statement in statements]


@pytest.mark.parametrize(
    ("options", "titles"),
    [
        ((), ["Proceed", "Run a trial first", "Wait for the open data"]),
        (("Sign it",), ["Sign it", "Run a trial first", "Wait for the open data"]),
        (("Sign it (recommended)", "Decline"), ["Sign it", "Decline"]),
    ],
)
def test_there_are_always_two_or_more_and_none_is_endorsed(options, titles):
    assert list(scenarios(Brief("A contract", options=options))) == titles


def test_what_a_person_says_of_one_option_becomes_its_trade_off_and_no_others():
    made = scenarios(MOVE, exchange("Leeds saves $40k a year. Leeds would lose us two fitters."))

    leeds = made.pop("Move production to Leeds")
    assert texts(leeds.optimizes_for) == ["Leeds saves $40k a year."]
    assert texts(leeds.sacrifices) == ["Leeds would lose us two fitters."]
    assert not any(it.attribution for other in made.values() for it in other.statements())


@pytest.mark.parametrize(
    "answer",
    [
        "Leeds saves nothing.",
        "Leeds would not be cheaper.",
        "Leeds is cheaper but slower.",
        "Leeds is cheaper than outsourcing.",
        "Any move saves money.",
    ],
)
def test_a_denied_mixed_or_ambiguous_sentence_is_quoted_but_is_no_trade_off(answer):
    made = scenarios(MOVE, exchange(answer))

    assert not any(it.optimizes_for or it.sacrifices for it in made.values())
    assert answer in texts(made["Move production to Leeds"].statements())


def test_silence_is_stated_and_listed_as_unresolved():
    lease = scenarios(MOVE)["Renew the lease"]

    assert presentation.gains(lease) == [WORDING["silence"]["optimizes_for"]]
    assert "What would “Renew the lease” give up?" in texts(presentation.unresolved(lease))
    assert all("No answer or document" in it.text for it in presentation.perspectives(lease))


def test_options_of_different_shapes_leave_different_things_open():
    options = ("Sign for three years", "Take it on rolling terms", "Renew where we are", "Wait")
    made = scenarios(Brief("Move to a smaller building", options=options))

    first = {presentation.unresolved(it)[0].text.replace(title, "") for title, it in made.items()}
    assert len(first) == len(options)


def test_missing_data_is_unresolved_in_every_scenario_with_its_owner_and_date():
    made = scenarios(MOVE, exchange("", data_owner=DANA, data_due=date(2027, 3, 1)))

    assert {presentation.unresolved(it)[0].text for it in made.values()} == {
        "What would change? Dana (fictional) needs more data from Dana (fictional) by 1 Mar 2027."
    }


@given(st.lists(st.text(min_size=1, max_size=80), max_size=4))
def test_every_quotation_is_someones_own_words(answers):
    for content in scenarios(MOVE, *map(exchange, answers)).values():
        quoted = [it.text for it in content.statements() if it not in content.unresolved]
        assert all(any(text in said for said in answers) for text in quoted)
        assert 3 <= len(presentation.unresolved(content)) <= 5
        assert len(presentation.perspectives(content)) == 4


def test_our_own_wording_never_steers():
    sections = [WORDING["silence"], WORDING["missing"], *WORDING["courses"].values()]
    sections += WORDING["shapes"]
    ours = [*(line for it in sections for line in it.values()), *WORDING["always"]["questions"]]

    assert [line for line in ours if steering(line)] == []


def test_a_recommendation_is_kept_out_of_a_trade_off_and_counted():
    made = scenarios(MOVE, exchange("Leeds is cheaper and clearly the best option."))

    checked, result = neutralised(made)

    assert made["Move production to Leeds"].optimizes_for
    assert not checked["Move production to Leeds"].optimizes_for
    assert result.steering_statements_removed > 0


def _with_words(title, *counts):
    said = tuple(Statement(" ".join([title] * count), "Dana") for count in counts)
    return Content(title, perspectives={"operations": said})


def test_a_lopsided_scenario_is_trimmed_to_balance():
    checked, result = neutralised({"a": _with_words("a", 70, 90, 20), "b": _with_words("b", 70)})

    assert [len(it.text.split()) for it in checked["a"].statements()] == [70, 20]
    assert (result.passed, result.statements_trimmed_for_balance) == (True, 1)


def test_the_check_fails_where_nothing_can_be_trimmed():
    _, result = neutralised({"a": _with_words("a", 300), "b": _with_words("b", 70)})

    assert not result.passed
    assert result.detail_ratio > MAX_DETAIL_RATIO
