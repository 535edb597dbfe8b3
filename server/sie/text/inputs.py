"""Checks on the text that people send, with limits set well above real use."""

import re
from collections.abc import Sequence

from sie.errors import BadInputError, LimitExceededError

MAX_NAME_CHARS = 200
MAX_TITLE_CHARS = 500
MAX_TEXT_CHARS = 20_000
MAX_LIST_ITEMS = 50

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def optional_text(name: str, value: str | None, limit: int = MAX_TEXT_CHARS) -> str:
    value = (value or "").strip()
    if len(value) > limit:
        raise LimitExceededError(f"{name} has {len(value):,} characters; the limit is {limit:,}.")
    if found := _UNSTORABLE.search(value):
        raise BadInputError(f"{name} holds U+{ord(found[0]):04X}, which is not text. Remove it.")
    return value


def required_text(name: str, value: str | None, limit: int = MAX_TEXT_CHARS) -> str:
    if not (value := optional_text(name, value, limit)):
        raise BadInputError(f"{name} must not be blank.")
    return value


def text_list(
    name: str, values: Sequence[str] | None, limit: int, max_items: int = MAX_LIST_ITEMS
) -> tuple[str, ...]:
    """In order, without blanks or repeats."""
    if values and len(values) > max_items:
        raise LimitExceededError(f"{name} has {len(values):,} items; the limit is {max_items}.")
    return tuple(dict.fromkeys(filter(None, (optional_text(name, v, limit) for v in values or ()))))


def label(name: str, value: str | None) -> str:
    """A key that people type in many ways: "Board Memo" and "board-memo" are board_memo."""
    return "_".join(re.split(r"[\s_-]+", optional_text(name, value, MAX_NAME_CHARS).casefold()))
