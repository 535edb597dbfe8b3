"""What people write into a scenario."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace

from sie.errors import BadInputError
from sie.scenarios import presentation
from sie.scenarios.model import Content, FinancialImpact, Statement, Statements
from sie.text import inputs

MAX_TITLE_CHARS = 255
MAX_STATEMENT_CHARS = 2_000
_MAX_TRADE_OFFS = 10
_MAX_PERSPECTIVES = 10


@dataclass(frozen=True, slots=True)
class Edit:
    """A part that is None stays as it is."""

    title: str | None = None
    description: str | None = None
    optimizes_for: Sequence[str] | None = None
    sacrifices: Sequence[str] | None = None
    unresolved: Sequence[str] | None = None
    perspectives: Mapping[str, str] | None = None

    def as_new(self) -> Content:
        blank = Content(inputs.required_text("title", self.title, MAX_TITLE_CHARS))
        return self.applied_to(blank, blank)

    def applied_to(self, stored: Content, seen: Content) -> Content:
        """`seen` is the part of `stored` that the editor may read. The rest is left alone."""
        title = stored.title if self.title is None else self.title
        description = stored.description if self.description is None else self.description
        return Content(
            inputs.required_text("title", title, MAX_TITLE_CHARS),
            inputs.optional_text("description", description),
            _merged(
                "optimizesFor", self.optimizes_for, stored.optimizes_for, seen, _MAX_TRADE_OFFS
            ),
            _merged("sacrifices", self.sacrifices, stored.sacrifices, seen, _MAX_TRADE_OFFS),
            self._perspectives(stored, seen),
            _merged(
                "unresolvedQuestions",
                self.unresolved,
                stored.unresolved,
                seen,
                presentation.MAX_UNRESOLVED,
            ),
        )

    def _perspectives(self, stored: Content, seen: Content) -> dict[str, Statements]:
        """A person's view is set beside the cited ones, in place of any earlier such view."""
        merged = dict(stored.perspectives)
        for name, text in (self.perspectives or {}).items():
            domain = inputs.required_text("domain", inputs.label("domain", name))
            cited = tuple(it for it in merged.get(domain, ()) if it.attribution)
            # Cited paragraphs that come back with the form must not lose their sources.
            shown = tuple(it for it in seen.perspectives.get(domain, ()) if it.attribution)
            rest = text
            for echo in presentation.paragraphs(shown):
                rest = rest.replace(echo, "")
            paragraphs = map(str.strip, inputs.optional_text("text", rest).split("\n\n"))
            own = [it for it in paragraphs if it and not presentation.is_placeholder(it, seen)]
            merged[domain] = (*cited, Statement("\n\n".join(own))) if own else cited
        inputs.text_list("perspectives", list(merged), inputs.MAX_NAME_CHARS, _MAX_PERSPECTIVES)
        return merged


def _merged(
    name: str, texts: Sequence[str] | None, stored: Statements, seen: Content, most: int
) -> Statements:
    """A line that comes back unchanged keeps its sources, and so its restrictions."""
    if texts is None:
        return stored
    visible = {statement.shown: statement for statement in seen.statements()}
    given = inputs.text_list(name, texts, MAX_STATEMENT_CHARS, most)
    kept = [
        visible.get(it) or Statement(it)
        for it in given
        if not presentation.is_placeholder(it, seen)
    ]
    return (*kept, *(it for it in stored if visible.get(it.shown) != it))


def checked_risk(score: float) -> float:
    if not 0 <= score <= 5:
        raise BadInputError("riskScore must be from 0 to 5.")
    return round(score, 2)


def checked_impact(impact: FinancialImpact) -> FinancialImpact:
    impact = replace(
        impact,
        currency=inputs.optional_text("currency", impact.currency, 10) or None,
        note=inputs.optional_text("note", impact.note, MAX_STATEMENT_CHARS) or None,
    )
    values = asdict(impact).values()
    if all(value is None for value in values):
        raise BadInputError("financialImpact needs a figure or a note.")
    if any(isinstance(value, float) and not math.fabs(value) < 1e15 for value in values):
        raise BadInputError("A figure in financialImpact is too large.")
    return impact
