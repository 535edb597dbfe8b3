import asyncio
import signal
import sys
from typing import NamedTuple

import pytest

from sie.cli.main import main


class Run(NamedTuple):
    status: int | str
    out: str
    err: str


@pytest.fixture
def sie(monkeypatch, capsys, tmp_path, settings, server, admin):
    """Runs the command in this process and in `tmp_path`, as `admin` of the test server."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.delenv("SIE_APP_DATABASE_URL", raising=False)
    monkeypatch.setenv("SIE_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("SIE_DATABASE_URL", settings.database_url)
    monkeypatch.setenv("SIE_URL", server.url)
    monkeypatch.setenv("SIE_TOKEN", admin.token)

    def until_exit():
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code

    async def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["sie", *map(str, arguments)])
        capsys.readouterr()
        return Run(await asyncio.to_thread(until_exit), *capsys.readouterr())

    return run
