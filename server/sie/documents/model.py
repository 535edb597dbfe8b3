import datetime
from dataclasses import dataclass
from enum import StrEnum
from typing import Self
from uuid import UUID

from sie.errors import BadInputError
from sie.storage.days import checked_day
from sie.text import inputs

SEVERITIES = ("low", "medium", "high", "critical")
PRECEDENT = "past_decision"
"""The type, and the start of the domain, of a document that tells of an approved decision."""


@dataclass(frozen=True, slots=True)
class Labels:
    """What a person says about a document. None leaves a label as it is."""

    title: str | None = None
    document_type: str | None = None
    date: datetime.date | None = None
    severity: str | None = None
    domain: str | None = None

    @classmethod
    def checked(
        cls,
        title: str | None = None,
        document_type: str | None = None,
        date: datetime.date | None = None,
        severity: str | None = None,
        domain: str | None = None,
    ) -> Self:
        severity = inputs.label("severity", severity) or None
        if severity and severity not in SEVERITIES:
            raise BadInputError(f"severity is “{severity}”; use {', '.join(SEVERITIES)} or none.")
        return cls(
            inputs.optional_text("title", title, inputs.MAX_TITLE_CHARS) or None,
            inputs.label("document_type", document_type) or None,
            checked_day("date", date),
            severity,
            inputs.label("domain", domain) or None,
        )


@dataclass(frozen=True, slots=True)
class Document:
    id: UUID
    key: str | None
    path: str
    title: str
    document_type: str
    date: datetime.date | None
    severity: str | None
    domain: str | None
    version: int
    file_hash: bytes
    created_by: UUID
    created_at: datetime.datetime
    updated_at: datetime.datetime
    withdrawn_at: datetime.datetime | None

    @property
    def is_precedent(self) -> bool:
        return self.domain == f"{PRECEDENT}:{self.id}"


@dataclass(frozen=True, slots=True)
class DocumentText:
    text: str
    page_starts: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Upload:
    path: str
    content: bytes
    labels: Labels = Labels()
    key: str | None = None
    replaces: UUID | None = None


class Outcome(StrEnum):
    ADDED = "added"
    REPLACED = "replaced"
    RELABELLED = "relabelled"
    UNCHANGED = "unchanged"
