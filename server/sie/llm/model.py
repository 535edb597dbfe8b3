from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Any, Self
from uuid import UUID


class Purpose(StrEnum):
    QUESTIONS = "questions"
    SCENARIOS = "scenarios"
    BACKFILL = "backfill"


@dataclass(frozen=True, slots=True)
class Prompt:
    """Asks for one JSON object, which holds a list of flat items under `key`."""

    version: str
    instructions: str
    data: str
    key: str
    fields: Mapping[str, tuple[str, ...] | None]
    """Each item's text fields, with their choices where they have any."""
    max_output_tokens: int

    @property
    def json_schema(self) -> dict[str, Any]:
        item = _object(
            {
                name: {"type": "string"} | ({"enum": list(choices)} if choices else {})
                for name, choices in self.fields.items()
            }
        )
        return _object({self.key: {"type": "array", "items": item}})


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


Item = Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Rejection:
    text: str
    reason: str
    """It names no part of the text, so it may be shown to those who may not read that."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Run:
    model: str
    prompt_version: str
    input_tokens: int = 0
    output_tokens: int = 0
    latency_ms: int = 0
    attempts: int = 0
    """None are made for a cached draft, or while the provider is being left alone."""
    fault: str | None = None
    proposed: int = 0
    rejections: tuple[Rejection, ...] = ()

    @property
    def reused(self) -> Self:
        """For a draft from the cache, whose cost is on another decision's record."""
        return replace(self, input_tokens=0, output_tokens=0, latency_ms=0, attempts=0)


@dataclass(frozen=True, slots=True, kw_only=True)
class RecordedRun(Run):
    id: UUID
    decision_id: UUID
    purpose: Purpose
    created_at: datetime
