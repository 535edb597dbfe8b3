"""Users' text, made safe to write into Markdown or a spreadsheet."""

import re

_MARKDOWN_MARK = re.compile(r"[\\`*_\[\]<>&~|$#!]|^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)(?=[.)](?: |$))")
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=\s*[=+\-@＝＋－＠])")  # noqa: RUF001


def markdown(text: str) -> str:
    """On one line, since a line break could begin a heading or a list."""
    escaped = _MARKDOWN_MARK.sub(r"\\\g<0>", " ".join(text.split()))
    return _LIST_NUMBER.sub(r"\1\\", escaped)


def spreadsheet(text: str) -> str:
    """Also after a separator inside the text, where another locale's reader would start a cell."""
    return _FORMULA.sub(r"\1'", text)
