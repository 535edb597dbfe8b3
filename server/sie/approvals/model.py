from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from hashlib import sha256
from uuid import UUID

from sie.identity.model import User
from sie.judgments.model import Judgment
from sie.scenarios.model import Scenario, Statement
from sie.state.model import StateVector
from sie.storage.codec import dump


class Resolution(StrEnum):
    OPEN = "open"
    RESOLVED = "resolved"
    ACCEPTED = "accepted"


@dataclass(frozen=True, slots=True)
class UnresolvedState:
    question: Statement
    state: Resolution = Resolution.OPEN
    note: str = ""


@dataclass(frozen=True, slots=True)
class Published:
    """What approval shows of a scenario to everyone: no names, and no citations."""

    scenario_id: UUID
    title: str
    optimizes_for: tuple[str, ...]
    sacrifices: tuple[str, ...]

    @property
    def fingerprint(self) -> str:
        return sha256(dump(self)).hexdigest()


@dataclass(frozen=True, slots=True)
class Choice:
    """What the approver sends."""

    scenario_id: UUID
    justification: str
    optimizes_for: Sequence[str] | None = None
    sacrifices: Sequence[str] | None = None
    unresolved: Sequence[UnresolvedState] = ()
    review_date: date | None = None
    previewed: Sequence[str] | None = None
    """The fingerprints of the texts that they read."""


@dataclass(frozen=True, slots=True)
class Frozen:
    scenario: Scenario
    judgments: Sequence[Judgment]
    state_vector: StateVector | None


@dataclass(frozen=True, slots=True)
class Approval:
    decision_id: UUID
    scenario_id: UUID
    approved_by: User
    justification: str
    published: tuple[Published, ...]
    unresolved: tuple[UnresolvedState, ...]
    approved_at: datetime
    review_date: date | None
