"""Captions and tables describe only what is there, for a reader who holds just the paper."""

import re

import pytest

from cutline.core.data.units import Units
from cutline.core.report.figures import plots
from cutline.core.report.tables.all_tables import all_tables
from cutline.core.report.tables.comparison_tables import policies_table
from tests.evidence.samples import analysis_of, calibrated, decision_of

Y, P = calibrated(1, 600)


def test_a_raw_score_has_no_diagonal():
    raw = analysis_of(Y, P * 50, units=Units("raw"))
    assert "diagonal" not in plots.CALIBRATION.reading(decision_of(raw, 4))
    assert "diagonal" in plots.CALIBRATION.reading(decision_of(analysis_of(Y, P), 4))


def test_there_is_no_line_of_equal_cost_without_a_cost():
    analysis = analysis_of(Y, P)
    assert "straight line" in plots.ROC.reading(decision_of(analysis, 4))
    costless = plots.ROC.reading(decision_of(analysis, rule="youden"))
    assert not re.search("straight line|cost", costless)


@pytest.mark.parametrize("plot", plots.PLOTS, ids=lambda plot: plot.key)
@pytest.mark.parametrize("bootstrap", [0, 100])
def test_a_band_is_described_only_if_it_is_drawn(plot, bootstrap):
    decision = decision_of(analysis_of(Y, P, bootstrap=bootstrap), 4)
    reading = plot.reading(decision)
    assert ("band" in reading) == bool(plot.figure(decision, frozenset()).bands)
    assert not re.search(r"\byour?\b|polic", reading)


def test_printed_tables_have_no_jargon_and_nothing_to_click():
    analysis = analysis_of(Y, P, P**2, group=Y.cumsum() % 2, bootstrap=100)
    tables = all_tables(decision_of(analysis, 4))
    for key in ("measures", "policies", "models", "groups"):
        text = f"{tables[key].title} {tables[key].as_text()} {tables[key].note}"
        assert not re.search("proper|cost-aware|polic|click", text, re.IGNORECASE), text


def test_the_groups_note_has_no_verdict_without_a_cost():
    tables = all_tables(decision_of(analysis_of(Y, P, group=Y.cumsum() % 2), rule="youden"))
    assert not re.search("verdict|net benefit", tables["groups"].note, re.IGNORECASE)


def test_current_practice_on_the_same_score_has_a_row():
    analysis = analysis_of(Y, P, bootstrap=100)
    ours, today, *_ = policies_table(decision_of(analysis, 4, current_cutoff=0.4), None).rows
    typed = policies_table(decision_of(analysis, 4, "fixed", thresholds=(0.4,)), None).rows[0]
    assert (str(today.cells[0]), today.key) == ("Current practice (a at 40%)", "")
    assert today.cells[1:4] == typed.cells[1:4]
    gap = float(today.cells[3].text) - float(ours.cells[3].text)
    assert float(today.cells[4].text.replace("−", "-")) == pytest.approx(gap, abs=1)
    assert today.cells[4].note
