"""A document's text into passages that can be searched, each with its findings."""

from bisect import bisect_right
from dataclasses import replace
from functools import cache

from sie.documents import passages
from sie.documents.model import DocumentText
from sie.evidence import findings
from sie.evidence.cues import RULES
from sie.evidence.model import Finding, IndexedPassage
from sie.llm.embeddings import Embedder, Vectors, unit
from sie.text import wording
from sie.text.outline import Form
from sie.text.terms import content_words, terms

_EXAMPLES = wording.read("sie.evidence", "salience.toml")
# Raise the number when code changes what is indexed: documents are then indexed anew on start.
_RULES_VERSION = wording.digest(6, RULES, _EXAMPLES)
_MIN_CLARITY = 0.45


def indexer_name(embedder: Embedder) -> str:
    return f"{embedder.name} {_RULES_VERSION}"


def index(content: DocumentText, title: str, embedder: Embedder) -> list[IndexedPassage]:
    split = passages.split(content.text)
    indexed = []
    for passage, found in zip(split, findings.find(content.text, title, split), strict=True):
        clear = [finding for finding in found if _is_clear(finding)]
        vectors = embedder.many([_wording(finding) for finding in clear])
        indexed.append(
            IndexedPassage(
                start=passage.start,
                page=bisect_right(content.page_starts, passage.start) or None,
                section=passage.section,
                text=content.text[passage.start : passage.end],
                terms=" ".join(terms(f"{title} {passage.wording}")),
                salience=findings.salience(passage),
                embedding=embedder.one(f"{title}\n{_gist(passage)}"),
                findings=tuple(
                    replace(finding, weight=round(float(vector @ _telling(embedder)) * 4, 2))
                    for finding, vector in zip(clear, vectors, strict=True)
                ),
                finding_embeddings=vectors.astype("<f2").tobytes(),
            )
        )
    return indexed


def _is_clear(finding: Finding) -> bool:
    """Embedding is most of the cost of indexing, so none is spent on what would not be quoted."""
    return bool(finding.table_header) or finding.clarity >= _MIN_CLARITY


def _wording(finding: Finding) -> str:
    if finding.table_header:
        return f"{finding.section}: {finding.table_header}: {finding.quote}"
    return finding.quote


def _gist(passage: passages.Passage) -> str:
    """Digits cost a model most of its time on a table, and tell it nothing of the subject."""
    if all(statement.form in (Form.ROW, Form.HEADER_ROW) for statement in passage.statements):
        return " ".join(dict.fromkeys(content_words(passage.wording)))
    return passage.wording


@cache
def _telling(embedder: Embedder) -> Vectors:
    telling, routine = (embedder.kept(_EXAMPLES[side]).mean(0) for side in ("telling", "routine"))
    return unit(telling - routine)
