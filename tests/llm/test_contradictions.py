import huggingface_hub
import pytest

from sie.errors import UnavailableError
from sie.llm.contradictions import Referee
from sie.llm.deberta import FILES

# As Hugging Face's transformers computes them for the default model, in 32 bits, on 128 tokens.
REFERENCE = {
    ("The kiln closed in May.", "The kiln is still firing."): 7.50,
    ("Café prices rose by 12% after the second supplier withdrew.", "Prices went up."): -8.09,
    ("Dana joined.", "The roof leaks."): -6.19,
    ("The roof was mended. " * 60, "The roof leaks."): -7.10,
}


def test_the_odds_are_the_reference_implementations_alone_or_together(settings):
    referee = Referee.of(settings)
    together = referee.log_odds(list(REFERENCE))
    alone = [referee.log_odds([pair])[0] for pair in REFERENCE]
    assert together == pytest.approx(list(REFERENCE.values()), abs=0.05)
    assert alone == pytest.approx(together, abs=0.001)


@pytest.mark.parametrize("names", [(), FILES])
def test_a_missing_or_damaged_model_is_named(tmp_path, names):
    for name in names:
        (tmp_path / name).write_text("{}")
    with pytest.raises(UnavailableError, match=rf"{tmp_path.name}.*SIE_CONTRADICTION_MODEL"):
        Referee(str(tmp_path), tmp_path).log_odds(list(REFERENCE))


def test_a_model_that_is_kept_needs_no_network(settings, contradiction_model, monkeypatch):
    def offline(*arguments, local_files_only=False, **options):
        assert local_files_only
        return download(*arguments, local_files_only=True, **options)

    download = huggingface_hub.snapshot_download
    monkeypatch.setattr(huggingface_hub, "snapshot_download", offline)
    assert Referee.of(settings).folder() == contradiction_model
