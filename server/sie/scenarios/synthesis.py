"""One scenario for each course, made only of what people and documents have said."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from sentencex import segment

from sie.decisions.model import Brief
from sie.evidence.cues import compile_cue
from sie.evidence.model import Kind
from sie.judgments.disagreement import Disagreement
from sie.questions import premises
from sie.questions.model import Fact
from sie.scenarios.courses import Course, meant
from sie.scenarios.model import PERSPECTIVES, WORDING, Content, Statement, Statements
from sie.state.derivation import Exchange, awaited
from sie.text.terms import terms

_CUES = {name: compile_cue(pattern) for name, pattern in WORDING["cues"].items()}
# Stricter than for a question, where an ask says why the quotation matters.
_MIN_RELEVANCE = 1.2
_MIN_DIRECTNESS = 0.5
_MAX_TRADE_OFFS = 3

FactsByCourse = Mapping[Course, Sequence[Fact]]


def synthesise(
    brief: Brief,
    facts: FactsByCourse,
    exchanges: Sequence[Exchange],
    disagreements: Sequence[Disagreement],
) -> dict[str, Content]:
    said_of: defaultdict[Course | None, list[Statement]] = defaultdict(list)
    for statement in (*_initiators_words(brief), *_answers(exchanges)):
        said_of[meant(statement.text, list(facts))].append(statement)
    unresolved = tuple(_open_points(exchanges, disagreements))

    def scenario(course: Course) -> Content:
        cited = _best_facts(course, facts)
        answers = [it for it in (*said_of[course], *said_of[None]) if it.judgment_ids]
        # A document was not written about this option, so only a person can state its trade-off.
        return replace(
            course.outline,
            optimizes_for=course.outline.optimizes_for or _only(said_of[course], "gain", "loss"),
            sacrifices=course.outline.sacrifices or _only(said_of[course], "loss", "gain"),
            perspectives={
                domain: (
                    *[_quoted(fact) for fact in cited if _domain_of_fact(fact) == domain][:1],
                    *[it for it in answers if _domain(it.text, it.attribution) == domain],
                )
                for domain in PERSPECTIVES
            },
            unresolved=(*unresolved, *course.outline.unresolved),
        )

    return {course.key: scenario(course) for course in facts}


def _sentences(text: str) -> Iterator[str]:
    return filter(None, map(str.strip, segment("en", text)))


def _initiators_words(brief: Brief) -> Iterator[Statement]:
    for sentence in _sentences(brief.description):
        if "?" not in sentence:
            yield Statement(sentence, "The decision's description")


def _answers(exchanges: Sequence[Exchange]) -> Iterator[Statement]:
    for question, judgment in exchanges:
        if not judgment.needs_more_data:
            ask = question.ask.replace("“", "‘").replace("”", "’")
            for sentence in _sentences(judgment.response_text):
                who = f"{judgment.user.name}, asked “{ask}”"
                yield Statement(sentence, who, judgment_ids=(judgment.id,))


def _open_points(
    exchanges: Sequence[Exchange], disagreements: Sequence[Disagreement]
) -> Iterator[Statement]:
    for question, it in exchanges:
        if it.needs_more_data:
            text = WORDING["open"]["needs_data"].format(
                ask=question.ask, name=it.user.name, awaited=awaited(it)
            )
            yield Statement(text, judgment_ids=(it.id,))
    for each in disagreements:
        text = WORDING["open"]["disagreement"].format(ask=each.question.ask)
        yield Statement(text, judgment_ids=tuple(it.id for it in each.judgments))


def _best_facts(course: Course, facts: FactsByCourse) -> list[Fact]:
    """Those that bear on this course first, and more so than on the others."""
    elsewhere: defaultdict[str, float] = defaultdict(float)
    for fact in (it for other, found in facts.items() if other is not course for it in found):
        elsewhere[fact.finding.quote] += fact.relevance / (len(facts) - 1)

    def worth(fact: Fact) -> float:
        named = len(course.marks & set(terms(fact.finding.quote)))
        return fact.relevance - 0.4 * elsewhere[fact.finding.quote] + 0.3 * min(named, 2)

    usable = [
        fact
        for fact in facts[course]
        if fact.relevance >= _MIN_RELEVANCE and fact.directness >= _MIN_DIRECTNESS
        if not fact.finding.table_header
        and meant(fact.finding.quote, list(facts)) in (course, None)
    ]
    return sorted(usable, key=lambda fact: -worth(fact))


def _quoted(fact: Fact) -> Statement:
    source = premises.citation(fact.hit.snippet.source)
    where = f"{source}, said in discussion" if fact.finding.is_opinion else source
    return Statement(fact.finding.quote, where, premises.snippets(fact))


def _only(statements: Sequence[Statement], cue: str, but_not: str) -> Statements:
    """A sentence that weighs both sides, or denies one, is left to the perspectives."""
    matching = (
        it
        for it in statements
        if _CUES[cue].search(it.text)
        and not any(_CUES[other].search(it.text) for other in (but_not, "denial"))
    )
    return tuple(matching)[:_MAX_TRADE_OFFS]


def _domain(*texts: str) -> str:
    """By the first text that shows one: an answer's own words, and then its question."""
    named = ("history", "compliance", "finance")
    return next((it for text in texts for it in named if _CUES[it].search(text)), "operations")


def _domain_of_fact(fact: Fact) -> str:
    if Kind.FAILURE in fact.kinds or fact.hit.snippet.source.document_type == "incident_report":
        return "history"
    return "compliance" if Kind.STANDING_RULE in fact.kinds else _domain(fact.finding.quote)
