"""The subjects that the evidence ties to a decision and that the decision leaves out."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from math import log

from sie.gaps.concepts import commonest
from sie.gaps.vocabulary import BROAD_STEMS, NOUN_MARKERS, concept_key, tokens
from sie.text.markup import prose
from sie.text.terms import terms

MAX_SUBJECTS = 8
_MIN_MENTIONS = 2
_PASSAGE_SHARE = 0.25
_ONE_WORD_SHARE = 0.4

# Cheaper than a full outline. A line that starts in lower case continues the one before.
_LINE_BREAK = re.compile(r"\n(?![ \t]*[a-z])")
_SENTENCE_END = re.compile(r"[.!?¶] ")

_Key = tuple[str, ...]


@dataclass(slots=True)
class _Subject:
    forms: list[str] = field(default_factory=list)
    ties: dict[int, float] = field(default_factory=dict)
    """Its closest tie in each passage."""
    is_noun: bool = False


def omitted_subjects(decision: str, passages: Sequence[str]) -> list[tuple[str, float]]:
    """Noun phrases of one or two words as written, best first, with a strength from 0 to 1."""
    said = {*terms(decision), *map(concept_key, tokens(decision))} - {""}
    known = said | BROAD_STEMS
    scored = []
    for key, subject in _subjects(said, passages).items():
        if subject.is_noun and len(subject.forms) >= _MIN_MENTIONS and not known.issuperset(key):
            weight = sum(subject.ties.values()) * (1 if len(key) == 2 else _ONE_WORD_SHARE)
            scored.append((round(weight / (1 + weight), 3), key, subject))
    chosen: list[tuple[str, float]] = []
    covered: set[str] = set()
    for strength, key, subject in sorted(scored, key=lambda entry: -entry[0]):
        if strength > 0 and len(chosen) < MAX_SUBJECTS and covered.isdisjoint(key):
            chosen.append((commonest(Counter(subject.forms)), strength))
            covered.update(key)
    return chosen


def _subjects(said: set[str], passages: Sequence[str]) -> dict[_Key, _Subject]:
    read = list(_read(passages))
    shared = [said.intersection(chain(*(keys for _, keys in passage))) for passage in read]
    # A word of the decision that every passage uses says little about any one of them.
    spread = Counter(key for keys in shared for key in keys)
    rarity = {key: log(1 + len(read) / count) / log(1 + len(read)) for key, count in spread.items()}

    def closeness(keys: set[str]) -> float:
        total = sum(rarity[key] for key in sorted(keys))
        return total / (1 + total)

    subjects: defaultdict[_Key, _Subject] = defaultdict(_Subject)
    for number, passage in enumerate(read):
        background = _PASSAGE_SHARE * closeness(shared[number])
        for written, keys in passage:
            tie = background + (1 - _PASSAGE_SHARE) * closeness(said.intersection(keys))
            for key, form, is_noun in _phrase_endings(written, keys):
                subject = subjects[key]
                subject.forms.append(form)
                subject.ties[number] = max(tie, subject.ties.get(number, 0))
                subject.is_noun |= is_noun
    return subjects


def _read(passages: Sequence[str]) -> Iterator[list[tuple[list[str], list[str]]]]:
    """Each passage's sentences as tokens and keys. Boilerplate counts once, however often seen."""
    seen: set[str] = set()
    for passage in passages:
        sentences = []
        for sentence in _SENTENCE_END.split(prose(_LINE_BREAK.sub(" ¶\n", passage))):
            if sentence not in seen:
                seen.add(sentence)
                written = tokens(sentence)
                sentences.append((written, list(map(concept_key, written))))
        yield sentences


def _phrase_endings(written: list[str], keys: list[str]) -> Iterator[tuple[_Key, str, bool]]:
    """The last one and two words of each run of concepts, as a phrase ends in its noun."""
    start = 0
    for end, key in enumerate([*keys, ""]):
        if key:
            continue
        if end > start:
            is_noun = start > 0 and written[start - 1].lower() in NOUN_MARKERS
            yield (keys[end - 1],), written[end - 1], is_noun
            if end - start > 1:
                yield (keys[end - 2], keys[end - 1]), " ".join(written[end - 2 : end]), is_noun
        start = end + 1
