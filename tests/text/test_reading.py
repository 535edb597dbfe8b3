"""Statements, passages and findings, on any text."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sie.documents.passages import split
from sie.evidence.findings import MAX_QUOTE_CHARS, find
from sie.text.markup import plain
from sie.text.outline import MAX_STATEMENT_CHARS, Form, statements
from sie.text.terms import words

PIECES = [
    *("The kiln failed again", "we lost $4,000", "at most 30 tiles", "until June 2031", "12%"),
    *("This does not include freight", "Customers complained", "Dana: ", "é", "漢字", "&amp;"),
    *(" ", " ", ". ", "; ", ": ", "? ", "\n", "\n\n", "\n- ", "\n- [ ] ", "\n## ", "\n| ", " | "),
    *("**", "`", "\n```\n", "[", "](", ")", "<b>", "<!--", "-->", "https://example.com/a"),
]
documents = st.lists(st.sampled_from(PIECES), max_size=120).map("".join) | st.text()
sentences = st.lists(st.text("abcdefg", min_size=1, max_size=12), min_size=1, max_size=200).map(
    lambda said: " ".join(said).capitalize() + "."
)


@given(documents)
def test_statements_and_passages_are_short_and_in_order(text):
    passages = split(text)
    assert [it for passage in passages for it in passage.statements] == statements(text)
    for spans in (passages, statements(text)):
        assert all(0 < it.end - it.start <= MAX_STATEMENT_CHARS for it in spans)
        assert all(one.end <= other.start for one, other in pairwise(spans))


@given(st.lists(st.tuples(st.sampled_from([" ", "\n", "\n\n", "\n- "]), sentences), max_size=6))
def test_no_word_of_prose_is_lost(parts):
    text = "".join(gap + sentence for gap, sentence in parts)
    for spans in (split(text), statements(text)):
        assert words(" ".join(text[it.start : it.end] for it in spans)) == words(text)


@given(documents, st.sampled_from(["Report", "Minutes"]))
def test_a_finding_quotes_its_passage(text, title):
    passages = split(text)
    for passage, found in zip(passages, find(text, title, passages), strict=True):
        for finding in found:
            source = text[passage.start : passage.end][finding.start : finding.end]
            assert finding.table_header or finding.quote == plain(source)
            assert len(finding.quote) <= MAX_QUOTE_CHARS


@pytest.mark.parametrize("piece", [*"[(<*_|`-#>1 a\n", "![", "<a ", "<!--", "1,", "no ", "| A "])
def test_a_long_run_of_one_mark_is_read(piece):
    # Not timed: a pattern that backtracks badly would simply never finish.
    text = "We lost " + piece * (20_000 // len(piece))
    passages = split(text)
    assert len(find(text, "Report", passages)) == len(passages)


def test_comments_and_code_are_not_prose():
    found = statements("<!-- Fill this in. -->\nReal words.\n\n```\nx = 1\n```\n")
    assert [(it.text, it.form) for it in found] == [
        ("Real words.", Form.SENTENCE),
        ("x = 1", Form.OTHER),
    ]


def test_an_escaped_mark_is_kept_without_its_backslash():
    assert (
        plain(r"\* Costs *exclude* tax\_rate and \`duty\`.")
        == "* Costs exclude tax_rate and `duty`."
    )
