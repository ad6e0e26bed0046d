"""Censored follow-up."""

import math

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from cutline.core.decision.rules.catalogue import RULES
from cutline.core.errors import CutlineError
from cutline.core.evidence.measures.point_measures import POINT_MEASURES
from tests.evidence import obvious
from tests.evidence.samples import RandomRows, analysis_of, censored, decision_of, values_of


@pytest.mark.parametrize("seed", range(12))
def test_both_estimators_agree_with_obvious_versions_under_ties_weights_and_competing_events(seed):
    rng = np.random.default_rng(seed)
    event, p, time = censored(seed, 90)
    p, time = p.round(2).clip(0.01, 0.99), time.round(1 if seed % 2 else 6)
    competing = ~event & (rng.random(90) < 0.3 * (seed % 3))
    times = rng.integers(1, 4, 90)
    analysis = analysis_of(event, p, time=time, competing=competing, weight=times * 1.0)
    event, p, time, competing = (np.repeat(x, times) for x in (event, p, time, competing))

    for cutoff in (0, 0.1, 0.25):
        rows = p >= cutoff
        risk = obvious.aalen_johansen(event[rows], competing[rows], time[rows], 1)
        assert analysis.primary.at(cutoff).tp == pytest.approx(risk * rows.sum())
    weights, case = obvious.censoring_weights(event, competing, time, 1), event & (time <= 1)
    values = values_of(analysis)
    assert values["auroc"] == pytest.approx(metrics.roc_auc_score(case, p, sample_weight=weights))
    assert values["brier"] == pytest.approx(np.mean(weights * (case - p) ** 2))
    assert values["oe_ratio"] == pytest.approx(analysis.reported.prevalence / p.mean())


def test_without_competing_events_the_risk_is_one_minus_kaplan_meier():
    event, p, time = censored(1, 300)
    time = time.round(1)
    curve = stats.ecdf(stats.CensoredData.right_censored(time, ~event))
    assert analysis_of(event, p, time=time).reported.prevalence == pytest.approx(
        curve.cdf.evaluate(1.0)
    )


@pytest.mark.parametrize("seed", range(12))
def test_with_no_censoring_the_results_equal_the_binary_ones(seed):
    sample = RandomRows.of(seed, 30, 90)
    rng = np.random.default_rng(seed)
    # Some end exactly on the horizon, with the event or without; some have it afterwards.
    time = rng.integers(1, 8, len(sample.event)) / 7 + (1 - 1 / 7) * ~sample.event
    time = np.where(sample.event, time, np.maximum(time, 1))
    later = (time > 1) & (rng.random(len(time)) < 0.5)
    timed = analysis_of(sample.event | later, sample.risks, weight=sample.weight, time=time)
    binary = sample.analysis()
    assert values_of(timed) == pytest.approx(values_of(binary), nan_ok=True)
    choices = [(3, key) for key, each in RULES.items() if each.basis == "cost-blind"]
    for ratio, rule in [*choices, (3, "min-cost"), (3, "min-sensitivity:1"), (0.5, "risk")]:
        ours, theirs = (decision_of(each, ratio, rule).point for each in (timed, binary))
        assert ours.policy == theirs.policy
        for measure in POINT_MEASURES:
            assert ours.value(measure.key) == pytest.approx(theirs.value(measure.key), nan_ok=True)


def test_a_cut_off_beyond_which_follow_up_runs_out_is_not_estimable():
    analysis = analysis_of([0, 1, 0, 1, 0], [0.1, 0.2, 0.3, 0.8, 0.9], time=[2, 0.5, 2, 0.2, 0.4])
    assert decision_of(analysis, 3).point.is_estimable
    assert math.isnan(decision_of(analysis, 1).point.value("net_benefit"))


def test_the_share_flagged_is_known_where_the_counts_are_not():
    analysis = analysis_of([0, 1, 0, 1, 0], [0.1, 0.2, 0.3, 0.8, 0.9], time=[2, 0.5, 2, 0.2, 0.4])
    point = decision_of(analysis, 1).point
    assert not point.is_estimable
    assert point.estimate("flagged").value == 2 / 5


def test_one_last_case_does_not_make_a_risk_of_100_percent_estimable():
    analysis = analysis_of([0, 0, 0, 1], [0.1, 0.7, 0.8, 0.9], time=[2, 0.1, 0.2, 0.5])
    assert not decision_of(analysis, 1).point.is_estimable


def test_a_group_whose_follow_up_runs_out_keeps_its_size_and_gets_no_measures():
    event, p, time = censored(2, 300)
    analysis = analysis_of(event, p, time=time, group=time < 0.6, bootstrap=20)
    early = decision_of(analysis, 3).groups[1]
    assert early.point.sample.size == np.sum(time < 0.6)
    assert early.verdict == "too small"
    assert all(math.isnan(each.value) for each in early.point.sample.fits[0].measures.values())


def test_combinations_with_no_sound_method_are_refused_by_name():
    event, p, time = censored(3, 50)
    with pytest.raises(CutlineError, match="prevalence cannot be combined with censored"):
        analysis_of(event, p, time=time, prevalence=0.1)
    with pytest.raises(CutlineError, match="Nobody is known to be free"):
        analysis_of([1, 0, 1], [0.5, 0.2, 0.7], time=[0.2, 0.5, 1])


def test_a_large_cohort_is_exact_at_the_chosen_point_and_close_on_its_grid():
    event, p, time = censored(4, 30_000)
    time = time.round(2)
    model = analysis_of(event, p, time=time).primary
    cutoffs = np.array([0.03, 0.1, 0.2, 0.4, 0.7])
    exact = [model.at(cutoff).tp for cutoff in cutoffs]
    rows = p >= 0.2
    risk = obvious.aalen_johansen(event[rows], np.zeros(rows.sum(), bool), time[rows], 1)
    assert exact[2] == pytest.approx(risk * rows.sum())
    assert model.at(cutoffs).tp == pytest.approx(exact, abs=0.001 * len(p))


def test_intervals_are_as_wide_as_the_censoring_makes_them():
    def ppv(seed, bootstrap):
        event, risks, time = censored(seed, 600, rate=2.5)
        analysis = analysis_of(event, risks, time=time, bootstrap=bootstrap)
        return decision_of(analysis, 4).point.estimate("ppv")

    true_width = 2 * 1.96 * np.std([ppv(seed, 0).value for seed in range(60)])
    widths = [each.high - each.low for each in (ppv(seed, 200) for seed in range(4))]
    assert np.mean(widths) == pytest.approx(true_width, rel=0.25)
