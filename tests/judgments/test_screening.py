from contextlib import suppress
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sie.errors import BadInputError
from sie.judgments.model import Answer
from sie.judgments.screening import screened

PREMISE, ASK = "The memo says “the line stopped”.", "Who owns the fix?"
QUESTION = SimpleNamespace(premise=PREMISE, ask=ASK, text=f"{PREMISE} {ASK}")
FILLER = ["", "asdf", "asd", "n/a", "...", "?", "TBD", "xxx", "test test", "qwerty", "aaaa", ASK]
REAL = ["No", "Dana", "12 weeks", "0", "B", "Asda", "Q3", "Test the seals", "不", "नहीं", "Нет"]
PADDING = st.text(" \t\n.!")


@given(st.sampled_from([*FILLER, QUESTION.text]), PADDING, PADDING, st.booleans())
def test_filler_is_refused_however_it_is_dressed(filler, before, after, shouted):
    with pytest.raises(BadInputError, match="I need more data"):
        screened(Answer(before + (filler.upper() if shouted else filler) + after), QUESTION)


@pytest.mark.parametrize("text", REAL)
def test_a_short_answer_in_any_language_is_taken(text):
    assert screened(Answer(f" {text}\n"), QUESTION) == text


@pytest.mark.parametrize("text", ["", "TBD"])
def test_needing_more_data_needs_no_real_text(text):
    assert screened(Answer(text, needs_more_data=True), QUESTION) == text


@given(st.text(st.characters()))
def test_an_answer_is_kept_word_for_word_or_clearly_refused(text):
    with suppress(BadInputError):
        assert screened(Answer(text), QUESTION).encode() == text.strip().encode()
