"""The whole database to a file and back, through PostgreSQL's own tools."""

import os
import re
import subprocess
from pathlib import Path
from urllib.parse import unquote, urlsplit

from sie.errors import UnavailableError

# These name the role that owned the database, which may have another name here.
_OWNERS_POLICY = re.compile(
    rb"^(CREATE POLICY owner_reads ON \S+ FOR SELECT TO )(?:\"[^\"]*\"|\S+)"
)
_AFRESH = """
DO $$ BEGIN IF to_regrole('sie_app') IS NULL THEN CREATE ROLE sie_app NOLOGIN; END IF; END $$;
DROP SCHEMA public CASCADE; CREATE SCHEMA public; GRANT USAGE ON SCHEMA public TO PUBLIC;
"""
# Older servers lack this setting, which newer tools write. The schema is made above.
_UNWANTED = (b"SET transaction_timeout", b"CREATE SCHEMA public;")


def dump(tools: Path, url: str, file: Path) -> None:
    _run(
        tools / "pg_dump",
        url,
        "--format=custom",
        "--compress=zstd",
        "--schema=public",
        "--extension=*",
        "--file",
        file,
    )


def restore(tools: Path, url: str, file: Path) -> None:
    """In place of all that the database holds, in one transaction."""
    scripts = {name: file.with_name(f"{name}.sql") for name in ("pre-data", "data", "post-data")}
    for section, script in scripts.items():
        options = ("--no-owner", "--no-comments", f"--section={section}", "--file", script)
        _run(tools / "pg_restore", None, *options, file)
        _adapt(script, is_data=section == "data")
    steps = (part for script in scripts.values() for part in ("--file", script))
    strictly = ("--no-psqlrc", "--quiet", "--single-transaction", "--set=ON_ERROR_STOP=1")
    _run(tools / "psql", url, *strictly, "--command", _AFRESH, *steps)


def _adapt(script: Path, *, is_data: bool) -> None:
    """A row's line starts with an ID, a number or one of our own names, so none is touched."""
    original = script.rename(script.with_suffix(".original"))
    with original.open("rb") as lines, script.open("wb") as adapted:
        for line in lines:
            if not line.startswith(_UNWANTED):
                adapted.write(line if is_data else _OWNERS_POLICY.sub(rb"\1CURRENT_USER", line))
    original.unlink()


def _run(tool: Path, url: str | None, *arguments: str | Path) -> None:
    environment, target = dict(os.environ), []
    if url:
        # Other users of the machine can read a command line.
        if password := urlsplit(url).password:
            environment["PGPASSWORD"] = unquote(password)
            url = url.replace(f":{password}@", "@", 1)
        target = ["--dbname", url]
    done = subprocess.run(
        [tool, *target, *arguments], env=environment, capture_output=True, errors="replace"
    )
    if done.returncode:
        cause = next((it for it in done.stderr.splitlines() if "error" in it.lower()), done.stderr)
        raise UnavailableError(f"{tool.name} failed, and has changed nothing: {cause}")
