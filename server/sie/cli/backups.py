"""`sie backup` and `sie restore`: the database and the sealer's keys, as one tar file."""

import asyncio
import json
import shutil
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from sie.audit.vault import Vault
from sie.cli.auditing import Desk, at_desk
from sie.cli.profile import Profile
from sie.embedded import programs, servers
from sie.errors import BadInputError, ConflictError, UnavailableError
from sie.settings import Settings
from sie.storage import dumps, schema

_FORMAT = "sie-backup/1"
_SEES_ALL = "SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = current_user"
_IS_IN_USE = """SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database()
                   AND pid <> pg_backend_pid() AND usename IS NOT NULL)"""


@dataclass(frozen=True, slots=True)
class _Survey:
    is_in_use: bool
    migrations: list[str]
    tenants: list[str]
    keys: list[str]


def backup(file: Path) -> None:
    settings = Settings()
    with _database(settings) as url:
        survey = asyncio.run(_survey(url))
        if survey.keys and Vault.of(settings).keyring() is None:
            raise ConflictError(
                "The log's key is not here. Run this where it is kept, or set SIE_KEY_DIR."
            )
        _write(settings, url, file, survey.migrations)
    print(f"Wrote {file}. It holds every tenant's data and the signing key, so keep it private.")


def restore(file: Path, may_replace: bool) -> None:
    settings = Settings()
    with _database(settings) as url, TemporaryDirectory(dir=_scratch(settings)) as scratch:
        unpacked, survey = _unpacked(file, Path(scratch)), asyncio.run(_survey(url))
        if survey.is_in_use:
            raise ConflictError("The database is in use. Stop every server first.")
        stamp = f"{datetime.now(UTC):%Y%m%dT%H%M%S%f}"
        if survey.tenants:
            if not may_replace:
                raise ConflictError("The database is not empty. Add --replace to restore over it.")
            earlier = settings.data_dir / f"before-restore-{stamp}.tar"
            _write(settings, url, earlier, survey.migrations)
            print(f"What the database held is saved in {earlier}.")
        dumps.restore(programs.installed(), url, unpacked / "database.dump")
        _adopt_keys(Vault(unpacked / "audit"), Vault.of(settings), stamp)
        if Profile.path(unpacked).exists():
            Profile.read(unpacked).write(settings.data_dir)
        reopen()


def reopen() -> None:
    async def open_epochs(desk: Desk) -> None:
        async for tenant_id, news in desk.custody.open_epochs(list(desk.tenants)):
            print(desk.name(tenant_id), news)

    at_desk(open_epochs)


@contextmanager
def _database(settings: Settings) -> Iterator[str]:
    """Not migrated, so that a backup can be taken before an upgrade, and restored after one."""
    given = settings.database_url
    with nullcontext(given) if given else servers.postgres(settings.data_dir) as url:
        yield url


async def _survey(url: str) -> _Survey:
    async with schema.as_owner(url) as owner:

        async def column(table: str, name: str) -> list[str]:
            if await owner.fetchval("SELECT to_regclass($1) IS NULL", table):
                return []
            return [row[0] for row in await owner.fetch(f"SELECT {name}::text FROM {table}")]

        if not await owner.fetchval(_SEES_ALL):
            raise UnavailableError("The user in SIE_DATABASE_URL needs BYPASSRLS for this.")
        return _Survey(
            await owner.fetchval(_IS_IN_USE),
            await column("schema_migrations", "name"),
            await column("tenants", "id"),
            await column("audit_keys", "key"),
        )


def _scratch(settings: Settings) -> Path:
    settings.data_dir.mkdir(parents=True, exist_ok=True)
    return settings.data_dir


def _write(settings: Settings, url: str, file: Path, migrations: list[str]) -> None:
    if file.exists() or not file.parent.is_dir():
        raise BadInputError(f"{file} exists already, or its folder does not. Choose another name.")
    with TemporaryDirectory(dir=file.parent) as scratch:
        folder, draft = Path(scratch) / "parts", Path(scratch) / "backup.tar"
        folder.mkdir()
        (folder / "backup.json").write_text(
            json.dumps({"format": _FORMAT, "migrations": migrations})
        )
        # Before the database, which is then never behind these checkpoints.
        if (vault := Vault.of(settings).folder).exists():
            shutil.copytree(vault, folder / "audit", ignore=shutil.ignore_patterns("*.tmp", "lock"))
        if Profile.path(settings.data_dir).exists():
            shutil.copy(Profile.path(settings.data_dir), folder)
        dumps.dump(programs.installed(), url, folder / "database.dump")
        draft.touch(0o600)
        with tarfile.open(draft, "w") as archive:
            archive.add(folder, ".")
        draft.replace(file)


def _extract(file: Path, folder: Path) -> None:
    """Plain files only. tarfile's own filter is missing from Debian 12's Python, 3.11.2."""
    with tarfile.open(file) as archive:
        for member in archive:
            target = (folder / member.name).resolve()
            if not (
                target.is_relative_to(folder.resolve()) and (member.isfile() or member.isdir())
            ):
                raise ValueError(f"it holds {member.name!r}, which no backup does.")
            if source := archive.extractfile(member):
                target.touch(0o600)
                with target.open("wb") as copy:
                    shutil.copyfileobj(source, copy)
            else:
                target.mkdir(0o700, exist_ok=True)


def _unpacked(file: Path, folder: Path) -> Path:
    try:
        _extract(file, folder)
        about = json.loads((folder / "backup.json").read_text())
        is_ours, migrations = about["format"] == _FORMAT, set(about["migrations"])
    except (OSError, tarfile.TarError, ValueError, KeyError) as fault:
        raise BadInputError(f"{file} is not a whole backup: {fault}") from None
    if not is_ours or migrations - {it.stem for it in schema.MIGRATIONS.glob("*.sql")}:
        raise BadInputError(f"A newer release made {file}. Upgrade this one.")
    return folder


def _adopt_keys(saved: Vault, own: Vault, stamp: str) -> None:
    """Where this disk has the same key or a later one, it also has the later checkpoints."""
    theirs, ours = saved.keyring(), own.keyring()
    if theirs is None or (ours and theirs.current in ours.known):
        return
    if ours:
        shutil.copytree(own.folder, own.folder / f"before-restore-{stamp}")
        for file in filter(Path.is_file, own.folder.iterdir()):
            file.unlink()
    shutil.copytree(saved.folder, own.folder, dirs_exist_ok=True)
    own.folder.chmod(0o700)
