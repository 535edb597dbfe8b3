"""The audit trail as its readers see it: entries, proofs, receipts and legal holds."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from uuid import UUID

from sie.access import policy
from sie.audit import log, signing
from sie.audit import store as audit
from sie.audit.vault import Vault
from sie.decisions import store as decisions
from sie.decisions.model import Decision
from sie.errors import BadInputError, ConflictError, ForbiddenError, NotFoundError
from sie.judgments import store as judgments
from sie.proof import entries, merkle
from sie.proof import receipts as receipt_format
from sie.proof.entries import Entry
from sie.proof.notes import Checkpoint, ProofError
from sie.scenarios import store as scenarios
from sie.services import boards, opening, receipts
from sie.services.dossier import Dossier
from sie.services.engine import Service
from sie.storage.database import Transaction
from sie.storage.pages import page_size
from sie.text import inputs
from sie.verification import retention, rows
from sie.verification.retention import Hold


@dataclass(frozen=True, slots=True)
class Head:
    note: str
    size: int
    root_hash: str
    epoch: int
    keys: list[str]


@dataclass(frozen=True, slots=True)
class Inclusion:
    leaf: str
    leaf_index: int
    hashes: list[str]
    checkpoint: Head


@dataclass(frozen=True, slots=True)
class Verdict:
    problem: str | None
    entry_count: int
    signed_count: int


class AuditService(Service):
    async def trail(self, decision_id: UUID | None, after: int, first: int) -> list[Entry]:
        """A decision's content is left to its receipt, which keeps to the seals and the gate."""
        policy.require_inquiry_reader(self.user)
        async with self.reading() as tx:
            await self._require_stream(tx, decision_id or tx.tenant_id)
            listed = await log.of_stream(tx, decision_id or tx.tenant_id, after, page_size(first))
        is_open = decision_id is None and policy.reads_everything(self.user)
        return listed if is_open else [{**entry, "content": None} for entry in listed]

    async def head(self) -> Head | None:
        policy.require_inquiry_reader(self.user)
        async with self.reading() as tx:
            return await _head(tx)

    async def inclusion(self, entry_id: UUID) -> Inclusion | None:
        """None until the entry is signed."""
        policy.require_inquiry_reader(self.user)
        async with self.reading() as tx:
            entry, head = await log.get(tx, entry_id), await _head(tx)
            if entry is None or not await self._may_see_stream(tx, UUID(entry["stream_id"])):
                raise NotFoundError("There is no such entry.")
            with _damage_as_conflict():
                (proven,) = await log.with_proofs(tx, [entry], head.size if head else 0)
        if head is None or "proof" not in proven:
            return None
        return Inclusion(entries.leaf(entry), entry["position"] - 1, proven["proof"], head)

    async def consistency(self, old: int, new: int) -> list[str]:
        policy.require_inquiry_reader(self.user)
        async with self.reading() as tx:
            size = head.size if (head := await _head(tx)) else 0
            if not 1 <= old <= new <= size:
                raise BadInputError(f"The sizes must be in order, from 1 to {size}.")
            with _damage_as_conflict():
                (proof,) = await log.proofs(tx, [merkle.consistency_path(old, new)])
        return [it.hex() for it in proof]

    async def verify(self, decision_id: UUID) -> Verdict:
        policy.require_inquiry_reader(self.user)
        vault = Vault.of(self.engine.settings)
        keyring, kept = vault.keyring(), vault.checkpoint(self.user.tenant_id)
        async with self.reading() as tx:
            await opening.visible_decision(tx, self.user, decision_id)
            listed = await log.of_stream(tx, decision_id)
            keys = keyring.known if keyring else await signing.published_keys(tx.connection)
            try:
                checkpoint = await signing.latest(tx, keys, kept)
                proven = await log.with_proofs(tx, listed, checkpoint.size)
                receipt_format.check_unbroken(proven, str(decision_id))
                await self.engine.compute(receipt_format.check_entries, proven, checkpoint)
                await rows.check_decision(tx, decision_id)
            except ProofError as fault:
                return Verdict(str(fault), len(listed), 0)
        problem = (
            vault.halt(self.user.tenant_id) and "The organisation's log failed its last check."
        )
        return Verdict(problem, len(listed), sum("proof" in entry for entry in proven))

    async def receipt(self, decision_id: UUID) -> str:
        policy.require_whole_tenant_reader(self.user)
        async with self.writing() as tx:
            case = await opening.open_to_write(tx, self.user, decision_id)
            await _require_nothing_withheld(tx, case)
            issued_id = await audit.record(tx, receipt_format.ISSUED, self.user.id, decision_id)
        with _damage_as_conflict():
            return await receipts.once_signed(self.engine.database, tx.tenant_id, issued_id)

    async def set_hold(self, decision_id: UUID, is_held: bool, reason: str) -> Decision:
        policy.require_admin(self.user)
        hold = Hold(decision_id, is_held, inputs.required_text("reason", reason))
        async with self.writing() as tx:
            await tx.lock(decision_id)
            decision = await opening.visible_decision(tx, self.user, decision_id)
            await retention.set_hold(tx, hold)
            action = "hold.placed" if is_held else "hold.released"
            await audit.record(tx, action, self.user.id, decision_id)
        return decision

    async def hold_reasons(self, wanted: Sequence[Decision]) -> list[str | None]:
        ids = [decision.id for decision in wanted]
        async with self.reading() as tx:
            holds = await retention.holds(tx, ids) if policy.is_overseer(self.user) else []
        reasons = {it.decision_id: it.reason for it in holds if it.is_held}
        return [reasons.get(decision_id) for decision_id in ids]

    async def _may_see_stream(self, tx: Transaction, stream_id: UUID) -> bool:
        if stream_id == tx.tenant_id:
            return policy.is_overseer(self.user)
        return await decisions.get(tx, policy.decision_scope(self.user), stream_id) is not None

    async def _require_stream(self, tx: Transaction, stream_id: UUID) -> None:
        if stream_id == tx.tenant_id:
            policy.require_overseer(self.user)
        else:
            await opening.visible_decision(tx, self.user, stream_id)


async def _require_nothing_withheld(tx: Transaction, case: Dossier) -> None:
    """A receipt cannot leave anything out, so its reader must be past every seal and the gate."""
    answered = await judgments.ever_answered(tx, case.decision.id)
    if not all(case.is_unsealed(it) for it in case.all_questions if it.id in answered):
        raise ForbiddenError("A receipt holds every answer, and some are still sealed to you.")
    if await scenarios.of_decisions(tx, [case.decision.id]):
        await boards.show(tx, case)
        if case.gate.shows_only_published and not policy.reads_everything(case.reader):
            raise ForbiddenError("A receipt holds the whole scenarios, which are not open to you.")


async def _head(tx: Transaction) -> Head | None:
    if (note := await log.checkpoint(tx)) is None:
        return None
    with _damage_as_conflict():
        it = Checkpoint.unverified(note)
    keys = [str(key) for key in await signing.published_keys(tx.connection)]
    return Head(note, it.size, it.root.hex(), signing.epoch_of(note), keys)


@contextmanager
def _damage_as_conflict() -> Iterator[None]:
    try:
        yield
    except ProofError as fault:
        raise ConflictError(f"The log is damaged. {fault}") from None
