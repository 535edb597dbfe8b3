"""The words that carry a text's meaning, reduced to stems for lexical search."""

import re
from functools import lru_cache
from importlib.resources import files

from py_rust_stemmers import SnowballStemmer

STOP_WORDS = frozenset((files("sie.text") / "stop_words.txt").read_text("utf-8").split())

_WORD = re.compile(r"[^\W_]+(?:['’][a-z]+)?")
_MAX_WORD_CHARS = 40
_STEMMER = SnowballStemmer("english")


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("’", "'"))


def content_words(text: str) -> list[str]:
    return [
        word
        for word in words(text)
        if word not in STOP_WORDS and 1 < len(word) <= _MAX_WORD_CHARS and not word.isdigit()
    ]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    return str(_STEMMER.stem_word(word))


def terms(text: str) -> list[str]:
    return [stem(word) for word in content_words(text)]


@lru_cache(maxsize=4096)
def term_set(phrase: str) -> frozenset[str]:
    """For short texts that are compared again and again."""
    return frozenset(terms(phrase))
