"""PDF, Office, HTML and mail files into Markdown, through xberg."""

import asyncio

import xberg

from sie.errors import BadInputError

_OFFICE = "application/vnd.openxmlformats-officedocument"
_MEDIA_TYPES = {
    ".pdf": "application/pdf",
    ".docx": f"{_OFFICE}.wordprocessingml.document",
    ".pptx": f"{_OFFICE}.presentationml.presentation",
    ".xlsx": f"{_OFFICE}.spreadsheetml.sheet",
    ".html": "text/html",
    ".htm": "text/html",
    ".eml": "message/rfc822",
}


def convert(content: bytes, suffix: str) -> xberg.ExtractedDocument:
    config = xberg.ExtractionConfig(
        use_cache=False,
        disable_ocr=True,
        output_format="markdown",
        pages=xberg.PageConfig(extract_pages=True),
    )
    source = xberg.ExtractInput(kind="bytes", bytes=content, mime_type=_MEDIA_TYPES[suffix])
    try:
        return asyncio.run(xberg.extract(source, config)).results[0]
    except Exception as error:
        raise BadInputError("The file is corrupt or cut short. Save or export it again.") from error
