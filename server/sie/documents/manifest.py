"""Ingest manifests: a CSV file that lists documents and what is known about them."""

import datetime
import difflib
import re
from dataclasses import dataclass
from pathlib import Path

from sie.documents.decoding import decode
from sie.documents.tables import Row, read_rows
from sie.errors import BadInputError
from sie.text.dates import Order, parse_date, shared_order

_COLUMNS = ("path", "document_type", "date", "title", "severity", "domain", "key")
_SPELLINGS = {column.replace("_", ""): column for column in _COLUMNS} | {"type": "document_type"}


@dataclass(frozen=True)
class ManifestEntry:
    file: Path
    path: str
    document_type: str | None = None
    date: datetime.date | None = None
    title: str | None = None
    severity: str | None = None
    domain: str | None = None
    key: str | None = None


def read_manifest(manifest: Path) -> list[ManifestEntry]:
    try:
        content = manifest.read_bytes()
    except OSError as error:
        raise BadInputError(f"Cannot read the manifest {manifest}: {error.strerror}.") from error
    try:
        records = _records(read_rows(decode(content)))
        order = shared_order(record.get("date", "") for record in records.values())
        folder = manifest.absolute().parent
        return [_entry(line, record, folder, order) for line, record in records.items()]
    except BadInputError as error:
        raise BadInputError(f"{manifest.name}: {error}") from error


def _records(rows: list[Row]) -> dict[int, dict[str, str]]:
    """The filled cells of each row below the header, by line number."""
    header = next((row for row in rows if "path" in map(_squeezed, row.cells)), None)
    if header is None:
        raise BadInputError(
            "No row names a 'path' column. Start with a header such as: path,document_type,date"
        )
    columns = _columns(header)
    records = {}
    for row in rows:
        if row.line <= header.line or row.cells == header.cells:
            continue
        for position, cell in enumerate(row.cells):
            if cell and position not in columns:
                raise BadInputError(
                    f"Line {row.line}: {cell!r} is in a column with no name. Name the column, or "
                    "put quotation marks around a value that holds the separator."
                )
        records[row.line] = {columns[n]: cell for n, cell in enumerate(row.cells) if cell}
    if not records:
        raise BadInputError("It lists no files. Add a row for each below the header.")
    return records


def _columns(header: Row) -> dict[int, str]:
    """Column names by position. The user's own columns pass, unless they look like a slip."""
    columns: dict[int, str] = {}
    for position, cell in enumerate(header.cells):
        if not cell:
            continue
        name = _SPELLINGS.get(_squeezed(cell))
        if name in columns.values():
            raise BadInputError(f"Line {header.line}: {cell!r} repeats a column. Remove one.")
        missing = _SPELLINGS.keys() - set(map(_squeezed, header.cells))
        if not name and (close := difflib.get_close_matches(_squeezed(cell), missing, cutoff=0.7)):
            raise BadInputError(
                f"Line {header.line}: the column {cell!r} is not known. Rename it to "
                f"{_SPELLINGS[close[0]]!r}, or remove it."
            )
        columns[position] = name or cell
    return columns


def _squeezed(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _entry(line: int, record: dict[str, str], folder: Path, order: Order | None) -> ManifestEntry:
    if "path" not in record:
        raise BadInputError(
            f"Line {line}: the row with {next(iter(record.values()))!r} has no path. "
            "Add one, or remove the row."
        )
    try:
        date = parse_date(record["date"], order) if "date" in record else None
    except BadInputError as error:
        raise BadInputError(f"Line {line}: {error}") from error
    path = record["path"].replace("\\", "/")
    return ManifestEntry(
        file=folder / path,
        path=path,
        document_type=_label(record.get("document_type")),
        date=date,
        title=" ".join(record.get("title", "").split()) or None,
        severity=_label(record.get("severity")),
        domain=record.get("domain"),
        key=record.get("key"),
    )


def _label(value: str | None) -> str | None:
    """'Board Memo' and 'BOARD-MEMO' both mean board_memo."""
    return value and re.sub(r"[\s-]+", "_", value.lower())
