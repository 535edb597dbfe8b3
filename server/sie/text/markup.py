"""Markdown and HTML marks, removed so that only the words a reader sees are left."""

import html
import re

_TARGET = r"\((?:[^()\n]|\([^()\n]*\)){0,1000}\)"
_IMAGE = re.compile(r"!\[[^\[\]]*\]" + _TARGET)
_LINK = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*\])*)\](?:" + _TARGET + r"|\[[^\[\]\n]*\])")
_FOOTNOTE_OR_ROLE = re.compile(r"\[\^[^\[\]\s]+\]:?|\{[\w:-]+\}(?=`)")
_TAG = re.compile(r"</?[a-zA-Z][a-zA-Z0-9]*(?:\s[^<>]*)?/?>")
_EMPHASIS = re.compile(r"(?<!\\)(?:\*{2,3}|`+|(?<![\w*])[*_]{1,2}(?=\S)|(?<=\S)[*_]{1,2}(?![\w*]))")
_ESCAPE = re.compile(r"\\([^\w\s]|_)")
_QUOTE_MARK = re.compile(r"^\s*>+ ", re.MULTILINE)
_ANY_MARK = re.compile(r"[\[<>*_`\\&]")
ADDRESS = re.compile(r"<?https?:// ?\S+")


def plain(text: str) -> str:
    """The same words in the same order, on one line."""
    if not _ANY_MARK.search(text):
        return " ".join(text.split())
    text = _LINK.sub(r"\1", _IMAGE.sub("", text))
    text = _TAG.sub(" ", _FOOTNOTE_OR_ROLE.sub("", _QUOTE_MARK.sub("", text)))
    text = _ESCAPE.sub(r"\1", _EMPHASIS.sub("", text))
    return " ".join(html.unescape(text).split())


def prose(text: str) -> str:
    """Plain text without web addresses, which mean nothing to a search."""
    return " ".join(ADDRESS.sub("", plain(text)).split())


def cells(row: str) -> list[str]:
    return [plain(cell) for cell in re.split(r"(?<!\\)\|", row.strip().removeprefix("|"))]
