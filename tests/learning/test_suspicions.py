"""How the model's verdicts and the other signs add up to an alert."""

from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from sie.learning.claims import Claim
from sie.learning.conflicts import Clash, Conflict
from sie.learning.reading import Objection
from sie.learning.suspicions import Suspicion, upheld

CLAIM = Claim("What does this rest on?", "The pump kit ships in two boxes.", 2026, "Buy boxes")
REMARK, CHANGE = "The pump kit has one box.", "The pump kit now has one box."
LOG_ODDS = st.floats(-8, 8)


def is_alert(quote, forward, reverse, no_news=0.0, *, is_ruled=False, is_reaffirmed=False):
    line = SimpleNamespace(quote=quote, is_a_view=False)
    it = Suspicion(CLAIM, Objection(Conflict(Clash.REVERSAL, 1), line), is_ruled, 5, 0.5)
    verdicts = {it.first_pair: forward}
    verdicts |= dict(zip(it.further_pairs(verdicts), (reverse, no_news), strict=False))
    return upheld([it], verdicts, is_reaffirmed) is it


@given(LOG_ODDS, LOG_ODDS, st.booleans())
def test_nothing_is_raised_unless_the_model_leans_to_a_contradiction(forward, reverse, is_ruled):
    assert not is_alert(CHANGE, forward, reverse, -8, is_ruled=is_ruled) or forward + reverse > 0
    assert not is_alert(REMARK, forward, reverse, -8) or forward + reverse > 6


def test_a_second_alert_needs_stronger_news():
    def least(**options):
        return next(it for it in range(9) if is_alert(CHANGE, it, it, **options))

    assert least(is_ruled=True) < least() < least(is_reaffirmed=True)


def test_an_answer_that_anything_seems_to_contradict_needs_more():
    assert is_alert(CHANGE, 4, 4, no_news=-6)
    assert not is_alert(CHANGE, 4, 4, no_news=6)
