"""A number that is typed but not entered counts, whatever is clicked or pressed next."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog

pytestmark = pytest.mark.slow


@pytest.fixture
def typing(window):
    """The ratio in use is 9, and its box holds 4."""
    window.command("example:biopsy")
    window.command("agreement")
    window.type("cost_ratio", "9")
    window.type("cost_ratio", "4", enter=False)
    return window


def test_it_is_the_one_that_is_set_aside(typing):
    typing.click("pin_option")
    (option,) = typing.decision.choice.pinned
    assert option.preference.ratio == 4


def test_it_outlasts_the_import_screen(typing):
    typing.click("change_columns")
    typing.click("import_ok")
    assert typing.text("cost_ratio") == "4"


def test_it_is_in_what_a_shortcut_exports(typing, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    typing.key("cost_ratio", Qt.Key.Key_E, Qt.KeyboardModifier.ControlModifier)
    assert "cut-off 20%" in (tmp_path / "figures/policies.csv").read_text(encoding="utf-8-sig")


def test_a_command_waits_for_a_prevalence_to_take_effect(typing):
    typing.type("local_prevalence", "2", enter=False)
    typing.command("methods")
    assert "weighted to a prevalence of 2%" in QApplication.clipboard().text()
