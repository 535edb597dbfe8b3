"""Checks on an Office file's container, made before anything in it is parsed."""

import io
import zipfile

from sie.documents.formats import CORRUPT, MAX_UNPACKED_BYTES, PASSWORD_PROTECTED
from sie.errors import BadInputError, LimitExceededError

# Encrypted files and those of Office 97-2003 are compound files, not ZIP archives.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_DIRECTORY_ENTRY = b"PK\x01\x02"
_MAX_PARTS = 20_000
# Office writes no others, and zipfile unpacks the others without bound.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def check_container(content: bytes) -> None:
    if content.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise BadInputError(PASSWORD_PROTECTED)
        raise BadInputError("The file is in an old Office format. Save it as DOCX, PPTX or XLSX.")
    if content.count(_DIRECTORY_ENTRY) > _MAX_PARTS:
        raise LimitExceededError(f"The file has more than {_MAX_PARTS:,} parts. Split it up.")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise LimitExceededError(
                    f"The file unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB. Split it up."
                )
            if any(part.compress_type not in _METHODS for part in archive.infolist()):
                raise zipfile.BadZipFile
            # A parser may skip a damaged sheet or slide without a word.
            damaged_part = archive.testzip()
    except LimitExceededError:
        raise
    except Exception as error:  # zipfile raises half a dozen unrelated types.
        raise BadInputError(CORRUPT) from error
    if damaged_part:
        raise BadInputError(CORRUPT)
