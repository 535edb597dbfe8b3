import os
import random
import subprocess
import sys
import zlib
from collections.abc import Sequence
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.typing import NDArray

from sie.errors import BadInputError
from sie.gaps.analysis import analyze
from sie.gaps.meaning import MAX_EMBEDDED, Embed
from sie.gaps.model import GapAnalysis, GapOptions, GapSeverity, GapType
from sie.gaps.omissions import omitted_subjects

SAMPLE = "revenue projections cost structure burn rate management metrics"
MONEY = "revenue margin budget"
PLANT = "furnace coating welder"
STAFF = "salary recruiter overtime"
DEFAULTS = GapOptions()


def unrelated(texts: Sequence[str]) -> NDArray[np.float32]:
    rows = [np.random.default_rng(zlib.crc32(text.encode())).normal(size=384) for text in texts]
    return np.array([row / np.linalg.norm(row) for row in rows], dtype=np.float32)


def all_at(cosine: float) -> Embed:
    def embed(texts: Sequence[str]) -> NDArray[np.float32]:
        own = np.eye(len(texts)) * (1 - cosine) ** 0.5
        return np.hstack([own, np.full((len(texts), 1), cosine**0.5)]).astype(np.float32)

    return embed


def topic(words: str) -> str:
    return "\n\n".join(", ".join(order) + "." for order in permutations(words.split()))


def run(*texts: str, options: GapOptions = DEFAULTS, embed: Embed = unrelated) -> GapAnalysis:
    return analyze(texts, options, embed)


def concepts(*texts: str) -> set[str]:
    return {node.concept for node in run(*texts).nodes}


def long_text() -> str:
    pick = random.Random(1)
    groups = [[f"item{group}x{n}" for n in range(25)] for group in range(10)]
    return "\n\n".join(" ".join(pick.choices(pick.choice(groups), k=12)) for _ in range(120))


def test_the_eight_word_sample_yields_three_to_fifteen_questions() -> None:
    analysis = run(SAMPLE)
    assert 3 <= len(analysis.research_questions) <= 15
    assert analysis.reason is None


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "too few concepts"),
        ("Revenue and cost.", "too few concepts"),
        ("\n\n".join(SAMPLE.split()), "share a paragraph"),
        (topic("pump valve pipe water pressure gauge"), "one topic"),
    ],
    ids=["empty", "short", "scattered", "tight"],
)
def test_a_text_with_no_gap_yields_no_questions_and_a_reason(text: str, reason: str) -> None:
    analysis = run(text)
    assert analysis.research_questions == ()
    assert reason in (analysis.reason or "")


def test_clusters_that_mean_the_same_are_bridged_and_asked_about_only_on_request() -> None:
    assert "bridged" in (run(SAMPLE, embed=all_at(0.8)).reason or "")
    everything = GapOptions(min_gap_severity=GapSeverity.BRIDGED)
    assert run(SAMPLE, options=everything, embed=all_at(0.8)).research_questions


def test_a_threshold_that_hides_every_gap_is_given_as_the_reason() -> None:
    analysis = run(SAMPLE, options=GapOptions(min_gap_severity=GapSeverity.CRITICAL))
    assert analysis.gaps
    assert "minGapSeverity" in (analysis.reason or "")


def test_a_window_of_four_weighs_three_two_one() -> None:
    edges = run("pump valve pipe water gauge").edges
    assert {edge.target: edge.weight for edge in edges if edge.source == 0} == {1: 3, 2: 2, 3: 1}


def test_windows_cross_neither_texts_nor_paragraphs() -> None:
    assert run("pump", "valve\n\npipe").edges == ()


def test_concepts_are_shown_in_their_commonest_written_form() -> None:
    text = "Policies bind NASA. The policies and the policy of NASA's supply."
    assert {"policies", "NASA", "supply"} <= concepts(text)
    assert "policy" not in concepts(text)


def test_words_that_keep_together_are_one_concept() -> None:
    assert concepts("We like open source. " * 3) == {"open source"}


def test_markup_code_numbers_and_filler_are_not_concepts() -> None:
    text = "We quickly improved the **[pump](https://example.com/x)** in 2024.\n\n```\nsudo\n```"
    assert concepts(text) == {"pump"}


def test_a_long_text_keeps_150_concepts_and_embeds_one_small_batch() -> None:
    batches = []

    def embed(texts: Sequence[str]) -> NDArray[np.float32]:
        batches.append(len(texts))
        return unrelated(texts)

    analysis = run(long_text(), embed=embed)
    assert (len(analysis.nodes), analysis.summary.total) == (150, 15)
    assert len(batches) == 1
    assert batches[0] <= MAX_EMBEDDED


@pytest.mark.parametrize(
    ("link", "cosine", "expected"),
    [
        ("", 0.2, GapType.STRUCTURAL),
        ("The revenue and the furnace.", 0.0, GapType.TOPICAL),
        ("The revenue and the furnace.", 0.35, GapType.SEMANTIC),
        ("The revenue and the furnace.", 0.2, GapType.LOGICAL),
        ("The revenue fell because of the furnace.", 0.2, GapType.TOPICAL),
    ],
)
def test_links_meaning_and_stated_causes_decide_the_type(
    link: str, cosine: float, expected: GapType
) -> None:
    analysis = run(topic(MONEY), topic(PLANT), link, embed=all_at(cosine))
    assert {question.type for question in analysis.research_questions} == {expected}


def test_writing_about_two_topics_together_narrows_their_gap() -> None:
    apart = [topic(MONEY), topic(PLANT)]
    linked = [*apart, "revenue furnace", "margin coating", "budget welder"]
    assert run(*linked).gaps[0].score < run(*apart).gaps[0].score


def test_a_concept_near_both_clusters_in_meaning_bridges_them() -> None:
    links = ["salary revenue", "salary furnace"]
    analysis = run(topic(MONEY), topic(PLANT), topic(STAFF), *links, embed=all_at(0.25))
    assert any("salary" in gap.bridge_concepts for gap in analysis.gaps)


@pytest.mark.parametrize("name", ["max_questions_per_gap", "max_total_questions"])
@pytest.mark.parametrize("value", [-1, 0, 201])
def test_options_out_of_range_are_refused(name: str, value: int) -> None:
    with pytest.raises(BadInputError, match="from 1 to 200"):
        GapOptions(**{name: value})


def test_every_process_gives_the_same_output() -> None:
    outputs = {
        subprocess.check_output([sys.executable, __file__], env=os.environ | {"PYTHONHASHSEED": n})
        for n in ("1", "2")
    }
    assert len(outputs) == 1
    assert b"ResearchQuestion" in outputs.pop()


WORDS = st.sampled_from([*f"{SAMPLE} {MONEY} {PLANT} {STAFF} the because . | #".split(), "\n\n"])
TEXTS = st.lists(st.lists(WORDS, min_size=8, max_size=60).map(" ".join) | st.text(), max_size=4)
OPTIONS = st.builds(GapOptions, st.integers(1, 6), st.integers(1, 20), st.sampled_from(GapSeverity))


@settings(derandomize=True, deadline=None, max_examples=100)
@given(TEXTS, OPTIONS)
def test_any_analysis_is_consistent_and_obeys_its_options(
    texts: list[str], options: GapOptions
) -> None:
    analysis = run(*texts, options=options)
    questions = analysis.research_questions
    gaps = [question.gap for question in questions]
    assert (analysis.reason is None) == bool(questions)
    assert len({q.question.lower() for q in questions}) == len(gaps) <= options.max_total_questions
    assert all(gaps.count(gap) <= options.max_questions_per_gap for gap in gaps)
    assert all(gap.severity.rank <= options.min_gap_severity.rank for gap in gaps)
    assert gaps == sorted(gaps, key=lambda gap: -gap.score)
    assert all(0 <= gap.score <= 1 and gap.bridge_concepts for gap in analysis.gaps)
    for cluster in analysis.clusters:
        members = {n.concept: n.centrality for n in analysis.nodes if n.cluster == cluster.id}
        assert [members[c] for c in cluster.concepts] == sorted(members.values(), reverse=True)


if __name__ == "__main__":
    print(run(long_text(), SAMPLE))
    print(omitted_subjects("item1x1 item2x2", long_text().replace(" ", " the ").split("\n\n")))
