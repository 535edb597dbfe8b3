"""Statements that a model writes into scenarios, kept only where they rest on their source."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from uuid import UUID

from sentencex import segment

from sie.decisions.model import Brief
from sie.evidence.cues import compile_cue
from sie.llm.model import Item, Prompt, Rejection
from sie.questions import premises, prompting, proposals
from sie.scenarios.model import PERSPECTIVES, Content, Statement
from sie.scenarios.synthesis import FactsByCourse
from sie.simplicity.assessment import assess
from sie.simplicity.grounding import invention, is_quotation
from sie.simplicity.neutrality import steering
from sie.state.derivation import Exchange
from sie.state.model import StateVector
from sie.storage.codec import dump
from sie.text import tokens, wording
from sie.text.terms import term_set

_WORDING = wording.read("sie.scenarios", "prompt.toml")
_VERSION = wording.digest(1, _WORDING["instructions"])
_VERDICT = compile_cue(_WORDING["verdict"])
_PARTS = ("optimizes_for", "sacrifices", *PERSPECTIVES, "unresolved")
_ANSWERS_TOKENS, _ANSWER_TOKENS, _FINDINGS_TOKENS, _OUTPUT_TOKENS = 2000, 150, 1200, 1500
_MAX_WORDS = 35
_PER_PART = 2


@dataclass(frozen=True, slots=True)
class _Source:
    quotable: str
    context: str
    statement: Statement
    """How a statement that rests on it is attributed."""


@dataclass(frozen=True, slots=True)
class Briefing:
    prompt: Prompt
    brief: Brief
    courses: Mapping[str, str]
    sources: Mapping[str, _Source]
    judgment_ids: tuple[UUID, ...]
    document_ids: tuple[UUID, ...]


Written = Mapping[tuple[str, str], Sequence[Statement]]
"""By course and part."""


def briefing(
    brief: Brief, facts: FactsByCourse, exchanges: Sequence[Exchange], vector: StateVector | None
) -> Briefing:
    in_turn = [
        it for rank in zip_longest(*facts.values()) for it in rank if it and it.relevance > 0
    ]
    found = dict(prompting.findings(in_turn, _FINDINGS_TOKENS))
    answers = list(_answers(exchanges, vector))
    sources = {prompting.DECISION: _Source(brief.text, "", Statement("", "the decision"))}
    for fact, entry in found.items():
        cited = Statement("", premises.citation(fact.hit.snippet.source), premises.snippets(fact))
        sources[entry["id"]] = _Source(fact.finding.quote, proposals.source_text(fact), cited)
    for (question, judgment), entry in answers:
        whose = Statement("", f"{judgment.user.name}'s answer")
        sources[entry["id"]] = _Source(entry["answer"], question.ask, whose)
    courses = {f"S{number}": course for number, course in enumerate(facts, 1)}
    data = {
        "decision": prompting.described(brief),
        "scenarios": [{"id": id_, "title": it.outline.title} for id_, it in courses.items()],
        "answers": [entry for _, entry in answers],
        "findings": list(found.values()),
    }
    fields = {"scenario": tuple(courses), "part": _PARTS, "source": tuple(sources)}
    return Briefing(
        Prompt(
            *(_VERSION, _WORDING["instructions"], dump(data).decode(), "statements"),
            *({**fields, "quote": None, "text": None}, _OUTPUT_TOKENS),
        ),
        brief,
        {id_: course.key for id_, course in courses.items()},
        sources,
        tuple(judgment.id for (_, judgment), _ in answers),
        tuple(dict.fromkeys(fact.hit.snippet.source.id for fact in found)),
    )


def _answers(
    exchanges: Sequence[Exchange], vector: StateVector | None
) -> Iterator[tuple[Exchange, dict[str, str]]]:
    """Without anyone's name. Those that the state vector holds come first, with their place."""
    parts = ("strategic_priorities", "acknowledged_tradeoffs", "unresolved_uncertainties")
    held = {it.judgment_id: part for part in parts for it in getattr(vector, part, ())}
    budget = _ANSWERS_TOKENS
    for number, exchange in enumerate(sorted(exchanges, key=lambda it: it[1].id not in held), 1):
        question, judgment = exchange
        said = f"{'I need more data. ' * judgment.needs_more_data}{judgment.response_text}"
        entry = {
            "id": f"A{number}",
            "question": question.ask,
            "answer": tokens.clipped(said.strip(), _ANSWER_TOKENS),
            "kind": held.get(judgment.id, "answer").replace("_", " "),
        }
        if (budget := budget - prompting.size(entry)) >= 0:
            yield exchange, entry


def verified(briefing: Briefing, items: Sequence[Item]) -> tuple[Written, list[Rejection]]:
    written: dict[tuple[str, str], list[Statement]] = {}
    rejections = []
    for item in items:
        if reason := _objection(briefing, item):
            rejections.append(Rejection(item["text"], reason))
            continue
        statement = replace(
            briefing.sources[item["source"]].statement,
            text=item["text"],
            by_model=True,
            judgment_ids=briefing.judgment_ids,
            drew_on=briefing.document_ids,
        )
        kept = written.setdefault((briefing.courses[item["scenario"]], item["part"]), [])
        if len(kept) < _PER_PART and statement not in kept:
            kept.append(statement)
    return written, rejections


def _objection(briefing: Briefing, item: Item) -> str | None:
    text, source = item["text"], briefing.sources.get(item["source"])
    if item["scenario"] not in briefing.courses or item["part"] not in _PARTS:
        return "It names no scenario, or no part of one."
    if source is None or not is_quotation(item["quote"], source.quotable):
        return "Its quotation is not in the source that it cites."
    if invented := invention(text, f"{source.quotable} {source.context} {briefing.brief.text}"):
        return f"It has {invented} that is in neither its source nor the decision."
    if steering(text) or _VERDICT.search(text):
        return "It recommends, ranks or judges."
    if not _has_its_form(text, item["part"]):
        return "It is not one short sentence, or one simple question where that is asked for."
    if not term_set(text) & term_set(f"{source.quotable} {source.context}"):
        return "It does not follow from what it cites."
    return None


def _has_its_form(text: str, part: str) -> bool:
    if len([it for it in segment("en", text) if it.strip()]) != 1:
        return False
    if part == "unresolved":
        return assess(text).acceptable
    return "?" not in text and len(text.split()) <= _MAX_WORDS


def merged(contents: Mapping[str, Content], written: Written) -> dict[str, Content]:
    """What people said stays, and leads. A reader who may not see a model's text still has it."""

    def with_model(course: str, it: Content) -> Content:
        def more(part: str) -> Sequence[Statement]:
            return written.get((course, part), ())

        return replace(
            it,
            optimizes_for=(*it.optimizes_for, *more("optimizes_for")),
            sacrifices=(*it.sacrifices, *more("sacrifices")),
            perspectives={name: (*said, *more(name)) for name, said in it.perspectives.items()},
            unresolved=(*it.unresolved, *more("unresolved")),
        )

    return {course: with_model(course, content) for course, content in contents.items()}
