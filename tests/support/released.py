"""What each release offered, printed and stored."""

import json
from pathlib import Path

import pytest

STORED = Path(__file__).parents[1] / "released"
RECORDS = [json.loads(path.read_text("utf-8")) for path in sorted(STORED.glob("[0-9]*.json"))]


def recorded(section):
    entries = [entry for record in RECORDS for entry in record.get(section, {}).items()]
    assert entries
    return pytest.mark.parametrize(("name", "old"), entries, ids=[name[:80] for name, _ in entries])
