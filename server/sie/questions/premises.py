"""How a fact is put to the reader: who wrote it, when, and their exact words."""

from dataclasses import replace
from functools import lru_cache
from textwrap import shorten

from sie.evidence.model import Kind, Snippet, Source
from sie.questions.model import Fact
from sie.text.quantities import spoken_date

_MAX_NAME_CHARS = 70


def premise(fact: Fact, kind: str) -> str:
    finding = fact.finding
    where = citation(fact.hit.snippet.source, finding.table_header)
    if kind == Kind.OPEN_ACTION:
        where += ", an action with no closure recorded there"
    elif finding.row_name:
        where += f", in a note on {_short(finding.row_name)}"
    elif finding.is_opinion:
        where += ", said in discussion"
    return f"{where}: {quoted(finding.quote)}{_second_source(fact)}"


def quoted(words: str) -> str:
    return "“{}”".format(words.replace("“", "‘").replace("”", "’"))


def citation(source: Source, table_header: str = "") -> str:
    where = f"{_short(source.title)} ({spoken_date(source.date) if source.date else 'undated'})"
    return f"{where}, in a table of {_short(table_header)}" if table_header else where


def snippets(fact: Fact) -> tuple[Snippet, ...]:
    return tuple(
        replace(each.hit.snippet, quote_span=(each.finding.start, each.finding.end))
        for each in (fact, fact.partner)
        if each
    )


def _second_source(fact: Fact) -> str:
    if fact.partner is None:
        return ""
    other = citation(fact.partner.hit.snippet.source)
    if Kind.CONFLICTING_FIGURES in fact.kinds:
        return f" {other} gives {fact.slots['second']}."
    if Kind.RECURRING_FAILURE in fact.kinds:
        return f" {other} records a similar failure."
    return ""


@lru_cache(maxsize=1024)
def _short(name: str) -> str:
    return shorten(name.replace("?", ""), _MAX_NAME_CHARS, placeholder="…")
