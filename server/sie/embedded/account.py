"""Who the servers run as: the current user, or `nobody` in place of root."""

import os
import pwd
import shlex
import stat
import sys
from pathlib import Path
from typing import Any

from sie.errors import UnavailableError

# Other daemons run as `nobody` too. Linux lets one process trace another, or follow its /proc
# links, only if their groups match as well, so ours get a group that distributions leave unused.
_PRIVATE_GROUP = 65523


def _is_root() -> bool:
    return os.geteuid() == 0


def _server_uid() -> int:
    return pwd.getpwnam("nobody").pw_uid if _is_root() else os.geteuid()


def process_options() -> dict[str, Any]:
    """Options for `subprocess` that cut a program off from our terminal, secrets and privileges."""
    options = {
        "env": {"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"},
        "start_new_session": True,
        "umask": 0o077,
    }
    if _is_root():
        return options | {"user": _server_uid(), "group": _PRIVATE_GROUP, "extra_groups": []}
    return options


def make_own_folder(folder: Path) -> None:
    """Makes a folder that stays ours, and its parent, unless they exist."""
    # Without /proc, root's servers have to walk the path to their data.
    mode = 0o711 if _is_root() and sys.platform != "linux" else 0o700
    folder.parent.mkdir(mode, parents=True, exist_ok=True)
    folder.mkdir(mode, exist_ok=True)
    if (owner := folder.stat().st_uid) != os.geteuid():
        raise UnavailableError(
            f"{folder} belongs to user {owner}. Run sie as that user, or set SIE_DATA_DIR to "
            "another folder."
        )


def make_server_folder(folder: Path) -> None:
    """Makes a folder that belongs to the servers' account, unless it exists."""
    folder.mkdir(0o700, exist_ok=True)
    if not any(folder.iterdir()):
        os.chown(folder, _server_uid(), -1)
    if folder.stat().st_uid != _server_uid():
        raise UnavailableError(
            f"{folder} must belong to the server's account. Run: "
            f"chown -R {_server_uid()} {shlex.quote(str(folder))}"
        )


def path_from_inside(folder: Path) -> str:
    """Returns an absolute path to `folder` for a server that has it as its working directory."""
    if not _is_root():
        return str(folder)
    if sys.platform == "linux":
        # `subprocess` changes directory before it changes user, and this link leads there
        # without passing the folders above, which may be closed to all but root.
        return "/proc/self/cwd"
    for parent in folder.parents:
        if not parent.stat().st_mode & stat.S_IXOTH:
            raise UnavailableError(
                f"Under root PostgreSQL runs as nobody, who cannot pass through {parent}. Run sie "
                f"as an ordinary user, or run: chmod o+x {shlex.quote(str(parent))}"
            )
    return str(folder)
