from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sie.judgments.disagreement import among

QUESTION = SimpleNamespace(kind="default", ask="Which comes first: margin or supply?")


@pytest.mark.parametrize(
    ("texts", "difference"),
    [
        (["12 weeks", "6 months"], "numbers"),
        (["12 months", "1 year"], None),
        (["Yes we can", "No"], "choices"),
        (["Yes", "No idea"], None),
        (["Margin", "Supply, because margin recovers"], "choices"),
        (["Not margin", "Supply"], None),
        (["Supply rather than margin", "Margin"], "choices"),
    ],
)
def test_only_a_plain_difference_counts(texts, difference):
    found = among(QUESTION, (), texts)
    assert (found and found[0]) == difference


ANSWERS = st.text() | st.from_regex(r"Yes|No|Margin|Supply|[0-9]{1,3}( weeks|%|)", fullmatch=True)


@given(st.lists(ANSWERS, max_size=5))
def test_neither_order_nor_repetition_changes_a_disagreement(texts):
    found = among(QUESTION, (), texts)
    assert among(QUESTION, (), texts[::-1] * 2) == found
    assert found is None or len(found[1]) > 1
