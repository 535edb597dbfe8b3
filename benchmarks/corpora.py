"""Corpora and their cases, loaded into a server through the public commands."""

import json
import re
import time
from dataclasses import dataclass
from pathlib import Path

from tests.support.process import Installation

OWN_CASES = Path(__file__).parent / "cases"


@dataclass(frozen=True)
class Label:
    path: str
    quote: str

    def is_in(self, path: str, text: str) -> bool:
        """Found when text from the same file holds half of the quote's word 4-grams."""
        wanted = grams(self.quote)
        return path == self.path and 2 * len(wanted & grams(text)) >= len(wanted)


@dataclass(frozen=True)
class Case:
    id: str
    decision: dict[str, object]
    labels: list[Label]


def grams(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"[^\W_]+", text.lower())
    return {tuple(words[start : start + 4]) for start in range(max(1, len(words) - 3))}


def corpora(root: Path) -> list[Path]:
    return sorted(manifest.parent for manifest in root.resolve().glob("*/manifest.csv"))


def case_sets(corpus: Path) -> dict[str, list[Case]]:
    """The corpus's own cases, and ours for it. Ours point into its files, and copy none."""
    files = {
        "given": corpus / "cases.json",
        "development": OWN_CASES / f"{corpus.name}.json",
        "held-out": OWN_CASES / "held-out" / f"{corpus.name}.json",
    }
    return {
        name: [_case(corpus, entry) for entry in json.loads(file.read_text("utf-8"))]
        for name, file in files.items()
        if file.exists()
    }


def _case(corpus: Path, entry: dict) -> Case:
    decision = {name: entry.get(name) for name in ("title", "description", "scope", "options")}
    decision |= {"decisionType": entry.get("decision_type"), "asOf": entry["as_of"]}
    labels = [
        Label(
            label["path"],
            label.get("quote")
            or (corpus / label["path"]).read_text("utf-8")[slice(*label["span"])],
        )
        for label in entry["relevant"]
    ]
    return Case(entry["id"], decision, labels)


def load(installation: Installation, corpus: Path) -> tuple[str, float]:
    """The corpus's token, and the seconds that loading took. A kept data folder is reused."""
    saved = installation.data_dir / f"{corpus.name}.token"
    if not saved.exists():
        saved.write_text(installation.new_tenant(corpus.name)["token"])
    started = time.perf_counter()
    loaded = installation.run(
        "ingest", "--manifest", corpus / "manifest.csv", SIE_TOKEN=saved.read_text()
    )
    assert loaded.returncode == 0, loaded.stderr
    return saved.read_text(), time.perf_counter() - started
