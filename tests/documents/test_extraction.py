import datetime
import io
import json
from email.message import EmailMessage
from pathlib import Path

import pptx
import pytest

from sie.documents import formats, office
from sie.documents.extraction import extract
from sie.errors import BadInputError, LimitExceededError
from tests.documents.sample_files import Slide, archive, docx, pdf, pptx_deck, xlsx

OFFICE_FILES = Path(__file__).parents[3] / "shared" / "data" / "office-files"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
PNG = b"\x89PNG\r\n\x1a\n" + bytes(range(256))
TABLE = "| Plant | Cost |\n| --- | --- |\n| Zürich | 1,50 € |\n| A\\|B | 007 |"


@pytest.mark.skipif(not OFFICE_FILES.is_dir(), reason="needs the shared sample files")
def test_ordinary_office_files_yield_their_phrase() -> None:
    for name, expected in json.loads((OFFICE_FILES / "expected.json").read_bytes()).items():
        content, phrase = (OFFICE_FILES / name).read_bytes(), expected["must_contain"]
        if phrase is None:
            with pytest.raises(BadInputError, match="no text"):
                extract(content, name)
        else:
            assert "".join(phrase.split()) in "".join(extract(content, name).text.split()), name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_markdown_stays_as_written_however_it_was_saved(encoding: str, line_end: str) -> None:
    text = "\n* The café’s  **margin** fell\n  to €5 &amp; <b>stayed</b> \\_there\\_.  \n\n\n"
    assert extract(text.replace("\n", line_end).encode(encoding), "a.MD").text == text


@pytest.mark.parametrize(
    "text", ["é", "日本語のテキスト", "a +AGE- ~{b~}", "a" * 300_000 + " €"], ids=len
)
def test_utf8_is_never_taken_for_something_else(text: str) -> None:
    assert extract(text.encode(), "a.txt").text == text


def test_stray_nul_and_byte_order_marks_are_dropped() -> None:
    text = "The line stopped. " * 50
    assert extract(f"{text}\0\ufeffé".encode(), "a.txt").text == text + "é"


@pytest.mark.parametrize(
    "source",
    [
        'Plant,Cost\nZürich,"1,50 €"\nA|B,007',
        "Plant;Cost\r\nZürich;1,50 €\r\nA|B;007\r\n",
        "Plant\tCost\t\n\t\t\nZürich\t1,50 €\t\nA|B\t007\t\n",
        'sep=;\n;Plant; Cost\n\n;"Zürich";"1,50 €"\n;A|B;007\n',
    ],
)
def test_a_csv_gives_one_table_whatever_its_separator(source: str) -> None:
    assert extract(source.encode("cp1252"), "a.csv").text == TABLE


def test_a_title_above_a_csv_header_is_not_taken_for_the_header() -> None:
    source = "Costs, by plant;\n;\nPlant;Cost\nZürich;1,50 €\nA|B;007\n"
    assert extract(source.encode(), "a.csv").text == f"Costs, by plant\n\n{TABLE}"


def test_a_header_with_a_blank_corner_is_not_taken_for_a_title() -> None:
    assert extract(b",2024\nSales,5\n", "a.csv").text == "|  | 2024 |\n| --- | --- |\n| Sales | 5 |"


def test_one_column_is_not_split_at_a_stray_separator() -> None:
    source = b"Risk\nLate parts; no stock\nStrike\nFlood\n"
    assert "| Late parts; no stock |" in extract(source, "a.csv").text


def test_html_keeps_its_words_and_structure_and_nothing_else() -> None:
    source = """<html><head><meta charset="windows-1252"><title>R&amp;D review</title>
        <style>p { color: red }</style></head><body><nav>Menu</nav><script>track()</script>
        <form><header><h1>Costs</h1></header>
        <p>Caf&eacute; <b>costs</b> <i>rose</i> 5*3*2 &lt; <a href="/x_(1)">budget</a>!</p></form>
        <img alt="logo" src="data:image/png;base64,AAAA">
        <table><tr><th>Plant</th><th>Cost</th></tr><tr><td>Zürich</td><td>1,50 €</td></tr>
        <tr><td>A|B</td><td>007</td></tr></table><pre>a **b** \\*</pre></body></html>"""
    extracted = extract(source.encode("cp1252"), "a.html")
    assert extracted.text == (
        f"# Costs\n\nCafé costs rose 5*3*2 < budget!\n\n{TABLE}\n\n```\na **b** \\*\n```"
    )
    assert extracted.title == "R&D review"


def test_html_with_unclosed_paragraphs_or_trailing_text_loses_nothing() -> None:
    source = "<html><body>" + "<p>word" * 500 + "</body></html><p>word"
    assert extract(source.encode(), "a.html").text.split() == ["word"] * 501


def test_html_nested_too_deeply_is_refused_rather_than_cut() -> None:
    assert extract(b"<div>" * 197 + b"deep", "a.html").text == "deep"
    with pytest.raises(LimitExceededError, match="nested too deeply"):
        extract(b"<p>top</p>" + b"<div>" * 5000 + b"deep", "a.html")


def test_word_text_has_no_escapes() -> None:
    sentence = r"R&D said: <stop>! See [1], a_b, 5*3*2, #4 and C:\plans."
    extracted = extract(docx(sentence, heading="Review"), "a.docx")
    assert (extracted.text, extracted.title) == (f"# Review\n\n{sentence}", "Review")
    assert extracted.page_starts == ()


def test_every_sheet_is_read_without_its_empty_rows_and_columns() -> None:
    costs = [["Costs"], [], ["Plant", None, "Cost"], ["Zürich", None, "1,50 €"], ["A|B", "", "007"]]
    dates = [["Due", "Units"], [datetime.date(2024, 2, 1), 12]]
    assert extract(xlsx({"One": costs, "Two": dates}), "a.xlsx").text == (
        f"## One\n\nCosts\n\n{TABLE}\n\n"
        "## Two\n\n| Due | Units |\n| --- | --- |\n| 2024-02-01 | 12 |"
    )


def test_speaker_notes_stay_with_their_slide() -> None:
    deck = pptx_deck(Slide("Plan", "Grow"), Slide("Risks", "Supply", notes="One supplier left."))
    extracted = extract(deck, "a.pptx")
    first, second = extracted.page_starts
    assert extracted.text[first:second] == "## Plan\n\nGrow\n\n"
    assert extracted.text[second:].endswith("Supply\n\n### Speaker notes\n\nOne supplier left.")


def test_slides_give_their_title_tables_and_grouped_words_whole() -> None:
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[0]).shapes
    shapes.title.text = "Board update"
    paragraph = shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text_frame.paragraphs[0]
    for piece in ("S", "upply"):
        paragraph.add_run().text = piece
    for cell, text in zip(
        shapes.add_table(2, 2, 0, 0, 9, 9).table.iter_cells(), "abcd", strict=True
    ):
        cell.text = text
    deck.save(file := io.BytesIO())
    extracted = extract(file.getvalue(), "a.pptx")
    assert extracted.text == "# Board update\n\nSupply\n\n| a | b |\n| --- | --- |\n| c | d |"
    assert extracted.title == "Board update"


def message(subject: str, body: str, subtype: str = "plain") -> EmailMessage:
    mail = EmailMessage()
    mail["Subject"], mail["Date"] = subject, "Fri, 23 Dec 2022 23:08:48 -0600"
    mail.set_content(body, subtype=subtype, charset="cp1252")
    return mail


def test_mail_gives_its_subject_date_body_and_attachments() -> None:
    mail = message("Café", "<style>p { color: red }</style><p>It’s <b>late</b>!</p>", "html")
    mail.add_attachment(docx("The kiln failed."), "application", "zip", filename="report.docx")
    mail.add_attachment(PNG, "image", "png", filename="photo.png")
    mail.add_attachment(message("Earlier", "We were warned."))
    extracted = extract(mail.as_bytes(), "2020-01-01.eml")
    assert (extracted.title, extracted.date) == ("Café", datetime.date(2022, 12, 23))
    for text in ("It’s late!", "kiln failed.", "not be read: photo.png", "We were warned."):
        assert text in extracted.text
    assert "color" not in extracted.text


@pytest.mark.parametrize("header", ["", "Content-Type: text/plain; charset=unknown-8bit\n"])
def test_mail_with_no_usable_charset_or_date_is_still_read(header: str) -> None:
    extracted = extract(f"Subject: A\nDate: soon\n{header}\nThe café shut.".encode(), "a.eml")
    assert extracted.text.endswith("The café shut.")
    assert extracted.date is None


@pytest.mark.parametrize(
    ("name", "text", "title", "date"),
    [
        ("2020-01-01.md", '---\nTitle: "A: B"\ndate: 5 March 2024\n---\n# C', "A: B", "2024-03-05"),
        ("2020-01-01-x.md", "---\ndate: 01/02/2024\n---\n\n# Plan #\n", "Plan", "2020-01-01"),
        ("2020-01-01/a.md", "Plan\n====\n", "Plan", None),
        ("2020-01-01_2020-06-30.md", "Intro\n\n# Later\n", None, None),
        ("2020-13-01.md", "---\ntitle: [\n---\n## Minor\n", None, None),
        ("a.txt", "# A comment\n", None, None),
        ("a.md", "# Memo\n**To:** All\n**Date:** 14 September 2024\n", "Memo", "2024-09-14"),
        ("a.txt", "MEMO\nDATE:\tMonday, March 4th, 2024\n", None, "2024-03-04"),
        ("a.md", "| To | All |\n| --- | --- |\n| Date | 25/03/2024 |\n", None, "2024-03-25"),
        ("a.txt", "Quay Street\n\n5 March 2024\n\nDear Board,", None, "2024-03-05"),
        ("2020-01-01.txt", "Date: 5 March 2024\n", None, "2020-01-01"),
        ("a.txt", "Date: 01/02/2024\n", None, None),
        ("a.txt", "Date: 5 March 2190\n", None, None),
        ("a.txt", "Date of meeting: 5 March 2024\n", None, "2024-03-05"),
        ("a.txt", "Date of birth: 5 March 1980\n", None, None),
        ("a.txt", "Due date: 5 March 2024\n", None, None),
        ("a.txt", "5 March 2024\nFired.\n6 March 2024\nCooled.", None, None),
        ("a.csv", "Date\n2024-03-05\n", None, None),
    ],
)
def test_only_a_trustworthy_title_and_date_are_taken(
    name: str, text: str, title: str | None, date: str | None
) -> None:
    extracted = extract(text.encode(), name)
    assert extracted.title == title
    assert extracted.date == (date and datetime.date.fromisoformat(date))


REFUSED = {
    "a.doc": (b"words", "not supported"),
    "empty.md": (b"", "is empty"),
    "blank.txt": (b" \r\n", "no text"),
    "blank.csv": (b",,\n,,\n", "no text"),
    "script.html": (b"<script>render()</script>", "no text"),
    "scan.pdf": (pdf(""), "no text.*scan"),
    "cut.pdf": (pdf("One", "Two")[:500], "cut short"),
    "locked.pdf": (pdf("Secret", locked=True), "password"),
    "cut.docx": (docx("One")[:300], "cut short"),
    "flipped.docx": (docx("One")[:60] + b"\0\0" + docx("One")[62:], "corrupt"),
    "other.docx": (archive({"a": "b"}), "corrupt"),
    "other.pptx": (docx("One"), "corrupt"),
    "locked.xlsx": (COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le"), "password"),
    "old.docx": (COMPOUND_FILE, "old Office format"),
    "image.txt": (PNG, "binary"),
    "image.html": (PNG, "binary"),
    "image.eml": (PNG, "corrupt"),
    "quote.csv": (b'a,b\n1,"open\n2,3\n', "Line 2 .*quotation mark"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_an_unreadable_file_is_refused_with_its_cause(name: str) -> None:
    content, cause = REFUSED[name]
    with pytest.raises(BadInputError, match=cause):
        extract(content, name)


def test_too_much_text_is_refused() -> None:
    with pytest.raises(LimitExceededError, match="5,000,000 characters"):
        extract(b"word " * 1_000_001, "a.txt")


def test_too_large_a_file_is_refused() -> None:
    with pytest.raises(LimitExceededError, match="50 MB"):
        extract(bytes(formats.MAX_FILE_BYTES + 1), "a.pdf")


def test_an_archive_that_expands_hugely_is_refused(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(office, "MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(LimitExceededError, match="unpacks to more than 1 MB"):
        extract(archive({"ppt/slides/slide1.xml": " " * 2**21}), "a.pptx")


@pytest.mark.parametrize(
    ("name", "build"),
    [
        ("a.docx", lambda text: docx(text, heading="Review")),
        ("a.xlsx", lambda text: xlsx({"One": [["Who", "Cost"], [text, 2]]})),
        ("a.html", lambda text: f"<h1>Review</h1><p>{text}</p>".encode()),
        ("a.html", lambda text: f"<h1>Review</h1><p>{text.replace(chr(0x308), '&#776;')}".encode()),
        ("a.md", lambda text: f"# Review\n\n{text}".encode()),
    ],
)
def test_a_decomposed_accent_reads_like_a_composed_one(name, build):
    composed = extract(build("Zo\u00eb agreed."), name).text

    assert "#" in composed
    assert extract(build("Zoe\u0308 agreed."), name).text == composed
