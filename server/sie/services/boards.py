"""The one way to scenarios: through the gate, filtered for the reader, and on the record."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from uuid import UUID

from sie.access import policy
from sie.approvals import store as approvals
from sie.approvals import terms
from sie.approvals.model import Approval
from sie.audit import store as audit
from sie.errors import NotFoundError
from sie.identity.model import User
from sie.scenarios import presentation
from sie.scenarios import store as scenarios
from sie.scenarios.model import Neutrality, Scenario, Statement
from sie.services import opening
from sie.services.dossier import Dossier
from sie.services.opening import by_decision
from sie.storage.database import Transaction


@dataclass(frozen=True, slots=True)
class Board:
    case: Dossier
    scenarios: list[Scenario]
    approval: Approval | None
    neutrality: Neutrality | None
    is_current: bool
    """False once answers have changed since the scenarios were generated."""

    @property
    def selected(self) -> Scenario | None:
        return next((it for it in self.scenarios if it.is_selected), None)

    def scenario(self, scenario_id: UUID) -> Scenario:
        for each in self.scenarios:
            if each.id == scenario_id:
                return each
        raise no_such_scenario()


def no_such_scenario() -> NotFoundError:
    return NotFoundError("There is no such scenario.")


async def read(tx: Transaction, reader: User, cases: Sequence[Dossier]) -> list[Board | None]:
    """None where the gate is closed. Whoever shows a board must `reveal` it."""
    ids = [case.decision.id for case in cases if case.gate.open]
    stored = await scenarios.of_decisions(tx, ids)
    approved = {it.decision_id: it for it in await approvals.of_decisions(tx, ids)}
    runs = {it.decision_id: it for it in await scenarios.latest_runs(tx, ids)}
    statements = (statement for it in stored for statement in it.content.statements())
    may_read_sources = await opening.source_filter(tx, reader, statements)
    grouped = by_decision(stored)

    def board(case: Dossier) -> Board:
        approval, run = approved.get(case.decision.id), runs.get(case.decision.id)
        shown, approval = _filtered(case, grouped[case.decision.id], approval, may_read_sources)
        return Board(
            case,
            presentation.in_readers_order(shown, reader.id),
            approval,
            run.neutrality if run else None,
            is_current=run is not None
            and set(run.judgment_ids) == {it.id for it in case.all_judgments},
        )

    return [board(case) if case.gate.open else None for case in cases]


async def show(tx: Transaction, case: Dossier) -> Board:
    """For a transaction that holds the decision's lock."""
    case.require_gate()
    (board,) = await read(tx, case.reader, [case])
    assert board
    await reveal(tx, board)
    return board


async def reveal(tx: Transaction, board: Board) -> None:
    reader, decision_id, is_skipped = (
        board.case.reader,
        board.case.decision.id,
        board.case.gate.is_skipped,
    )
    if board.scenarios and await scenarios.note_reveal(tx, decision_id, reader.id, is_skipped):
        await audit.record(tx, "scenarios.revealed", reader.id, decision_id)
        if is_skipped:
            await audit.record(tx, "gate.skipped", reader.id, decision_id)


def _filtered(
    case: Dossier,
    stored: Sequence[Scenario],
    approval: Approval | None,
    may_read_sources: Callable[[Statement], bool],
) -> tuple[list[Scenario], Approval | None]:
    published = {it.scenario_id: it for it in (approval.published if approval else ())}
    if approval and case.gate.shows_only_published:
        justification = approval.justification if policy.may_read_inquiry(case.reader) else ""
        bare = [terms.as_scenario(published[it.id], it) for it in stored]
        return bare, replace(approval, justification=justification, unresolved=())

    answers = {judgment.id for _, judgment in case.exchanges}

    def may_read(statement: Statement) -> bool:
        return answers.issuperset(statement.judgment_ids) and may_read_sources(statement)

    shown = [replace(it, content=it.content.keeping(may_read)) for it in stored]
    if approval:
        shown = [terms.with_published(published[it.id], it) for it in shown]
        visible = tuple(it for it in approval.unresolved if may_read(it.question))
        approval = replace(approval, unresolved=visible)
    return shown, approval
