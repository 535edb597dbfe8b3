"""The question templates and generic bridges, as read from their data file."""

import tomllib
from importlib.resources import files

from sie.gaps.model import GapType

_DATA = tomllib.loads((files("sie.gaps") / "templates.toml").read_text("utf-8"))

TEMPLATES: dict[GapType, list[str]] = {kind: _DATA["questions"][kind] for kind in GapType}
GENERIC_BRIDGES: list[str] = _DATA["generic_bridges"]
