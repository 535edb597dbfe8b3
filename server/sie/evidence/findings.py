"""The sentences of a document that a question could rest on, and how well each can be quoted."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from sie.documents.passages import Passage
from sie.evidence.cues import CUES, SIGNS
from sie.evidence.kinds import Sentence, amount_slots, recognise
from sie.evidence.model import Finding, Kind
from sie.text.markup import ADDRESS, plain, prose
from sie.text.outline import Form, Statement
from sie.text.quantities import Measure, quantities
from sie.text.terms import STOP_WORDS, content_words, words

MAX_QUOTE_CHARS = 300
_MIN_CONTENT_WORDS = 4
_MIN_QUOTED_WORDS = 3
_MAX_JOINED_CHARS = 140
_MIN_REMARK_SALIENCE, _PLAIN_REMARK_SALIENCE = 0.18, 0.4
# Rows of a longer table are data to be summed, and say little one at a time.
_MAX_TABLE_ROWS = 30
_MAX_TABLE_COLUMNS = 6
_MIN_NOTE_WORDS = 8

_MINUTES = re.compile(r"\b(?:minutes|meeting|transcript|chat|retrospective)\b", re.IGNORECASE)
_SPEAKER = re.compile(
    r"(?:[A-Za-z][\w.+-]+(?: [A-Z][\w.-]+| \([\w ]{2,12}\))?:|[\[(]@?[\w .-]{2,25}[\])]:?) (?=\S)"
)
_LAST_CELL = re.compile(r"(?<=\S) ?\| ?([A-Z][^|]*\.) ?\|?$")
_FIRST_PERSON = re.compile(r"\bI\b")
_CLAUSE_BREAK = re.compile(
    r";\s+| (?:-{1,2}|[–—]) | (?=\([^()]*\W*$|\(.*\?|https?://)|, (?=which )"
)
_NOT_PROSE = re.compile(
    r"^%| ; |[a-z]:[a-z]|[{}<>=_\\\[\]]|\w/\w+/|\b\d\d:\d\d\b|#\d+|\w\(\)|\$\w*[A-Za-z]{3}"
)
_DANGLING = re.compile(
    r"\b(?:this (?:will|would|is|was|has|can|could)|these|(?:knew|withdrew|did) (?:this|it)"
    r"|(?:do|doing|of|for|with|to) (?:this|that)\W*$)\b"
)
_POINTS_ELSEWHERE = re.compile(r"\b(?:above|below|following|see|here)\b(?! [\d$€£])", re.IGNORECASE)


def salience(passage: Passage) -> float:
    """From 0 to 1: how far its most telling sentence shows figures, causes, limits and rules."""
    said = (it.text for it in passage.statements if it.form is not Form.OTHER)
    return max(map(_salience, said), default=0.0)


@lru_cache(maxsize=4096)
def _salience(text: str) -> float:
    if len(content_words(text)) < _MIN_CONTENT_WORDS:
        return 0.0
    measures = {amount.measure for amount in quantities(text)}
    signs = len(measures) + sum(sign.search(text) is not None for sign in SIGNS) - ("?" in text)
    length = min(text.count(" ") / 30, 1)
    return max(0, 0.15 * min(signs, 4) + 0.2 * length + 0.2 * (Measure.SHARE in measures))


def find(text: str, title: str, passages: Sequence[Passage]) -> list[list[Finding]]:
    """One list for each passage."""
    statements = [statement for passage in passages for statement in passage.statements]
    table_rows = Counter((each.headings, each.lead) for each in statements if each.form is Form.ROW)
    found = []
    for passage in passages:
        pieces = [piece for it in _joined(passage.statements) for piece in _clauses(text, it)]
        candidates = (
            _finding(text, passage.start, pieces, position, is_a_view(title, piece.text))
            for position, piece in enumerate(pieces)
            if _is_quotable(piece, table_rows[piece.headings, piece.lead])
        )
        found.append([finding for finding in candidates if finding])
    return found


def _joined(statements: Sequence[Statement]) -> list[Statement]:
    """Terse sentences, such as "We have no cover. Nights are unwatched.", make a point together."""
    joined: list[Statement] = []
    for statement in statements:
        before = joined[-1] if joined and not statement.opens_block else None
        if before and _is_terse(before) and len(before.text + statement.text) < _MAX_JOINED_CHARS:
            joined[-1] = replace(before, end=statement.end, text=f"{before.text} {statement.text}")
        else:
            joined.append(statement)
    return joined


def _is_terse(statement: Statement) -> bool:
    is_label = statement.text.endswith(("?", ":")) or not STOP_WORDS.intersection(
        words(statement.text)
    )
    return len(content_words(statement.text)) < _MIN_QUOTED_WORDS and not is_label


def _clauses(text: str, statement: Statement) -> Iterator[Statement]:
    """A sentence that cannot be quoted whole is cut, but only where the cut changes no meaning."""
    if statement.form is Form.ROW:
        yield _note(text, statement) or statement
        return
    if _fits(plain(text[statement.start : statement.end])):
        yield statement
        return
    start = statement.start
    cuts = [cut.span() for cut in _CLAUSE_BREAK.finditer(text, start, statement.end)]
    for end, resume in (*cuts, (statement.end, statement.end)):
        is_first = statement.opens_block and start == statement.start
        yield replace(
            statement, start=start, end=end, text=prose(text[start:end]), opens_block=is_first
        )
        start = resume


def _note(text: str, row: Statement) -> Statement | None:
    """Where a row ends in a remark on its figures, the remark says more than they do."""
    note = _LAST_CELL.search(text, row.start, row.end)
    name = row.text.strip("| ").partition(" | ")[0]
    if not (note and name) or note[1].count(" ") < _MIN_NOTE_WORDS - 1:
        return None
    return replace(
        row, start=note.start(1), end=note.end(1), text=prose(note[1]), form=Form.CELL, lead=name
    )


def _fits(quote: str) -> bool:
    return len(quote) <= MAX_QUOTE_CHARS and "?" not in quote and not ADDRESS.search(quote)


def is_a_view(title: str, sentence: str) -> bool:
    """A sentence in minutes is one person's view, unless it records a resolution."""
    return bool(_MINUTES.search(title)) and bool(
        _FIRST_PERSON.search(sentence) or not CUES["resolution"].search(sentence)
    )


def _is_quotable(statement: Statement, table_rows: int) -> bool:
    if statement.form is Form.ROW:
        is_small = table_rows <= _MAX_TABLE_ROWS and statement.lead.count("|") < _MAX_TABLE_COLUMNS
        return is_small and not statement.is_continued_row
    return (
        statement.form in (Form.SENTENCE, Form.ITEM, Form.OPEN_TASK, Form.CELL)
        and len(content_words(statement.text)) >= _MIN_QUOTED_WORDS
    )


def _finding(
    text: str, offset: int, statements: Sequence[Statement], position: int, is_opinion: bool
) -> Finding | None:
    statement = statements[position]
    kinds, slots = recognise(Sentence(statement, quantities(statement.text), is_opinion))
    if not kinds and _salience(statement.text) >= _MIN_REMARK_SALIENCE:
        kinds = (Kind.REMARK,)
    if not kinds:
        return None
    start, end = _span(text, statements, position, is_opinion)
    is_row = statement.form is Form.ROW
    quote = statement.text.strip("| ") if is_row else plain(text[start:end])
    if not _fits(quote):
        return None
    return Finding(
        start - offset,
        end - offset,
        quote,
        kinds,
        slots | amount_slots(quote),
        clarity=_row_clarity(quote) if is_row else _clarity(quote),
        section=statement.headings[-1] if statement.headings else "",
        table_header=statement.lead.strip("| ") if is_row else "",
        is_opinion=is_opinion,
        is_faint=kinds == (Kind.REMARK,) and _salience(statement.text) < _PLAIN_REMARK_SALIENCE,
        row_name=statement.lead if statement.form is Form.CELL else "",
    )


def _span(
    text: str, statements: Sequence[Statement], position: int, is_opinion: bool
) -> tuple[int, int]:
    """The statement, with the sentence that it leans on or the items that it introduces."""
    first = last = statements[position]
    leans = CUES["leaning"].match(first.text) or _DANGLING.search(first.text)
    if position and leans and not first.opens_block:
        before = statements[position - 1]
        if _fits(plain(text[before.start : last.end])):
            first = before
    if last.text.endswith(":"):
        lead = last.text[-40:]
        for item in statements[position + 1 :]:
            if not item.lead.endswith(lead) or not _fits(plain(text[first.start : item.end])):
                break
            last = item
    speaker = _SPEAKER.match(text, first.start) if is_opinion else None
    return speaker.end() if speaker else first.start, last.end


def _row_clarity(row: str) -> float:
    """The more cells, the harder it is to match each with its heading."""
    return 0.5 if row.count("|") < 3 else 0.1


def _clarity(quote: str) -> float:
    said = words(quote)
    flaws = (
        0.4 * (CUES["leaning"].match(quote) is not None)
        + 0.1 * (CUES["connective"].match(quote) is not None)
        + 0.35 * (CUES["chatter"].search(quote) is not None)
        + 0.25 * (_DANGLING.search(quote.partition(". ")[0]) is not None)
        + 0.4 * quote.endswith((":", ","))
        + 0.3 * min(len(_NOT_PROSE.findall(quote)), 2)
        + 0.3 * (quote.count("(") != quote.count(")"))
        + 0.3 * (sum(word in STOP_WORDS for word in said) < len(said) / 6)
        + 0.15 * (_FIRST_PERSON.search(quote) is not None)
        + 0.2 * quote[:1].islower()
        + 0.2 * (len(said) < 9)
        + 0.15 * (_POINTS_ELSEWHERE.search(quote) is not None)
        + 0.6 * (CUES["no_statement"].match(quote) is not None)
        + 0.1 * (quote[-1:].isalnum())
        + max(0, len(quote) - 170) / 400
    )
    return round(max(0, 1 - flaws), 2)
