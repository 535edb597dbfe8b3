"""Puts the built web client into the wheel and the sdist."""

import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

STATIC = "server/sie/api/static"


class ClientHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install serves the checkout, where scripts/build-client keeps it current.
        if version == "editable":
            return
        root = Path(self.root)
        # An sdist carries the client ready built, so installing from one downloads no Node.
        if (root / "web").is_dir():
            subprocess.run([sys.executable, root / "scripts/client.py", "build"], check=True)
        if not (root / STATIC / "index.html").is_file():
            raise FileNotFoundError(f"{STATIC} holds no web client, and there is no web/ to build.")
        build_data["artifacts"].append(f"/{STATIC}")
