"""The question templates and generic bridges, as read from their data file."""

from sie.gaps.model import GapType
from sie.text import wording

_DATA = wording.read("sie.gaps", "templates.toml")

TEMPLATES: dict[GapType, list[str]] = {kind: _DATA["questions"][kind] for kind in GapType}
GENERIC_BRIDGES: list[str] = _DATA["generic_bridges"]
