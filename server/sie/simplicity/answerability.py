"""Whether a text can be answered directly, or is a conclusion that rests on earlier answers."""

from sie.simplicity.atomicity import Joint, joints, pieces
from sie.simplicity.reading import AUXILIARIES, PREPOSITIONS, QUESTION_WORDS, Reading, read
from sie.simplicity.wording import any_of, load

FAMILIES = load("containers")
_FACTS = frozenset(FAMILIES.pop("facts").split())
_CONTAINER = any_of(
    f"(?P<{key}>{'|'.join(family['patterns'])})" for key, family in FAMILIES.items()
)
_CONDITIONS = frozenset({"if", "unless", "once", "when", "until", "before", "after"})
_AMOUNTS = frozenset({"many", "much", "long", "often", "soon", "old", "late"})
_BEING = frozenset({"is", "are", "was", "were", "be", "makes", "about", "has", "have"})


def is_answerable(text: str) -> bool:
    """Not a container such as a business case. Takes questions, statements and titles."""
    reading = read(text)
    return not containers(reading, joints(reading))


def containers(reading: Reading, found: list[Joint]) -> list[str]:
    """The families of the conclusions that the text asks for, in the order that it names them."""
    cuts = [joint for joint in found if joint.adds_clause]
    families: list[str] = []
    for start, end in pieces(reading, cuts, reading.opening):
        words = _main_clause(reading.words[start:end])
        if words and not (reading.asks and _wants_fact(words)):
            families += [str(match.lastgroup) for match in _CONTAINER.finditer(" ".join(words))]
    return list(dict.fromkeys(families))


def _main_clause(words: tuple[str, ...]) -> tuple[str, ...]:
    for index, word in enumerate(words[2:], 2):
        # In "Do we know if it is viable?", what follows "if" is the thing asked.
        if word in _CONDITIONS and words[index - 1] not in ("know", "out", "see", "determine"):
            return (*words[:index], "?")
    return tuple(word for word in words if word not in (".", "!"))


def _wants_fact(words: tuple[str, ...]) -> bool:
    """A name, date or number is a fact even when its subject is a conclusion."""
    first, second, third = (*words, "", "")[:3]
    if first in ("who", "whom", "whose", "when", "where") or not _FACTS.isdisjoint(words):
        return True
    if first == "how":
        return second in _AMOUNTS and "value" not in words[2:4]
    if first in ("what", "which"):
        if second in ("option", "one", "plan") and third in _BEING:
            return False
        if second in ("is", "are", "was"):
            # "What is the discount rate in the business case?" asks for the rate.
            return "in" in words[3:6] and not _CONTAINER.search(
                " ".join(words[: words.index("in")])
            )
        return second not in AUXILIARIES and second not in _BEING and "value" not in words[1:3]
    return first in PREPOSITIONS and second in QUESTION_WORDS
