import time
import tomllib
from pathlib import Path

import pytest

from sie.simplicity.answerability import is_answerable
from sie.simplicity.assessment import assess
from sie.simplicity.atomicity import is_atomic
from sie.simplicity.decomposition import decompose

QUESTIONS = {
    verdict: lines.splitlines()
    for verdict, lines in tomllib.loads(
        Path(__file__).with_name("questions.toml").read_text("utf-8")
    ).items()
}


@pytest.mark.parametrize("question", QUESTIONS["acceptable"])
def test_a_single_direct_question_is_accepted(question: str) -> None:
    assessment = assess(question)
    assert assessment.reasons == ()
    assert assessment.acceptable
    assert assessment.primary_concept_count == 1
    assert decompose(question) == ()


@pytest.mark.parametrize("question", QUESTIONS["compound"])
def test_bundled_investigations_are_rejected(question: str) -> None:
    assessment = assess(question)
    assert not assessment.acceptable
    assert assessment.primary_concept_count > 1
    assert assessment.compound_question_signals
    assert not is_atomic(question)


@pytest.mark.parametrize("question", QUESTIONS["container"])
def test_a_conclusion_is_atomic_but_not_answerable(question: str) -> None:
    assert is_atomic(question)
    assert not is_answerable(question)
    assert not assess(question).acceptable


@pytest.mark.parametrize("question", QUESTIONS["hard_to_read"])
def test_abstract_or_very_long_questions_are_rejected(question: str) -> None:
    assert not assess(question).acceptable


@pytest.mark.parametrize("text", ["", "  ", "?", "Who pays", "Who pays??", "Pay the supplier."])
def test_a_question_needs_words_and_exactly_one_question_mark(text: str) -> None:
    assert not assess(text).acceptable


def test_a_question_pasted_in_quotation_marks_is_still_read() -> None:
    assert assess("“Who pays?”").acceptable
    assert not is_atomic('"What is the cost and who pays?"')


def test_each_joined_question_counts_as_a_concept() -> None:
    assert assess("Who is affected, how often, and at what cost?").primary_concept_count == 3
    assert assess("Which teams, systems, and sites are affected?").primary_concept_count == 3


@pytest.mark.parametrize(
    ("text", "answerable"),
    [
        ("Commercial justification for the decision-support method", False),
        ("Whether the migration is technically feasible", False),
        ("Decide if the new app is commercially justified", False),
        ("Determine whether the product is worth building.", False),
        ("Business case review for the Leeds plant", False),
        ("Launch readiness", False),
        ("Move to a smaller building", True),
        ("Should we add a second shift?", True),
        ("The landed cost per kit", True),
    ],
)
def test_titles_and_statements_are_checked_for_answerability(text: str, answerable: bool) -> None:
    assert is_answerable(text) is answerable


def test_statements_are_checked_for_atomicity() -> None:
    assert not is_atomic("Current cost and available budget")
    assert is_atomic("Research and development budget")


@pytest.mark.parametrize(
    "unit", ["cost and ", "who, ", "“", "“a” ", "'a ", " ", "a.", "a-", "? ", ", which ", "viable "]
)
def test_repetitive_text_is_assessed_in_linear_time(unit: str) -> None:
    started = time.process_time()
    assess("What " + unit * (20_000 // len(unit)))
    assert time.process_time() - started < 2
