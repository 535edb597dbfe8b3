"""Formal phrases swapped for everyday ones."""

import re

from sie.simplicity.quotations import QUOTATION
from sie.simplicity.wording import any_of, load

_PLAINER: dict[str, str] = load("plain_language")
_FORMAL = any_of(map(re.escape, sorted(_PLAINER, key=len, reverse=True))).pattern
_ANY_FORMAL = re.compile(_FORMAL)
_QUOTED_OR_FORMAL = re.compile(
    rf"{QUOTATION.pattern}|(?P<article>\b[Aa][Nn]? )?(?P<phrase>(?ai:{_FORMAL}))"
)


def in_plain_language(text: str) -> str:
    """Keeps grammar and case, and leaves quotations alone."""
    if not _ANY_FORMAL.search(text.lower()):
        return text
    # One swap can complete another phrase, as in "prior in order to".
    while (plainer := _QUOTED_OR_FORMAL.sub(_replacement, text)) != text:
        text = plainer
    return text


def _replacement(match: re.Match[str]) -> str:
    phrase, article = match["phrase"], match["article"]
    if not phrase or _is_name(match):
        return match[0]
    plain = _PLAINER[phrase.lower()]
    if not article:
        return _in_case_of(phrase, plain)
    takes_an = plain[0] in "aeiou" and not plain.startswith("us")
    article = article[0] + ("N" if phrase.isupper() else "n") * takes_an
    return f"{article} {_in_case_of(phrase, plain)}"


def _is_name(match: re.Match[str]) -> bool:
    """Capitalised in the middle of a sentence, as in "who runs Commencement Bay"."""
    phrase, start = match["phrase"], match.start("phrase")
    follows_word = match.string[max(start - 2, 0) : start].rstrip()[-1:].isalnum()
    return follows_word and phrase[0].isupper() and not phrase.isupper()


def _in_case_of(original: str, plain: str) -> str:
    if original.isupper():
        return plain.upper()
    return plain[0].upper() + plain[1:] if original[0].isupper() else plain
