"""Phrases that push the reader towards an answer."""

import re

from sie.simplicity.quotations import without_quotations
from sie.simplicity.wording import any_of, load

_PATTERNS = load("neutrality")
_CLAUSE_START = r"(?:^|(?<=[.?!,;:—] )|(?<=[—(])|(?<=\b(?:and|but) )|(?<=\bso ))"
_STEERING = any_of(
    [f"{_CLAUSE_START}(?:{'|'.join(_PATTERNS['openings'])})", *_PATTERNS["anywhere"]],
    re.IGNORECASE,
)


def steering(text: str) -> tuple[str, ...]:
    """Advice in disguise, leading turns and rankings, as typed. Quotations are ignored."""
    own_words = " ".join(without_quotations(text).split())
    found = _STEERING.finditer(own_words.replace("’", "'"))
    return tuple(dict.fromkeys(own_words[match.start() : match.end()] for match in found))
