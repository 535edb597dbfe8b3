"""A text as words and marks, with the place where its question starts."""

import re
from dataclasses import dataclass
from functools import lru_cache

from sie.simplicity.quotations import NAME, QUOTATION
from sie.simplicity.wording import word_set

QUESTION_WORDS = word_set("question_words")
AUXILIARIES = word_set("auxiliaries")
PREPOSITIONS = word_set("prepositions")
DETERMINERS = word_set("determiners")
PRONOUNS = word_set("pronouns")
SUBORDINATORS = word_set("subordinators")
REQUESTS = word_set("requests")
FILLERS = word_set("fillers")
MARKS = frozenset(",;:?.!()—/")

_TOKEN = re.compile(
    r"(?i:as well as|along with|together with|in addition to|and/or)\b"
    r"|(?i:who|what|when|where|why|how)(?=['’](?:s|re|ll|d)\b)|(?<=\w)['’](?:s|re|ll|d)\b"
    r"|(?>(?:\w\.){2,})|(?:Mrs?|Ms|Dr|St|No|vs|Inc|Ltd|Co)\.(?= )"
    r"|[$£€]?\w++(?>(?:(?:[-'’&.]|(?<=\d)[,:/](?=\d))\w++)*)%?"
    rf"|{QUOTATION.pattern}|[,;:?\uff1f\u061f.!()—/&+]|(?<= )[-–]++(?= )"
)
_SAME_AS = {
    **dict.fromkeys(("as well as", "along with", "together with", "in addition to"), "and"),
    **dict.fromkeys(("and/or", "&", "+"), "and"),
    **dict.fromkeys(("-", "--", "–"), "—"),
    **dict.fromkeys("\uff1f\u061f", "?"),
    "'s": "is",
    "'re": "are",
    "'ll": "will",
    "'d": "would",
}
_CLAUSE_ENDS = MARKS - {"/", "("}


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    typed: tuple[str, ...]
    words: tuple[str, ...]
    """The same tokens in lower case, with each quotation as one name."""
    opening: int
    """Where the asking starts, after any leading condition; 0 in a statement."""
    asks: bool

    def word(self, index: int) -> str:
        return self.words[index] if 0 <= index < len(self.words) else ""

    def is_name(self, index: int) -> bool:
        if not 0 < index < len(self.words):
            return False
        return self.words[index] == NAME or not self.typed[index][0].islower()

    def source(self, start: int, end: int) -> str:
        """Tokens `start` to `end` as they were typed."""
        if start >= end:
            return ""
        spans = [token.span() for token in _TOKEN.finditer(self.text)]
        return self.text[spans[start][0] : spans[end - 1][1]]


@lru_cache(maxsize=256)  # The pipeline puts one text through several checks in a row.
def read(text: str) -> Reading:
    text = " ".join(text.split())
    if QUOTATION.fullmatch(text):
        text = text[1:-1]  # A question pasted with its quotation marks is still the question.
    typed = tuple(_TOKEN.findall(text))
    lowered = [token.lower().replace("’", "'") for token in typed]
    words = tuple(
        [_SAME_AS.get(word) or (NAME if word[0] in "“\"«'‘" else word) for word in lowered]
    )
    opening = _opening(words)
    return Reading(text, typed, words, opening or 0, opening is not None)


def _opening(words: tuple[str, ...]) -> int | None:
    doubtful = None
    for index, word in enumerate(words):
        if index and words[index - 1] not in _CLAUSE_ENDS and word != "what":
            continue
        if word in ("and", "so", "but", "then", "please") and index + 1 < len(words):
            index, word = index + 1, words[index + 1]
        following = words[index + 1] if index + 1 < len(words) else "?"
        if _may_be_condition(words, index, following):
            doubtful = index if doubtful is None else doubtful
        elif _starts_question(words, index, following):
            return index
    return doubtful


def _may_be_condition(words: tuple[str, ...], index: int, following: str) -> bool:
    """As in "When the line stops, who…", "Should it fail, who…" and "Dana, who runs it, …"."""
    word = words[index]
    if word in ("when", "where", "whether"):
        return following not in AUXILIARIES and following not in ("and", ",", "?", "exactly")
    if word in ("should", "had", "were"):
        is_direct = word == "should" and following in ("we", "i", "you")
        return index == 0 and not is_direct and "and" not in words
    if word in ("who", "which") and index and words[index - 1] == ",":
        return "," in words[index : index + 12] and "and" not in words[index : index + 12]
    return False


def _starts_question(words: tuple[str, ...], index: int, following: str) -> bool:
    word = words[index]
    if word == "what" and index and words[index - 1] not in _CLAUSE_ENDS:
        return following in AUXILIARIES and words[0] in ("if", "when", "once")  # No comma.
    if word in PREPOSITIONS:
        return following in QUESTION_WORDS
    return word in QUESTION_WORDS or word in AUXILIARIES or word in REQUESTS
