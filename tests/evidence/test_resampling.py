"""Resampling the counts gives what resampling the rows would."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit, logit

from cutline.core.data.estimate import weighted_quantile, wilson
from cutline.core.evidence.estimators.dirichlet import Gammas
from tests.evidence import obvious
from tests.evidence.samples import analysis_of, calibrated, censored, decision_of


def error_of(estimate):
    return (estimate.high - estimate.low) / (2 * 1.96)


@pytest.mark.parametrize(("successes", "trials"), [(0, 9), (1, 1), (5, 8), (414, 434)])
def test_wilsons_interval_is_scipys(successes, trials):
    found = wilson(successes, trials, 0.9)
    expected = stats.binomtest(successes, trials).proportion_ci(0.9, "wilson")
    assert (found.low, found.high) == pytest.approx(tuple(expected))


def test_a_weighted_quantile_is_that_of_the_repeated_values():
    values, times = np.array([1.0, 2, 5, 9]), np.array([3, 1, 4, 2])
    for share in np.linspace(0, 1, 21):
        expected = np.quantile(np.repeat(values, times), share)
        assert weighted_quantile(values, times * 1.0, share) == pytest.approx(expected)


@pytest.mark.parametrize("shape", [0.25, 0.5, 3.5, 12, 4000])
def test_the_fixed_draws_of_a_cell_follow_the_gamma_distribution(shape):
    drawn = Gammas(2000, 0).of(0, shape)
    assert stats.kstest(drawn, stats.gamma(shape).cdf).statistic < 0.003


def test_intervals_of_measures_match_a_bootstrap_of_the_rows():
    y, p = calibrated(1, 1500)
    measures = analysis_of(y, p, bootstrap=1000).reported.fits[0].measures
    rows = np.random.default_rng(0).integers(0, len(y), (1000, len(y)))
    assert error_of(measures["brier"]) == pytest.approx(((y - p) ** 2)[rows].mean(1).std(), rel=0.1)
    assert error_of(measures["oe_ratio"]) == pytest.approx(
        (y[rows].sum(1) / p[rows].sum(1)).std(), rel=0.1
    )


def test_a_stated_prevalence_is_resampled_within_each_outcome():
    y, p = calibrated(2, 1500)
    point = decision_of(analysis_of(y, p, prevalence=0.1, bootstrap=500), 4).point
    flagged = p >= 0.2
    variance = 0.1**2 * flagged[y].var() / y.sum() + (0.9 / 4) ** 2 * flagged[~y].var() / (~y).sum()
    assert error_of(point.estimate("net_benefit")) == pytest.approx(variance**0.5, rel=0.1)
    assert error_of(point.estimate("net_benefit_treat_all")) == pytest.approx(0)


def test_the_censored_bootstrap_matches_one_of_the_rows():
    event, p, time = censored(3, 400)
    time = time.round(1)
    point = decision_of(analysis_of(event, p, time=time, bootstrap=500), 3).point
    benefits = []
    for rows in np.random.default_rng(0).integers(0, 400, (500, 400)):
        rows = rows[p[rows] >= 0.25]
        risk = obvious.aalen_johansen(event[rows], np.zeros(len(rows), bool), time[rows], 1)
        benefits.append((risk - (1 - risk) / 3) * len(rows) / 400)
    assert error_of(point.estimate("net_benefit")) == pytest.approx(np.std(benefits), rel=0.15)


@pytest.mark.parametrize("timed", [False, True])
def test_a_sampled_panel_is_not_too_sure_of_extreme_cut_offs_or_of_near_twins(timed):
    y, p = calibrated(4, 200_000, -5, 1.4)
    twin = expit(logit(p) + np.random.default_rng(0).normal(0, 0.002, len(p)))
    time = np.where(y, 0.5, 2) if timed else None
    analysis = analysis_of(y, p, twin, time=time, bootstrap=200)
    for ratio in (1.5, 4, 49):
        comparison = decision_of(analysis, ratio).comparison
        ours, theirs = ((each >= 1 / (1 + ratio)) * (y - ~y / ratio) for each in (p, twin))
        alone = comparison.difference(comparison.policies[0], comparison.no_one)
        assert error_of(alone) == pytest.approx(stats.sem(ours), rel=0.25)
        assert error_of(comparison.difference(*comparison.policies[:2])) > 0.75 * stats.sem(
            ours - theirs
        )


def test_scores_that_differ_only_beyond_single_precision_are_resampled_apart():
    y = np.arange(400) % 2 == 0
    near = np.where(np.arange(400) < 200, 0.5, 0.5 - 1e-12)
    close, far = (
        decision_of(analysis_of(y, scores, np.full(400, 0.7), bootstrap=100), 1).comparison
        for scores in (near, np.where(near < 0.5, 0.1, 0.5))
    )
    assert close.difference(*close.policies[:2]) == far.difference(*far.policies[:2])
