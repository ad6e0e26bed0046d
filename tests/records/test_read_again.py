"""A file read again with the options that a record stores gives the same record."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.core import reading
from cutline.core.decision.decision import decide
from cutline.core.evidence.analysis import analyse
from cutline.core.records.building import build_record
from cutline.core.records.details import Details
from tests.records.making import recorded

DAYS = pd.to_datetime(np.resize(["2024-01-01", "2024-07-01"], 300))
BATCHES = {
    "dates": DAYS,
    "periods": DAYS.to_period("M"),
    "bands": pd.cut(np.resize([20, 70], 300), [0, 50, 100]),
}


def exhibits_of(decision):
    return build_record(decision, Details(rationale="Agreed.")).exhibits.model_dump_json()


def decided(source, score="risk", **choice):
    study = cutline.read(source, outcome="outcome", score=score)
    return study.decide(bootstrap=0, **choice)._decision


@pytest.mark.slow
@pytest.mark.parametrize("kind", BATCHES)
@pytest.mark.parametrize("option", ["by", "in_every"])
def test_a_rule_that_goes_by_dates_periods_or_bands_verifies(rows, kind, option):
    frame = rows.assign(batch=BATCHES[kind])
    record = recorded(frame, choice={option: "batch", "rule": "min-sensitivity:0.8"})
    assert record.verify(frame) == []


@pytest.mark.slow
@pytest.mark.parametrize("score", ["nurse", ["nurse", "marker"], ["risk", "nurse"]])
def test_a_yes_no_test_keeps_its_curve_and_its_methods(rows, tmp_path, score):
    first = decided(tmp_path / "ward.csv", score, cost_ratio=2)
    cohort = reading.read_cohort(tmp_path / "ward.csv", first.origin.options)
    cohort = replace(cohort, origin=replace(cohort.origin, notes=first.origin.notes))
    again = decide(analyse(cohort, first.choice.settings).completed, first.choice)
    assert exhibits_of(again) == exhibits_of(first)


@pytest.mark.slow
def test_the_number_that_is_selected_in_a_pathway_is_no_part_of_the_record(rows):
    when = ["treat: risk >= 0.6", "test: risk >= 0.2 OR marker >= 90"]
    first = decided(rows, action=["wait", "test", "treat"], otherwise="wait", when=when)
    for number in (1, 2):
        moved = decide(first.analysis, replace(first.choice, selected_number=number))
        assert exhibits_of(moved) == exhibits_of(first)
