"""An audit entry's two hashes: of its content, and of its leaf. docs/audit-format.md has both."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from hashlib import sha256
from operator import itemgetter
from typing import Any

import orjson
import rfc8785

from sie.proof.merkle import leaf_hash
from sie.proof.notes import ProofError

Entry = Mapping[str, Any]
"""As in a receipt: IDs, times and bytes are text."""

PURGE = "decision.purged"
# A little under seven years, so that leap days never make an honest purge look early.
LEAST_RETENTION = timedelta(days=7 * 365)
# The RFC spells 1.0 and 1e16 otherwise, and sorts characters past U+FFFF as UTF-16 does.
_ODD_NUMBER = re.compile(rb"[:,\[]-?\d+(?:\.0[,}\]]|(?:\.\d+)?e)")
_ASTRAL = 0xF0
_LEAF_FIELDS = itemgetter(
    "id", "stream_id", "sequence", "action", "actor_id", "occurred_at", "content_hash"
)
_REPEATED = itemgetter("id", "action", "actor_id", "occurred_at")


def content_hash(salt: bytes, content: Mapping[str, Any]) -> bytes:
    """The salt keeps a short answer from being guessed from its hash after a purge."""
    return sha256(salt + canonical(content)).digest()


def canonical(content: Mapping[str, Any]) -> bytes:
    """RFC 8785. Sorted JSON is many times faster to write, and is the same but for rare cases."""
    quick = orjson.dumps(content, option=orjson.OPT_SORT_KEYS | orjson.OPT_STRICT_INTEGER)
    is_plain = not _ODD_NUMBER.search(quick) and (quick.isascii() or max(quick) < _ASTRAL)
    return quick if is_plain else rfc8785.dumps(content)


def leaf(entry: Entry) -> str:
    return "".join([f"{value or ''}\n" for value in _LEAF_FIELDS(entry)])


def leaf_hash_of(entry: Entry) -> bytes:
    return leaf_hash(leaf(entry).encode())


def named(entry: Entry) -> str:
    return "Entry {id} ({action}, number {sequence} of {stream_id})".format_map(entry)


def check_content(entry: Entry) -> None:
    content = entry["content"]
    try:
        is_whole = (
            content_hash(bytes.fromhex(entry["salt"]), content).hex() == entry["content_hash"]
        )
        stream_id = content["decision_id"] or content["tenant_id"]
        is_own = (_REPEATED(content), stream_id) == (_REPEATED(entry), entry["stream_id"])
    except (KeyError, TypeError, ValueError):
        is_whole = is_own = False
    if not (is_whole and is_own):
        raise ProofError(f"{named(entry)} does not match its hash.")


def check_purged(entry: Entry, purges: Iterable[Entry], now: datetime) -> None:
    """Content may be missing only where a purge on the record removed it, and not too soon."""
    due = datetime.fromisoformat(entry["occurred_at"]) + LEAST_RETENTION
    for purge in purges:
        named_in = (row["entry_ids"] for row in purge["content"]["written"].get("purges", ()))
        is_timely = due <= datetime.fromisoformat(purge["occurred_at"]) <= now
        if is_timely and any(entry["id"] in entry_ids for entry_ids in named_in):
            return
    raise ProofError(f"{named(entry)} has lost its content, and no purge accounts for that.")
