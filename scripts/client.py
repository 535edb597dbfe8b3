"""`client.py build` builds the web client if it is stale; `client.py check` types and lints it.

Node comes from conda-forge, so Python is all that a machine needs.
"""

import fcntl
import hashlib
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

ROOT = Path(__file__).resolve().parents[1]
WEB = ROOT / "web"
STAMP = ROOT / "server/sie/api/static/sources.sha256"
CACHE = user_cache_path("sie")
NODE_MAJOR = 22


def build() -> None:
    digest = _sources_digest()
    if not STAMP.exists() or STAMP.read_text() != digest:
        _say("Building the web client.")
        _run_script("build")
        STAMP.write_text(digest)


def check() -> None:
    _run_script("check")


def _sources_digest() -> str:
    digest = hashlib.sha256()
    for path in (ROOT / "schema.graphql", *_sources(WEB)):
        digest.update(bytes(path.relative_to(ROOT)) + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def _sources(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name not in ("node_modules", "generated") and not path.name.startswith("."):
            yield from _sources(path) if path.is_dir() else [path]


def node_for(project: Path) -> Path:
    """Installs a project's locked packages, and returns the `node` to run it with."""
    # npm writes this last, so an interrupted install has none.
    installed = project / "node_modules/.package-lock.json"
    locked_at = (project / "package-lock.json").stat().st_mtime
    if not installed.exists() or installed.stat().st_mtime < locked_at:
        _npm(project, "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund")
    return _node() / "node"


def _run_script(name: str) -> None:
    node_for(WEB)
    _npm(WEB, "run", name)


def _npm(project: Path, *arguments: str) -> None:
    programs = _node()
    path = os.pathsep.join([str(programs), *os.get_exec_path()])
    environment = os.environ | {"PATH": path, "NPM_CONFIG_UPDATE_NOTIFIER": "false"}
    failure = f"`npm {' '.join(arguments)}` failed in {project}."
    _run(failure, [programs / "npm", *arguments], cwd=project, env=environment)


def _node() -> Path:
    prefix = CACHE / f"nodejs-{NODE_MAJOR}"
    if not (prefix / ".complete").exists():
        _say(f"Downloading Node.js into {prefix}, once.")
        download = [sys.executable, "-P", ROOT / "server/sie/embedded/download.py"]
        failure = "Could not install Node.js from conda-forge. Check the network and try again."
        _run(failure, [*download, prefix, f"nodejs {NODE_MAJOR}.*"])
        (prefix / ".complete").touch()
    return prefix / "bin"


def _run(failure: str, command: list[str | Path], **options: Any) -> None:
    result = subprocess.run(command, capture_output=True, errors="replace", **options)
    if result.returncode != 0:
        sys.exit(f"{result.stdout}{result.stderr}\n{failure}")


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


if __name__ == "__main__":
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "client.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        {"build": build, "check": check}[sys.argv[1]]()
