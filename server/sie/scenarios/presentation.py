"""A scenario as one reader sees it. Where it has nothing to say to them, it says so."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from uuid import UUID

from sie.evidence.model import Snippet
from sie.scenarios.model import PERSPECTIVES, WORDING, Content, Scenario, Statement, Statements

MIN_UNRESOLVED, MAX_UNRESOLVED = 3, 5


@dataclass(frozen=True, slots=True)
class Perspective:
    domain: str
    text: str
    snippets: tuple[Snippet, ...]


def in_readers_order(scenarios: Iterable[Scenario], reader_id: UUID) -> list[Scenario]:
    """Shuffled, so that position says nothing, and the same each time for one reader."""
    return sorted(scenarios, key=lambda it: hashlib.sha256(reader_id.bytes + it.id.bytes).digest())


def gains(content: Content) -> list[str]:
    return [it.shown for it in content.optimizes_for] or [WORDING["silence"]["optimizes_for"]]


def sacrifices(content: Content) -> list[str]:
    return [it.shown for it in content.sacrifices] or [WORDING["silence"]["sacrifices"]]


def perspectives(content: Content) -> list[Perspective]:
    return [
        Perspective(
            domain,
            "\n\n".join(paragraphs(said))
            or WORDING["silence"]["perspective"].format(domain=domain),
            tuple(snippet for statement in said for snippet in statement.snippets),
        )
        for domain in dict.fromkeys((*PERSPECTIVES, *content.perspectives))
        if (said := content.perspectives.get(domain, ())) or domain in PERSPECTIVES
    ]


def unresolved(content: Content) -> Statements:
    headings = {"optimizes_for": content.optimizes_for, "sacrifices": content.sacrifices}
    headings |= {domain: content.perspectives.get(domain, ()) for domain in PERSPECTIVES}
    missing = [WORDING["missing"][name] for name, said in headings.items() if not said]
    listed = [*content.unresolved, *_asked_of(content, missing)]
    always = [it for it in _asked_of(content, WORDING["always"]["questions"]) if it not in listed]
    return (*listed, *always)[: min(MAX_UNRESOLVED, max(MIN_UNRESOLVED, len(listed)))]


def is_placeholder(text: str, content: Content) -> bool:
    """Whether it is our own wording, which an edit form may send back unchanged."""
    ours = (*WORDING["missing"].values(), *WORDING["always"]["questions"])
    silences = (
        it.format(domain=name) for it in WORDING["silence"].values() for name in PERSPECTIVES
    )
    return text in silences or Statement(text) in _asked_of(content, ours)


def _asked_of(content: Content, patterns: Sequence[str]) -> list[Statement]:
    return [Statement(pattern.format(title=content.title)) for pattern in patterns]


def paragraphs(said: Statements) -> list[str]:
    """Sentences from one answer are joined again under their one attribution."""
    runs = (list(run) for _, run in groupby(said, key=lambda it: (it.attribution, it.by_model)))
    return [replace(run[0], text=" ".join(it.text for it in run)).shown for run in runs]
