"""One scenario for each option, made only of what people and documents have said."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from sentencex import segment

from sie.decisions.model import Brief
from sie.evidence.cues import compile_cue
from sie.evidence.model import Kind
from sie.judgments.disagreement import Disagreement
from sie.questions import premises
from sie.questions.model import Fact
from sie.scenarios.model import PERSPECTIVES, Content, Statement, Statements
from sie.state.derivation import Exchange, awaited
from sie.text import wording
from sie.text.terms import terms

WORDING = wording.read("sie.scenarios", "wording.toml")

_CUES = {name: compile_cue(pattern) for name, pattern in WORDING["cues"].items()}
_ENDORSEMENT = re.compile(
    r"\s*[(\[](?:recommended|preferred|best|optimal)[^)\]]*[)\]]", re.IGNORECASE
)
_MIN_RELEVANCE = 1.0
_MAX_TITLE_CHARS = 255
_MAX_TRADE_OFFS = 3


@dataclass(frozen=True, slots=True, eq=False)
class Course:
    key: str
    outline: Content
    marks: frozenset[str] = frozenset()
    """The words by which a sentence shows that it means this option and no other."""

    def brief_within(self, decision: Brief) -> Brief:
        """What to search for: this option, in the setting of the decision."""
        if not self.marks:
            return decision
        setting = f"{decision.title} {decision.description}"
        return replace(decision, title=self.outline.title, description=setting, options=())


def courses(brief: Brief) -> list[Course]:
    counts = Counter(term for option in brief.options for term in set(terms(option)))
    options = [
        Course(
            f"option:{number}",
            Content((_ENDORSEMENT.sub("", option) or option)[:_MAX_TITLE_CHARS]),
            frozenset(term for term in terms(option) if counts[term] == 1),
        )
        for number, option in enumerate(brief.options, 1)
    ]
    generic = [
        Course(
            key,
            Content(
                it["title"],
                it["description"],
                (Statement(it["optimizes_for"]),),
                (Statement(it["sacrifices"]),),
            ),
        )
        for key, it in WORDING["courses"].items()
    ]
    return options if len(options) > 1 else [*options, *generic[len(options) :]]


def synthesise(
    brief: Brief,
    facts: Mapping[Course, Sequence[Fact]],
    exchanges: Sequence[Exchange],
    disagreements: Sequence[Disagreement],
) -> dict[str, Content]:
    said = [*_initiators_words(brief), *_answers(exchanges)]
    unresolved = tuple(_open_points(exchanges, disagreements))
    scenarios = {}
    for course in facts:
        cited = _best_facts(course, facts)
        about_it = [each for each in said if _meant(each.text, list(facts)) is course]
        about_it += [
            it
            for fact, it in cited
            if _meant(it.text, list(facts)) is course and fact.directness > 0.5
        ]
        shared = [it for it in said if it.judgment_ids and _meant(it.text, list(facts)) is None]
        own = [each for each in about_it if each.judgment_ids]
        scenarios[course.key] = replace(
            course.outline,
            optimizes_for=course.outline.optimizes_for or _only(about_it, "gain", but_not="loss"),
            sacrifices=course.outline.sacrifices or _only(about_it, "loss", but_not="gain"),
            perspectives={
                domain: (
                    *[it for fact, it in cited if _domain_of_fact(fact) == domain][:1],
                    *[it for it in (*own, *shared) if _domain(it.text, it.attribution) == domain],
                )
                for domain in PERSPECTIVES
            },
            unresolved=unresolved,
        )
    return scenarios


def _initiators_words(brief: Brief) -> Iterator[Statement]:
    for sentence in segment("en", brief.description):
        if sentence.strip() and "?" not in sentence:
            yield Statement(sentence.strip(), "The decision's description")


def _answers(exchanges: Sequence[Exchange]) -> Iterator[Statement]:
    for question, judgment in exchanges:
        if not judgment.needs_more_data:
            who = (
                f"{judgment.user.name}, asked “{question.ask.replace('“', '‘').replace('”', '’')}”"
            )
            for sentence in filter(None, map(str.strip, segment("en", judgment.response_text))):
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


def _best_facts(
    course: Course, facts: Mapping[Course, Sequence[Fact]]
) -> list[tuple[Fact, Statement]]:
    """Those that bear on this option first, and more so than on the others."""
    elsewhere: defaultdict[str, float] = defaultdict(float)
    for fact in (it for other, found in facts.items() if other is not course for it in found):
        elsewhere[fact.finding.quote] += fact.relevance / (len(facts) - 1)

    def worth(fact: Fact) -> float:
        named = len(course.marks & set(terms(fact.finding.quote)))
        return fact.relevance - 0.5 * elsewhere[fact.finding.quote] + 0.3 * min(named, 2)

    usable = [
        fact
        for fact in facts[course]
        if fact.relevance >= _MIN_RELEVANCE and not fact.finding.table_header
        if _meant(fact.finding.quote, list(facts)) in (course, None)
    ]
    return [
        (
            it,
            Statement(
                it.finding.quote, premises.citation(it.hit.snippet.source), premises.snippets(it)
            ),
        )
        for it in sorted(usable, key=lambda fact: -worth(fact))
    ]


def _meant(sentence: str, all_courses: Sequence[Course]) -> Course | None:
    """The one option that a sentence plainly names. A single common word is not enough."""
    said = set(terms(sentence))
    names = {word.lower() for word in re.findall(r"(?<=\w )[A-Z]\w+|\w{8,}", sentence)}
    strong = set(terms(" ".join(names)))
    named = [
        course
        for course in all_courses
        if len(shared := course.marks & said) > 1
        or shared & strong
        or (shared and shared == course.marks)
    ]
    return named[0] if len(named) == 1 else None


def _only(statements: Sequence[Statement], cue: str, but_not: str) -> Statements:
    matching = (
        it for it in statements if _CUES[cue].search(it.text) and not _CUES[but_not].search(it.text)
    )
    return tuple(matching)[:_MAX_TRADE_OFFS]


def _domain(*texts: str) -> str:
    """By the first text that shows one: an answer's own words, and then its question."""
    matches = (
        it
        for text in texts
        for it in ("history", "compliance", "finance")
        if _CUES[it].search(text)
    )
    return next(matches, "operations")


def _domain_of_fact(fact: Fact) -> str:
    if Kind.FAILURE in fact.kinds or fact.hit.snippet.source.document_type == "incident_report":
        return "history"
    return "compliance" if Kind.STANDING_RULE in fact.kinds else _domain(fact.finding.quote)
