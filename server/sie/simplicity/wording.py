"""The word lists and patterns in the data files beside this one."""

import re
import tomllib
from collections.abc import Iterable
from importlib.resources import files
from typing import Any


def load(name: str) -> dict[str, Any]:
    return tomllib.loads((files("sie.simplicity") / f"{name}.toml").read_text("utf-8"))


_WORDS = load("words")


def word_set(name: str) -> frozenset[str]:
    return frozenset(_WORDS[name].split())


def phrase_set(name: str) -> frozenset[str]:
    return frozenset(" ".join(phrase.split()) for phrase in _WORDS[name].split(","))


def any_of(patterns: Iterable[str], flags: int = 0) -> re.Pattern[str]:
    """Matches any of the patterns, as whole words."""
    return re.compile(rf"(?<![\w-])(?:{'|'.join(patterns)})(?![\w-])", flags)
