from collections.abc import Sequence
from dataclasses import replace
from uuid import UUID

from sie.access import policy
from sie.approvals import store as approvals
from sie.approvals import terms
from sie.approvals.model import Choice, Frozen, Published
from sie.decisions import store as decisions
from sie.decisions.model import Decision, DecisionStatus
from sie.errors import ConflictError
from sie.notifications.model import Kind
from sie.scenarios import store as scenarios
from sie.services import boards, dossier, opening
from sie.services.boards import Board
from sie.services.engine import Service
from sie.services.events import Event
from sie.state.derivation import derive, paired
from sie.storage.database import Transaction
from sie.text import inputs


class ApprovalService(Service):
    async def preview(self, decision_id: UUID) -> list[Published]:
        """The text that approval would publish to everyone who may see the decision."""
        async with self.writing() as tx:
            return _preview(await self._board(tx, decision_id))

    async def approve(self, decision_id: UUID, choice: Choice) -> Decision:
        """Of two racing approvals, the one that waited for the lock finds the decision closed."""
        async with self.writing() as tx:
            board = await self._board(tx, decision_id)
            case, chosen = board.case, board.scenario(choice.scenario_id)
            justification = inputs.required_text("justification", choice.justification)
            if len(board.scenarios) < 2:
                raise ConflictError("One scenario is no choice. Generate or add another first.")
            _require_unchanged(board, choice.previewed)
            published = [
                terms.with_trade_off(it, choice) if it is chosen else terms.published(it)
                for it in board.scenarios
            ]

            await scenarios.select(tx, chosen.id)
            (whole,) = (
                it for it in await scenarios.of_decisions(tx, [decision_id]) if it.is_selected
            )
            current = {judgment.id for judgment in case.all_judgments}
            content = whole.content.keeping(lambda it: current.issuperset(it.judgment_ids))
            unresolved = terms.unresolved_states(chosen, content, choice)
            vector = derive(decision_id, paired(case.all_questions, case.all_judgments))
            frozen = Frozen(replace(whole, content=content), case.all_judgments, vector)
            await approvals.add(
                tx,
                frozen,
                self.user.id,
                justification,
                published,
                unresolved,
                terms.review_date(choice),
            )
            await decisions.set_status(tx, decision_id, DecisionStatus.APPROVED)
            event = await Event.record(self, tx, "decision.approved", case.decision)
            await event.announce(Kind.STATUS_CHANGE, f"{self.user.name} approved it.")
            return await opening.visible_decision(tx, self.user, decision_id)

    async def _board(self, tx: Transaction, decision_id: UUID) -> Board:
        policy.require_writer(self.user)
        case = await opening.open_to_write(tx, self.user, decision_id)
        policy.require_approver(self.user, case.seat, has_approver=case.decision.has_approver)
        dossier.require_open(case.decision)
        return await boards.show(tx, case)


def _preview(board: Board) -> list[Published]:
    return [terms.published(it) for it in board.scenarios]


def _require_unchanged(board: Board, previewed: Sequence[str] | None) -> None:
    if previewed is not None and set(previewed) != {it.fingerprint for it in _preview(board)}:
        raise ConflictError("The scenarios have changed since your preview. Read it again.")
