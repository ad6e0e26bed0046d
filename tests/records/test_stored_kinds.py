"""A record of each kind that version 2 brought, on simulated data. They are never remade."""

import zipfile
from pathlib import Path

import pytest

import cutline

STORED = zipfile.Path(Path(__file__).parents[1] / "fixtures" / "kinds-v2.zip")
KINDS = sorted(each.name for each in STORED.iterdir() if each.suffix == ".json")


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_it_opens_verifies_and_can_be_shown(kind, tmp_path):
    STORED.root.extractall(tmp_path)
    record = cutline.load_record(tmp_path / kind)
    data = tmp_path / record.to_dict()["provenance"]["file"]
    assert record.verify(data) == []
    record.save(tmp_path / "again.html")
    assert cutline.load_record(tmp_path / "again.html").to_dict() == record.to_dict()
    data.write_text("".join(data.read_text().splitlines(keepends=True)[:-40]))
    assert record.verify(data) != []
