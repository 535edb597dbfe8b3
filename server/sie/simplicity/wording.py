"""The word lists and patterns in the data files beside this one."""

import re
from collections.abc import Iterable
from typing import Any

from sie.text import wording


def load(name: str) -> dict[str, Any]:
    return wording.read("sie.simplicity", f"{name}.toml")


_WORDS = load("words")


def word_set(name: str) -> frozenset[str]:
    return frozenset(_WORDS[name].split())


def phrase_set(name: str) -> frozenset[str]:
    return frozenset(" ".join(phrase.split()) for phrase in _WORDS[name].split(","))


def any_of(patterns: Iterable[str], flags: int = 0) -> re.Pattern[str]:
    """Matches any of the patterns, as whole words."""
    return re.compile(rf"(?<![\w-])(?:{'|'.join(patterns)})(?![\w-])", flags)
