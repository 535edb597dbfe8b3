"""`sie verify`: check a receipt, with no server or database."""

from collections.abc import Sequence
from pathlib import Path

from sie.cli.client import printable
from sie.errors import BadInputError
from sie.proof import receipts
from sie.proof.notes import ProofError, PublicKey


def keys_in(given: Sequence[str]) -> list[PublicKey]:
    """Each is a key, several on lines of their own, or a file of them."""
    texts = (Path(it).read_text("utf-8-sig") if _is_file(it) else it for it in given)
    return [PublicKey.parse(line) for text in texts for line in text.split() or [""]]


def _is_file(text: str) -> bool:
    return "\n" not in text and Path(text).is_file()


def verify(file: Path, given_keys: Sequence[str]) -> bool:
    keys = keys_in(given_keys)
    try:
        it = receipts.verify(file.read_bytes().removeprefix("\ufeff".encode()), keys)
    except OSError as fault:
        raise BadInputError(f"Cannot read {file}: {fault.strerror}.") from None
    except ProofError as fault:
        print(f"FAIL  {printable(str(fault))}")
        return False
    story = it.story
    lines = [
        f"ok    Decision {it.decision_id}, as it stood at {it.issued_at}",
        f"{it.entry_count} entries, with none missing, in the signed log {it.checkpoint.origin}",
    ]
    if it.purged_count:
        lines.append(f"{it.purged_count} were purged, so the order of answers cannot be shown.")
    else:
        lines.append(f"“{story.title}”: {story.status}")
        lines += (_conduct(it.names[user], user, story) for user in it.names)
    print(printable("\n      ".join(" ".join(line.split("\n")) for line in lines if line)))
    return True


def _conduct(name: str, user_id: str, story: receipts.Story) -> str:
    before, after = story.answers_before[user_id], story.answers_after[user_id]
    if user_id not in story.revealed_to:
        return f"{name}: {before} answers, and has not seen the scenarios" if before else ""
    skipped = ", skipping the gate as routine" if user_id in story.skipped_gate else ""
    return f"{name}: {before} answers before seeing the scenarios{skipped}, and {after} after"
