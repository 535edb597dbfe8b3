"""Quoted spans: someone else's words, which we neither judge nor change."""

import re

QUOTATION = re.compile(
    r"“(?>(?:[^“”]++|“[^“”]*+”)*)”"
    r'|(?<!\w)"[^"]*+"'
    r"|«[^«»]*+»"
    # An apostrophe inside a word neither opens nor closes a quotation.
    r"|(?<![\w'’])['‘](?=[^\W\d])(?>(?:[^'‘’]++|(?<=\w)['’](?=\w))+)['’](?!\w)"
)
NAME = "“”"
"""What stands in for a quotation once its words are hidden."""


def without_quotations(text: str) -> str:
    return QUOTATION.sub(NAME, text)
