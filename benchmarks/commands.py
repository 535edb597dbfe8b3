"""Every `sie` command, timed from its start to its exit."""

import json
import tempfile
import time
from pathlib import Path

from benchmarks.timing import report
from tests.support.process import Installation, client_of, graphql

_ADMIN = "admin@example.com"
_NEWEST = "{ decisions(first: 1) { edges { node { id } } } }"


def time_all(installation: Installation, url: str, token: str, runs: int) -> None:
    """`serve`, `ingest` and `audit verify` are timed with the work that they do."""
    with client_of(url, token) as client:
        decision_id = graphql(client, _NEWEST)["decisions"]["edges"][0]["node"]["id"]

    def timed(name: str, *arguments: object, times: int = runs, **settings: str) -> str:
        seconds = []
        for _ in range(times):
            started = time.perf_counter()
            done = installation.run(*name.split(), *arguments, SIE_TOKEN=token, **settings)
            seconds.append(time.perf_counter() - started)
            assert done.returncode == 0, done.stdout + done.stderr
        report(f"`sie {name}`", seconds)
        return done.stdout

    timed("--help")
    timed("ask", "Move the warehouse", "-o", "Move", "-o", "Stay")
    timed("doctor")
    timed("db url")
    made = timed("tenant create", "Timed (fictional)", "--admin-email", _ADMIN, "--json")
    who = (json.loads(made)["tenantId"], "--email", _ADMIN)
    timed("tenant list")
    timed("token create", *who)
    timed("link create", *who)
    timed("audit purge", "--dry-run")
    with tempfile.TemporaryDirectory() as scratch:
        receipt, backup = Path(scratch, "receipt.json"), Path(scratch, "backup")
        receipt.write_text(timed("audit receipt", decision_id), "utf-8")
        timed("verify", receipt, "--key", timed("audit key").strip())
        timed("audit rotate-key", times=1)
        timed("backup", backup, times=1)
        timed("restore", backup, times=1, SIE_DATA_DIR=str(Path(scratch, "restored")))
