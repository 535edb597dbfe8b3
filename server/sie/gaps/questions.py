"""Gaps put into words: filled templates, ranked and without repeats."""

from collections import Counter
from collections.abc import Sequence

from sie.gaps.model import Cluster, Gap, GapOptions, GapSeverity, GapType, ResearchQuestion, Summary
from sie.gaps.wording import TEMPLATES

_TOP_QUESTIONS = 5


def ranked(gaps: Sequence[Gap]) -> tuple[Gap, ...]:
    return tuple(sorted(gaps, key=lambda gap: (gap.severity.rank, -gap.score)))


def fill_templates(
    gaps: Sequence[Gap], clusters: Sequence[Cluster], options: GapOptions
) -> tuple[ResearchQuestion, ...]:
    questions: dict[str, ResearchQuestion] = {}
    for gap in ranked(gaps):
        if gap.severity.rank > options.min_gap_severity.rank:
            break
        slots = _slots(clusters[gap.from_cluster], "A") | _slots(clusters[gap.to_cluster], "B")
        for template in TEMPLATES[gap.type][: options.max_questions_per_gap]:
            text = template.format_map(slots)
            questions.setdefault(text.strip().lower(), ResearchQuestion(text, gap))
    return tuple(questions.values())[: options.max_total_questions]


def summarize(questions: Sequence[ResearchQuestion]) -> Summary:
    types = Counter(question.type for question in questions)
    severities = Counter(question.gap.severity for question in questions)
    return Summary(
        total=len(questions),
        by_type={kind.value: types[kind] for kind in GapType},
        by_severity={level.value: severities[level] for level in GapSeverity},
        top_questions=tuple(question.question for question in questions[:_TOP_QUESTIONS]),
    )


def _slots(cluster: Cluster, side: str) -> dict[str, str]:
    name = f"“{cluster.name}”"
    return {
        f"cluster{side}": name,
        f"topic{side}": name,
        f"concepts{side}": ", ".join(cluster.top_concepts),
        f"key{side}": cluster.concepts[0],
    }
