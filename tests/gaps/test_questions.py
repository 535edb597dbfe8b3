from dataclasses import replace

from sie.gaps import bridges, formats
from sie.gaps.model import Cluster, Gap, GapOptions, GapSeverity, GapType, ResearchQuestion
from sie.gaps.questions import fill_templates, summarize

CLUSTERS = (
    Cluster(0, ("revenue", "projections", "cost", "margin")),
    Cluster(1, ("management", "strategy", "decisions")),
    Cluster(2, ("rate", "costing")),
)
GAP = Gap(0, 1, GapType.LOGICAL, GapSeverity.MAJOR, 0.75, ("relationship", "connection"))
QUESTION = ResearchQuestion("What logical steps connect revenue to management?", GAP)


def test_all_twenty_templates_name_both_clusters_by_their_concepts() -> None:
    gaps = [replace(GAP, type=kind) for kind in GapType]
    texts = formats.simple(fill_templates(gaps, CLUSTERS, GapOptions(5, 100)))
    assert len(texts) == 20
    for text in texts:
        assert "revenue" in text
        assert "management" in text
        assert not any(unwanted in text for unwanted in ("{", "cluster", "margin"))


def test_questions_are_ranked_by_severity_then_score() -> None:
    minor = replace(GAP, to_cluster=2, severity=GapSeverity.MINOR, score=0.5)
    narrower = replace(GAP, from_cluster=2, score=0.6)
    questions = fill_templates([minor, narrower, GAP], CLUSTERS, GapOptions(1))
    assert [question.gap for question in questions] == [GAP, narrower, minor]


def test_a_question_repeated_in_another_case_is_dropped() -> None:
    clusters = (*CLUSTERS, Cluster(3, ("Management", "board")))
    gaps = [GAP, replace(GAP, to_cluster=3)]
    assert fill_templates(gaps, clusters, GapOptions(1)) == (QUESTION,)


def test_the_summary_counts_questions_and_lists_the_top_five() -> None:
    gaps = [GAP, replace(GAP, type=GapType.TOPICAL, severity=GapSeverity.MINOR)]
    questions = fill_templates(gaps, CLUSTERS, GapOptions())
    summary = summarize(questions)
    assert summary.total == 6
    assert summary.by_type == {"structural": 0, "topical": 3, "semantic": 0, "logical": 3}
    assert summary.by_severity == {"critical": 0, "major": 3, "minor": 3, "bridged": 0}
    assert list(summary.top_questions) == formats.simple(questions)[:5]


def test_bridges_come_from_overlap_then_meaning() -> None:
    similarities = {"pricing": 0.3, "furnace": 0.05, "revenue": 0.9}
    assert bridges.suggest(CLUSTERS[0], CLUSTERS[2], similarities) == ("cost-costing", "pricing")


def test_bridges_are_generic_when_nothing_matches_but_by_accident() -> None:
    assert bridges.suggest(CLUSTERS[1], CLUSTERS[2], {}) == ("relationship", "connection")


def test_the_detailed_and_markdown_formats_have_the_specified_shape() -> None:
    assert formats.detailed([QUESTION]) == [
        formats.DetailedQuestion(
            QUESTION.question, "0 → 1", "major", "0.750", "logical", "relationship, connection"
        )
    ]
    assert formats.markdown([QUESTION]) == (
        "1. **What logical steps connect revenue to management?**\n"
        "   - Gap: 0 → 1 (major)\n"
        "   - Suggested bridges: relationship, connection"
    )


def test_users_words_stay_text_in_markdown() -> None:
    question = ResearchQuestion("Is <b> *R&D* [x](y)?", replace(GAP, bridge_concepts=("a_b",)))
    text = formats.markdown([question])
    assert r"**Is \<b\> \*R\&D\* \[x\](y)?**" in text
    assert text.endswith(r"a\_b")
