"""The compiled patterns of findings.toml."""

import re

from sie.text import wording

RULES = wording.read("sie.evidence", "findings.toml")


def compile_cue(pattern: str) -> re.Pattern[str]:
    # A space on one side only is part of its alternative, as in "(?:by |to )".
    tight = re.sub(r"\n\s*", "", re.sub(r"\s+\|\s+", "|", pattern)).replace("'", "['’]")
    return re.compile(rf"(?<![\w-])(?:{tight})(?![\w-])", re.IGNORECASE)


SIGNS = tuple(map(compile_cue, RULES["signs"]))
CUES = {name: compile_cue(pattern) for name, pattern in RULES["cues"].items()}
