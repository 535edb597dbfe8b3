"""Rows from delimited text, and Markdown tables from rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from sie.errors import BadInputError

# A tie goes to the earlier one: cells hold commas far more often than tabs or semicolons.
# The first occurs in no text, and stands for a file with one column.
_SEPARATORS = "\x1f\t;,|"
_EXCEL_SEPARATOR_LINE = re.compile(r'\A"?sep=(.)"?[,;\t]*$', re.IGNORECASE | re.MULTILINE)
_CODE_FENCE = re.compile(r"```\w*(\n.*\n)```\s*", re.DOTALL)  # As pasted from a chat.
_SAMPLE_CHARACTERS = 100_000
_SAMPLE_ROWS = 200


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]


def read_rows(text: str) -> list[Row]:
    """The rows that hold anything, with their cells trimmed."""
    if fenced := _CODE_FENCE.fullmatch(text):
        text = fenced[1]
    if declared := _EXCEL_SEPARATOR_LINE.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _regularity(text, candidate))
    # Strict, because otherwise one unclosed quotation mark swallows the rows after it.
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    rows, line = [], 1
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            if any(cells):
                rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise BadInputError(
            f"Line {line} has an unmatched quotation mark or an overlong cell ({error}). "
            'Put the whole cell in quotation marks, and write "" for each one inside it.'
        ) from error
    return rows


def _regularity(text: str, separator: str) -> int:
    """How many rows this separator splits into the same number of cells."""
    sample = io.StringIO(text[:_SAMPLE_CHARACTERS])
    reader = csv.reader(sample, delimiter=separator, skipinitialspace=True)
    widths = [len(record) for record in islice(filter(None, reader), _SAMPLE_ROWS)]
    first = next((n for n, width in enumerate(widths) if width > 1), 0)
    if first and widths[first:].count(1) * 2 >= len(widths[first:]):
        return 0  # Neither the top row nor most others hold it: it is punctuation in a cell.
    return max(Counter(width for width in widths if width > 1).values(), default=0)


def markdown_table(rows: Sequence[Sequence[str]]) -> str:
    """A table without empty rows and columns. Titles above its header become paragraphs."""
    rows = [row for row in rows if any(row)]
    header = next((n for n, row in enumerate(rows) if sum(map(bool, row)) > 1), 0)
    if header and _lacks_only_its_corner(rows[header - 1], rows[header:]):
        header -= 1
    titles = [" ".join("".join(row).split()) for row in rows[:header]]
    columns = _used_columns(rows[header:])
    lines = [_markdown_row([row[n] for n in columns if n < len(row)]) for row in rows[header:]]
    if not lines:
        return ""
    lines[0] = _markdown_row([rows[header][n] if n < len(rows[header]) else "" for n in columns])
    lines.insert(1, _markdown_row(["---"] * len(columns)))
    return "\n\n".join([*titles, "\n".join(lines)])


def _lacks_only_its_corner(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    columns = _used_columns(below)
    return len(columns) == 2 and columns[1] < len(row) and bool(row[columns[1]])


def _used_columns(rows: Sequence[Sequence[str]]) -> list[int]:
    return sorted({n for row in rows for n, cell in enumerate(row) if cell})


def _markdown_row(cells: Sequence[str]) -> str:
    escaped = (cell.replace("|", r"\|").replace("\n", " ") for cell in cells)
    return f"| {' | '.join(escaped)} |"
