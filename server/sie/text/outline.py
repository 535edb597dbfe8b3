"""A document as a list of statements: sentences, list items and table rows, each in its context."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from sentencex import get_sentence_boundaries

from sie.text.markup import cells, prose

MAX_STATEMENT_CHARS = 800

_HIDDEN = re.compile(r"\A---\n.{0,4000}?\n---\n|<!--(?:(?!<!--).){0,8000}?-->", re.DOTALL)
_LINE = re.compile(r"[^\n]*\n?")
_FENCE = re.compile(r"\s*(?:```|~~~)(?!`*\s*\{)")
_HEADING = re.compile(r" {0,3}(#{1,6})\s+(.*)")
_MINOR_HEADING = re.compile(r"\*\*[^*]{2,80}\*\*:?|[A-Z][A-Z &/-]{5,60}:?")
_ITEM = re.compile(r"([\s>]*)(?:(?:[-*+•]|\\-|\d{1,2}[.)])\s+){1,3}(?:\[([ xX])\]\s+)?")
_ATTRIBUTE = re.compile(r'\s*[a-z]+="(?=.*\s)')
_MARKUP_ONLY = re.compile(
    r'[\W_]*|\[[^\]^]+\]:\s*\S+|(?::::|```|\{%|include \S+$).*|\w+="\S*"|\([\w:-]+\)=|:[\w-]+:.*'
)
_WRAPPED = re.compile(rf"\S.{{0,{MAX_STATEMENT_CHARS - 1}}}(?!\S)|\S{{1,800}}", re.DOTALL)
_CLOSING_MARKS = re.compile(r"[*_]+(?=\s|$)")


class Form(StrEnum):
    SENTENCE = "sentence"
    ITEM = "item"
    OPEN_TASK = "open_task"
    CLOSED_TASK = "closed_task"
    CELL = "cell"
    """A whole sentence inside a row."""
    HEADER_ROW = "header_row"
    ROW = "row"
    OTHER = "other"
    """Code and labels: searchable, but not worth quoting."""


@dataclass(frozen=True, slots=True)
class Statement:
    start: int
    end: int
    text: str
    """What a reader sees, without markup or web addresses."""
    form: Form
    headings: tuple[str, ...]
    lead: str
    """A row's table header, or the line that introduces a list item."""
    opens_block: bool

    @property
    def is_continued_row(self) -> bool:
        """Its first cell is blank, so alone it would pass a part off as the whole."""
        return self.form is Form.ROW and self.text.startswith(" | ")


@dataclass(slots=True)
class _Block:
    start: int
    end: int
    form: Form
    headings: tuple[str, ...]
    lead: str = ""


def statements(text: str) -> list[Statement]:
    visible = _HIDDEN.sub(lambda hidden: re.sub(r"[^\n]", " ", hidden[0]), text)
    found = []
    for block in _Scanner(visible).blocks():
        for position, (start, end) in enumerate(_spans(visible, block)):
            source = visible[start:end]
            is_row = block.form in (Form.ROW, Form.HEADER_ROW)
            words = " | ".join(cells(source.removesuffix("|"))) if is_row else prose(source)
            if any(character.isalnum() for character in words):
                found.append(
                    Statement(
                        start, end, words, block.form, block.headings, block.lead, position == 0
                    )
                )
    return found


def _spans(text: str, block: _Block) -> Iterator[tuple[int, int]]:
    ends = [block.end]
    if block.form not in (Form.ROW, Form.HEADER_ROW, Form.OTHER):
        ends = [*_sentence_ends(text, block), block.end]
    start = block.start
    for end in ends:
        for piece in _WRAPPED.finditer(text, start, end):
            yield piece.start(), piece.start() + len(piece[0].rstrip())
        start = end


def _sentence_ends(text: str, block: _Block) -> Iterator[int]:
    for boundary in get_sentence_boundaries("en", text[block.start : block.end])[:-1]:
        end = block.start + boundary["end_index"]
        if marks := _CLOSING_MARKS.match(text, end, block.end):
            end = marks.end()
        # A full stop inside an address or a file name is followed by no space.
        if text[end - 1].isspace() or text[end : end + 1].isspace() or not text[end - 1].isascii():
            yield end


@dataclass
class _Scanner:
    """Reads by line, because real files break too many of Markdown's rules for a strict parser."""

    text: str
    found: list[_Block] = field(default_factory=list)
    headings: dict[int, str] = field(default_factory=dict)
    parents: dict[int, _Block] = field(default_factory=dict)
    open_block: _Block | None = None
    table_header: str = ""
    in_code: bool = False
    in_directive: bool = False

    def blocks(self) -> list[_Block]:
        for line in _LINE.finditer(self.text):
            content = line[0].rstrip()
            self._read(content, line.start(), line.start() + len(content))
        return self.found

    def _read(self, line: str, start: int, end: int) -> None:
        previous, self.open_block = self.open_block, None
        stripped = line.strip()
        if not stripped.startswith("|"):
            self.table_header = ""
        if self._is_code_fence(line) or _MARKUP_ONLY.fullmatch(stripped):
            return
        if self.in_code:
            self._continue(previous, start, end, Form.OTHER)
        elif heading := _HEADING.match(line):
            self._enter(len(heading[1]), heading[2])
        elif previous is None and _MINOR_HEADING.fullmatch(stripped) and stripped[-3] != ".":
            self._add(start, end, Form.OTHER)
            self._enter(7, stripped)
        elif stripped.startswith("|"):
            self._add(start, end, Form.ROW if self.table_header else Form.HEADER_ROW)
            self.found[-1].lead = self.table_header
            self.table_header = self.table_header or " | ".join(cells(stripped.removesuffix("|")))
        elif item := _ITEM.match(line):
            self._add_item(item, start, end)
        elif attribute := _ATTRIBUTE.match(line):
            self.open_block = self._add(
                start + attribute.end(), end - line.endswith('"'), Form.SENTENCE
            )
        else:
            self._continue(previous, start, end, Form.SENTENCE)

    def _is_code_fence(self, line: str) -> bool:
        """A fence that names a {directive} holds prose, so its bare closing fence opens nothing."""
        if line.lstrip().startswith("```") and "{" in line:
            self.in_directive = True
        elif _FENCE.match(line):
            if self.in_directive and not self.in_code and not line.strip(" `"):
                self.in_directive = False
            else:
                self.in_code = not self.in_code
            return True
        return False

    def _enter(self, level: int, heading: str) -> None:
        self.headings = {depth: name for depth, name in self.headings.items() if depth < level}
        self.headings[level] = prose(heading).strip("#: ")[:120]
        self.parents = {}

    def _add(self, start: int, end: int, form: Form) -> _Block:
        self.found.append(_Block(start, end, form, tuple(self.headings.values())))
        return self.found[-1]

    def _continue(self, previous: _Block | None, start: int, end: int, form: Form) -> None:
        self.open_block = previous or self._add(start, end, form)
        self.open_block.end = end
        if previous is None:
            self.parents = {-1: self.open_block}

    def _add_item(self, item: re.Match[str], start: int, end: int) -> None:
        form = {None: Form.ITEM, " ": Form.OPEN_TASK}.get(item[2], Form.CLOSED_TASK)
        block = self.open_block = self._add(start + item.end(), end, form)
        indent = len(item[1])
        self.parents = {depth: parent for depth, parent in self.parents.items() if depth < indent}
        if self.parents:
            parent = self.parents[max(self.parents)]
            lead = prose(self.text[max(parent.start, parent.end - 400) : parent.end])
            block.lead = lead.rpartition(". ")[2][-200:]
        self.parents[indent] = block
