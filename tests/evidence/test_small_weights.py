"""Shrinking every weight changes no estimate, and makes no interval narrower."""

import numpy as np
import pytest

import cutline
from tests.evidence import obvious
from tests.evidence.samples import RandomRows, analysis_of, calibrated, leaves, values_of


def test_the_auprc_of_four_rows_that_weigh_a_tenth_each_is_that_of_the_rows():
    event, risks = np.array([True, False, True, False]), np.array([0.1, 0.2, 0.3, 0.4])
    found = values_of(analysis_of(event, risks, weight=np.full(4, 0.1)))["auprc"]
    assert found == pytest.approx(obvious.davis_goadrich(event, risks))


@pytest.mark.parametrize("scale", [0.5, 0.004, 1e-12])
@pytest.mark.parametrize("prevalence", [None, 0.05])
def test_every_estimate_is_that_of_the_rows(scale, prevalence):
    event, risks = calibrated(0, 400, -0.5)
    risks = risks.round(2).clip(0.01, 0.99)
    plain, small = (
        values_of(analysis_of(event, risks, weight=each, prevalence=prevalence))
        for each in (None, np.full(400, scale))
    )
    plain["log_likelihood"] *= scale
    assert small == pytest.approx(plain, rel=1e-6)


@pytest.mark.parametrize("seed", range(30))
def test_under_uneven_weights_the_auprc_is_a_share(seed):
    rows = RandomRows.of(seed)
    weight = 10 ** np.random.default_rng(seed).uniform(-4, 0.5, len(rows.event))
    values = values_of(analysis_of(rows.event, rows.risks, weight=weight))
    assert 0 <= values["auprc"] <= 1


@pytest.mark.parametrize("scale", [0.1, 0.005, 1e-6])
def test_intervals_widen_or_are_withheld_and_a_warning_says_why(scale):
    event, risks = calibrated(1, 200)
    scores = {"a": risks, "b": risks.round(1).clip(0.05, 0.95)}
    plain, small = (
        cutline.from_arrays(event, scores, weight=np.full(200, each))
        .decide(cost_ratio=4, bootstrap=100)
        .to_dict()
        for each in (1, scale)
    )
    assert "small-weights" in [each["code"] for each in small["warnings"]]
    assert "small-weights" not in [each["code"] for each in plain["warnings"]]
    plain, small = leaves(plain["models"]), leaves(small["models"])
    for low in (key for key in small if key.endswith("/low") and "likelihood" not in key):
        high = low.removesuffix("low") + "high"
        if None not in (small[low], plain[low]):
            assert small[high] - small[low] > plain[high] - plain[low], low


def test_less_than_one_case_is_no_evidence_that_two_models_are_the_same():
    event, risks = calibrated(1, 200)
    analysis = analysis_of(event, risks, risks.round(1), weight=np.where(event, 0.01, 1))
    (difference,) = analysis.auroc_differences
    assert not difference.estimate.has_interval
    assert np.isnan(difference.p)
