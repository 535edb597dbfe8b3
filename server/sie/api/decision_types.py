from collections.abc import Sequence
from functools import partial
from typing import Annotated, Self

import strawberry
from strawberry import argument

from sie.api.context import Info
from sie.api.decision_summary import Summary
from sie.api.hindsight_types import Assumption, Outcome, ReasoningStep
from sie.api.lookahead import may_select, resolved_fields
from sie.api.question_types import SocraticQuestion
from sie.api.rollout import LaterQuestion
from sie.api.scenario_types import Approval, Gate, Scenario, Synthesis
from sie.api.shared import resolver, resolver_as
from sie.api.team_types import (
    Collaborator,
    Comment,
    Disagreement,
    Participation,
    ResponderProgress,
    Stance,
)
from sie.decisions import model
from sie.errors import LimitExceededError
from sie.judgments.stances import Moment
from sie.learning import insights, outcomes
from sie.questions.model import Listed
from sie.services import bank, dossier
from sie.services.assumptions import AssumptionService
from sie.services.auditing import AuditService
from sie.services.bank import BankService
from sie.services.boards import Board
from sie.services.decisions import DecisionService
from sie.services.discussion import DiscussionService
from sie.services.hindsight import HindsightService
from sie.services.rollout import RolloutService
from sie.services.scenarios import ScenarioService


@strawberry.type(description="A choice that the organisation faces, and its record.")
class Decision(Summary):
    loaded: strawberry.Private[dossier.Dossier | None] = None
    listed: strawberry.Private[Sequence[Listed]] = ()
    is_a_likeness: strawberry.Private[bool]

    @resolver_as(list[SocraticQuestion])
    def questions(self) -> Sequence[SocraticQuestion | Listed]:
        """Those that the caller may see."""
        return SocraticQuestion.all_of(self.loaded) if self.loaded else self.listed

    @resolver
    def collaborators(self) -> list[Collaborator]:
        """In the order in which they joined."""
        return [Collaborator.of(each) for each in self.record.collaborators]

    @resolver
    def me(self) -> Participation:
        """The caller's own part, and what they may do."""
        return Participation.of(self.case)

    @resolver
    def progress(self) -> list[ResponderProgress]:
        """Who has answered and who has not, over the questions that the caller may see."""
        return ResponderProgress.all_of(self.case)

    @resolver
    def disagreements(self) -> list[Disagreement]:
        """Where the answers that the caller may see give different numbers or choices."""
        return Disagreement.all_of(self.case)

    @resolver
    async def stances(self, info: Info) -> list[Stance]:
        """The caller's own, and colleagues' once the caller has answered every question."""
        found = await info.context.load(DiscussionService, DiscussionService.stances, self.case)
        return [Stance.of(stance) for stance in found]

    @resolver
    async def comments(self, info: Info) -> list[Comment]:
        """Oldest first. Viewers see none."""
        found = await info.context.load(DiscussionService, DiscussionService.comments, self.record)
        return [Comment.of(comment) for comment in found]

    @resolver
    async def later_questions(self, info: Info) -> list[LaterQuestion]:
        """Added by a backfill. They are no part of the record, and take no answers."""
        found = await info.context.load(RolloutService, RolloutService.later_questions, self.record)
        return [LaterQuestion.of(question) for question in found]

    @resolver
    async def legal_hold(self, info: Info) -> str | None:
        """Why it may not be purged, if it is held. Only Admins and Auditors are told."""
        return await info.context.load(AuditService, AuditService.hold_reasons, self.record)

    @resolver_as(Gate)
    def gate(self) -> dossier.Gate:
        """Whether the caller may see the scenarios."""
        return self.case.gate

    @resolver
    async def scenarios(self, info: Info) -> list[Scenario] | None:
        """Null until the caller has passed the gate. The order is shuffled for each reader."""
        board = await self._board(info)
        return Scenario.all_of(board) if board else None

    @resolver
    async def selected_scenario(self, info: Info) -> Scenario | None:
        """The one that was approved."""
        board = await self._board(info) if self.record.approved_at else None
        return Scenario.of(board.selected) if board and board.selected else None

    @resolver
    async def synthesis(self, info: Info) -> Synthesis | None:
        """How the scenarios were generated. Null before that, or while the gate is closed."""
        return Synthesis.of(await self._board(info))

    @resolver
    async def approval(self, info: Info) -> Approval | None:
        """Who approved it, and on what terms."""
        board = await self._board(info) if self.record.approved_at else None
        return Approval.of(board.approval) if board and board.approval else None

    @resolver_as(Outcome | None)
    async def outcome(self, info: Info) -> outcomes.Outcome | None:
        """The latest word on how it turned out."""
        return await self._outcome(info)

    @resolver
    async def assumptions(self, info: Info) -> list[Assumption]:
        """The register. After approval, new documents are held against it."""
        found = await info.context.load(AssumptionService, AssumptionService.registers, self.case)
        return [Assumption.of(assumption) for assumption in found]

    @resolver_as(list[ReasoningStep])
    async def reasoning(self, info: Info) -> list[bank.Step]:
        """Its chain from evidence to outcome, as far as the caller may see it."""
        board = await self._board(info) if self.record.approved_at else None
        return list(bank.chain(self.case, board, await self._outcome(info)))

    @resolver
    async def questions_that_mattered(self, info: Info) -> list[SocraticQuestion]:
        """Those rated 4 or more on average, or said to have changed the decision."""
        found = await info.context.load(HindsightService, HindsightService.mattered, self.case)
        return [SocraticQuestion.of(self.case, question) for question in found]

    @resolver
    async def inferred_decision_change(self, info: Info) -> bool | None:
        """Whether the caller's leaning after the questions differs from that before them."""
        found = await info.context.load(DiscussionService, DiscussionService.stances, self.case)
        own = {it.moment: it.leaning for it in found if it.user.id == self.case.reader.id}
        return insights.has_turned(own.get(Moment.BEFORE), own.get(Moment.AFTER))

    @resolver
    async def similar_decisions(
        self, info: Info, first: Annotated[int, argument(description="At most 20.")] = 5
    ) -> list["Decision"]:
        """Nearest first, by subject and by what people said. It cannot be nested in itself."""
        if self.is_a_likeness:
            raise LimitExceededError("similarDecisions cannot be nested in itself.")
        found = await info.context.use(BankService).similar(self.case, first)
        return await Decision.all_of(info, found, is_a_likeness=True)

    @property
    def case(self) -> dossier.Dossier:
        assert self.loaded
        return self.loaded

    async def _outcome(self, info: Info) -> outcomes.Outcome | None:
        return await info.context.load(HindsightService, HindsightService.outcomes, self.record)

    async def _board(self, info: Info) -> Board | None:
        return await info.context.load(ScenarioService, ScenarioService.boards, self.case)

    @classmethod
    async def of(cls, info: Info, it: model.Decision) -> Self:
        return (await cls.all_of(info, [it]))[0]

    @classmethod
    async def all_of(
        cls,
        info: Info,
        found: Sequence[model.Decision],
        is_a_likeness: bool = False,
        through: DecisionService | None = None,
    ) -> list[Self]:
        """As much of their inquiries as the query may have a use for is read in one go."""
        decisions, fields = through or info.context.use(DecisionService), may_select(info)
        make = partial(cls, is_a_likeness=is_a_likeness)
        if found and _needs_inquiry(fields):
            cases = await decisions.dossiers(found, with_snippets="contextSnippets" in fields)
            return [make(record=case.decision, loaded=case) for case in cases]
        if found and "questions" in fields:
            lists = zip(found, await decisions.questions(found), strict=True)
            return [make(record=it, listed=listed) for it, listed in lists]
        return [make(record=it) for it in found]

    @staticmethod
    def parts_needed(info: Info) -> model.Parts:
        fields = may_select(info)
        needs_team = bool(fields & _OF_THE_TEAM) or _needs_inquiry(fields)
        return model.Parts(needs_team, tags="tags" in fields)


_BEYOND_A_LIST = resolved_fields(SocraticQuestion)
# A new field is given everything, until it is named here.
_OF_THE_TEAM = resolved_fields(Decision) - resolved_fields(Summary) - {"questions"}
_OF_THE_INQUIRY = _OF_THE_TEAM - {
    "collaborators",
    "comments",
    "laterQuestions",
    "legalHold",
    "outcome",
}


def _needs_inquiry(fields: frozenset[str]) -> bool:
    return bool(fields & _OF_THE_INQUIRY or ("questions" in fields and fields & _BEYOND_A_LIST))
