"""Hybrid search: by meaning and by words, then one step out across the concept graph."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime
from uuid import UUID

import asyncpg
import numpy as np

from sie.access.model import DomainScope
from sie.evidence import lexical, store
from sie.evidence.bearing import bearings
from sie.evidence.model import Evidence, Finding, Hit, Lane, Query, Snippet, Source
from sie.evidence.ranking import Candidate, Pool, Ranked
from sie.llm.embeddings import unit
from sie.storage.codec import load, parse
from sie.storage.database import Transaction
from sie.threads import in_turn

_CANDIDATES_PER_SEARCH = 100
_FEWEST_PASSAGES = 50
_SEED_PASSAGES = 15
# The same however many are asked for, so that a short list is the start of a longer one.
_PASSAGES_WEIGHED = 60
_FINDING_WEIGHT = 1.5


async def retrieve(
    tx: Transaction, query: Query, domains: DomainScope, limit: int, suggested: Sequence[int] = ()
) -> Evidence:
    """`suggested` are passages that another search found, best first."""
    shelf = await store.shelf(tx, query.day, domains)
    known = await shelf.frequencies({*query.own_terms, *query.theme_terms})
    own, theme = known.weigh(query.own_terms), known.weigh(query.theme_terms)

    direction = unit(query.whole + query.headline + query.probes[0].mean(0))
    found = await shelf.nearest(direction, _CANDIDATES_PER_SEARCH)
    found |= await shelf.by_concepts(known, _sum(own, theme), _CANDIDATES_PER_SEARCH)
    found |= await shelf.eligible(suggested)
    if not found:
        return Evidence(query, (), {})
    rows = await shelf.candidates(found)
    first, seeds = await in_turn(_seeds, query, rows, own, theme)

    linked = await shelf.frequencies(lexical.shared_concepts(seeds))
    related = linked.related(seeds)
    reached = await shelf.by_concepts(linked, related, _CANDIDATES_PER_SEARCH // 2)
    more = await shelf.candidates(reached - found)

    def rank() -> list[Ranked]:
        pool = Pool(query, [*first, *(Candidate.of(row, own, theme) for row in more)])
        topicality = pool.topicality(own, related) + pool.favour(suggested)
        return pool.ranked(topicality, max(limit, _PASSAGES_WEIGHED))

    ranked = await in_turn(rank)
    contents = await shelf.contents(each.passage_id for each in ranked)

    def weigh() -> Evidence:
        hits = tuple(_hit(it, contents[it.passage_id], len(direction)) for it in ranked)
        evidence = Evidence(query, hits, _sum(own, theme, related))
        return replace(evidence, hits=_by_findings(evidence, [it.score for it in ranked])[:limit])

    return await in_turn(weigh)


async def by_words(
    tx: Transaction, terms: Iterable[str], day: date, domains: DomainScope, limit: int
) -> tuple[list[Snippet], dict[str, float]]:
    """The passages with most of these terms, and how rare each term is."""
    shelf = await store.shelf(tx, day, domains)
    known = await shelf.frequencies(terms)
    weights = known.weigh(dict.fromkeys(known.of_term, 1))
    found = await shelf.by_concepts(known, weights, limit) if weights else ()
    rows = await shelf.contents(found) if found else {}
    return [_snippet(rows[id_], Lane.CONSTRAINTS, 1) for id_ in sorted(rows)], weights


async def rarity(tx: Transaction, terms: Iterable[str]) -> dict[str, float]:
    """In a handful of passages nothing would be rare, so they count as part of a few more."""
    known = await (await store.shelf(tx, date.max, None)).frequencies(terms)
    known = replace(known, passages=max(known.passages, _FEWEST_PASSAGES))
    return known.weigh(dict.fromkeys(known.of_term, 1))


async def of_document(tx: Transaction, document_id: UUID) -> list[Snippet]:
    return [_snippet(row, Lane.CONSTRAINTS, 1) for row in await store.of_document(tx, document_id)]


def _seeds(
    query: Query, rows: list[asyncpg.Record], own: lexical.Weights, theme: lexical.Weights
) -> tuple[list[Candidate], list[lexical.Terms]]:
    """The candidates, and the terms of the best, from which the concept graph is entered."""
    pool = Pool(query, [Candidate.of(row, own, theme) for row in rows])
    order = np.argsort(-pool.topicality(own, {}), kind="stable")
    return pool.candidates, [pool.candidates[position].terms for position in order[:_SEED_PASSAGES]]


def _by_findings(evidence: Evidence, scores: list[float]) -> tuple[Hit, ...]:
    """Of two passages on the subject, the one with a sentence worth bringing up comes first."""
    weighed = []
    for hit, score, found in zip(evidence.hits, scores, bearings(evidence), strict=True):
        total = score + _FINDING_WEIGHT * max([0, *(it.relevance for it in found)])
        snippet = replace(hit.snippet, relevance=_share(total))
        weighed.append((total, replace(hit, snippet=snippet, bearings=found)))
    return tuple(hit for _, hit in sorted(weighed, key=lambda it: -it[0]))


def _share(score: float) -> float:
    return round(1 / (1 + math.exp((8 - score) / 2)), 3)


def _sum(*queries: lexical.Weights) -> dict[str, float]:
    """Each query counts equally, however many terms it has."""
    total: dict[str, float] = {}
    for query in queries:
        norm = math.hypot(*query.values())
        for term, weight in query.items():
            total[term] = total.get(term, 0) + weight / norm
    return total


def _snippet(row: asyncpg.Record, lane: Lane, relevance: float) -> Snippet:
    text, start, page, section = (row[name] for name in ("text", "start", "page", "section"))
    source = load(Source, dict(row))
    return Snippet(source, text, start, page, section, lane, relevance, datetime.now(UTC))


def _hit(ranked: Ranked, row: asyncpg.Record, width: int) -> Hit:
    snippet = _snippet(row, ranked.lane, _share(ranked.score))
    vectors = np.frombuffer(row["finding_embeddings"], "<f2").reshape(-1, width)
    findings = parse(tuple[Finding, ...], row["findings"])
    return Hit(
        snippet,
        ranked.similarity,
        ranked.topicality,
        ranked.staleness,
        ranked.is_naming,
        findings,
        vectors.astype(np.float32),
    )
