"""Which words can name a concept, judged by word lists and endings rather than by a tagger."""

import re
from functools import lru_cache

from sie.text import wording
from sie.text.terms import STOP_WORDS, stem

_LISTS = {
    name: frozenset(words.split())
    for name, words in wording.read("sie.gaps", "vocabulary.toml").items()
}
BROAD_STEMS = frozenset(map(stem, _LISTS["broad"]))
NOUN_MARKERS = _LISTS["noun_markers"]
CAUSAL_WORDS = _LISTS["causal"]

# Punctuation is a token too, since it parts two words that would otherwise form a phrase.
_TOKEN = re.compile(r"\w+(?:[-'&./]\w+)*|\S")
_MAX_TOKEN_CHARS = 40
_POSSESSIVE = re.compile(r"'s\b")
_NAME = re.compile(r"(?=..)(?:[^\W\d_]|\d[^\W\d_]+\d[^\W\d_])[^\W_]*(?:[-&][^\W_]+)*")
_ADVERB_OR_PARTICIPLE = re.compile(r".{2,}(?:ly|[^e]ed)")


def _inflections(verb: str) -> tuple[str, ...]:
    """Some of these are not words, which does no harm."""
    endings = (verb + "s", verb + "es", verb.removesuffix("y") + "ies")
    return (verb, *endings, verb.removesuffix("e") + "ing", verb + verb[-1] + "ing")


_NEVER = STOP_WORDS | _LISTS["filler"] | {form for v in _LISTS["verbs"] for form in _inflections(v)}


def tokens(sentence: str) -> list[str]:
    found = _TOKEN.findall(_POSSESSIVE.sub("", sentence.replace("’", "'")))
    return [token for token in found if len(token) <= _MAX_TOKEN_CHARS]


@lru_cache(maxsize=50_000)
def concept_key(token: str) -> str:
    """The stem that a concept's written forms share, or "" for a token that is not a concept."""
    word = token.lower()
    if word in _NEVER or not _NAME.fullmatch(token):
        return ""
    if _ADVERB_OR_PARTICIPLE.fullmatch(word) and word not in _LISTS["nouns"]:
        return ""
    return stem(word)
