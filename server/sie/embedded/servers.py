"""Each server runs for as long as any process is inside its context for the same data folder.

Both calls block, for some seconds on first use: enter them before starting an event loop.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sie.embedded.postgres import Postgres
from sie.embedded.redis import Redis
from sie.embedded.sharing import shared


@contextmanager
def postgres(data_dir: Path, *, revive: bool = False) -> Iterator[str]:
    """Yields the superuser's URL for the database `sie`."""
    with shared(Postgres(data_dir.resolve() / "postgres"), revive=revive) as socket:
        yield f"postgresql://postgres@/sie?host={socket.parent}"


@contextmanager
def redis(data_dir: Path, *, revive: bool = False) -> Iterator[str]:
    """Yields the URL of a cache that starts empty."""
    with shared(Redis(data_dir.resolve() / "redis"), revive=revive) as socket:
        yield f"unix://{socket}"
