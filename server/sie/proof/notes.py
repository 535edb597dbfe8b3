"""Checkpoints as signed notes, in the formats of c2sp.org/tlog-checkpoint and /signed-note."""

from base64 import b64decode, b64encode
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from typing import Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from sie.errors import BadInputError

KEY_NAME = "socratic-inquiry-engine"
_ED25519 = b"\1"


class ProofError(Exception):
    """Something does not hold. The message says what, and quotes nobody's text."""


@dataclass(frozen=True, slots=True)
class Checkpoint:
    origin: str
    size: int
    root: bytes

    @property
    def text(self) -> str:
        return f"{self.origin}\n{self.size}\n{b64encode(self.root).decode()}\n"

    @classmethod
    def unverified(cls, note: str) -> Self:
        try:
            origin, size, root, *_ = note.split("\n")
            return cls(origin, int(size), b64decode(root, validate=True))
        except ValueError:
            raise ProofError("The checkpoint is not in the form of one.") from None


@dataclass(frozen=True, slots=True)
class PublicKey:
    name: str
    raw: bytes

    @property
    def id(self) -> bytes:
        return sha256(f"{self.name}\n".encode() + _ED25519 + self.raw).digest()[:4]

    def __str__(self) -> str:
        return f"{self.name}+{self.id.hex()}+{b64encode(_ED25519 + self.raw).decode()}"

    @classmethod
    def parse(cls, text: str) -> Self:
        with suppress(ValueError):
            name, _, encoded = text.strip().split("+", 2)
            key = cls(name, b64decode(encoded, validate=True)[1:])
            if len(key.raw) == 32 and str(key) == text.strip():
                return key
        raise BadInputError("That is not a key. `sie audit key` prints one.")

    def has_signed(self, text: str, signature_line: str) -> bool:
        with suppress(ValueError, InvalidSignature):
            signature = b64decode(signature_line.removeprefix(f"— {self.name} "), validate=True)
            Ed25519PublicKey.from_public_bytes(self.raw).verify(signature[4:], text.encode())
            return signature[:4] == self.id
        return False


def public_key(private: Ed25519PrivateKey) -> PublicKey:
    return PublicKey(KEY_NAME, private.public_key().public_bytes_raw())


def signed(checkpoint: Checkpoint, private: Ed25519PrivateKey) -> str:
    signature = public_key(private).id + private.sign(checkpoint.text.encode())
    return f"{checkpoint.text}\n— {KEY_NAME} {b64encode(signature).decode()}\n"


def opened(note: str, keys: Iterable[PublicKey]) -> Checkpoint:
    text, _, signatures = note.rpartition("\n\n")
    if any(key.has_signed(f"{text}\n", line) for key in keys for line in signatures.splitlines()):
        return Checkpoint.unverified(text)
    raise ProofError("The checkpoint is not signed by a known key.")
