"""Fictional inputs, and the optional files beside the checkout."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

MEMO = """\
# Coating supplier review

Our only coating supplier, Quillmoor, missed 14 deliveries in March 2024 and the line stopped \
for 9 days. Qualifying a second coating supplier takes 26 weeks.
"""

PFAS = {
    "title": "How do we respond to the PFAS ban?",
    "description": "Veldmark, our largest market, bans PFAS from 1 January 2028. We need to keep "
    "shipping 200,000 coated parts a week and protect our margin.",
    "decisionType": "regulatory response",
    "options": ["Switch to Tessalyn coating", "Seek an exemption", "Withdraw from Veldmark"],
    "asOf": "2026-12-01",
}

CATEGORIES = {"ASSUMPTIONS", "PERSPECTIVES", "TRADE_OFFS", "FAILURE_MODES", "SECOND_ORDER_EFFECTS"}


def shared(name):
    """A path under ../shared. The test is skipped where that is absent."""
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"needs ../shared/{name}")
    return path


def today():
    return datetime.now(UTC).date().isoformat()
