"""Which files can be loaded. Kept free of heavy imports, for the command line."""

MAX_FILE_BYTES = 50 * 1024 * 1024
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
