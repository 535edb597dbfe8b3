"""The terms of an approval: the trade-off that it accepts, and what it leaves unresolved."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from sie.approvals.model import Choice, Published, UnresolvedState
from sie.errors import BadInputError
from sie.scenarios import presentation
from sie.scenarios.editing import MAX_STATEMENT_CHARS
from sie.scenarios.model import Content, Scenario, Statement, Statements
from sie.storage.days import checked_day
from sie.text import inputs

_USUAL_REVIEW = timedelta(days=90)


def published(scenario: Scenario) -> Published:
    content = scenario.content
    gains, losses = (
        tuple(it.text for it in said) for said in (content.optimizes_for, content.sacrifices)
    )
    return Published(scenario.id, content.title, gains, losses)


def as_scenario(it: Published, scenario: Scenario) -> Scenario:
    content = Content(it.title, "", _plain(it.optimizes_for), _plain(it.sacrifices))
    return Scenario(
        scenario.id,
        scenario.decision_id,
        content,
        is_summary=True,
        is_selected=scenario.is_selected,
    )


def with_published(it: Published, scenario: Scenario) -> Scenario:
    """The published trade-off, with its sources where the reader may see them."""
    content = scenario.content
    sourced = {each.text: each for each in (*content.optimizes_for, *content.sacrifices)}
    gains, losses = (
        tuple(sourced.get(text) or Statement(text) for text in side)
        for side in (it.optimizes_for, it.sacrifices)
    )
    return replace(scenario, content=replace(content, optimizes_for=gains, sacrifices=losses))


def with_trade_off(chosen: Scenario, choice: Choice) -> Published:
    """The approver's own statement, or else the scenario's. One of them must give both sides."""
    stated = published(chosen)

    def side(name: str, own: Sequence[str] | None, given: tuple[str, ...]) -> tuple[str, ...]:
        lines = inputs.text_list(name, own, MAX_STATEMENT_CHARS)
        bare = {it.shown: it.text for it in chosen.content.statements()}
        real = (
            bare.get(it, it) for it in lines if not presentation.is_placeholder(it, chosen.content)
        )
        if said := tuple(real) or given:
            return said
        raise BadInputError(f"The scenario states no {name}, so give your own with the approval.")

    return replace(
        stated,
        optimizes_for=side("optimizesFor", choice.optimizes_for, stated.optimizes_for),
        sacrifices=side("sacrifices", choice.sacrifices, stated.sacrifices),
    )


def unresolved_states(
    chosen: Scenario, whole: Content, choice: Choice
) -> tuple[UnresolvedState, ...]:
    """`chosen` is what the approver was shown of `whole`. The rest is recorded as open."""
    questions = presentation.unresolved(chosen.content)
    given = {it.question.text: it for it in choice.unresolved}
    if strays := given.keys() - {question.shown for question in questions}:
        raise BadInputError(f"“{min(strays)}” is not one of the scenario's unresolved questions.")
    questions += tuple(it for it in whole.unresolved if it not in questions)
    states = (given.get(it.shown, UnresolvedState(it)) for it in questions)
    return tuple(
        UnresolvedState(
            question, it.state, inputs.optional_text("note", it.note, MAX_STATEMENT_CHARS)
        )
        for question, it in zip(questions, states, strict=True)
    )


def review_date(choice: Choice) -> date:
    today = datetime.now(UTC).date()
    day = checked_day("reviewDate", choice.review_date) or today + _USUAL_REVIEW
    # A day's grace, for an approver west of Greenwich.
    if day < today - timedelta(days=1):
        raise BadInputError("reviewDate has passed. Give today or a later day.")
    return day


def _plain(lines: Sequence[str]) -> Statements:
    return tuple(map(Statement, lines))
