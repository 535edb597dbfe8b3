"""A user's file into text that can be searched and quoted."""

import datetime
from dataclasses import dataclass
from pathlib import PurePosixPath

from sie.documents import formats
from sie.documents.conversion import convert
from sie.documents.decoding import decode, storable
from sie.documents.tables import markdown_table, read_rows
from sie.errors import BadInputError


@dataclass(frozen=True)
class Extracted:
    text: str
    page_starts: tuple[int, ...] = ()
    title: str | None = None
    date: datetime.date | None = None


def extract(content: bytes, filename: str) -> Extracted:
    suffix = PurePosixPath(filename).suffix.lower()
    if suffix not in formats.SUPPORTED_SUFFIXES:
        raise BadInputError("This type of file is not supported.")
    if suffix in formats.MARKDOWN_SUFFIXES | formats.TEXT_SUFFIXES:
        text = decode(content)
    elif suffix in formats.TABLE_SUFFIXES:
        text = markdown_table([row.cells for row in read_rows(decode(content))])
    else:
        text = storable(convert(content, suffix).content)
    if not text.strip():
        raise BadInputError("The file has no text.")
    return Extracted(text)
