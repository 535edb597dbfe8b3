"""Word, Excel and HTML files as Markdown, through xberg."""

import asyncio
import atexit
import io
import re
import time
import unicodedata
from itertools import groupby
from zipfile import ZipFile

import xberg

from sie.documents.decoding import storable
from sie.documents.formats import CORRUPT, MAX_TEXT_CHARACTERS, MAX_UNPACKED_BYTES
from sie.documents.tables import markdown_table
from sie.errors import BadInputError, LimitExceededError

_OFFICE = "application/vnd.openxmlformats-officedocument"
DOCX = f"{_OFFICE}.wordprocessingml.document"
XLSX = f"{_OFFICE}.spreadsheetml.sheet"
HTML = "text/html"
DEEPEST_HTML = 200  # At 900, xberg overflows its stack.

_CONFIG = xberg.ExtractionConfig(
    use_cache=False,
    disable_ocr=True,
    output_format="markdown",
    enable_quality_processing=False,
    max_archive_depth=0,
    images=xberg.ImageExtractionConfig(extract_images=False, inject_placeholders=False),
    content_filter=xberg.ContentFilterConfig(include_footnotes=True, strip_repeating_text=False),
    security_limits=xberg.SecurityLimits(
        max_archive_size=MAX_UNPACKED_BYTES,
        max_compression_ratio=2000,  # The unpacked size is what matters; repetitive files are fine.
        max_table_cells=MAX_TEXT_CHARACTERS,
    ),
    html_options=xberg.ConversionOptions(
        skip_images=True,
        max_depth=DEEPEST_HTML + 2,
        extract_metadata=False,
        escape_asterisks=True,
        sup_symbol="^",  # Or 10³ becomes 103.
        # Its own clean-up drops forms and headers, and some sites put whole pages in those.
        preprocessing=xberg.PreprocessingOptions(enabled=False),
        exclude_selectors=["title", "nav", "script", "style", "svg", "template", "noscript"],
    ),
)

# xberg's thread still needs the interpreter just after it delivers a result, and crashes a process
# that exits at once. Sleeping hands it the GIL.
atexit.register(time.sleep, 0.1)

_CODE_BLOCK = re.compile(r"^(```.*?^```)$", re.MULTILINE | re.DOTALL)
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_TABLE_RULE = re.compile(r"\|( *:?-+:? *\|)+")
_LINK = re.compile(r"(?<!\\)(!?)\[((?:\\.|[^]\\\n]){0,999})\]\((?:\\.|[^()\n]|\([^()\n]*\))*\)")
_BOLD = re.compile(r"(?<!\\)\*\*(?=\S)(.{1,2000}?)(?<=[^\s\\])\*\*")
# Only around whole words, so that 5*3*2 survives.
_ITALIC = re.compile(r"(?<![\w\\*])\*(?=[^\s*])([^*\n]+)(?<=[^\s\\])\*(?!\w)")
# An escape that keeps a line from reading as a heading or a table is needed.
_ESCAPE = re.compile(r"(?!^\\[#|])\\([!-/:-@\[-`{-~])", re.MULTILINE)


def convert(content: bytes, media_type: str) -> str:
    try:
        content = _composed(content) if media_type == HTML else _composed_archive(content)
        source = xberg.ExtractInput(kind="bytes", bytes=content, mime_type=media_type)
        document = asyncio.run(xberg.extract(source, _CONFIG)).results[0]
    except (RuntimeError, ValueError, OSError, xberg.XbergError) as error:
        if "security" in str(error).lower():
            raise LimitExceededError(
                "The file is too large or too deeply nested to read. Split it up."
            ) from error
        raise BadInputError(CORRUPT) from error
    parts = _CODE_BLOCK.split(storable(document.content))
    blocks = (part if n % 2 else _tidy(part) for n, part in enumerate(parts))
    return "\n\n".join(filter(None, blocks))


def _composed(markup: bytes) -> bytes:
    """If xberg has to compose an accent itself, it drops every heading and table."""
    text = markup.decode(errors="surrogateescape")
    return unicodedata.normalize("NFC", text).encode(errors="surrogateescape")


def _composed_archive(content: bytes) -> bytes:
    packed = io.BytesIO()
    with ZipFile(io.BytesIO(content)) as source, ZipFile(packed, "w") as target:
        for name in dict.fromkeys(source.namelist()):
            part = source.read(name)
            target.writestr(name, _composed(part) if name.endswith(".xml") else part)
    return packed.getvalue()


def _tidy(markdown: str) -> str:
    """Keep the structure, and remove the inline markup that would litter a quotation."""
    blocks = []
    lines = (line.rstrip() for line in markdown.split("\n"))
    for is_table, group in groupby(lines, key=lambda line: line.startswith("|")):
        if is_table:
            rows = [row for n, row in enumerate(group) if n != 1 or not _TABLE_RULE.fullmatch(row)]
            cells = (_CELL_BORDER.split(row)[1:-1] for row in rows)
            blocks.append(markdown_table([[_plain(c).strip() for c in row] for row in cells]))
        else:
            blocks.append(_plain("\n".join(group)))
    return re.sub(r"\n{3,}", "\n\n", "\n\n".join(blocks)).strip("\n")


def _plain(markdown: str) -> str:
    text = _LINK.sub(lambda link: "" if link[1] else link[2], markdown)
    return _ESCAPE.sub(r"\1", _ITALIC.sub(r"\1", _BOLD.sub(r"\1", text)))
