"""Rows and JSON to the stages' dataclasses, and back."""

from functools import cache
from typing import Any, TypeVar

import orjson
from pydantic import TypeAdapter

T = TypeVar("T")


@cache
def _adapter(model: Any) -> TypeAdapter[Any]:
    return TypeAdapter(model)


def load(model: type[T], data: object) -> T:
    """Keys that the model does not name are ignored, so a new column disturbs no reader."""
    loaded: T = _adapter(model).validate_python(data)  # type: ignore[arg-type]
    return loaded


def dump(value: object) -> bytes:
    return orjson.dumps(value, default=str)
