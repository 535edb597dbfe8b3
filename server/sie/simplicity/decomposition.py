"""A question that is too large, as the smaller ones that come first."""

from dataclasses import dataclass

from sie.simplicity.answerability import FAMILIES, containers
from sie.simplicity.assessment import assess
from sie.simplicity.atomicity import joints
from sie.simplicity.reading import read
from sie.simplicity.splitting import single_questions


@dataclass(frozen=True)
class Part:
    key: str
    ask: str
    category: str | None
    """None for a piece split from a compound."""
    prerequisites: tuple[str, ...]
    """Keys of earlier parts."""


_CHILDREN = {
    name: tuple(
        Part(
            f"{name}.{part['key']}",
            part["ask"],
            part["category"],
            tuple(f"{name}.{key}" for key in part.get("after", ())),
        )
        for part in family["parts"]
    )
    for name, family in FAMILIES.items()
}


def decompose(text: str) -> tuple[Part, ...]:
    """Empty when the text needs no splitting, or when no grammatical question can be cut out."""
    parts: dict[str, Part] = {}
    previous: tuple[str, ...] = ()
    for piece in single_questions(text):
        if piece.ask not in parts and assess(piece.ask).acceptable:
            key = f"piece.{len(parts) + 1}"
            parts[piece.ask] = Part(key, piece.ask, None, previous if piece.refers_back else ())
            previous = (key,)
    reading = read(text)
    children = [
        child for family in containers(reading, joints(reading)) for child in _CHILDREN[family]
    ]
    # A container's foundations come before whatever was asked alongside it.
    taken = {child.ask: child.key for child in children}
    renamed = {part.key: taken[ask] for ask, part in parts.items() if ask in taken}
    pieces = [
        Part(part.key, ask, None, tuple(renamed.get(key, key) for key in part.prerequisites))
        for ask, part in parts.items()
        if ask not in taken
    ]
    return (*children, *pieces)
