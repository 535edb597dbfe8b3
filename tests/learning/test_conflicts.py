from collections import defaultdict

import pytest

from sie.learning import conflicts
from sie.learning.claims import Claim
from sie.learning.conflicts import Clash
from sie.llm.embeddings import Embedder

LEAD_TIME = "Quillmoor delivers coating within 6 weeks."
GRANT = "The Harlow grant will keep funding the laboratory."
OPENING = "The Leeds kiln opens by March 2031."
SHARE = "Garden kits are 40% of revenue."
CASES = [
    (LEAD_TIME, "Quillmoor now delivers coating in 14 weeks.", Clash.FIGURE),
    (LEAD_TIME, "Quillmoor coating delivery rose from 6 weeks to 3 months.", Clash.FIGURE),
    (LEAD_TIME, "Quillmoor delivers coating in 30 days.", None),
    (LEAD_TIME, "If Quillmoor delivers coating in 14 weeks, we stop.", None),
    (LEAD_TIME, "In 2019 Quillmoor delivered coating in 14 weeks.", None),
    (LEAD_TIME, "The canteen closed for 14 weeks.", None),
    ("About 12 weeks", "Qualifying a second coating supplier takes 26 weeks.", Clash.FIGURE),
    ("About 25 weeks", "Qualifying a second coating supplier takes 26 weeks.", None),
    (SHARE, "Garden kits made up 22% of revenue.", Clash.FIGURE),
    (SHARE, "Revenue from garden kits grew 5%.", None),
    ("The Leeds kiln is still open in May 2031.", "The Leeds kiln opens in June 2030.", None),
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


RELIED_ON = "We go on baking with Brantwick."
ENDINGS = [
    (RELIED_ON, "In March we finally dropped Brantwick, after a long review.", True),
    (RELIED_ON, "The Brantwick contract (our oldest) has been terminated.", True),
    (RELIED_ON, "We are moving the ovens away from Brantwick.", True),
    (RELIED_ON, "We are dropping the use of Brantwick.", True),
    (RELIED_ON, "We have not dropped Brantwick.", False),
    (RELIED_ON, "We might have dropped Brantwick.", False),
    (RELIED_ON, "Have we dropped Brantwick?", False),
    (RELIED_ON, "In 2019 we dropped Brantwick.", False),
    (RELIED_ON, "We have dropped Brantwick, our supplier since 2019.", True),
    (RELIED_ON, "We removed the Brantwick logo.", False),
    (RELIED_ON, "Brantwick removed a pallet.", False),
    ("Priya stays in charge.", "Priya Nair (operations) stepped down in May.", True),
    ("Priya stays in charge.", "Priya said that Tom has left.", False),
    ("We are replacing Brantwick.", "We dropped Brantwick.", False),
]


@pytest.mark.parametrize(("answer", "sentence", "is_ended"), ENDINGS)
def test_the_end_of_what_an_answer_relies_on_needs_no_other_shared_word(
    settings, answer, sentence, is_ended
):
    claim = Claim("What must stay true?", answer, 2030)
    rarity = dict.fromkeys(claim.terms, 4.0)
    found = conflicts.between(claim, sentence, rarity, Embedder.of(settings), [Clash.REVERSAL])
    assert bool(found) == is_ended


@pytest.mark.parametrize(
    ("answer", "sentence", "heading", "is_broken"),
    [
        ("Four a month at worst.", "We had 7 outages a month.", "", True),
        ("Four a month at worst.", "We had 2 outages a month.", "", False),
        ("Three.", "That was fixed 9 outages ago.", "", False),
        ("Warehouse rent is $5,000 or less.", "Leeds | $7,400", "Site | Warehouse rent", True),
        ("Warehouse rent is $5,000 or less.", "Leeds | $4,100", "Site | Warehouse rent", False),
        ("Warehouse rent is $5,000 or less.", "Leeds | $7,400", "Site | Insurance", False),
        ("Rent is $5,000 or less.", "Leeds | $7,400 | $9,000", "Site | Deposit | Rent", False),
    ],
)
def test_a_figure_is_read_with_its_rate_bound_and_heading(
    settings, answer, sentence, heading, is_broken
):
    claim = Claim("How many outages can we bear?", answer, 2030)
    rarity, embedder = dict.fromkeys(claim.terms, 1.0), Embedder.of(settings)
    found = conflicts.between(claim, sentence, rarity, embedder, [Clash.FIGURE], heading)
    assert bool(found) == is_broken


@pytest.mark.parametrize(
    ("ask", "answer", "sentence"),
    [
        (
            "When does the Leeds kiln open?",
            "February, March at the very latest.",
            "The opening of the Leeds kiln is delayed until the summer.",
        ),
        (
            "Will list prices hold?",
            "No price rises this year, since we can absorb whatever inflation brings to our parts.",
            "With costs rising, we are increasing our prices by 10%.",
        ),
    ],
)
def test_the_subject_may_be_in_the_question_or_in_one_clause(settings, ask, answer, sentence):
    claim = Claim(ask, answer, 2030)
    rarity = dict.fromkeys(claim.terms, 1.0)
    assert conflicts.between(claim, sentence, rarity, Embedder.of(settings), [Clash.REVERSAL])
