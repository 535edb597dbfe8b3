"""Searching passages for the one sentence that cuts hardest against a claim."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from sie.evidence.findings import MAX_QUOTE_CHARS, is_a_view
from sie.evidence.model import Snippet
from sie.learning import conflicts
from sie.learning.claims import Claim
from sie.learning.conflicts import Clash, Conflict
from sie.llm.embeddings import Embedder
from sie.questions import premises
from sie.text.markup import ADDRESS, plain
from sie.text.outline import Form, Statement, statements
from sie.text.terms import term_set, terms

_QUOTABLE = (Form.SENTENCE, Form.ITEM, Form.CELL, Form.ROW)
_BARE_TERMS = 3


@dataclass(frozen=True, slots=True)
class Line:
    """A sentence, list item or table row."""

    quote: str
    heading: str
    table_header: str
    snippet: Snippet

    @property
    def terms(self) -> frozenset[str]:
        return term_set(f"{self.heading} {self.quote}")

    @property
    def is_a_view(self) -> bool:
        return is_a_view(self.snippet.source.title, self.quote)


@dataclass(frozen=True)
class Passage:
    snippet: Snippet
    known: str = ""
    """Text that is no news, such as an earlier version of the document."""

    @cached_property
    def terms(self) -> frozenset[str]:
        return term_set(f"{self.snippet.section} {self.snippet.text}")

    @cached_property
    def lines(self) -> list[Line]:
        snippet = self.snippet
        return [
            Line(quote, heading, header, replace(snippet, quote_span=(start, end)))
            for quote, heading, header, start, end in _quotable(snippet.text, snippet.section)
            if snippet.text[start:end] not in self.known
        ]


# Answers on one decision lead to the same few passages again and again.
@lru_cache(maxsize=1024)
def _quotable(text: str, section: str) -> list[tuple[str, str, str, int, int]]:
    """An item comes with its heading, and a row with its table's header too."""
    listed = [it for it in statements(text) if it.form in _QUOTABLE and not it.is_continued_row]
    found = []
    for it in listed:
        start, end = _with_lead(it, listed)
        quote = it.text.strip("| ") if it.form is Form.ROW else plain(text[start:end])
        header = it.lead.strip("| ") if it.form is Form.ROW else ""
        above = it.headings[-1] if it.headings else section.rpartition(" > ")[2]
        heading = "" if it.form is Form.SENTENCE else f"{above} {header}"
        if len(quote) <= MAX_QUOTE_CHARS and not ADDRESS.search(quote):
            found.append((quote, heading, header, start, end))
    return found


def _with_lead(it: Statement, passage: Sequence[Statement]) -> tuple[int, int]:
    """A bare item, such as a name under "Retired:", says nothing without the line above it."""
    is_bare = it.form is Form.ITEM and len(terms(it.text)) <= _BARE_TERMS
    leads = [each for each in passage if each.end <= it.start and it.lead.endswith(each.text)]
    return leads[-1].start if is_bare and leads else it.start, it.end


@dataclass(frozen=True, slots=True)
class Objection:
    conflict: Conflict
    line: Line

    @property
    def snippet(self) -> Snippet:
        return self.line.snippet

    @property
    def premise(self) -> str:
        where = premises.citation(self.snippet.source, self.line.table_header)
        return f"{where}: {premises.quoted(self.line.quote)}"

    def ask(self, patterns: Mapping[str, str]) -> str:
        it = self.conflict
        return patterns[it.clash].format(ours=it.ours, theirs=it.theirs)


def objections(
    claim: Claim,
    passages: Sequence[Passage],
    rarity: Mapping[str, float],
    embedder: Embedder,
    wanted: Sequence[Clash],
) -> list[Objection]:
    """The strongest first."""
    likely = (it for it in passages if conflicts.may_be_in(claim, it.terms, rarity, wanted))
    found = (
        Objection(conflict, it)
        for it in lines_touching(claim, likely)
        if (conflict := conflicts.between(claim, it.quote, rarity, embedder, wanted, it.heading))
    )
    return sorted(found, key=lambda it: -it.conflict.strength)


def lines_touching(claim: Claim, passages: Iterable[Passage]) -> Iterator[Line]:
    for passage in passages:
        source = passage.snippet.source
        for line in passage.lines:
            if claim.is_touched_by(source.date, f"{source.title} {line.quote}"):
                yield line
