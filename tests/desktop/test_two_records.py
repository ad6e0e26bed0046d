"""An old record is open read-only while its successor is prepared."""

import pytest
from PySide6.QtWidgets import QApplication

from tests.desktop.ward import ONE_MODEL
from tests.records.making import recorded

pytestmark = pytest.mark.slow


@pytest.fixture
def old(window, ward, tmp_path):
    """Its cut-off is 20%, and the window's is 10%."""
    recorded(ward[1].head(300)).save(tmp_path / "old.json")
    window.open(ward[0], ONE_MODEL, cost_ratio=9, bootstrap=0)
    window.open(tmp_path / "old.json")
    assert window.shows("record_viewer")


def test_the_menu_asks_which_decision_is_meant(person, window, old):
    for answer, cutoff in (("The one in the main window", "10%"), ("The read-only record", "20%")):
        person.answers = [answer]
        window.command("methods")
        assert cutoff in QApplication.clipboard().text()
    QApplication.clipboard().clear()
    window.command("methods")
    assert not QApplication.clipboard().text()


def test_the_viewer_means_its_own(person, window, old, ward, tmp_path):
    person.files = [ward[0], out := tmp_path / "out.csv"]
    window.click("record_apply")
    assert not person.asked
    flags = [line.rpartition(",")[2] for line in out.read_text().splitlines()]
    assert flags.count("1") == (ward[1].risk >= 0.2).sum()
