from datetime import datetime
from typing import Annotated, Self

import strawberry
from strawberry import ID, argument, field
from strawberry.scalars import JSON

from sie.api.context import Info
from sie.api.decision_types import Decision
from sie.api.shared import DecisionId, First, resolver, resolver_as, uuid
from sie.proof.entries import Entry
from sie.services import auditing
from sie.services.auditing import AuditService


@strawberry.type(description="One write, as the audit trail records it.")
class AuditEntry:
    id: ID = field(description="The entry's ID.")
    sequence: int = field(description="Its number within its decision, or the tenant's own trail.")
    position: int | None = field(description="Its place in the tenant's log, once it has one.")
    action: str = field(description="Such as judgment.captured.")
    actor_id: ID | None = field(description="Null for the operator and the server.")
    occurred_at: datetime = field(description="When.")
    content_hash: str = field(description="In hex.")
    content: JSON | None = field(description="For Auditors. A decision's is in its receipt.")

    @classmethod
    def of(cls, it: Entry) -> Self:
        plain = ("id", "sequence", "position", "action", "actor_id", "content_hash", "content")
        occurred_at = datetime.fromisoformat(it["occurred_at"])
        return cls(occurred_at=occurred_at, **{name: it[name] for name in plain})


@strawberry.type(description="The signed head of the tenant's log.")
class AuditCheckpoint:
    note: str = field(description="A C2SP signed note. Keep it, to hold later ones against.")
    size: int = field(description="How many entries it covers.")
    root_hash: str = field(description="In hex.")
    epoch: int = field(description="Rises with each restore. Proofs hold within one epoch.")
    keys: list[str] = field(description="Newest first. Confirm them with the operator.")


@strawberry.type(description="An RFC 6962 proof that an entry is in the log.")
class InclusionProof:
    leaf: str = field(description="The text that is hashed as the leaf.")
    leaf_index: int = field(description="Counted from 0.")
    hashes: list[str] = field(description="In hex, from the leaf up.")
    checkpoint: AuditCheckpoint = field(description="What it leads to.")


@strawberry.type(description="The server's own check of a decision against the signed log.")
class RecordVerification:
    problem: str | None = field(description="The first thing that does not hold. Null if all does.")
    entry_count: int = field(description="How many entries the decision has.")
    signed_count: int = field(description="How many are signed. A new one takes about a second.")


@strawberry.type
class Query:
    @resolver
    async def audit_trail(
        self,
        info: Info,
        decision_id: Annotated[
            ID | None,
            argument(description="Without it, the tenant's own, for Admins and Auditors."),
        ] = None,
        after: Annotated[int, argument(description="The last sequence number read.")] = 0,
        first: First = 100,
    ) -> list[AuditEntry]:
        """Oldest first."""
        listed = await info.context.use(AuditService).trail(uuid(decision_id), after, first)
        return [AuditEntry.of(entry) for entry in listed]

    @resolver_as(AuditCheckpoint | None)
    async def audit_checkpoint(self, info: Info) -> auditing.Head | None:
        """Null until the first is signed."""
        return await info.context.use(AuditService).head()

    @resolver_as(InclusionProof | None)
    async def audit_inclusion_proof(
        self, info: Info, entry_id: Annotated[ID, argument(description="Such as an auditTrailId.")]
    ) -> auditing.Inclusion | None:
        """Null until the entry is signed."""
        return await info.context.use(AuditService).inclusion(uuid(entry_id))

    @resolver
    async def audit_consistency_proof(
        self,
        info: Info,
        from_size: Annotated[int, argument(description="The size of an earlier checkpoint.")],
        to_size: Annotated[int, argument(description="The size of a later one.")],
    ) -> list[str]:
        """The RFC 6962 proof that the later log extends the earlier, in hex."""
        return await info.context.use(AuditService).consistency(from_size, to_size)

    @resolver_as(RecordVerification)
    async def verify_decision(self, info: Info, decision_id: DecisionId) -> auditing.Verdict:
        """Holds the decision's entries and rows against the signed log."""
        return await info.context.use(AuditService).verify(uuid(decision_id))


@strawberry.type
class Mutation:
    @resolver
    async def issue_receipt(self, info: Info, decision_id: DecisionId) -> str:
        """The whole record as JSON, for `sie verify`. For Auditors, and for Admins and Executives
        to whom no answer is sealed.
        """
        return await info.context.use(AuditService).receipt(uuid(decision_id))

    @resolver
    async def set_legal_hold(
        self,
        info: Info,
        decision_id: DecisionId,
        held: Annotated[bool, argument(description="False releases it.")],
        reason: Annotated[str, argument(description="Why.")],
    ) -> Decision:
        """For Admins. A held decision is never purged."""
        audits = info.context.use(AuditService)
        return await Decision.of(info, await audits.set_hold(uuid(decision_id), held, reason))
