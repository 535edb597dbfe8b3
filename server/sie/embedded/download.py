"""`python -m sie.embedded.download PREFIX SPEC...` installs conda-forge packages afresh."""

import asyncio
import os
import shutil
import sys
from pathlib import Path

from rattler import Gateway, VirtualPackage, install, solve


async def _fetch(prefix: Path, specs: list[str], downloads: Path) -> None:
    records = await solve(
        ["conda-forge"],
        specs,
        gateway=Gateway(cache_dir=downloads / "index"),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(records, prefix, cache_dir=downloads / "packages", show_progress=False)


def download(prefix: Path, specs: list[str]) -> None:
    if prefix.exists():
        shutil.rmtree(prefix)  # What an interrupted install left.
    # Files are hard links into the download cache, so a shared one would decide their modes.
    downloads = prefix / ".downloads"
    downloads.mkdir(parents=True)
    asyncio.run(_fetch(prefix, specs, downloads))
    shutil.rmtree(downloads)
    os.sync()  # The caller's mark of completion must not reach the disk before the files.


if __name__ == "__main__":
    sys.tracebacklimit = 0  # The user is shown this output.
    download(Path(sys.argv[1]), sys.argv[2:])
