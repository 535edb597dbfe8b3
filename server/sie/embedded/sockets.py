"""A path to a server's socket that fits in a socket address and needs no quoting in a URL."""

import fcntl
import hashlib
import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sie.errors import UnavailableError

_USABLE = re.compile(r"[A-Za-z0-9_./-]{1,100}")

# Not TMPDIR: it may be long too, and differs between a service and a shell.
_LINKS = Path(f"/tmp/sie-{os.geteuid()}")


@contextmanager
def short_path(socket: Path) -> Iterator[Path]:
    """Yields `socket` itself where it will do, or else a path through a link to its folder."""
    if _USABLE.fullmatch(str(socket)):
        yield socket
        return
    _make_links_folder()
    descriptor = os.open(_LINKS, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH)  # systemd-tmpfiles spares a locked folder.
        link = _LINKS / hashlib.sha256(bytes(socket.parent)).hexdigest()[:24]
        with suppress(FileExistsError):
            link.symlink_to(socket.parent)
        yield link / socket.name
    finally:
        os.close(descriptor)


def _make_links_folder() -> None:
    with suppress(FileExistsError):
        _LINKS.mkdir(0o700)
    # Anyone could have made it first, to lead our clients to a server of theirs.
    found = _LINKS.lstat()
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.geteuid() or found.st_mode & 0o077:
        raise UnavailableError(
            f"{_LINKS} is not a private folder of this user. Remove it, or set SIE_DATA_DIR to a "
            "short path with no spaces."
        )
