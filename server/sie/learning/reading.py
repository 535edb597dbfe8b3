"""Searching passages for the one sentence that cuts hardest against a claim."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sie.evidence.findings import MAX_QUOTE_CHARS
from sie.evidence.model import Snippet
from sie.learning import conflicts
from sie.learning.conflicts import Claim, Clash, Conflict
from sie.llm.embeddings import Embedder
from sie.questions import premises
from sie.text.markup import ADDRESS, plain
from sie.text.outline import Form, Statement, statements
from sie.text.terms import terms

_QUOTABLE = (Form.SENTENCE, Form.ITEM, Form.CELL)
_BARE_TERMS = 3


@dataclass(frozen=True)
class Passage:
    snippet: Snippet

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.snippet.text))

    @cached_property
    def sentences(self) -> list[tuple[str, Snippet]]:
        text = self.snippet.text
        listed = [it for it in statements(text) if it.form in _QUOTABLE]
        spans = (_with_lead(it, listed) for it in listed)
        quotes = ((plain(text[start:end]), (start, end)) for start, end in spans)
        return [
            (quote, replace(self.snippet, quote_span=span))
            for quote, span in quotes
            if len(quote) <= MAX_QUOTE_CHARS and not ADDRESS.search(quote)
        ]


def _with_lead(it: Statement, passage: Sequence[Statement]) -> tuple[int, int]:
    """A bare item, such as a name under "Retired:", says nothing without the line above it."""
    is_bare = it.form is Form.ITEM and len(terms(it.text)) <= _BARE_TERMS
    leads = [each for each in passage if each.end <= it.start and it.lead.endswith(each.text)]
    return leads[-1].start if is_bare and leads else it.start, it.end


@dataclass(frozen=True, slots=True)
class Objection:
    conflict: Conflict
    quote: str
    snippet: Snippet

    @property
    def premise(self) -> str:
        return f"{premises.citation(self.snippet.source)}: {premises.quoted(self.quote)}"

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

    def found() -> Iterator[Objection]:
        for passage in passages:
            if claim.overlap(passage.terms, rarity) < conflicts.LEAST_OVERLAP:
                continue
            for quote, snippet in passage.sentences:
                if claim.is_touched_by(snippet.source.date, f"{snippet.source.title} {quote}") and (
                    conflict := conflicts.between(claim, quote, rarity, embedder, wanted)
                ):
                    yield Objection(conflict, quote, snippet)

    return sorted(found(), key=lambda it: -it.conflict.strength)
