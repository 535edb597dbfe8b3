"""A user's file into text that can be searched and quoted."""

import datetime
import re
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from sie.documents import conversion, formats, stated
from sie.documents.decoding import decode
from sie.documents.mail import read_mail
from sie.documents.office import check_container
from sie.documents.pdf_layout import pdf_pages
from sie.documents.slides import slide_pages
from sie.documents.tables import markdown_table, read_rows
from sie.documents.webpage import read_webpage
from sie.errors import BadInputError, LimitExceededError

_DEEPEST_ATTACHMENT = 3


@dataclass(frozen=True)
class Extracted:
    text: str
    """Markdown-shaped. Markdown and plain text are as written, apart from line ends."""
    page_starts: tuple[int, ...] = ()
    """The offset in `text` of each page or slide, blank ones too."""
    title: str | None = None
    date: datetime.date | None = None


def extract(content: bytes, filename: str) -> Extracted:
    """Raises BadInputError or LimitExceededError. Blocks, and is not safe across threads."""
    return _extract(content, filename, depth=0)


def _extract(content: bytes, filename: str, depth: int) -> Extracted:
    name = PurePosixPath(filename.replace("\\", "/"))
    suffix = name.suffix.lower()
    if suffix not in formats.SUPPORTED_SUFFIXES:
        supported = ", ".join(sorted(formats.SUPPORTED_SUFFIXES))
        raise BadInputError(f"This type of file is not supported. Use one of: {supported}.")
    if not content:
        raise BadInputError("The file is empty.")
    formats.check_size(len(content))
    extracted = _mail(content, depth) if suffix == ".eml" else _document(content, suffix)
    formats.check_text_length(len(extracted.text))
    if not re.search(r"\w", extracted.text):
        advice = " If it is a scan, run text recognition (OCR) on it first."
        raise BadInputError("The file has no text." + (advice if suffix == ".pdf" else ""))
    date = extracted.date or stated.date_in_name(name.name) or stated.dateline(extracted.text)
    return replace(extracted, date=date)


def _document(content: bytes, suffix: str) -> Extracted:
    if suffix == ".pdf":
        pages = pdf_pages(content)
        return _paged(pages, stated.only_top_heading(pages), runs_on=True)
    if suffix in formats.OFFICE_SUFFIXES:
        return _office(content, suffix)
    source = decode(content)
    if suffix in formats.HTML_SUFFIXES:
        text, title = read_webpage(source)
        return Extracted(text, title=stated.as_title(title) or stated.opening_heading(text))
    formats.check_text_length(len(source))
    if suffix in formats.TABLE_SUFFIXES:
        return Extracted(markdown_table([row.cells for row in read_rows(source)]))
    title, date = stated.front_matter(source)
    if suffix in formats.MARKDOWN_SUFFIXES:
        title = title or stated.opening_heading(source)
    return Extracted(source, title=title, date=date)


def _office(content: bytes, suffix: str) -> Extracted:
    check_container(content)
    if suffix == ".pptx":
        slides = slide_pages(content)
        return _paged(slides, stated.opening_heading("".join(slides[:1])), runs_on=False)
    if suffix == ".xlsx":
        return Extracted(conversion.convert(content, conversion.XLSX))
    text = conversion.convert(content, conversion.DOCX)
    return Extracted(text, title=stated.opening_heading(text))


def _paged(pages: list[str], title: str | None, *, runs_on: bool) -> Extracted:
    """With `runs_on`, a sentence that crosses a page break stays in one piece."""
    text, starts = "", []
    for page in pages:
        if text and page:
            unfinished = runs_on and page[0].islower() and text[-1] not in ".!?:|"
            text += " " if unfinished else "\n\n"
        starts.append(len(text))
        text += page
    return Extracted(text, tuple(starts), title)


def _mail(content: bytes, depth: int) -> Extracted:
    mail = read_mail(content)
    blocks = [f"# {mail.subject}" if mail.subject else "", *mail.headers, mail.body]
    for name, attachment in mail.attachments if depth < _DEEPEST_ATTACHMENT else ():
        try:
            text = _extract(attachment, name, depth + 1).text.strip("\n")
            blocks += [f"## Attachment: {name}", text]
        except (BadInputError, LimitExceededError):
            blocks.append(f"## Attachment that could not be read: {name}")
        formats.check_text_length(sum(map(len, blocks)))
    return Extracted("\n\n".join(filter(None, blocks)), title=mail.subject, date=mail.date)
