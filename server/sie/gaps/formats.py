"""Research questions as plain strings, as records and as Markdown."""

from collections.abc import Sequence
from dataclasses import dataclass

from sie.gaps.model import Gap, ResearchQuestion
from sie.text import escaping


@dataclass(frozen=True, slots=True)
class DetailedQuestion:
    question: str
    gap: str
    severity: str
    score: str
    type: str
    suggested_bridges: str


def simple(questions: Sequence[ResearchQuestion]) -> list[str]:
    return [question.question for question in questions]


def detailed(questions: Sequence[ResearchQuestion]) -> list[DetailedQuestion]:
    return [
        DetailedQuestion(
            question=question.question,
            gap=_arrow(question.gap),
            severity=question.gap.severity.value,
            score=f"{question.gap.score:.3f}",
            type=question.type.value,
            suggested_bridges=", ".join(question.bridge_concepts),
        )
        for question in questions
    ]


def markdown(questions: Sequence[ResearchQuestion]) -> str:
    items = []
    for number, question in enumerate(detailed(questions), 1):
        # A sub-list must line up with its item's text, which moves right at item 10.
        indent = " " * len(f"{number}. ")
        items.append(
            f"{number}. **{escaping.markdown(question.question)}**\n"
            f"{indent}- Gap: {question.gap} ({question.severity})\n"
            f"{indent}- Suggested bridges: {escaping.markdown(question.suggested_bridges)}"
        )
    return "\n\n".join(items)


def _arrow(gap: Gap) -> str:
    return f"{gap.from_cluster} → {gap.to_cluster}"
