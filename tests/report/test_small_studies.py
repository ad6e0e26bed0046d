"""Sentences that a small or lopsided study could make untrue."""

import numpy as np
import pandas as pd

import cutline
from cutline.core.data.units import expit
from cutline.core.records.format.versions import METHODS
from tests.records.making import edit
from tests.sites.hospitals import decided, hospitals, warnings_in


def told(decision):
    return " ".join(str(decision).split())


def nearly_separated():
    """Calibrated risks, in which one control lies above the lowest case."""
    low = expit(np.linspace(-12, -2.5, 49)).round(4)
    risks = [*low, 0.19, 0.191, 0.324, 0.351, 0.359, 0.531, 0.802, 0.94, 0.96, 0.99, 0.994]
    return pd.DataFrame({"risk": risks, "outcome": [0] * 52 + [1, 0] + [1] * 6})


def test_a_smooth_curve_that_has_run_off_is_neither_quoted_nor_warned_of():
    decision = decided(nearly_separated(), cost_ratio=4)
    assert decision._decision.analysis.reported.fits[0].smooth.at(0.2).value < 1e-6
    result = decision.to_dict()
    assert result["models"][0]["point"]["observed_at_threshold"]["value"] is None
    assert "miscalibrated" not in warnings_in(result)


def test_a_record_that_quoted_it_still_verifies(tmp_path):
    nearly_separated().to_csv(data := tmp_path / "rows.csv", index=False)
    decided(data, cost_ratio=4).record("Agreed.").save(path := tmp_path / "r.json")
    edit(path, "evaluation.models.0.point.observed_at_threshold.value", 1e-40, reseal=True)
    edit(path, "provenance.methods", 9, reseal=True)
    assert cutline.load_record(path).verify(data) == []
    edit(path, "provenance.methods", METHODS, reseal=True)
    assert cutline.load_record(path).verify(data) != []


def test_the_best_cutoff_lies_in_the_range_that_is_said_to_hold_it():
    frame = hospitals()
    decision = decided(frame, cost_ratio=4, threshold=0.6)
    low, high = decision.to_dict()["equally_good"]
    assert f"In this study, the best was between {low:.0%} and {high:.0%}" in told(decision)
    worth = np.where(frame["outcome"], 4, -1)
    best = max(frame["risk"].unique(), key=lambda x: worth[frame["risk"] >= x].sum())
    assert low <= best <= high


def test_a_split_says_where_the_cutoff_did_best_and_when_its_target_has_no_estimate():
    frame = hospitals(2)
    split = {"split": "hospital", "choose_on": "H0", "report_on": "H1"}
    best = told(decided(frame, split, cost_ratio=4, rule="min-cost"))
    assert "did best of all those that were tried in a separate set of people" in best
    frame.loc[frame["hospital"] == "H1", "risk"] /= 10
    assert "The target cannot be checked" in told(decided(frame, split, rule="min-ppv:0.6"))
