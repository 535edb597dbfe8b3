"""The lines of text in a PDF, with their positions.

Lines come in the order in which the file draws them, which is the order in which they were
written. Sorting by position instead, as xberg does, splices sidebars into sentences.
"""

import math
import re
import statistics
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property

import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as raw  # type: ignore[import-untyped]

from sie.documents.decoding import storable
from sie.documents.formats import CORRUPT, PASSWORD_PROTECTED, check_text_length
from sie.errors import BadInputError

# PDFium marks a hyphen at the end of a line with U+0002, and puts no line break after it.
_WORD = re.compile(r"[^\s\0\x02]+\x02?")
_MARGIN = 0.07


@dataclass(frozen=True)
class Word:
    text: str
    left: float
    right: float
    baseline: float
    size: float


@dataclass(frozen=True)
class Line:
    words: list[Word]
    in_margin: bool

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @cached_property
    def size(self) -> float:
        return statistics.median_low(word.size for word in self.words)

    @property
    def baseline(self) -> float:
        return self.words[0].baseline

    @property
    def right(self) -> float:
        return self.words[-1].right


def read_lines(content: bytes) -> list[list[Line]]:
    """The lines of each page."""
    # PDFium would open what is left of a cut file, and leave out the rest without a word.
    if b"%%EOF" not in content.rstrip(b"\0")[-4096:]:
        raise BadInputError(CORRUPT)
    pages, length = [], 0
    try:
        with closing(pdfium.PdfDocument(content)) as document:
            for page in document:
                with closing(page):
                    characters = page.get_textpage()
                    length += characters.count_chars()
                    check_text_length(length)
                    _, bottom, _, top = page.get_bbox()
                    pages.append(_lines(_words(characters), bottom, top))
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise BadInputError(PASSWORD_PROTECTED if locked else CORRUPT) from error
    return pages


def _words(characters: pdfium.PdfTextPage) -> Iterator[Word]:
    codes = (raw.FPDFText_GetUnicode(characters, n) for n in range(characters.count_chars()))
    text = "".join(chr(code) if code <= 0x10FFFF else " " for code in codes)
    matrix = raw.FS_MATRIX()
    for match in _WORD.finditer(text):
        raw.FPDFText_GetMatrix(characters, match.start(), matrix)
        # Measured along the writing, so that a page turned sideways reads like any other.
        angle = math.atan2(matrix.b, matrix.a)
        cos, sin = math.cos(angle), math.sin(angle)
        boxes = [characters.get_charbox(n, loose=True) for n in (match.start(), match.end() - 1)]
        corners = [corner for box in boxes for corner in (box[:2], box[2:])]
        along = [x * cos + y * sin for x, y in corners]
        size = raw.FPDFText_GetFontSize(characters, match.start()) * math.hypot(matrix.c, matrix.d)
        # Characters beyond the basic plane arrive as two surrogates.
        word = match[0].encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        if word := storable(word).replace("\x02", "-"):
            baseline = min(y * cos - x * sin for x, y in corners[:2])
            yield Word(word, min(along), max(along), baseline, round(abs(size), 1))


def _lines(words: Iterator[Word], bottom: float, top: float) -> list[Line]:
    margin = (top - bottom) * _MARGIN
    lines: list[Line] = []
    for word in words:
        last = lines[-1].words[-1] if lines else None
        if last and abs(word.baseline - last.baseline) < 0.7 * max(word.size, last.size):
            lines[-1].words.append(word)
        else:
            lines.append(Line([word], not bottom + margin < word.baseline < top - margin))
    return lines
