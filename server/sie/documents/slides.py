"""PowerPoint slides as Markdown.

Not through xberg, which breaks a word wherever its formatting changes and can put speaker notes
on the wrong slide.
"""

import io
from collections.abc import Iterable, Iterator
from typing import Any

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.group import GroupShape

from sie.documents.decoding import storable
from sie.documents.formats import CORRUPT
from sie.documents.tables import markdown_table
from sie.errors import BadInputError

_TITLES = (PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE)
_FURNITURE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.DATE)


def slide_pages(content: bytes) -> list[str]:
    try:
        slides = pptx.Presentation(io.BytesIO(content)).slides
        return [storable("\n\n".join(filter(None, _slide(slide)))) for slide in slides]
    except Exception as error:  # A damaged part surfaces as any of a dozen unrelated types.
        raise BadInputError(CORRUPT) from error


def _slide(slide: Any) -> Iterator[str]:
    yield from _shapes(sorted(slide.shapes, key=lambda shape: _role(shape) not in _TITLES))
    if slide.has_notes_slide and (frame := slide.notes_slide.notes_text_frame):
        notes = _paragraphs(frame)
        if notes:
            yield from ("### Speaker notes", *notes)


def _shapes(shapes: Iterable[Any]) -> Iterator[str]:
    for shape in shapes:
        if isinstance(shape, GroupShape):
            yield from _shapes(shape.shapes)
        elif getattr(shape, "has_table", False):
            rows = shape.table.rows
            yield markdown_table([[_one_line(cell.text) for cell in row.cells] for row in rows])
        elif shape.has_text_frame and _role(shape) not in _FURNITURE:
            paragraphs = _paragraphs(shape.text_frame)
            if paragraphs and _role(shape) in _TITLES:
                # Only a title slide has a centred title, and that names the whole deck.
                level = "#" if _role(shape) == PP_PLACEHOLDER.CENTER_TITLE else "##"
                paragraphs = [" ".join([level, *paragraphs])]
            yield from paragraphs


def _role(shape: Any) -> PP_PLACEHOLDER | None:
    return shape.placeholder_format.type if shape.is_placeholder else None


def _paragraphs(frame: Any) -> list[str]:
    return [text for paragraph in frame.paragraphs if (text := _one_line(paragraph.text))]


def _one_line(text: str) -> str:
    return " ".join(text.split())
