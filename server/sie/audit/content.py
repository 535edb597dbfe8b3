"""What an audit entry says. docs/audit-format.md specifies the format."""

from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any
from uuid import UUID

FORMAT_VERSION = 1


def as_json(value: Any) -> Any:
    """One spelling for each column type that JSON lacks."""
    match value:
        case str() | int() | float() | None:
            return value
        case UUID() | Decimal():
            return str(value)
        case datetime():
            return value.astimezone(UTC).isoformat(timespec="microseconds")
        case date():
            return value.isoformat()
        case bytes():
            return value.hex()
        case list() | tuple():
            return [as_json(item) for item in value]
        case _:
            return {key: as_json(item) for key, item in value.items()}
