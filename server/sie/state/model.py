from dataclasses import dataclass
from uuid import UUID


@dataclass(frozen=True, slots=True)
class Item:
    text: str
    judgment_id: UUID


@dataclass(frozen=True, slots=True)
class StateVector:
    id: UUID
    strategic_priorities: tuple[Item, ...]
    acknowledged_tradeoffs: tuple[Item, ...]
    unresolved_uncertainties: tuple[Item, ...]
    human_justification: str
