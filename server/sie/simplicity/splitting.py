"""A compound question cut at its joints, keeping only the pieces that are grammatical."""

from collections.abc import Iterator
from dataclasses import dataclass

from sie.simplicity.atomicity import MEASURES, VERBS, Joint, Signal, joints, pieces
from sie.simplicity.reading import (
    AUXILIARIES,
    DETERMINERS,
    PREPOSITIONS,
    PRONOUNS,
    QUESTION_WORDS,
    Reading,
    read,
)
from sie.simplicity.wording import load, word_set

_MAX_JOINTS = 12
_FRAGMENTS: dict[str, str] = load("words")["fragments"]
_REFERENCES = word_set("references")
_ADVERBS = frozenset({"when", "where", "why", "how", "how often", "how long", "how soon"})


@dataclass(frozen=True, slots=True)
class Piece:
    ask: str
    refers_back: bool


def single_questions(text: str) -> list[Piece]:
    reading = read(text)
    found = joints(reading)
    if not 0 < len(found) <= _MAX_JOINTS or not reading.asks:
        return []
    # A leading condition holds for every piece.
    lead = reading.source(0, reading.opening)
    singles = []
    for clause, leans in _clauses(reading, [joint for joint in found if joint.adds_clause]):
        for ask in _split_phrases(read(clause)):
            refers_back = leans or not _REFERENCES.isdisjoint(read(ask).words)
            first = ask[0].lower() if lead.endswith(",") else ask[0].upper()
            singles.append(Piece(f"{lead} {first}{ask[1:]}?".lstrip(), refers_back))
    return singles


def _clauses(reading: Reading, cuts: list[Joint]) -> Iterator[tuple[str, bool]]:
    ranges = pieces(reading, cuts, reading.opening)
    for position, (start, end) in enumerate(ranges):
        words = reading.words[start:end]
        phrase = " ".join(words)
        if phrase in _ADVERBS and (tail := _shared_tail(reading, *ranges[-1])):
            yield f"{reading.source(start, end)} {tail}", False  # "When and where does it ship?"
        elif phrase in _FRAGMENTS:
            if position:
                yield _FRAGMENTS[phrase].removesuffix("?"), True
        elif _stands_alone(words):
            yield reading.source(start, end), False


def _shared_tail(reading: Reading, start: int, end: int) -> str:
    for index in range(start + 1, min(start + 3, end)):
        if reading.words[index] in AUXILIARIES and " ".join(reading.words[start:index]) in _ADVERBS:
            return reading.source(index, end)
    return ""


def _stands_alone(words: tuple[str, ...]) -> bool:
    """A direct question with a verb, unlike "which plant" or "what it costs"."""
    if words[0] in AUXILIARIES:
        return len(words) > 2 and words[1] not in QUESTION_WORDS
    if len(words) < 2 or words[0] == "whether" or QUESTION_WORDS.isdisjoint(words[:2]):
        return False
    for word in words[1:]:
        if word in AUXILIARIES:
            return True
        if word in PRONOUNS - {"it"} or (word in (*DETERMINERS, "it") and word == words[1]):
            return False
        if word in VERBS or word in ("happens", "went") or word.endswith("ed"):
            return word != words[-1] or word not in MEASURES
    return (
        words[0] == "who"
        or words[-1] in ("it", "them")
        or (words[0] in ("what", "which", "how") and len(words) > 3)
    )


def _split_phrases(reading: Reading) -> list[str]:
    found = joints(reading)
    if not found:
        return [reading.text]
    if all(joint.signal is Signal.JOINED_TASKS for joint in found):
        return _split_tasks(reading, found)
    if reading.word(0) == "what" and reading.word(1) in ("is", "are", "was", "were"):
        return _split_nouns(reading, found)
    return []


def _split_tasks(reading: Reading, found: list[Joint]) -> list[str]:
    """In "How will we cut costs and keep staff?", the words before the first verb are shared."""
    verb = next((i for i in range(1, found[0].start) if reading.words[i] in VERBS), None)
    if verb is None or reading.word(verb - 1) not in (*PRONOUNS, *AUXILIARIES, "who"):
        return []
    if reading.word(0) in ("what", "which"):
        return []  # The thing asked for may be the object of only one of the verbs.
    stem = reading.source(0, verb)
    return [f"{stem} {reading.source(*task)}" for task in pieces(reading, found, verb)]


def _split_nouns(reading: Reading, found: list[Joint]) -> list[str]:
    """In "What are the cost and timeline of the move?", the article and the ending are shared."""
    ranges = pieces(reading, found, 2)
    if reading.word(2) not in DETERMINERS or len(ranges) < 2:
        return []
    heads = [
        next((i for i in range(start, end) if reading.words[i] in PREPOSITIONS), end)
        for start, end in ranges
    ]
    ending = reading.source(heads[-1], ranges[-1][1])
    asks = []
    for (start, end), head in zip(ranges, heads, strict=True):
        has_article = reading.words[start] in DETERMINERS
        if heads[0] < ranges[0][1] and not has_article:
            # "the effect on staff, customers and suppliers" repeats all but the last noun.
            stem = reading.source(0, heads[0] + 1)
            asks.append(f"{stem} {reading.source(start, end)}")
            continue
        noun = reading.word(head - 1)
        plural = noun.endswith("s") and not noun.endswith(("ss", "us", "is"))
        verb = (("is", "are"), ("was", "were"))[reading.word(1) in ("was", "were")][plural]
        article = "" if has_article else reading.typed[2]
        words = ("What", verb, article, reading.source(start, end), ending if head == end else "")
        asks.append(" ".join(filter(None, words)))
    return asks
