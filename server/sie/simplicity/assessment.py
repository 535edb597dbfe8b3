"""How hard a question is to take in and answer, and whether that is too hard."""

from dataclasses import dataclass

from sie.simplicity.answerability import FAMILIES, containers
from sie.simplicity.atomicity import joints
from sie.simplicity.quotations import NAME
from sie.simplicity.reading import MARKS, Reading, read
from sie.simplicity.wording import load, word_set

MAX_WORDS = 25
MAX_ABSTRACT_RUN = 2
MAX_ABSTRACT_TERMS = 4
_QUOTED_CHARS_PER_WORD = 60
_CHARS_PER_LONG_WORD = 20

_REASONS: dict[str, str] = load("reasons")
_ABSTRACT_ENDINGS = tuple(word_set("abstract_endings"))
_ABSTRACT_WORDS = word_set("abstract_words")
_EVERYDAY_WORDS = word_set("everyday_words")
_SHORTEST_ABSTRACT_WORD = 7


@dataclass(frozen=True)
class Assessment:
    acceptable: bool
    primary_concept_count: int
    compound_question_signals: tuple[str, ...]
    abstract_term_count: int
    cognitive_load: float
    """From 0 to 1: below 0.5 when acceptable, so that it also ranks the acceptable."""
    reasons: tuple[str, ...]
    """Why it is not acceptable; empty when it is."""


def assess(text: str) -> Assessment:
    reading = read(text)
    found = joints(reading)
    length = _length(reading)
    abstract, longest_run = _abstract_terms(reading)
    marks = reading.words.count("?")
    signals = list(dict.fromkeys(joint.signal.value for joint in found))

    faults = {
        "empty": not length,
        "no-question-mark": length and not marks,
        "several-question-marks": marks > 1 and "several-questions" not in signals,
        "abstract-chain": longest_run > MAX_ABSTRACT_RUN or abstract > MAX_ABSTRACT_TERMS,
        "too-long": length > MAX_WORDS,
    }
    reasons = [_REASONS[signal] for signal in signals]
    reasons += [
        _REASONS[fault].format(length=length, limit=MAX_WORDS)
        for fault, present in faults.items()
        if present
    ]
    reasons += [
        _REASONS["container"].format(name=FAMILIES[family]["name"])
        for family in containers(reading, found)
    ]

    effort = 0.3 * length / MAX_WORDS + 0.04 * abstract
    load_ = 0.5 + effort / 2 + 0.1 * len(found) if reasons else effort
    return Assessment(
        acceptable=not reasons,
        primary_concept_count=1 + len(found) if length else 0,
        compound_question_signals=tuple(signals),
        abstract_term_count=abstract,
        cognitive_load=round(min(load_, 1.0), 2),
        reasons=tuple(reasons),
    )


def _length(reading: Reading) -> int:
    """In words. Very long tokens count for more, so that no script or quotation is free."""
    return sum(
        1 + len(typed) // (_QUOTED_CHARS_PER_WORD if word == NAME else _CHARS_PER_LONG_WORD)
        for word, typed in zip(reading.words, reading.typed, strict=True)
        if word not in MARKS
    )


def _abstract_terms(reading: Reading) -> tuple[int, int]:
    """How many there are, and the most in a row."""
    count = run = longest = 0
    for word in reading.words:
        if len(word) >= _SHORTEST_ABSTRACT_WORD and _is_abstract(word):
            count, run = count + 1, run + 1
            longest = max(longest, run)
        elif word not in ("of", "the", "value"):
            run = 0
    return count, longest


def _is_abstract(word: str) -> bool:
    if word in _ABSTRACT_WORDS:
        return True
    if word.endswith("ies"):
        word = word[:-3] + "y"
    elif not word.endswith("ss"):
        word = word.removesuffix("s")
    if word.endswith(_ABSTRACT_ENDINGS):
        return word not in _EVERYDAY_WORDS
    return word in _ABSTRACT_WORDS
