"""Sure cut-offs in the window, and a record whose rule searched in an earlier way."""

from pathlib import Path

import pytest
from PySide6.QtWidgets import QLabel

import cutline
from tests.desktop.test_bounds import click_tab
from tests.desktop.ward import ONE_MODEL, QUICK, counted

RECORD = Path(__file__).parents[1] / "fixtures" / "record-censored-v1.json"


def test_a_sure_rule_is_adopted_under_cut_offs_and_shares_its_field(window, ward):
    def expected(rule):
        study = cutline.read(ward[0], outcome="outcome", score="risk")
        return counted(ward[1], study.decide(rule=rule, bootstrap=0).threshold)

    window.open(ward[0], ONE_MODEL, cost_ratio=9, **QUICK)
    click_tab(window, "cutoffs")
    window.type("min-sensitivity", "95")
    window.click_row("rules_table", "sure-sensitivity:0.95")
    assert window.counts() == expected("sure-sensitivity:0.95") != expected("min-sensitivity:0.95")
    window.type("min-sensitivity", "80")
    assert window.counts() == expected("sure-sensitivity:0.8")
    window.click_row("rules_table", "min-sensitivity:0.8")
    assert window.counts() == expected("min-sensitivity:0.8")


def test_a_censored_record_of_the_first_release_verifies_and_reopens_at_its_own_cut_off(window):
    data, record = RECORD.with_suffix(".csv"), cutline.load_record(RECORD)
    study = cutline.read(data, outcome="outcome", score="risk", time="years", horizon=5)
    today = study.decide(rule=record.to_dict()["decision"]["rule"], bootstrap=0)
    assert today.tp / (today.tp + today.fn) >= 0.75
    assert record.verify(data) == []
    window.open(RECORD)
    assert window.decision.cutoff.threshold == pytest.approx(0.4) != today.threshold
    said = [each.text() for each in window.shell.message_bar.findChildren(QLabel)]
    assert any("The recorded cut-off is kept" in each for each in said)
