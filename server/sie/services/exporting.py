"""A decision as a Markdown record in the style of MADR, and a list of decisions as CSV."""

import csv
import io
from collections.abc import Iterable, Iterator
from uuid import UUID

from sie.decisions.model import Decision, DecisionFilter
from sie.errors import LimitExceededError
from sie.judgments.model import Judgment
from sie.scenarios import presentation
from sie.scenarios.model import Scenario
from sie.services.boards import Board
from sie.services.decisions import DecisionService
from sie.services.dossier import Dossier
from sie.services.engine import Service
from sie.services.scenarios import ScenarioService
from sie.state.derivation import said
from sie.storage.pages import PageRequest
from sie.text.escaping import markdown as text
from sie.text.escaping import spreadsheet

MAX_EXPORTED_DECISIONS = 50_000
_ROWS_AT_ONCE = 500
_COLUMNS = (
    *("id", "title", "status", "decision_type", "scope", "external_ref", "tags", "collaborators"),
    *("created_at", "approved_at"),
)


class ExportService(Service):
    async def record(self, decision_id: UUID) -> str:
        """Only what the reader may see, through the same seals and gate as any other route."""
        decisions = DecisionService(self.engine, self.user)
        cases = await decisions.dossiers([await decisions.get(decision_id)], with_snippets=False)
        (board,) = await ScenarioService(self.engine, self.user).boards(cases)
        blocks = (
            *_opening(cases[0].decision),
            *_outcome(board),
            *_inquiry(cases[0]),
            *_options(board),
        )
        return "\n\n".join(filter(None, blocks)) + "\n"

    async def table(self, wanted: DecisionFilter) -> str:
        decisions, file = DecisionService(self.engine, self.user), io.StringIO()
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow(_COLUMNS)
        request = PageRequest(_ROWS_AT_ONCE)
        for _ in range(MAX_EXPORTED_DECISIONS // _ROWS_AT_ONCE):
            page = await decisions.page(wanted, request)
            writer.writerows(map(spreadsheet, _row(decision)) for decision in page.items)
            if not page.has_next:
                return file.getvalue()
            request = request.after(page.items[-1])
        raise LimitExceededError(
            f"More than {MAX_EXPORTED_DECISIONS:,} decisions match. Add a filter."
        )


def _row(it: Decision) -> tuple[str, ...]:
    return (
        *(str(it.id), it.brief.title, it.status, it.brief.decision_type, it.brief.scope),
        it.external_ref or "",
        ", ".join(tag.name for tag in it.tags),
        ", ".join(f"{each.user.name} ({each.role})" for each in it.collaborators),
        it.created_at.isoformat(timespec="seconds"),
        it.approved_at.isoformat(timespec="seconds") if it.approved_at else "",
    )


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _opening(decision: Decision) -> Iterator[str]:
    people = ", ".join(f"{text(it.user.name)} ({it.role})" for it in decision.collaborators)
    successor = f" by {decision.superseded_by}" if decision.superseded_by else ""
    yield f"# {text(decision.brief.title)}"
    yield _bullets(
        [
            f"Status: {decision.status}{successor}",
            f"Date: {decision.approved_at or decision.created_at:%Y-%m-%d}",
            f"People: {people}",
            *([f"Reason: {text(decision.closing_reason)}"] if decision.closing_reason else []),
        ]
    )
    yield "## Context and Problem Statement"
    yield from map(text, (decision.brief.description or decision.brief.title).split("\n\n"))


def _outcome(board: Board | None) -> Iterator[str]:
    if board is None or not board.scenarios:
        return
    yield "## Considered Options"
    yield _bullets(text(it.content.title) for it in board.scenarios)
    if (approval := board.approval) and (chosen := board.selected):
        yield "## Decision Outcome"
        approver = text(approval.approved_by.name)
        yield f"Chosen option: “{text(chosen.content.title)}”, approved by {approver}."
        yield text(approval.justification)
        yield "### Consequences"
        yield _trade_offs(chosen)
        if approval.unresolved:
            yield "### Unresolved at Approval"
            yield _bullets(
                f"{text(it.question.shown)} **{it.state.capitalize()}.** {text(it.note)}".strip()
                for it in approval.unresolved
            )


def _inquiry(case: Dossier) -> Iterator[str]:
    if case.questions:
        yield "## Decision Drivers"
    for question in case.questions:
        yield f"### {text(question.ask)}"
        yield f"> {text(question.premise)}" if question.premise else ""
        yield _bullets(map(_answer, case.judgments_on(question))) or "No answer that you can see."


def _answer(it: Judgment) -> str:
    marks = [f"{it.answered_at:%Y-%m-%d}"]
    marks += ["after seeing colleagues' answers"] * it.after_seeing_others
    marks += ["after seeing the scenarios"] * it.after_reveal
    return f"**{text(it.user.name)}** ({', '.join(marks)}): {text(said(it))}"


def _options(board: Board | None) -> Iterator[str]:
    if board is None or not board.scenarios:
        return
    yield "## Pros and Cons of the Options"
    for scenario in board.scenarios:
        yield f"### {text(scenario.content.title)}"
        yield text(scenario.content.description)
        yield _trade_offs(scenario)
        if not scenario.is_summary:
            yield _bullets(_detail(scenario))


def _trade_offs(scenario: Scenario) -> str:
    gains = (f"Optimises for: {text(line)}" for line in presentation.gains(scenario.content))
    losses = (f"Sacrifices: {text(line)}" for line in presentation.sacrifices(scenario.content))
    return _bullets((*gains, *losses))


def _detail(it: Scenario) -> Iterator[str]:
    for perspective in presentation.perspectives(it.content):
        yield f"{text(perspective.domain.capitalize())}: {text(perspective.text)}"
    yield from (f"Unresolved: {text(each.shown)}" for each in presentation.unresolved(it.content))
    if it.risk_score_by:
        yield f"Risk score: {it.risk_score:g} of 5, entered by {text(it.risk_score_by.name)}"
    if it.financial_impact and it.financial_impact_by:
        author = text(it.financial_impact_by.name)
        yield f"Financial impact: {text(it.financial_impact.summary)}, entered by {author}"
