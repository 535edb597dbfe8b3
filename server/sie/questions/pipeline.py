"""From a decision and its evidence to the questions that people see, deterministically."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from sie.decisions.model import Brief
from sie.evidence.model import Evidence
from sie.evidence.themes import EXAMPLES, THEMES
from sie.llm.embeddings import Embedder
from sie.llm.model import Rejection
from sie.questions import checks, defaults, facts, pairs, premises, selection, slots, unknowns
from sie.questions.courses import Course
from sie.questions.formulation import EVIDENT_THEME, formulate
from sie.questions.model import Candidate, Category, Diagnostic, Draft, Origin, QuestionSet
from sie.questions.patterns import ASKS, ENDING
from sie.simplicity.plain_language import in_plain_language
from sie.text import wording

# Raise the number when code changes what is asked, so that cached drafts are not reused.
VERSION = wording.digest(5, ASKS, defaults.BUILT_IN, THEMES, EXAMPLES)
PASSAGES_READ = 60

_SHORTLIST_PER_CATEGORY = 8
_OPPOSITES = {"hiring": "job_cuts", "expansion": "withdrawal"}


def generate(
    brief: Brief,
    evidence: Evidence,
    own_defaults: defaults.OwnDefaults,
    embedder: Embedder,
    by_model: Sequence[Candidate] = (),
    learned: Mapping[str, float] | None = None,
) -> QuestionSet:
    found = facts.gather(brief, evidence)
    themes = evidence.query.themes
    asked_themes = _asked_themes(brief, themes)
    all_facts = [*found, *pairs.paired(found)]
    foundations = list(unknowns.foundations(brief))
    theme = next((it for it in themes if themes[it] >= EVIDENT_THEME), None)
    favoured = partial(_favoured, learned or {})
    proposed = [
        *map(favoured, by_model),
        *_shortlist(list(map(favoured, formulate(brief, asked_themes, all_facts, embedder)))),
        *foundations,
        *map(favoured, defaults.candidates(brief, theme, own_defaults)),
    ]
    decomposed = [part for candidate in proposed for part in unknowns.questionable(candidate)]
    worded = [_reworded(candidate) for candidate in decomposed]
    objections = {candidate: checks.objection(candidate, brief) for candidate in worded}
    sound = [candidate for candidate in worded if objections[candidate] is None]

    chosen = selection.choose(sound)
    required = unknowns.in_prerequisite_order(chosen)
    taken = {candidate.unknown for candidate in chosen}
    optional = [
        *(part for part in foundations if part.unknown not in taken),
        *selection.follow_ups(sound, chosen),
    ]
    return QuestionSet(
        drafts=(*(_draft(it, True) for it in required), *(_draft(it, False) for it in optional)),
        diagnostics=tuple(_diagnostics(objections, chosen)),
        rejections=tuple(_rejections(objections)),
    )


def _asked_themes(brief: Brief, themes: Mapping[str, float]) -> dict[str, float]:
    # Naming a decision's type names its theme, whatever its other words suggest.
    named = defaults.themes_of(brief.decision_type)[:1]
    asked = {**themes, **{it: max(themes.get(it, 0), EVIDENT_THEME) for it in named}}
    if slots.course(brief) is Course.END:
        asked[ENDING] = EVIDENT_THEME
        for theme, opposite in _OPPOSITES.items():
            asked[opposite] = max(asked.get(theme, 0), asked.get(opposite, 0))
    return asked


def _favoured(learned: Mapping[str, float], it: Candidate) -> Candidate:
    lift = learned.get(it.kind)
    return replace(it, score=round(it.score + lift, 3), learned=lift) if lift else it


def _rejections(objections: dict[Candidate, str | None]) -> Iterator[Rejection]:
    """Each as the model wrote it, which comes before any part split from it."""
    whole = {it.unknown: it for it in reversed(objections) if it.origin is Origin.MODEL}
    for candidate in reversed(whole.values()):
        if reason := objections[candidate]:
            yield Rejection(candidate.pattern, reason)


def _shortlist(candidates: Sequence[Candidate]) -> Iterator[Candidate]:
    """The best in each category, with no one ask or fact crowding out the rest."""
    for category in Category:
        kept: list[Candidate] = []
        for each in sorted(
            (c for c in candidates if c.category is category), key=lambda c: -c.score
        ):
            alike = [it for it in kept if it.pattern == each.pattern or it.fact is each.fact]
            if len(alike) < 2 and len(kept) < _SHORTLIST_PER_CATEGORY:
                kept.append(each)
        yield from kept


def _reworded(candidate: Candidate) -> Candidate:
    ask = in_plain_language(candidate.ask)
    return candidate if ask == candidate.ask else replace(candidate, ask=ask)


def _draft(candidate: Candidate, required: bool) -> Draft:
    fact = candidate.fact
    return Draft(
        unknown=candidate.unknown,
        prerequisites=candidate.prerequisites,
        category=candidate.category,
        premise=premises.premise(fact, candidate.kind) if fact else None,
        ask=candidate.ask,
        context_snippets=premises.snippets(fact) if fact else (),
        document_ids=candidate.document_ids,
        generated_by=candidate.origin,
        kind=candidate.kind,
        pattern=candidate.pattern,
        required=required,
    )


def _diagnostics(
    objections: dict[Candidate, str | None], chosen: Sequence[Candidate]
) -> Iterator[Diagnostic]:
    distinct = {(it.unknown, it.ask): it for it in objections}.values()
    asked = {(it.unknown, it.ask) for it in chosen}
    losers = sorted(
        (c for c in distinct if (c.unknown, c.ask) not in asked), key=lambda c: -c.score
    )
    for candidate in (*chosen, *losers):
        fact = candidate.fact
        yield Diagnostic(
            unknown=candidate.unknown,
            category=candidate.category,
            premise=premises.premise(fact, candidate.kind) if fact else None,
            ask=candidate.ask,
            generated_by=candidate.origin,
            kind=candidate.kind,
            score=candidate.score,
            selected=candidate in chosen,
            reason=objections[candidate] or _verdict(candidate, chosen),
            document_ids=candidate.document_ids,
            learned=candidate.learned,
        )


def _verdict(candidate: Candidate, chosen: Sequence[Candidate]) -> str:
    winner = next(each for each in chosen if each.category is candidate.category)
    if winner is candidate and candidate.origin is Origin.DEFAULT:
        return "No finding in the documents made a better question in this category."
    if winner is candidate:
        return "It is the best of its category that adds a new fact to the other four."
    if candidate.score <= winner.score:
        return f"It scored {candidate.score:.2f}, against {winner.score:.2f} for the one chosen."
    (_, how), rival = max(
        ((selection.overlap(candidate, each), each) for each in chosen if each is not winner),
        key=lambda entry: entry[0][0],
    )
    return f"It {how or 'fits less well with'} the {rival.category} question."
