"""Keeping a prompt within a budget of tokens, whichever model's tokenizer will count them."""

import re

# Common tokenizers hold most words in one token, but spend one on each digit or mark.
_PIECE = re.compile(r"[A-Za-z][a-z]{0,5}|\n|\S")


def _cost(piece: str) -> int:
    return 1 if piece.isascii() else len(piece.encode()) - 1


def estimate(text: str) -> int:
    """On the high side for prose."""
    return sum(map(_cost, _PIECE.findall(text)))


def clipped(text: str, budget: int) -> str:
    for piece in _PIECE.finditer(text):
        budget -= _cost(piece[0])
        if budget < 0:
            return f"{text[: piece.start()].rstrip()}…"
    return text
