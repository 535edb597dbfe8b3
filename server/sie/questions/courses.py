"""Whether a decision would end something. Most asks on a theme presume that it goes on."""

import re
from enum import StrEnum

from sie.evidence.cues import compile_cue
from sie.text import wording

_CUES = {
    name: compile_cue(pattern)
    for name, pattern in wording.read("sie.questions", "courses.toml").items()
}
_LABEL_END = re.compile(r": | [-–—] ")


class Course(StrEnum):
    GO_ON = "go_on"
    END = "end"


def of(proposal: str) -> Course | None:
    """Of a title or an option, which may follow a label, as in "Budget: cancel the fair"."""
    return next(filter(None, map(_stated, _LABEL_END.split(proposal))), None)


def _stated(proposal: str) -> Course | None:
    preamble = _CUES["preamble"].match(proposal)
    said = proposal[preamble.end() if preamble else 0 :].strip()
    if ending := _CUES["ending"].match(said):
        rest = said[ending.end() :].strip()
        return None if _CUES["no_loss"].match(rest) or _CUES["swap"].search(rest) else Course.END
    return Course.GO_ON if _CUES["starting"].match(said) else None
