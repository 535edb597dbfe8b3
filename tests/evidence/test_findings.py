import pytest

from sie.documents.passages import split
from sie.evidence.cues import CUES
from sie.evidence.findings import MAX_QUOTE_CHARS, find
from sie.evidence.model import Kind


def findings(text, title="Report"):
    return [finding for found in find(text, title, split(text)) for finding in found]


def kinds(text, title="Report"):
    return {kind for finding in findings(text, title) for kind in finding.kinds}


@pytest.mark.parametrize(
    ("sentence", "kind", "slots"),
    [
        (
            "The launch was delayed and we lost $90k in orders.",
            Kind.PRICED_PRECEDENT,
            {"money": "$90k"},
        ),
        (
            "The unit cost does not include freight or duty.",
            Kind.ADMITTED_EXCLUSION,
            {"excluded": "freight or duty"},
        ),
        (
            "The kiln has never fired more than 400 tiles a day.",
            Kind.MEASURED_CEILING,
            {"limit": "400 tiles a day"},
        ),
        (
            "The research grant runs out on 30 June 2031.",
            Kind.DATED_CLIFF,
            {"date": "30 June 2031", "last_day": "2031-06-30"},
        ),
        (
            "We do not know whether the glaze will survive frost.",
            Kind.RECORDED_DOUBT,
            {"whether": "the glaze will survive frost"},
        ),
        (
            "Our main goal is to keep the pottery independent.",
            Kind.PRIORITY,
            {"goal": "keep the pottery independent"},
        ),
        (
            "Small retailers complained about the new minimum order.",
            Kind.VOICE,
            {"group": "small retailers"},
        ),
        ("Any new lease requires board approval before signing.", Kind.STANDING_RULE, {}),
        ("The kiln burner failed again during the night firing.", Kind.RECURRING_FAILURE, {}),
        ("We stopped tracking breakages in the packing room.", Kind.UNMEASURED, {}),
        ("The courier gives no guarantee of delivery dates.", Kind.DISCLAIMER, {}),
        ("The glazing team is overworked every autumn.", Kind.STRETCHED_TEAM, {}),
        ("The main risk is that clay prices keep rising.", Kind.RISK, {}),
        ("The sales plan assumes that every shop reorders.", Kind.ASSUMPTION, {}),
        ("We depend on a quarry in the next valley for clay.", Kind.DEPENDENCY, {}),
        ("Hand painting does not scale beyond small batches.", Kind.OBSTACLE, {}),
        ("Gas for the kiln is our largest expense.", Kind.BURDEN, {}),
        ("Faster firing comes at the expense of colour.", Kind.TENSION, {}),
        ("New glazes should be tested first on spare tiles.", Kind.LESSON, {}),
    ],
)
def test_each_kind_is_recognised_with_its_slots(sentence, kind, slots):
    (finding,) = findings(sentence)
    assert kind in finding.kinds
    assert slots.items() <= finding.slots.items()
    assert finding.quote == sentence


@pytest.mark.parametrize(
    ("sentence", "kind"),
    [
        ("If the kiln failed, we would move firing to the old site.", Kind.FAILURE),
        ("The figures leave out any volume lost to a price rise.", Kind.FAILURE),
        ("Some propose that every order must carry a deposit.", Kind.STANDING_RULE),
        ("We gave a summer party for employees and their families.", Kind.VOICE),
        ("The new kiln brought significant cost savings last winter.", Kind.BURDEN),
    ],
)
def test_a_lookalike_is_not_taken_for_the_kind(sentence, kind):
    assert kind not in kinds(sentence)


def test_an_unticked_box_is_an_action_only_under_an_action_heading():
    box = "- [ ] Fit a second thermometer to the large kiln\n"
    assert Kind.OPEN_ACTION in kinds(f"## Action items\n\n{box}")
    assert Kind.OPEN_ACTION not in kinds(f"## Checklist\n\n{box}")


@pytest.mark.parametrize(
    "item",
    ["- [x] Fit a second thermometer to the kiln", "- Fit a second kiln thermometer (completed)"],
)
def test_a_closed_action_is_not_open(item):
    assert Kind.OPEN_ACTION not in kinds(f"## Action items\n\n{item}\n")


def test_a_sentence_in_minutes_is_a_view_unless_it_records_a_resolution():
    (view,) = findings("Dana: Every order above $500 must carry a deposit.", "Board minutes")
    assert view.is_opinion
    assert Kind.STANDING_RULE not in view.kinds
    assert view.quote.startswith("Every order")
    resolved = "The board resolved that every order must carry a deposit."
    assert Kind.STANDING_RULE in kinds(resolved, "Board minutes")


def test_a_row_keeps_its_header():
    (row,) = findings("| Site | Rent |\n| --- | --- |\n| Quay Street | $4,000 a month |\n")
    assert (row.table_header, row.quote) == ("Site | Rent", "Quay Street | $4,000 a month")


def test_a_row_that_takes_its_name_from_the_one_above_is_not_quoted():
    table = (
        "| Site | Line | Rent |\n| --- | --- | --- |\n| Quay | All | $4,000 |\n|  | Tiles | $900 |"
    )
    assert [it.quote for it in findings(table)] == ["Quay | All | $4,000"]


def test_a_note_in_a_row_is_quoted_with_the_name_of_the_row():
    note = "Only $9,000 is uncommitted after the roof repairs are paid."
    (found,) = findings(f"| Item | Sum | Note |\n| --- | --- | --- |\n| Capital | $50k | {note} |")
    assert (found.row_name, found.quote, found.slots["money"]) == ("Capital", note, "$9,000")


def test_a_sentence_that_leans_on_the_one_before_is_quoted_with_it():
    text = "We changed the clay supplier in spring. This caused a long delay in our orders."
    assert text in [finding.quote for finding in findings(text)]


def test_an_amount_is_a_slot_only_if_no_other_could_be_meant():
    (finding,) = findings("Workshop rent rose from $3,000 to $4,000, which is 9% of sales.")
    assert finding.slots == {"share": "9%"}


def test_a_long_sentence_is_cut_at_a_clause():
    text = "The kiln failed in March and we lost $20k; " + "the weather stayed mild, " * 14 + "too."
    quotes = [finding.quote for finding in findings(text)]
    assert "The kiln failed in March and we lost $20k" in quotes
    assert max(map(len, quotes)) <= MAX_QUOTE_CHARS


@pytest.mark.parametrize(
    "opening", ["The following table shows that", "In this post, we explain why"]
)
def test_a_signpost_reads_less_clearly_unless_it_gives_a_figure(opening):
    (bare,) = findings(f"{opening} the kiln failure caused a long delay in our orders.")
    (stated,) = findings(f"{opening} the kiln failure caused a 6 week delay in our orders.")
    assert bare.clarity <= 0.5 < stated.clarity


@pytest.mark.parametrize(
    "text",
    [
        "Did we make any progress on the risk of a kiln failure this cycle",
        "What if we cut the risk of a kiln failure by firing less often",
        "Kiln risk: how much of our revenue depends on a single kiln.",
        "The following table breaks down the risk of a kiln failure for B2B orders.",
    ],
)
def test_a_sentence_that_states_nothing_is_too_unclear_to_quote(text):
    (found,) = findings(text)
    assert found.clarity <= 0.4


def test_what_is_left_out_ends_with_its_last_word():
    (found,) = findings("The total of $4,500 does not include freight (now billed to the buyer).")
    assert found.slots["excluded"] == "freight"


def test_a_ledger_entry_is_too_unclear_to_quote():
    (found,) = findings("Booked to expenses:kiln-repair at a cost of $8,800 ; for 22 days of work.")
    assert found.clarity <= 0.4


def test_chatter_reads_less_clearly_than_a_statement():
    (plain,) = findings("The new kiln will cost $40k to install at Quay Street.")
    (guess,) = findings("Maybe the new kiln will cost $40k to install at Quay Street.")
    assert guess.clarity < plain.clarity


@pytest.mark.parametrize(
    ("cue", "text"),
    [
        ("exclusion", "The price does not currently include freight."),
        ("failure", "Orders fell by about 12% in May."),
    ],
)
def test_a_space_inside_an_alternative_is_part_of_the_cue(cue, text):
    assert CUES[cue].search(text)


@pytest.mark.parametrize(
    ("kind", "sentence"),
    [
        (Kind.PRICED_PRECEDENT, "The night shift was abandoned in May, and it cost us £210,000."),
        (Kind.PRICED_PRECEDENT, "We wrote off $80,000 of glaze after the store flooded."),
        (Kind.FAILURE, "The sale of the Quay Street site fell through in the spring."),
        (Kind.ADMITTED_EXCLUSION, "The builder's quote makes no allowance for asbestos removal."),
        (Kind.UNMEASURED, "Nobody tracks how many tiles crack on the way to the dealers."),
        (Kind.MEASURED_CEILING, "The showroom is licensed for 120 visitors at any one time."),
        (Kind.STRETCHED_TEAM, "Four of the nine glazing posts are still vacant this winter."),
        (Kind.STANDING_RULE, "No new lease may be signed without the approval of the board."),
        (Kind.DATED_CLIFF, "The loan on the second kiln matures on 30 June 2031."),
        (Kind.RECORDED_DOUBT, "It is too early to say whether the new clay will fire evenly."),
        (Kind.RISK, "A cold winter could erode the margin on every outdoor tile."),
        (Kind.PRIORITY, "Paying down the overdraft takes precedence over any new product."),
        (Kind.ASSUMPTION, "The whole budget is predicated on gas staying at today's price."),
        (Kind.DEPENDENCY, "The glazing line relies entirely on one quarry in the north."),
        (Kind.VOICE, "The drivers protested against the earlier start to the working day."),
    ],
)
def test_the_wording_of_an_ordinary_board_paper_is_recognised(kind, sentence):
    assert kind in kinds(sentence)


def test_a_cost_still_to_come_is_no_failure():
    assert Kind.FAILURE not in kinds("The second kiln will cost us £210,000 over three years.")
