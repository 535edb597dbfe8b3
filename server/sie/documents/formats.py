"""Which files can be loaded. Kept free of heavy imports, for the command line."""

from sie.errors import LimitExceededError

MAX_FILE_BYTES = 50 * 1024 * 1024
MAX_UNPACKED_BYTES = 200 * 1024 * 1024
MAX_TEXT_CHARACTERS = 5_000_000

MARKDOWN_SUFFIXES = frozenset({".md", ".markdown"})
TEXT_SUFFIXES = frozenset({".txt", ".text"})
TABLE_SUFFIXES = frozenset({".csv", ".tsv"})
HTML_SUFFIXES = frozenset({".html", ".htm"})
OFFICE_SUFFIXES = frozenset({".docx", ".pptx", ".xlsx"})

SUPPORTED_SUFFIXES: frozenset[str] = (
    MARKDOWN_SUFFIXES
    | TEXT_SUFFIXES
    | TABLE_SUFFIXES
    | HTML_SUFFIXES
    | OFFICE_SUFFIXES
    | {".pdf", ".eml"}
)

CORRUPT = "The file is corrupt, cut short or not of the type that its name says. Save it again."
PASSWORD_PROTECTED = "The file is password-protected. Save a copy without the password."


def check_text_length(characters: int) -> None:
    if characters > MAX_TEXT_CHARACTERS:
        raise LimitExceededError(
            f"The file holds more than {MAX_TEXT_CHARACTERS:,} characters of text. Split it up."
        )


def check_size(byte_count: int) -> None:
    if byte_count > MAX_FILE_BYTES:
        raise LimitExceededError(
            f"The file is larger than {MAX_FILE_BYTES // 2**20} MB. Split it up."
        )
