"""What people add around a decision: comments, tags, and where they stand."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from sie.access import policy
from sie.audit import store as audit
from sie.decisions import comments, tags
from sie.decisions.comments import Comment
from sie.decisions.model import Decision
from sie.decisions.tags import Tag
from sie.errors import BadInputError, ConflictError, NotFoundError
from sie.judgments import stances
from sie.judgments import store as judgments
from sie.judgments.stances import Moment, Stance
from sie.notifications.model import Kind
from sie.questions.model import Question
from sie.scenarios import store as scenarios
from sie.services import dossier, opening
from sie.services.dossier import Dossier
from sie.services.engine import Service
from sie.services.events import Event
from sie.services.opening import by_decision
from sie.storage.database import Transaction
from sie.text import inputs


class DiscussionService(Service):
    async def comment(self, decision_id: UUID, text: str) -> Comment:
        async with self.writing() as tx:
            decision = await self._to_annotate(tx, decision_id)
            comment = await comments.add(
                tx, decision_id, self.user, inputs.required_text("text", text)
            )
            event = await Event.record(self, tx, "comment.added", decision)
            await event.announce(Kind.COMMENT, f"{self.user.name} commented.")
        return comment

    async def comments(self, wanted: Sequence[Decision]) -> list[list[Comment]]:
        ids = [it.id for it in wanted] if policy.may_read_inquiry(self.user) else []
        async with self.reading() as tx:
            found = by_decision(await comments.of_decisions(tx, ids))
        return [found[decision.id] for decision in wanted]

    async def tags(self) -> list[Tag]:
        async with self.reading() as tx:
            return await tags.every(tx)

    async def save_tag(self, name: str, category: str | None, color: str | None) -> Tag:
        policy.require_writer(self.user)
        async with self.writing() as tx:
            await tx.lock(tx.tenant_id)
            tag = await tags.save(tx, name, category, color)
            await audit.record(tx, "tag.saved", self.user.id)
        return tag

    async def tag_decision(self, decision_id: UUID, tag_id: UUID, on: bool) -> Decision:
        async with self.writing() as tx:
            await self._to_annotate(tx, decision_id)
            await tags.set_on_decision(tx, decision_id, await _known(tx, tag_id), self.user.id, on)
            await self._record_tagging(tx, "decision", decision_id, on)
            return await opening.visible_decision(tx, self.user, decision_id)

    async def tag_question(
        self, question_id: UUID, tag_id: UUID, on: bool
    ) -> tuple[Dossier, Question]:
        async with self.writing() as tx:
            case, question = await opening.open_question_to_write(tx, self.user, question_id)
            policy.require_participant(self.user, case.seat)
            await tags.set_on_question(tx, question_id, await _known(tx, tag_id), on)
            await self._record_tagging(tx, "question", case.decision.id, on)
        return case, question

    async def question_tags(self, wanted: Sequence[Question]) -> list[list[Tag]]:
        found = defaultdict(list)
        async with self.reading() as tx:
            for row in await tags.on_questions(tx, [question.id for question in wanted]):
                found[row.question_id].append(row.tag)
        return [found[question.id] for question in wanted]

    async def record_stance(
        self, decision_id: UUID, moment: Moment, confidence: int, leaning: str | None
    ) -> Decision:
        policy.require_writer(self.user)
        async with self.writing() as tx:
            case = await opening.open_to_write(tx, self.user, decision_id)
            policy.require_responder(self.user, case.seat)
            dossier.require_open(case.decision)
            if not 0 <= confidence <= 100:
                raise BadInputError("confidence is a percentage, from 0 to 100.")
            await self._require_moment(tx, case, moment)
            leaning = _as_option(case.decision, leaning)
            await stances.add(tx, decision_id, self.user.id, moment, confidence, leaning)
            await audit.record(tx, "stance.recorded", self.user.id, decision_id)
        return case.decision

    async def stances(self, cases: Sequence[Dossier]) -> list[list[Stance]]:
        async with self.reading() as tx:
            found = by_decision(await stances.of_decisions(tx, [it.decision.id for it in cases]))
        return [
            [
                it
                for it in found[case.decision.id]
                if it.user.id == self.user.id or case.sees_stances
            ]
            for case in cases
        ]

    async def _require_moment(self, tx: Transaction, case: Dossier, moment: Moment) -> None:
        decision_id = case.decision.id
        if moment is Moment.AFTER and case.awaited:
            raise ConflictError("Answer your questions before you say where you stand after them.")
        if moment is Moment.BEFORE and (
            await judgments.has_ever_answered(tx, decision_id, self.user.id)
            or await scenarios.revealed_to(tx, self.user.id, [decision_id])
        ):
            raise ConflictError(
                "You have begun the inquiry, so it is too late for a stance before it."
            )

    async def _to_annotate(self, tx: Transaction, decision_id: UUID) -> Decision:
        policy.require_writer(self.user)
        await tx.lock(decision_id)
        decision = await opening.visible_decision(tx, self.user, decision_id)
        policy.require_participant(self.user, decision.seat_of(self.user))
        return decision

    async def _record_tagging(
        self, tx: Transaction, subject: str, decision_id: UUID, on: bool
    ) -> None:
        if tx.written or tx.removed:
            action = f"{subject}.{'tagged' if on else 'untagged'}"
            await audit.record(tx, action, self.user.id, decision_id)


async def _known(tx: Transaction, tag_id: UUID) -> UUID:
    if await tags.get(tx, tag_id) is None:
        raise NotFoundError("There is no such tag.")
    return tag_id


def _as_option(decision: Decision, leaning: str | None) -> str | None:
    """In the option's own spelling, so that leanings can be compared."""
    leaning = inputs.optional_text("leaning", leaning, inputs.MAX_TITLE_CHARS)
    spelled = {option.casefold(): option for option in decision.brief.options}
    return spelled.get(leaning.casefold(), leaning) or None
