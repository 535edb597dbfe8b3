"""Refusing what is not an answer. A short answer, in any language, is still an answer."""

import re

from sie.errors import BadInputError
from sie.judgments.model import Answer
from sie.questions.model import Question
from sie.storage.days import checked_day
from sie.text import inputs
from sie.text.terms import words

_PLACEHOLDER = re.compile(
    r"n ?a|not applicable|tb[acd]|todo|idk|dunno|whatever|skip|no comment|x+|foo(?: ?bar)?"
    r"|(?:(?:test(?:ing)?|blah?|abc[de]*|xyz) ?)+|test ?123|lorem ipsum.*"
)
_KEY_ROWS = ("qwertyuiop", "qwertzuiop", "azertyuiop", "asdfghjkl", "zxcvbnm", "lkjhgfdsa")
# Asda is a real customer.
_HOME_ROW_MASH = re.compile(
    r"(?:asd(?!a$)|sdf|dfg|fgh|ghj|hjk|jkl)[asdfghjkl]*|(?:qwe|zxc)[qwerasdfzxcv]*"
)
_ONE_KEY_HELD = re.compile(r"([a-z])\1{3,}")
_INSTEAD = "If you cannot answer yet, choose “I need more data” (needsMoreData: true)."


def screened(answer: Answer, question: Question) -> str:
    text = inputs.optional_text("userResponse", answer.text)
    if answer.needs_more_data:
        checked_day("dataDue", answer.data_due)
        return text
    if answer.data_owner_id or answer.data_due:
        raise BadInputError("dataOwnerId and dataDue go only with needsMoreData: true.")
    said = words(text)
    if not text:
        raise BadInputError(f"The answer is blank. {_INSTEAD}")
    if not said or _PLACEHOLDER.fullmatch(" ".join(said)) or all(map(_is_mashed, said)):
        raise BadInputError(f"“{text[:40]}” is not an answer. {_INSTEAD}")
    if said in (words(part or "") for part in (question.ask, question.text, question.premise)):
        raise BadInputError(f"That is the question, pasted back. {_INSTEAD}")
    return text


def _is_mashed(word: str) -> bool:
    return (
        (len(word) > 3 and any(row.startswith(word) for row in _KEY_ROWS))
        or _HOME_ROW_MASH.fullmatch(word) is not None
        or _ONE_KEY_HELD.fullmatch(word) is not None
    )
