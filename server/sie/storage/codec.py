"""Rows and JSON to the stages' dataclasses, and back."""

from typing import TypeVar

import msgspec
import orjson

T = TypeVar("T")


def load(model: type[T], data: object) -> T:
    """Keys that the model does not name are ignored, so a new column disturbs no reader."""
    return msgspec.convert(data, model)


def parse(model: type[T], json: str | bytes) -> T:
    return msgspec.json.decode(json, type=model)


def dump(value: object) -> bytes:
    return orjson.dumps(value, default=str)
