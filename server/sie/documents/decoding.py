"""Bytes into text."""

import re
import unicodedata

import chardet

from sie.errors import BadInputError

# Left to choose among all code pages, a detector misreads short Western European files.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_UNSTORABLE = re.compile("[\0\ufeff\ud800-\udfff]")


def decode(content: bytes) -> str:
    detected = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) or 1)
    encoding = detected["encoding"]
    if encoding is None:
        raise BadInputError(
            "The file holds binary data, or text in an encoding that cannot be read. "
            "Give it the ending of its real type, or save it as UTF-8."
        )
    try:
        return storable(content.decode(encoding))
    except UnicodeDecodeError as error:
        raise BadInputError(
            f"The text is damaged or mixes encodings at byte {error.start:,}. Save it as UTF-8."
        ) from error


def storable(text: str) -> str:
    """Unify line ends and accents, and drop byte-order marks and what PostgreSQL cannot hold."""
    text = _UNSTORABLE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text)
