"""What the sealer keeps on its own disk, out of the database's reach.

key.pem            the private key
retired.txt        the public keys that came before it
TENANT.checkpoint  the latest signed note
TENANT.leaves      the first bytes of each leaf's hash, which tell where a rewrite begins
TENANT.halted      why the tenant's log is not being signed
"""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, Self
from uuid import UUID

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from sie.embedded import locks
from sie.proof import notes
from sie.proof.notes import Checkpoint, PublicKey
from sie.settings import Settings

HINT_BYTES = 8


@dataclass(frozen=True)
class Keyring:
    private: Ed25519PrivateKey
    retired: tuple[PublicKey, ...]

    @cached_property
    def current(self) -> PublicKey:
        return notes.public_key(self.private)

    @property
    def known(self) -> tuple[PublicKey, ...]:
        return (self.current, *self.retired)


@dataclass(frozen=True)
class Vault:
    folder: Path

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(settings.key_dir or settings.data_dir / "audit")

    def keyring(self) -> Keyring | None:
        if (pem := self._read("key.pem")) is None:
            return None
        private = serialization.load_pem_private_key(pem.encode(), None)
        assert isinstance(private, Ed25519PrivateKey)
        return Keyring(
            private, tuple(map(PublicKey.parse, (self._read("retired.txt") or "").split()))
        )

    def new_key(self, retired: tuple[PublicKey, ...]) -> Keyring:
        """The private half of any earlier key is gone afterwards."""
        private = Ed25519PrivateKey.generate()
        pem = private.private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )
        self._write("retired.txt", "".join(f"{key}\n" for key in retired))
        self._write("key.pem", pem.decode())
        return Keyring(private, retired)

    def tenants(self) -> list[UUID]:
        return sorted(UUID(file.stem) for file in self.folder.glob("*.checkpoint"))

    def checkpoint(self, tenant_id: UUID) -> str | None:
        return self._read(f"{tenant_id}.checkpoint")

    def advance(self, tenant_id: UUID, note: str, new_leaves: list[bytes]) -> None:
        size = Checkpoint.unverified(note).size
        with locks.exclusive(self.folder / "lock"):
            with self.hints(tenant_id, "ab") as file:
                file.truncate(max(file.tell(), HINT_BYTES * size))
            with self.hints(tenant_id, "r+b") as file:
                file.seek(HINT_BYTES * (size - len(new_leaves)))
                file.write(b"".join(leaf[:HINT_BYTES] for leaf in new_leaves))
            # Another worker may have signed later, and got here first.
            kept = self.checkpoint(tenant_id)
            if kept is None or Checkpoint.unverified(kept).size < size:
                self._write(f"{tenant_id}.checkpoint", note)

    def hints(self, tenant_id: UUID, mode: str = "rb") -> BinaryIO:
        path = self.folder / f"{tenant_id}.leaves"
        return open(path if mode != "rb" or path.exists() else os.devnull, mode)  # type: ignore[return-value] # noqa: PTH123

    def start_epoch(self, tenant_id: UUID, note: str) -> None:
        self._write(f"{tenant_id}.checkpoint", note)
        with self.hints(tenant_id, "ab") as file:
            file.truncate(HINT_BYTES * Checkpoint.unverified(note).size)
        self.set_halt(tenant_id, None)

    def set_aside(self, tenant_id: UUID) -> None:
        """For a tenant that a restored database does not have."""
        file = self.folder / f"{tenant_id}.checkpoint"
        file.rename(file.with_suffix(".lost"))

    def halt(self, tenant_id: UUID) -> str | None:
        return self._read(f"{tenant_id}.halted")

    def set_halt(self, tenant_id: UUID, reason: str | None) -> None:
        if reason:
            self._write(f"{tenant_id}.halted", reason)
        else:
            (self.folder / f"{tenant_id}.halted").unlink(missing_ok=True)

    def _read(self, name: str) -> str | None:
        try:
            return (self.folder / name).read_text("utf-8")
        except FileNotFoundError:
            return None

    def _write(self, name: str, text: str) -> None:
        """All or nothing, and on the disk before it returns."""
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        self.folder.mkdir(0o700, exist_ok=True)
        draft = self.folder / f"{name}.{os.getpid()}.tmp"
        draft.touch(0o600)
        with draft.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.folder / name)
        folder = os.open(self.folder, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
