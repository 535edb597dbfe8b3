import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from sie.embedded import programs
from sie.errors import UnavailableError


@pytest.fixture
def cache(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    monkeypatch.setattr(programs, "cache_folder", lambda: tmp_path / "cache")
    return tmp_path / "cache"


def test_racing_processes_install_once(cache: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    installs = []

    def install(prefix: Path, lock: int) -> None:
        installs.append(prefix)
        time.sleep(0.1)
        prefix.mkdir()

    monkeypatch.setattr(programs, "_install", install)
    with ThreadPoolExecutor() as threads:
        found = {job.result() for job in [threads.submit(programs.installed) for _ in range(3)]}
    assert found == {prefix / "bin" for prefix in installs}
    assert len(installs) == 1


def test_a_failed_install_says_what_to_do_and_is_tried_afresh(
    cache: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    leftover = cache / f"postgresql-{programs.POSTGRES_MAJOR}" / "half-written"
    leftover.parent.mkdir(parents=True)
    monkeypatch.setattr(programs, "SPECS", ("postgresql >=>",))  # Fails before any download.
    for _ in range(2):
        leftover.touch()
        with pytest.raises(UnavailableError, match="SIE_DATABASE_URL"):
            programs.installed()
        assert not leftover.exists()
