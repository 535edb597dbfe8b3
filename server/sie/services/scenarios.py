import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from uuid import UUID, uuid4

from sie.access import policy
from sie.audit import store as audit
from sie.decisions import store as decisions
from sie.decisions.model import Brief
from sie.errors import BadInputError, LimitExceededError, NotFoundError
from sie.judgments import disagreement
from sie.llm import store as runs
from sie.llm.model import Purpose, Run
from sie.notifications.model import Kind
from sie.questions import facts, pipeline
from sie.questions.model import Fact
from sie.scenarios import courses, editing, modelling, neutrality, synthesis
from sie.scenarios import store as scenarios
from sie.scenarios.editing import Edit
from sie.scenarios.model import FinancialImpact, Scenario, Template
from sie.services import boards, dossier, opening, progress, rollout
from sie.services.boards import Board
from sie.services.dossier import Dossier
from sie.services.drafting import DraftingService
from sie.services.engine import Service
from sie.services.events import Event
from sie.state.derivation import derive, paired
from sie.storage.database import Transaction
from sie.threads import in_turn

MAX_SCENARIOS = 30


class ScenarioService(Service):
    async def board(self, decision_id: UUID) -> Board:
        async with self.reading() as tx:
            case = await opening.open_one(tx, self.user, decision_id)
        case.require_gate()
        (board,) = await self.boards([case])
        assert board
        return board

    async def boards(self, cases: Sequence[Dossier]) -> list[Board | None]:
        async with self.reading() as tx:
            found = await boards.read(tx, self.user, cases)
            seen = await scenarios.revealed_to(tx, self.user.id, [it.decision.id for it in cases])
        for board in found:
            if board and board.scenarios and board.case.decision.id not in seen:
                async with self.writing() as tx:
                    await tx.lock(board.case.decision.id)
                    await boards.reveal(tx, board)
        return found

    async def generate(self, decision_id: UUID) -> Board:
        """Asking again changes nothing, unless answers have. IDs and people's edits are kept."""
        policy.require_writer(self.user)
        async with self.reading() as tx:
            case = await opening.open_one(tx, self.user, decision_id)
            case.require_gate()
            (board,) = await boards.read(tx, self.user, [case])
        policy.require_participant(self.user, case.seat)
        if board and (board.is_current or case.decision.approved_at):
            return await self.board(decision_id)
        dossier.require_open(case.decision)

        brief = case.decision.brief
        evidence = {it: await self._facts(it.brief_within(brief)) for it in courses.of(brief)}
        written, run = await self._by_model(case, evidence)
        async with self.writing() as tx:
            case = await opening.open_to_write(tx, self.user, decision_id)
            case.require_gate()
            dossier.require_open(case.decision)
            (board,) = await boards.read(tx, self.user, [case])
            if board and not board.is_current:
                await runs.add(tx, decision_id, Purpose.SCENARIOS, run)
                await self._synthesise(tx, case, evidence, written, board.scenarios)
            return await boards.show(tx, case)

    async def add(self, decision_id: UUID, edit: Edit | None, template_id: UUID | None) -> Scenario:
        async with self._editing(decision_id) as (tx, board):
            if (edit is None) == (template_id is None):
                raise BadInputError("Give either a scenario or a templateId.")
            if len(board.scenarios) >= MAX_SCENARIOS:
                raise LimitExceededError(f"A decision can have {MAX_SCENARIOS} scenarios.")
            content = edit.as_new() if edit else (await _template(tx, template_id)).content
            scenario_id = await scenarios.add(
                tx, decision_id, content, written_by=self.user.id, template_id=template_id
            )
            event = await Event.record(self, tx, "scenario.added", board.case.decision)
            await event.announce(Kind.SCENARIO_ADDED, f"{self.user.name} added a scenario.")
            await progress.begin_evaluation(self, tx, board.case)
            return (await boards.show(tx, board.case)).scenario(scenario_id)

    async def revise(self, scenario_id: UUID, edit: Edit) -> Scenario:
        async with self._editing_one(scenario_id) as (tx, board):
            decision_id = board.case.decision.id
            (stored,) = (
                it for it in await scenarios.of_decisions(tx, [decision_id]) if it.id == scenario_id
            )
            content = edit.applied_to(stored.content, board.scenario(scenario_id).content)
            # A revised scenario takes in no more answers, so a form saved untouched is not one.
            if content != stored.content:
                await scenarios.reword(tx, scenario_id, content, self.user.id)
                await audit.record(tx, "scenario.revised", self.user.id, decision_id)
            return (await boards.show(tx, board.case)).scenario(scenario_id)

    async def assess(
        self, scenario_id: UUID, risk_score: float | None, impact: FinancialImpact | None
    ) -> Scenario:
        async with self._editing_one(scenario_id) as (tx, board):
            if risk_score is None and impact is None:
                raise BadInputError("Give a riskScore, a financialImpact, or both.")
            if risk_score is not None:
                await scenarios.set_risk(
                    tx, scenario_id, editing.checked_risk(risk_score), self.user.id
                )
            if impact:
                await scenarios.set_impact(
                    tx, scenario_id, editing.checked_impact(impact), self.user.id
                )
            await audit.record(tx, "scenario.assessed", self.user.id, board.case.decision.id)
            return (await boards.show(tx, board.case)).scenario(scenario_id)

    async def templates(self) -> list[Template]:
        policy.require_inquiry_reader(self.user)
        async with self.reading() as tx:
            return await scenarios.templates(tx)

    async def save_template(self, template_id: UUID | None, edit: Edit) -> Template:
        policy.require_writer(self.user)
        async with self.writing() as tx:
            await tx.lock(tx.tenant_id)
            earlier = (await _template(tx, template_id)).content if template_id else None
            content = edit.applied_to(earlier, earlier) if earlier else edit.as_new()
            template = Template(template_id or uuid4(), content)
            saved = await scenarios.save_template(tx, template, self.user.id)
            await audit.record(tx, "template.saved", self.user.id)
        return saved

    async def _facts(self, brief: Brief) -> list[Fact]:
        """From every domain: each statement keeps its source, and is filtered for each reader."""
        drafting = DraftingService(self.engine, self.user)
        evidence = await drafting.search(brief, None, pipeline.PASSAGES_READ)
        return await in_turn(facts.gather, brief, evidence)

    async def _by_model(
        self, case: Dossier, evidence: synthesis.FactsByCourse
    ) -> tuple[modelling.Written, Run | None]:
        """If an answer changes meanwhile, no reader is shown what was written from the old one."""
        engine, decision = self.engine, case.decision
        if not (engine.chat and await rollout.includes(engine, self.user.tenant_id, decision.id)):
            return {}, None
        exchanges = paired(case.all_questions, case.all_judgments)
        briefing = await engine.compute(
            modelling.briefing, decision.brief, evidence, exchanges, derive(decision.id, exchanges)
        )
        deadline = time.monotonic() + engine.settings.llm_scenario_seconds
        reply = await engine.chat.ask(briefing.prompt, deadline)
        written, rejections = await engine.compute(modelling.verified, briefing, reply.items)
        return written, replace(reply.run, rejections=tuple(rejections))

    async def _synthesise(
        self,
        tx: Transaction,
        case: Dossier,
        evidence: synthesis.FactsByCourse,
        written: modelling.Written,
        existing: Sequence[Scenario],
    ) -> None:
        decision = case.decision
        exchanges = paired(case.all_questions, case.all_judgments)
        differences = (
            disagreement.find(it, decision.brief.options, [j for q, j in exchanges if q is it])
            for it in case.all_questions
        )
        drafted = await self.engine.compute(
            synthesis.synthesise,
            decision.brief,
            evidence,
            exchanges,
            [it for it in differences if it],
        )
        contents, result = neutrality.neutralised(modelling.merged(drafted, written))
        earlier = {it.course: it for it in existing if it.course}
        for course, content in contents.items():
            if course not in earlier:
                await scenarios.add(tx, decision.id, content, course=course)
            elif earlier[course].written_by is None:
                await scenarios.reword(tx, earlier[course].id, content, None)
        await scenarios.add_run(tx, decision.id, [it.id for it in case.all_judgments], result)
        event = await Event.record(self, tx, "scenarios.generated", decision)
        if not earlier:
            await event.announce(Kind.SCENARIO_ADDED, "The scenarios are ready.")
        await progress.begin_evaluation(self, tx, case)

    @asynccontextmanager
    async def _editing(self, decision_id: UUID) -> AsyncIterator[tuple[Transaction, Board]]:
        policy.require_writer(self.user)
        async with self.writing() as tx:
            case = await opening.open_to_write(tx, self.user, decision_id)
            policy.require_scenario_editor(self.user, case.seat)
            dossier.require_open(case.decision)
            yield tx, await boards.show(tx, case)

    @asynccontextmanager
    async def _editing_one(self, scenario_id: UUID) -> AsyncIterator[tuple[Transaction, Board]]:
        policy.require_writer(self.user)
        async with self.reading() as tx:
            decision_id = await scenarios.decision_of(tx, scenario_id)
            scope = policy.decision_scope(self.user)
            if decision_id is None or await decisions.get(tx, scope, decision_id) is None:
                raise boards.no_such_scenario()
        async with self._editing(decision_id) as opened:
            yield opened


async def _template(tx: Transaction, template_id: UUID | None) -> Template:
    if template_id and (template := await scenarios.get_template(tx, template_id)):
        return template
    raise NotFoundError("There is no such template.")
