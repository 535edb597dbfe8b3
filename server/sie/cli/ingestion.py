"""`sie ingest`: send files to a running server, a few at a time."""

import hashlib
import os
import socket
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, fields
from pathlib import Path

import httpx
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from sie.cli.client import connected, printable, reply
from sie.documents.formats import SUPPORTED_SUFFIXES, check_size
from sie.documents.manifest import read_manifest
from sie.errors import BadInputError, LimitExceededError

_PARALLEL_UPLOADS = 4


@dataclass(frozen=True)
class _File:
    location: Path
    form: Mapping[str, str]


def ingest(paths: Sequence[Path], manifest: Path | None, labels: Mapping[str, str | None]) -> bool:
    """Whether every file was taken."""
    console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)
    problems = Console(highlight=False, markup=False, emoji=False, soft_wrap=True, stderr=True)
    files, passed_over = _gather(paths, manifest)
    if not files:
        raise BadInputError(f"No files to load. The types read are {_suffixes()}.")
    if labels["key"] and len(files) > 1:
        raise BadInputError("--key names one document. For several, use a manifest's key column.")
    shared = {name: value for name, value in labels.items() if value}
    outcomes: Counter[str] = Counter()
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with (
        connected() as client,
        Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar,
    ):
        pool = ThreadPoolExecutor(_PARALLEL_UPLOADS)
        try:
            sent = [pool.submit(_send, client, file, shared) for file in files]
            for done in bar.track(as_completed(sent), len(sent), description="Loading"):
                status, detail = done.result()
                outcomes[status] += 1
                (problems if status == "refused" else console).print(
                    f"{status:<10} {printable(detail)}"
                )
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
    for path in passed_over:
        console.print(f"{'skipped':<10} {printable(_name(path))}: not a type that can be read")
    console.print(", ".join(f"{count} {status}" for status, count in sorted(outcomes.items())))
    return not outcomes["refused"]


def _gather(paths: Sequence[Path], manifest: Path | None) -> tuple[list[_File], list[Path]]:
    """The files to send, each once, and those in folders that cannot be read."""
    listed = {
        entry.file.resolve(): {
            name: str(value)
            for name in (field.name for field in fields(entry) if field.name != "file")
            if (value := getattr(entry, name)) is not None
        }
        for entry in (read_manifest(manifest) if manifest else ())
    }
    files, passed_over = dict(listed), []
    for path in paths:
        for file in _walk(path) if path.is_dir() else [path]:
            if manifest and file.resolve() == manifest.resolve():
                continue
            if file == path or file.suffix.lower() in SUPPORTED_SUFFIXES:
                files.setdefault(file.resolve(), {"path": _name(file)})
            elif file.resolve() not in listed:
                passed_over.append(file)
    return [_File(location, form) for location, form in files.items()], passed_over


def _walk(folder: Path) -> Iterator[Path]:
    """Without hidden files, or the lock files that Office leaves beside open documents."""
    for file in sorted(folder.rglob("*")):
        parts = file.relative_to(folder).parts
        if file.is_file() and not any(part.startswith((".", "~$")) for part in parts):
            yield file


def _send(client: httpx.Client, file: _File, shared: Mapping[str, str]) -> tuple[str, str]:
    path = file.form["path"]
    try:
        check_size(file.location.stat().st_size)
        content = file.location.read_bytes()
    except OSError as fault:
        return "refused", f"{path}: {fault.strerror}."
    except LimitExceededError as error:
        return "refused", f"{path}: {error}"
    form = {"key": _place_key(file.location), **shared, **file.form}
    response = client.post("/documents", data=form, files={"file": ("file", content)})
    (result,) = reply(response)["documents"]
    return result["status"], result.get("message", path)


def _place_key(location: Path) -> str:
    """So that an edited file replaces its earlier self, and a namesake elsewhere does not."""
    return (
        "file:" + hashlib.sha256(os.fsencode(f"{socket.gethostname()}:{location}")).hexdigest()[:32]
    )


def _name(path: Path) -> str:
    return os.fsencode(path.as_posix()).decode(errors="replace")


def _suffixes() -> str:
    return ", ".join(sorted(SUPPORTED_SUFFIXES))
