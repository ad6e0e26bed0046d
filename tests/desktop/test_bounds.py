"""The bounds that are typed under Cut-offs are part of the choice."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from cutline.core.records.loading import load_record
from cutline.core.records.saving import save_record
from cutline.widgets.main_view import TABS
from tests.desktop.ward import EVERYTHING, QUICK, counted
from tests.records.making import pages_of

CONTROL = Qt.KeyboardModifier.ControlModifier


def click_tab(window, key):
    window.click("views", window.find("views").tabRect(list(TABS).index(key)).toRectF().center())


def listed_bound(window):
    keys = [row.key for row in window.find("rules_table").table.rows]
    (key,) = [each for each in keys if each.startswith("max-flagged")]
    return window.text("max-flagged"), key


@pytest.fixture
def usual(window, ward):
    """Types a bound of 13% on the share flagged. Returns what was listed before."""
    window.open(ward[0], EVERYTHING, cost_ratio=9, **QUICK)
    click_tab(window, "cutoffs")
    before = listed_bound(window)
    window.type("max-flagged", "13")
    assert before != listed_bound(window) == ("13%", "max-flagged:0.13")
    return before


@pytest.mark.slow
def test_a_bound_survives_another_tab_and_other_columns(window, usual):
    click_tab(window, "models")
    window.click_row("policies_table", "other")
    assert window.decision.analysis.primary.name == "other"
    click_tab(window, "cutoffs")
    assert listed_bound(window) == ("13%", "max-flagged:0.13")
    click_tab(window, "curves")
    window.click("change_columns")
    window.click("import_ok")
    click_tab(window, "cutoffs")
    assert listed_bound(window) == ("13%", "max-flagged:0.13")


def test_a_bound_can_be_undone_and_redone(window, usual):
    window.key("max-flagged", Qt.Key.Key_Z, CONTROL)
    assert listed_bound(window) == usual
    window.key("max-flagged", Qt.Key.Key_Y, CONTROL)
    assert listed_bound(window) == ("13%", "max-flagged:0.13")


@pytest.mark.slow
def test_a_bound_moves_the_cutoff_only_while_its_rule_is_in_use(window, usual, ward):
    assert window.counts() == counted(ward[1], 0.1)
    window.click_row("rules_table", "max-flagged:0.13")
    assert 70 <= sum(window.counts()[:2]) <= 78
    window.type("max-flagged", "40")
    assert 230 <= sum(window.counts()[:2]) <= 240


@pytest.mark.slow
def test_a_bound_is_kept_when_its_rule_goes_out_of_use(window, usual, ward):
    window.click_row("rules_table", "max-flagged:0.13")
    window.type("max-flagged", "40")
    window.type_cutoff("30")
    assert window.counts() == counted(ward[1], 0.3)
    assert listed_bound(window) == ("40%", "max-flagged:0.4")


@pytest.mark.slow
def test_a_bound_reaches_the_record_s_table_of_rules(window, usual, tmp_path, monkeypatch):
    rows = window.find("rules_table").table.rows
    (title,) = [row.cells[0].text for row in rows if row.key == "max-flagged:0.13"]
    assert "13%" in title
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (f"{tmp_path}/r", ""))
    window.key("max-flagged", Qt.Key.Key_S, CONTROL)
    rules = load_record(tmp_path / "r.json").exhibits.tables["rules"]
    assert title in [row.cells[0].text for row in rules.rows]


@pytest.mark.slow
def test_the_pdf_lists_the_typed_bounds_also_after_reopening(window, usual, tmp_path, monkeypatch):
    for key, bound in (("min-sensitivity", "97"), ("min-specificity", "83"), ("min-ppv", "61")):
        window.type(key, bound)
    typed = ("Sensitivity at least 97%", "Specificity at least 83%", "PPV at least 61%")
    names = iter((f"{tmp_path}/4", f"{tmp_path}/6"))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (next(names), ""))
    for ratio in ("4", "6"):
        window.type("cost_ratio", ratio)
        window.command("draft")
        save_record(load_record(tmp_path / f"{ratio}.json"), [tmp_path / f"{ratio}.pdf"])
        text = " ".join(pages_of(tmp_path / f"{ratio}.pdf"))
        assert f"is {ratio} times as bad" in text
        assert all(each in text for each in (*typed, "at most 13%"))
        assert not any(each in text for each in ("at least 90%", "at least 50%", "at most 20%"))
        window.type("min-ppv", "50")
        window.controller.recording.session.may_discard = True
        window.open(tmp_path / f"{ratio}.pdf")
        assert window.text("min-ppv") == "61%"
