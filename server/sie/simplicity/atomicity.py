"""Whether a text is one investigation, found by looking at each place where it joins things."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise, takewhile

from sie.simplicity.reading import (
    AUXILIARIES,
    DETERMINERS,
    FILLERS,
    MARKS,
    PREPOSITIONS,
    PRONOUNS,
    QUESTION_WORDS,
    REQUESTS,
    SUBORDINATORS,
    Reading,
    read,
)
from sie.simplicity.wording import phrase_set, word_set

_REACH = 30
"""How many tokens a rule looks back or ahead, which keeps the whole check linear."""


def _with_s(words: frozenset[str]) -> frozenset[str]:
    return words | {form for w in words for form in (w + "s", w + "es", w[:-1] + "ies")}


def _inflected(verbs: frozenset[str]) -> frozenset[str]:
    return _with_s(verbs) | {form for v in verbs for form in (v + "d", v + "ed", v[:-1] + "ied")}


MEASURES = _with_s(word_set("measures"))
_QUALITIES = word_set("qualities")
_PARTICIPLES = word_set("irregular_verbs")
_CLEAR_VERBS = _inflected(word_set("verbs")) | _PARTICIPLES
VERBS = _CLEAR_VERBS | _inflected(word_set("verbs_or_nouns"))
_QUALIFIERS = word_set("qualifiers")
_CONTINUATIONS = word_set("continuations") | PREPOSITIONS
_FIXED_PAIRS = phrase_set("fixed_pairs")
_OBJECTS = DETERMINERS - {"this", "that", "each", "every"} | {"it", "them", "us"}
_PHRASE_ENDS = PREPOSITIONS | AUXILIARIES | SUBORDINATORS | MARKS | {"and", "or"}
_ASIDES = PREPOSITIONS | SUBORDINATORS | _QUALIFIERS | DETERMINERS - {"the"} | {"or", "not", "say"}
_JOINERS = frozenset({"and", "plus", "but", "or", *",;:?.(—/"})


class Signal(StrEnum):
    SEVERAL_QUESTIONS = "several-questions"
    JOINED_QUESTIONS = "joined-questions"
    JOINED_TASKS = "joined-tasks"
    COMBINED_MEASURES = "combined-measures"
    COMMA_LIST = "comma-list"


@dataclass(frozen=True, slots=True)
class Joint:
    """Tokens `start` to `end` tie one more investigation to the one before."""

    signal: Signal
    start: int
    end: int
    adds_clause: bool = False


def is_atomic(text: str) -> bool:
    """One investigation, not several bundled."""
    return not joints(read(text))


def joints(reading: Reading) -> list[Joint]:
    found: list[Joint] = []
    for index, word in enumerate(reading.words):
        if word not in _JOINERS or index <= reading.opening or (found and index < found[-1].end):
            continue
        if _is_one_thing(reading, index):
            continue
        if joint := _clause_joint(reading, index) or _phrase_joint(reading, index):
            found.append(joint)
        elif (
            "and" in reading.words[index : index + 2] and found and _is_open_list(found[-1], index)
        ):
            found.append(Joint(Signal.COMMA_LIST, index, index + 1 + (word != "and")))
    return found


def pieces(reading: Reading, cuts: list[Joint], start: int) -> list[tuple[int, int]]:
    """The token ranges between the cuts, without their closing marks."""
    ranges = []
    for first, last in zip(
        [start, *(cut.end for cut in cuts)],
        [*(cut.start for cut in cuts), len(reading.words)],
        strict=True,
    ):
        while last > first and reading.words[last - 1] in MARKS:
            if reading.words[last - 1] == ")" and "(" in reading.words[first:last]:
                break
            last -= 1
        if last > first:
            ranges.append((first, last))
    return ranges


def _is_open_list(last: Joint, index: int) -> bool:
    return last.signal is Signal.COMMA_LIST and not last.adds_clause and index - last.end < 6


def _before(reading: Reading, index: int) -> tuple[str, ...]:
    return reading.words[max(reading.opening, index - _REACH) : index]


def _is_one_thing(reading: Reading, index: int) -> bool:
    if reading.word(index) != "and":
        return False
    first, second = reading.word(index + 1), reading.word(index + 2)
    if f"{reading.word(index - 1)} and {first}" in _FIXED_PAIRS:
        return True
    for word in reversed(_before(reading, index)):
        if word == "and":
            break
        if word == "between":
            # "between the quote and what we paid", but not "between the plans and who pays".
            embedded = first in ("what", "when", "where") and second not in AUXILIARIES
            return embedded or (first not in QUESTION_WORDS and first not in AUXILIARIES)
    return False


def _clause_joint(reading: Reading, index: int) -> Joint | None:
    end = index + 1
    while end < index + 7 and (reading.word(end) in FILLERS or reading.word(end) == ","):
        end += 1
    link, word = reading.words[index:end], reading.word(end)
    if link[0] == "?":
        more = word not in MARKS and word != ""
        return Joint(Signal.SEVERAL_QUESTIONS, index, end, True) if more else None
    if word in PREPOSITIONS and reading.word(end + 1) in QUESTION_WORDS:
        word = reading.word(end + 1)
    if not {"and", "plus", "but", ";", ".", "also", "so", "then"}.isdisjoint(link):
        asks = word in QUESTION_WORDS or _is_inverted(reading, end) or _is_request(reading, end)
        asks = asks or (link[0] == ";" and word in DETERMINERS)
        asks = asks and not _extends_description(reading, index, end)
        signal = Signal.JOINED_QUESTIONS
    else:
        asks = _asks_after_pause(reading, index, end, word)
        signal = Signal.COMMA_LIST if link[0] == "," else Signal.JOINED_QUESTIONS
    return Joint(signal, index, end, True) if asks else None


def _is_inverted(reading: Reading, index: int) -> bool:
    """An auxiliary before its subject, as in "does it matter"."""
    if reading.word(index) not in AUXILIARIES or reading.typed[index] == "Will":
        return False
    subject = reading.word(index + 1)
    return not (subject in _CONTINUATIONS or subject.endswith("ed") or subject in _CLEAR_VERBS)


def _is_request(reading: Reading, index: int) -> bool:
    following = reading.word(index + 1)
    return reading.word(index) in REQUESTS and (following in QUESTION_WORDS or following == "me")


def _extends_description(reading: Reading, index: int, end: int) -> bool:
    """As in "customers who ordered and who have not paid"."""
    word = reading.word(end)
    if word not in ("who", "which") or reading.word(end + 1) in ("of", "one"):
        return False
    before = _before(reading, index)
    return word in before[2:] and "and" not in before and before[0] != word and "," not in before


def _asks_after_pause(reading: Reading, index: int, end: int, word: str) -> bool:
    """A comma, dash or "or" may also bring an aside or the second half of a choice."""
    link, ahead = reading.word(index), reading.words[end : end + _REACH]
    if link == ":" or "or" in reading.words[index : index + _REACH]:
        is_choice = ":" in _before(reading, index + 1) or word not in QUESTION_WORDS
        if is_choice or word == "whether" or reading.word(end + 1) in PRONOUNS:
            return False
    if word in ("how", "what", "why"):
        return True
    if word in ("when", "where"):
        following = reading.word(end + 1)
        return following in AUXILIARIES or following in MARKS or following == "and"
    if word in QUESTION_WORDS:
        describes = word != "who" or reading.is_name(index - 1) or "," in ahead or link == "("
        return link == "or" or "and" in ahead or not describes
    in_series = "and" in ahead or reading.word(reading.opening) in AUXILIARIES
    after_aside = "," in _before(reading, index)
    return in_series and not after_aside and _is_inverted(reading, end)


def _phrase_joint(reading: Reading, index: int) -> Joint | None:
    link = reading.word(index)
    if link not in ("and", "plus", ",", "/"):
        return None
    if _is_qualifying(_before(reading, index)):
        return None
    end = index + 1 + (reading.word(index + 1) in ("and", "also", "then"))
    if link == "," and end == index + 1:
        return Joint(Signal.COMMA_LIST, index, end) if _continues_list(reading, index) else None
    if link != "/" and _joins_tasks(reading, index, end):
        return Joint(Signal.JOINED_TASKS, index, end)
    if _joins_measures(reading, index, end):
        return Joint(Signal.COMBINED_MEASURES, index, end)
    return None


def _is_qualifying(before: tuple[str, ...]) -> bool:
    """Inside a condition or a description, a pair narrows the one answer and adds none."""
    for previous, word in pairwise(before[1:-1]):
        points = word == "that" and (previous in AUXILIARIES or previous in PREPOSITIONS)
        if word in SUBORDINATORS and not points:
            return True
    return not _QUALIFIERS.isdisjoint(before[1:])


def _continues_list(reading: Reading, index: int) -> bool:
    ahead = reading.words[index + 1 : index + 12]
    if not ahead or ahead[0] in _ASIDES or ahead[0] in AUXILIARIES or "or" in ahead:
        return False
    if reading.is_name(index + 1) and ahead[0] not in MEASURES:
        return False  # "Leeds, York and Hull" and "March 3, 2027" each name one thing.
    if "and" in ahead:
        last = ahead.index("and")
        is_apposition = ahead[0] == "the" and "," in ahead[last:]
        return not is_apposition and not _is_one_thing(reading, index + 1 + last)
    return reading.word(index - 1) in MEASURES and not MEASURES.isdisjoint(ahead[:2])


def _joins_measures(reading: Reading, index: int, end: int) -> bool:
    before, left = _before(reading, index), reading.word(index - 1)
    if reading.word(end) in PREPOSITIONS and reading.word(end) in before:
        end += 1  # "the effect on cost and on quality"
    right = list(takewhile(lambda word: word not in _PHRASE_ENDS, reading.words[end : end + 4]))
    if not right:
        return False
    if left in _QUALITIES and not _QUALITIES.isdisjoint(right[:2]):
        return before[0] in AUXILIARIES or before[0] == "how" or not reading.asks
    names_measure, has_article = not MEASURES.isdisjoint(right), right[0] in DETERMINERS
    if names_measure and has_article and not MEASURES.isdisjoint(before):
        return True
    if names_measure and left in MEASURES:
        # "Who owns the cost and schedule report?" wants a name, and neither measure.
        return before[0] != "who" and before[:2] != ("which", "of")
    if before[0] in AUXILIARIES and has_article:
        return left.endswith("ed") and right[-1].endswith("ed")  # "funded and the team hired"
    # "What are the X and the Y?" wants both, whatever they are.
    wants_both = before[0] in ("what", "who") and before[1:2] in (("is",), ("are",), ("were",))
    if not wants_both or len(before) < 4 or before[2] not in DETERMINERS:
        return False
    if not PREPOSITIONS.isdisjoint(before):
        return has_article and "of" in reading.words[end : end + 5]
    is_subject = reading.is_name(end) or (len(right) > 1 and right[-1].endswith("ing"))
    return has_article or left in MEASURES or (before[1] == "are" and not is_subject)


def _joins_tasks(reading: Reading, index: int, end: int) -> bool:
    verb, following = reading.word(end), reading.word(end + 1)
    if reading.is_name(end) or following in MARKS or following in AUXILIARIES or not following:
        return False
    if reading.word(index - 1) in VERBS and index - reading.opening < 5:
        return False  # "Who packs and ships the kits?" has one object.
    if following in ("it", "them") and verb not in _PHRASE_ENDS and verb not in PRONOUNS:
        return reading.word(index - 1) in ("it", "them") or verb in VERBS or verb.endswith("ed")
    if reading.word(reading.opening) in ("have", "has") and verb in _PARTICIPLES:
        return True
    if verb in _CLEAR_VERBS:
        return following in _OBJECTS or not (verb.endswith("ed") or following in PREPOSITIONS)
    return (verb in VERBS or verb.endswith("ed")) and following in _OBJECTS
