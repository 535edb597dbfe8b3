from sie.documents.extraction import extract
from tests.documents.sample_files import Text, pdf


def test_a_sidebar_is_not_spliced_into_the_sentence_beside_it() -> None:
    page = [
        Text("Owner", x=450, y=690),
        Text("Operations", x=450, y=676),
        Text("Kiln outage", size=20),
        Text("The kiln stopped for nine days because the only spare", y=690),
        Text("German burner had been lent to another plant.", y=676),
    ]
    extracted = extract(pdf(page), "a.pdf")
    assert extracted.text.endswith(
        "\n\n# Kiln outage\n\nThe kiln stopped for nine days because the only spare German burner "
        "had been lent to another plant."
    )
    assert extracted.title == "Kiln outage"


def test_short_lines_and_list_items_stay_apart() -> None:
    page = "Causes\n• The spare burner had been lent to another plant in\nMarch\n• Nobody checked"
    assert extract(pdf(page), "a.pdf").text == (
        "Causes\n\n- The spare burner had been lent to another plant in March\n\n- Nobody checked"
    )


def test_a_word_split_over_lines_keeps_only_a_real_hyphen() -> None:
    page = "In the short term the new line is more effi-\ncient, "
    page += "but we have not made a long-\nterm plan."
    assert extract(pdf(page), "a.pdf").text == (
        "In the short term the new line is more efficient, but we have not made a long-term plan."
    )


def test_a_sentence_runs_on_over_a_page_break_and_its_footer() -> None:
    pages = [
        [Text(text), Text(f"Page {n} of 3", y=30)]
        for n, text in enumerate(["Demand fell by", "a third.", "It recovered."], 1)
    ]
    extracted = extract(pdf(*pages), "a.pdf")
    assert extracted.text == "Demand fell by a third.\n\nIt recovered."
    assert extracted.page_starts == (0, 15, 25)


def test_a_blank_page_keeps_the_page_numbers_right() -> None:
    extracted = extract(pdf("One.", "", "Three."), "a.pdf")
    assert extracted.text[extracted.page_starts[2] :] == "Three."


def test_an_empty_table_cell_does_not_shift_its_row() -> None:
    rows = [["Plant", "Plan", "Actual"], ["North", "", "12"], ["South", "9", "7"]]
    page = [
        Text(cell, x=72 + 100 * column, y=700 - 16 * n)
        for n, row in enumerate(rows)
        for column, cell in enumerate(row)
    ]
    assert extract(pdf(page), "a.pdf").text == (
        "| Plant | Plan | Actual |\n| --- | --- | --- |\n| North |  | 12 |\n| South | 9 | 7 |"
    )
