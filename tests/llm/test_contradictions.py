import pytest

from sie.errors import UnavailableError
from sie.llm import contradictions

# As Hugging Face's transformers computes them for the default model, in 32 bits, on 128 tokens.
REFERENCE = {
    ("The kiln closed in May.", "The kiln is still firing."): 7.48,
    ("Café prices rose by 12% after the second supplier withdrew.", "Prices went up."): -7.41,
    ("Dana joined.", "The roof leaks."): -3.31,
    ("The roof was mended. " * 60, "The roof leaks."): -7.14,
}


def test_the_odds_are_the_reference_implementations_alone_or_together(contradiction_model):
    together = contradictions.log_odds(contradiction_model, list(REFERENCE))
    alone = [contradictions.log_odds(contradiction_model, [pair])[0] for pair in REFERENCE]
    assert together == pytest.approx(list(REFERENCE.values()), abs=0.05)
    assert alone == pytest.approx(together, abs=0.001)


def test_a_folder_that_is_not_there_is_named(tmp_path):
    with pytest.raises(UnavailableError, match=r"absent.*SIE_CONTRADICTION_MODEL"):
        contradictions.fetch(str(tmp_path / "absent"), tmp_path)
