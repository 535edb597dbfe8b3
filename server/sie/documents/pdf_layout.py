"""A PDF's lines put back together as headings, paragraphs and tables."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from sie.documents.pdf_lines import Line, Word, read_lines
from sie.documents.tables import markdown_table

# Symbol fonts put their bullets in the private-use area.
_BULLET = re.compile(r"[•◦▪●○■‣\ue000-\uf8ff]+ ")
_LIST_ITEM = re.compile(rf"{_BULLET.pattern}|([-*–]|\d\d?[.)]) ")
_SENTENCE_END = re.compile(r"[.!?:。][\"'”’)]?$")
_SPLIT_WORD = re.compile(r"(\w+)-\n(\w+)")

# Distances are in multiples of the font size.
_CELL_GAP = 1.2
_LINE_STEP = 1.7
_DOUBLE_SPACED_STEP = 2.6
_HEADING_SIZE = 1.15
_LONGEST_CELL = 60
_LONGEST_HEADING = 200
_SHORTEST_WRAPPED_LINE = 30


def pdf_pages(content: bytes) -> list[str]:
    pages = _without_running_heads(read_lines(content))
    lines = [line for page in pages for line in page]
    levels = _heading_levels(lines)
    vocabulary = set(re.findall(r"(?<!-\n)\b\w+", "\n".join(line.text for line in lines).lower()))
    return ["\n\n".join(_blocks(page, levels, vocabulary)) for page in pages]


def _without_running_heads(pages: list[list[Line]]) -> list[list[Line]]:
    def pattern(line: Line) -> str:
        return re.sub(r"\d+", "0", line.text)

    seen = Counter(
        text for page in pages for text in {pattern(line) for line in page if line.in_margin}
    )
    running = {text for text, count in seen.items() if count > max(1, len(pages) / 2)}
    return [
        [line for line in page if not (line.in_margin and pattern(line) in running)]
        for page in pages
    ]


def _heading_levels(lines: list[Line]) -> dict[float, int]:
    """Levels for the font sizes that are clearly larger than the body's, largest first."""
    characters: Counter[float] = Counter()
    for line in lines:
        characters[line.size] += len(line.text)
    # The largest size in wide use: small print can outweigh the body.
    common = max(characters.values(), default=0) / 3
    body = max((size for size, count in characters.items() if count >= common), default=0)
    larger = sorted((size for size in characters if size >= body * _HEADING_SIZE), reverse=True)
    return {size: min(level, 3) for level, size in enumerate(larger, 1)}


def _blocks(page: list[Line], levels: dict[float, int], vocabulary: set[str]) -> Iterator[str]:
    for is_table, lines in _sections(page):
        if is_table:
            yield _table(lines)
            continue
        for paragraph in _paragraphs(lines):
            text = _unwrapped(paragraph, vocabulary)
            level = levels.get(paragraph[0].size)
            if bullet := _BULLET.match(text):
                yield f"- {text[bullet.end() :]}"
            elif level and len(text) <= _LONGEST_HEADING and not text.endswith("."):
                yield f"{'#' * level} {text}"
            else:
                yield re.sub(r"^(?=#+ |\|)", r"\\", text)


def _sections(page: list[Line]) -> list[tuple[bool, list[Line]]]:
    """Runs of lines, each marked as a table or not. Three rows make a table."""
    sections: list[tuple[bool, list[Line]]] = []
    for are_rows, run in groupby(page, key=_is_row):
        lines = list(run)
        is_table = are_rows and len(lines) >= 3
        if sections and not is_table and not sections[-1][0]:
            sections[-1][1].extend(lines)
        else:
            sections.append((is_table, lines))
    return sections


def _cells(line: Line) -> list[Line]:
    cells = [[line.words[0]]]
    for before, word in pairwise(line.words):
        if word.left - before.right > _CELL_GAP * line.size:
            cells.append([])
        cells[-1].append(word)
    return [Line(words, line.in_margin) for words in cells]


def _is_row(line: Line) -> bool:
    cells = _cells(line)
    if len(cells) == 2 and _LIST_ITEM.fullmatch(cells[0].text + " "):
        return False
    return len(cells) > 1 and all(len(cell.text) <= _LONGEST_CELL for cell in cells)


def _table(lines: list[Line]) -> str:
    """Cells that overlap horizontally share a column, so an empty cell shifts nothing."""
    rows = [_cells(line) for line in lines]
    starts, edge = [], float("-inf")
    for left, right in sorted((cell.words[0].left, cell.right) for row in rows for cell in row):
        if left > edge:
            starts.append(left)
        edge = max(edge, right)
    grid = [[""] * len(starts) for _ in rows]
    for texts, row in zip(grid, rows, strict=True):
        for cell in row:
            column = bisect_right(starts, cell.words[0].left) - 1
            texts[column] = f"{texts[column]} {cell.text}".lstrip()
    return markdown_table(grid)


def _paragraphs(lines: list[Line]) -> list[list[Line]]:
    paragraphs = [lines[:1]]
    for n, (above, line) in enumerate(pairwise(lines)):
        # The column's right edge, judged from the nearby lines that start at about the same place.
        edge = max(
            near.right
            for near in lines[max(0, n - 2) : n + 3]
            if near.size == above.size and abs(_left(near) - _left(above)) <= 4 * above.size
        )
        if not _continues(above, line, edge):
            paragraphs.append([])
        paragraphs[-1].append(line)
    return paragraphs


def _left(line: Line) -> float:
    return line.words[0].left


def _continues(above: Line, line: Line, edge: float) -> bool:
    if abs(line.size - above.size) > 0.1 * above.size or _LIST_ITEM.match(line.text):
        return False
    finished = _SENTENCE_END.search(above.text)
    if line.text[0].islower() and not finished:
        return True
    step = above.baseline - line.baseline
    close = 0 < step <= above.size * (_LINE_STEP if finished else _DOUBLE_SPACED_STEP)
    return (
        close and len(above.text) >= _SHORTEST_WRAPPED_LINE and _no_room(above, line.words[0], edge)
    )


def _no_room(line: Line, word: Word, edge: float) -> bool:
    return line.right + line.size + (word.right - word.left) > edge


def _unwrapped(paragraph: list[Line], vocabulary: set[str]) -> str:
    def rejoin(match: re.Match[str]) -> str:
        """Keep the hyphen of 'long-term' and drop that of 'effi-cient'."""
        start, end = match.groups()
        whole = start + end
        syllable = whole.isalpha() and end.islower() and end not in vocabulary
        return whole if syllable or whole.lower() in vocabulary else f"{start}-{end}"

    return _SPLIT_WORD.sub(rejoin, "\n".join(line.text for line in paragraph)).replace("\n", " ")
