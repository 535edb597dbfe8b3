"""Checking a decision's receipt with nothing but a public key."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

import orjson

from sie.proof import entries, merkle, notes
from sie.proof.entries import Entry
from sie.proof.notes import Checkpoint, ProofError, PublicKey

FORMAT = "sie-receipt/1"
ISSUED = "receipt.issued"


@dataclass
class Story:
    """What a receipt's entries say, as far as the order of answers and reveals goes."""

    title: str = ""
    status: str = ""
    required: set[str] = field(default_factory=set)
    answered: set[str] = field(default_factory=set)
    revealed_to: set[str] = field(default_factory=set)
    answers_before: Counter[str] = field(default_factory=Counter)
    answers_after: Counter[str] = field(default_factory=Counter)
    skipped_gate: set[str] = field(default_factory=set)
    is_approved: bool = False

    def add(self, entry: Entry) -> None:
        for row in _rows(entry, "decisions"):
            self.title, self.status = row["title"], row["status"]
            self.is_approved |= row["status"] == "approved"
        for row in _rows(entry, "socratic_questions"):
            if row["required"]:
                (self.required.discard if row["retired_at"] else self.required.add)(row["id"])
        for row in _rows(entry, "human_judgments"):
            self._answer(entry, row)
        for row in _rows(entry, "scenario_reveals"):
            self._reveal(entry, row)

    def _answer(self, entry: Entry, row: dict[str, Any]) -> None:
        is_after = row["user_id"] in self.revealed_to
        if is_after != row.get("after_reveal", False):
            raise ProofError(f"{entries.named(entry)} misstates whether it followed the reveal.")
        (self.answers_after if is_after else self.answers_before)[row["user_id"]] += 1
        self.answered.add(row["question_id"])

    def _reveal(self, entry: Entry, row: dict[str, Any]) -> None:
        if row["skipped_gate"]:
            self.skipped_gate.add(row["user_id"])
        elif not (self.is_approved or self.required <= self.answered):
            raise ProofError(f"{entries.named(entry)} shows scenarios before the answers were in.")
        self.revealed_to.add(row["user_id"])


@dataclass(frozen=True, slots=True)
class Verified:
    decision_id: str
    issued_at: str
    checkpoint: Checkpoint
    entry_count: int
    purged_count: int
    story: Story
    names: dict[str, str]


def verify(receipt: bytes, keys: Sequence[PublicKey]) -> Verified:
    try:
        return _verify(orjson.loads(receipt), keys)
    except (LookupError, TypeError, ValueError, AttributeError):
        raise ProofError(f"The file is not a whole receipt in the format {FORMAT}.") from None


def check_entries(listed: Sequence[Entry], checkpoint: Checkpoint) -> None:
    """Each is whole, and those with a position are in the signed log."""
    purges = [it for it in listed if it["action"] == entries.PURGE and it["content"]]
    for entry in listed:
        if entry["content"] is None:
            entries.check_purged(entry, purges, datetime.now(UTC))
        else:
            entries.check_content(entry)
        if "proof" in entry and not merkle.is_included(
            *(entries.leaf_hash_of(entry), entry["position"] - 1, checkpoint.size),
            *([bytes.fromhex(it) for it in entry["proof"]], checkpoint.root),
        ):
            raise ProofError(f"{entries.named(entry)} is not in the signed log.")


def check_unbroken(listed: Sequence[Entry], decision_id: str) -> None:
    for number, entry in enumerate(listed, 1):
        if (entry["stream_id"], entry["sequence"]) != (decision_id, number):
            raise ProofError(f"Entry number {number} of the decision is missing or out of place.")


def _verify(receipt: dict[str, Any], keys: Sequence[PublicKey]) -> Verified:
    listed, people = receipt["entries"], receipt["people"]
    if receipt["format"] != FORMAT or not all("proof" in it for it in (*listed, *people)):
        raise ValueError
    checkpoint = notes.opened(receipt["checkpoint"], keys)
    check_unbroken(listed, receipt["decision_id"])
    check_entries([*listed, *people], checkpoint)
    # Issuing is itself an entry, so a receipt that has lost its end cannot pass for whole.
    if not listed or listed[-1]["action"] != ISSUED:
        raise ProofError("The receipt's last entries are missing.")
    names = {row["id"]: row["name"] for entry in people for row in _rows(entry, "users")}
    if nameless := actors(listed) - names.keys():
        raise ProofError(f"The entry that names the user {min(nameless)} is missing.")
    story, purged = Story(), sum(entry["content"] is None for entry in listed)
    for entry in listed:
        if not purged:
            story.add(entry)
    decision_id, issued_at = receipt["decision_id"], listed[-1]["occurred_at"]
    return Verified(decision_id, issued_at, checkpoint, len(listed), purged, story, names)


def actors(listed: Iterable[Entry]) -> set[str]:
    return {entry["actor_id"] for entry in listed if entry["actor_id"]}


def _rows(entry: Entry, table: str) -> Iterator[dict[str, Any]]:
    yield from entry["content"]["written"].get(table, ())
