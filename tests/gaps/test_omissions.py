from hypothesis import given, settings
from hypothesis import strategies as st

from sie.gaps.omissions import MAX_SUBJECTS, omitted_subjects

DECISION = "Move the kits to a smaller warehouse"
PASSAGES = [
    "The warehouse is the only site with a **loading dock**. We quickly reviewed the process.",
    "Kits leave by the loading dock, and we quickly reviewed the process for kits.",
    "- The warehouse is on a [lease](https://example.com/lease)\n- Ending the lease is dear",
    "The canteen is shut. Nobody misses the canteen.",
]


def test_things_tied_to_the_decision_come_back_as_written_and_best_first() -> None:
    subjects = [subject for subject, _ in omitted_subjects(DECISION, PASSAGES)]
    assert subjects == ["loading dock", "lease"]


def test_a_subject_that_the_decision_names_in_any_form_is_not_omitted() -> None:
    assert omitted_subjects(f"{DECISION} with leased loading docks", PASSAGES) == []


def test_a_sentence_repeated_across_passages_counts_once() -> None:
    assert omitted_subjects(DECISION, ["The warehouse has a newsletter."] * 5) == []


def test_no_evidence_gives_no_subjects() -> None:
    assert omitted_subjects(DECISION, []) == []


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.just(DECISION) | st.text(), st.lists(st.sampled_from(PASSAGES) | st.text(), max_size=8))
def test_subjects_are_few_short_and_ordered(decision: str, passages: list[str]) -> None:
    subjects = omitted_subjects(decision, passages)
    strengths = [strength for _, strength in subjects]
    assert len(subjects) <= MAX_SUBJECTS
    assert strengths == sorted(strengths, reverse=True)
    assert all(0 < strength <= 1 and len(words.split()) <= 2 for words, strength in subjects)
