"""The prompt for questions, within its budgets."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from uuid import UUID

from sie.decisions.model import Brief
from sie.llm.model import Prompt
from sie.questions import premises
from sie.questions.model import Category, Fact
from sie.storage.codec import dump
from sie.text import tokens, wording
from sie.text.markup import prose

WORDING = wording.read("sie.questions", "prompt.toml")
VERSION = wording.digest(1, WORDING["instructions"])
DECISION = "D"

INPUT_TOKENS, CONTEXT_TOKENS, OUTPUT_TOKENS = 2000, 1500, 500
# A provider adds its chat template, and may count the schema.
_OVERHEAD_TOKENS = 150
_DESCRIPTION_TOKENS, _LINE_TOKENS, _ALL_OPTIONS_TOKENS = 250, 40, 150
_WHOLE_PASSAGES = 3
_PASSAGE_TOKENS = 130
_MAX_FINDINGS = 12
_SAME_FINDING = 0.85


@dataclass(frozen=True, slots=True)
class Briefing:
    prompt: Prompt
    cited: Mapping[str, Fact]

    @property
    def document_ids(self) -> tuple[UUID, ...]:
        """The model may have drawn on any of them, whichever it cites."""
        return tuple(dict.fromkeys(it.hit.snippet.source.id for it in self.cited.values()))


def briefing(brief: Brief, facts: Sequence[Fact]) -> Briefing:
    instructions, decision = WORDING["instructions"], described(brief)
    spent = _OVERHEAD_TOKENS + tokens.estimate(instructions) + size(decision)
    listed = dict(findings(facts, min(CONTEXT_TOKENS, INPUT_TOKENS - spent)))
    cited = {entry["id"]: fact for fact, entry in listed.items()}
    fields = {
        "category": tuple(Category),
        "contextReference": (*cited, DECISION),
        "quote": None,
        "text": None,
    }
    data = dump({"decision": decision, "findings": list(listed.values())}).decode()
    return Briefing(Prompt(VERSION, instructions, data, "questions", fields, OUTPUT_TOKENS), cited)


def described(brief: Brief) -> dict[str, object]:
    each = _ALL_OPTIONS_TOKENS // max(len(brief.options), 1)
    return {
        "id": DECISION,
        "title": tokens.clipped(brief.title, _LINE_TOKENS),
        "type": tokens.clipped(brief.decision_type, _LINE_TOKENS // 2),
        "scope": tokens.clipped(brief.scope, _LINE_TOKENS // 2),
        "description": tokens.clipped(brief.description, _DESCRIPTION_TOKENS),
        "options": [tokens.clipped(option, each) for option in brief.options],
        "date": brief.day,
    }


def findings(facts: Sequence[Fact], budget: int) -> Iterator[tuple[Fact, dict[str, str]]]:
    """The most relevant that fit. The first few bring their passages, for context."""
    taken: list[Fact] = []
    for fact in facts:
        if len(taken) == _MAX_FINDINGS or fact.relevance <= 0:
            return
        if any(fact.embedding @ other.embedding > _SAME_FINDING for other in taken):
            continue
        entry = {"id": f"F{len(taken) + 1}", **_entry(fact)}
        if len(taken) < _WHOLE_PASSAGES and all(fact.hit is not it.hit for it in taken):
            entry["passage"] = tokens.clipped(prose(fact.hit.snippet.text), _PASSAGE_TOKENS)
        if size(entry) <= budget:
            budget -= size(entry)
            taken.append(fact)
            yield fact, entry


def size(value: object) -> int:
    return tokens.estimate(dump(value).decode())


def _entry(fact: Fact) -> dict[str, str]:
    finding = fact.finding
    header = {"columns": finding.table_header} if finding.table_header else {}
    return {
        "source": premises.citation(fact.hit.snippet.source),
        "kind": "opinion" if finding.is_opinion else fact.main_kind.replace("_", " "),
        **header,
        "finding": finding.quote,
    }
