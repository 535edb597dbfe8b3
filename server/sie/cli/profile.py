"""What `sie serve` leaves for the client commands of the same user: its address, and tokens."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self


@dataclass(frozen=True)
class Profile:
    url: str = "http://127.0.0.1:8000"
    token: str | None = None
    demo_token: str | None = None
    public_url: str | None = None

    @property
    def link_base(self) -> str:
        return self.public_url or self.url

    @staticmethod
    def path(data_dir: Path) -> Path:
        return data_dir / "local.json"

    @classmethod
    def read(cls, data_dir: Path) -> Self:
        try:
            return cls(**json.loads(cls.path(data_dir).read_text("utf-8")))
        except (FileNotFoundError, PermissionError):
            return cls()

    def write(self, data_dir: Path) -> None:
        data_dir.mkdir(parents=True, exist_ok=True)
        draft = data_dir / f"local.{os.getpid()}.tmp"
        draft.touch(0o600)
        draft.write_text(json.dumps(asdict(self), indent=2), "utf-8")
        draft.replace(self.path(data_dir))
