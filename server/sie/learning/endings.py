"""What a sentence says has ended or left: the few words that its verb governs."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from sie.evidence.cues import compile_cue
from sie.text import wording
from sie.text.terms import STOP_WORDS, term_set, terms

_RULES = wording.read("sie.learning", "conflicts.toml")["endings"]
_OBJECT_FOLLOWS, _SUBJECT_PRECEDES = (compile_cue(_RULES[it]) for it in ("of_object", "of_subject"))
_NOT_YET = re.compile(
    rf"(?:{compile_cue(_RULES['not_yet']).pattern})(?: \S+){{0,2}} $", re.IGNORECASE
)
_GENERIC = term_set(_RULES["generic"])
_SKIPPED = frozenset(_RULES["skipped"].split())
_ASIDE = re.compile(r" ?\([^()]*\)|[\"“”`]|['’]s\b")
_TOKEN = re.compile(r"\w[\w./-]*\w|\S")
_MAX_WORDS = 5


@lru_cache(maxsize=4096)
def ended(sentence: str) -> tuple[tuple[str, ...], ...]:
    """Each thing as its words, without those such as "service" that any name may take."""
    text = _ASIDE.sub("", sentence)
    things = [
        *(list(_phrase(_TOKEN.findall(text[it.end() :]))) for it in _told(_OBJECT_FOLLOWS, text)),
        *(
            list(_phrase(_TOKEN.findall(text[: it.start()])[::-1]))[::-1]
            for it in _told(_SUBJECT_PRECEDES, text)
        ),
    ]
    named = (tuple(it for it in thing if not _GENERIC.issuperset(terms(it))) for thing in things)
    return tuple(filter(None, named))


def _told(cue: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    return (it for it in cue.finditer(text) if not _NOT_YET.search(text[: it.start()]))


def _phrase(tokens: Sequence[str]) -> Iterator[str]:
    """The nearest run of content words."""
    start = next((at for at, it in enumerate(tokens) if it.lower() not in _SKIPPED), len(tokens))
    for token in tokens[start : start + _MAX_WORDS]:
        if token.lower() in STOP_WORDS or not token[0].isalnum():
            return
        yield token
