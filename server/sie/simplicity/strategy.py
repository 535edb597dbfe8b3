"""How an unknown is investigated, which is also the shape of its answer."""

import re
from enum import StrEnum, auto

from sie.simplicity.reading import read
from sie.simplicity.wording import load


class Strategy(StrEnum):
    NAME = auto()
    NUMBER = auto()
    DATE = auto()
    CHOICE = auto()
    CONFIRMATION = auto()
    DESCRIPTION = auto()


_WORDS_READ = 40
_RULES = [
    (Strategy[rule["strategy"]], re.compile("|".join(rule["patterns"])))
    for rule in load("strategy")["rules"]
]


def investigation_strategy(ask: str) -> Strategy:
    reading = read(ask)
    question = " ".join(reading.words[reading.opening : reading.opening + _WORDS_READ])
    matches = (strategy for strategy, pattern in _RULES if pattern.match(question))
    return next(matches, Strategy.DESCRIPTION)
