from collections import defaultdict

import pytest

from sie.learning import conflicts
from sie.learning.conflicts import Claim, Clash
from sie.llm.embeddings import Embedder

LEAD_TIME = "Quillmoor delivers coating within 6 weeks."
GRANT = "The Harlow grant will keep funding the laboratory."
OPENING = "The Leeds kiln opens by March 2031."
CASES = [
    (LEAD_TIME, "Quillmoor now delivers coating in 14 weeks.", Clash.FIGURE),
    (LEAD_TIME, "Quillmoor coating delivery rose from 6 weeks to 3 months.", Clash.FIGURE),
    (LEAD_TIME, "Quillmoor delivers coating in 30 days.", None),
    (LEAD_TIME, "If Quillmoor delivers coating in 14 weeks, we stop.", None),
    (LEAD_TIME, "In 2019 Quillmoor delivered coating in 14 weeks.", None),
    (LEAD_TIME, "The canteen closed for 14 weeks.", None),
    ("About 12 weeks", "Qualifying a second coating supplier takes 26 weeks.", Clash.FIGURE),
    ("About 25 weeks", "Qualifying a second coating supplier takes 26 weeks.", None),
    (GRANT, "The Harlow grant for the laboratory has been cancelled.", Clash.REVERSAL),
    (GRANT, "The Harlow grant for the laboratory was not cancelled.", None),
    (GRANT, "The Harlow grant paid for a new laboratory bench.", None),
    (OPENING, "The Leeds kiln now opens in September 2031.", Clash.DATE),
    (OPENING, "The Leeds kiln opens in January 2031.", None),
    (OPENING, "The opening of the Leeds kiln has been postponed.", Clash.REVERSAL),
    ("We will hire two contractors.", "We must not hire contractors this year.", Clash.RULE),
    ("The board approved hiring contractors.", "Hiring contractors requires approval.", None),
    ("We will not hire contractors.", "We must not hire contractors this year.", None),
]


@pytest.mark.parametrize(("answer", "sentence", "clash"), CASES)
def test_what_cuts_against_an_answer(settings, answer, sentence, clash):
    claim = Claim("How long does qualifying a second coating supplier take?", answer, 2030)
    rarity = defaultdict(float, dict.fromkeys(claim.terms, 1.0))
    found = conflicts.between(claim, sentence, rarity, Embedder.of(settings), list(Clash))
    assert (found and found.clash) == clash
