"""Texts as sequences of concepts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from sie.gaps.vocabulary import CAUSAL_WORDS, concept_key, tokens
from sie.text.outline import Form, Statement, statements

_MIN_PHRASE_MENTIONS = 3
_MIN_PHRASE_DICE = 0.4


@dataclass(frozen=True, slots=True)
class Reading:
    paragraphs: list[list[str]]
    """Concept keys, in the order of the text."""
    causal_sentences: list[list[str]]
    labels: dict[str, str]
    """Each key's commonest written form."""


def read(texts: Sequence[str]) -> Reading:
    sentences = [(opens, tokens(s.text)) for text in texts for opens, s in _sentences(text)]
    keyed = [[concept_key(token) for token in written] for _, written in sentences]
    phrases = _phrases(keyed)
    paragraphs: list[list[str]] = []
    causal = []
    forms: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (opens, written), keys in zip(sentences, keyed, strict=True):
        concepts = []
        for key, form in _mentions(keys, written, phrases):
            concepts.append(key)
            forms[key][form] += 1
        if opens:
            paragraphs.append([])
        paragraphs[-1].extend(concepts)
        if not CAUSAL_WORDS.isdisjoint(map(str.lower, written)):
            causal.append(concepts)
    return Reading(paragraphs, causal, {key: commonest(seen) for key, seen in forms.items()})


def commonest(forms: Counter[str]) -> str:
    """A capital that only starts a sentence or a heading is no part of the word."""
    best = max(forms, key=forms.__getitem__)
    return best.lower() if best.lower() in forms else best


def _sentences(text: str) -> Iterator[tuple[bool, Statement]]:
    """Each with whether it opens a paragraph. A list or a table is one paragraph."""
    found = statements(text)
    prose = [statement for statement in found if statement.form is not Form.OTHER] or found
    for position, statement in enumerate(prose):
        opens = statement.opens_block and statement.form is Form.SENTENCE
        yield (
            opens or position == 0 or statement.headings != prose[position - 1].headings,
            statement,
        )


def _phrases(sentences: list[list[str]]) -> set[tuple[str, str]]:
    """Pairs that mostly occur together, such as "open source", are one concept."""
    alone = Counter(key for keys in sentences for key in keys)
    pairs = Counter((a, b) for keys in sentences for a, b in pairwise(keys) if a and b and a != b)
    return {
        (a, b)
        for (a, b), count in pairs.items()
        if count >= _MIN_PHRASE_MENTIONS and 2 * count / (alone[a] + alone[b]) >= _MIN_PHRASE_DICE
    }


def _mentions(
    keys: list[str], written: list[str], phrases: set[tuple[str, str]]
) -> Iterator[tuple[str, str]]:
    at = 0
    while at < len(keys):
        end = at + (2 if tuple(keys[at : at + 2]) in phrases else 1)
        if keys[at]:
            yield " ".join(keys[at:end]), " ".join(written[at:end])
        at = end
