"""The data files that hold wording and word lists, beside the code that uses them."""

import hashlib
import tomllib
from importlib.resources import files
from typing import Any


def read(package: str, name: str) -> dict[str, Any]:
    return tomllib.loads((files(package) / name).read_text("utf-8"))


def digest(version: int, *data: object) -> str:
    """Changes when the data does, so that what was derived from older wording can be told apart."""
    return f"{version}-{hashlib.sha256(repr(data).encode()).hexdigest()[:12]}"
