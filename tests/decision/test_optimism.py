"""The optimism of a fitted cut-off, against a known truth and an obvious version."""

import numpy as np
import pytest

import cutline
from cutline.core.decision.rules.optimism import SPLITS, halves_excess
from cutline.core.policy.counts import Confusion
from cutline.core.report.json_report import evaluation
from tests.evidence.samples import analysis_of, calibrated, censored, cohort_of, decision_of
from tests.simulation import rules as simulated
from tests.sites.hospitals import evaluated, hospitals


@pytest.mark.slow
def test_the_correction_removes_the_real_optimism_of_min_cost():
    real, error, correction = simulated.optimism("min-cost", 500, 250)
    assert correction == pytest.approx(real, abs=3 * error)


@pytest.mark.slow
def test_with_30_cases_the_interval_of_sensitivity_covers_only_once_it_is_shifted():
    found = simulated.coverage("min-cost", 300, 400, keys=["sensitivity"])
    plain, shifted = found["sensitivity"]
    assert plain < 0.91 < 0.93 < shifted < 0.97


def test_people_see_the_shifted_interval_and_the_json_has_both():
    decision = decision_of(analysis_of(*calibrated(3, 150), bootstrap=200), 4, "min-cost")
    point, shown = (
        evaluation(decision)["models"][0]["point"],
        decision.point.estimate("sensitivity"),
    )
    plain, corrected = point["sensitivity"], point["corrected"]["sensitivity"]
    assert (shown.value, shown.low, shown.high) == (
        plain["value"],
        corrected["low"],
        corrected["high"],
    )
    assert all(corrected[key] < plain[key] for key in plain)
    assert point["corrected"]["net_benefit"]["value"] == pytest.approx(
        point["net_benefit_corrected"]
    )
    against_no_one = decision.comparison.difference(*decision.comparison.policies[::2])
    assert against_no_one.low == pytest.approx(point["net_benefit"]["low"] - point["optimism"])


def test_nothing_is_shifted_where_the_cut_off_did_not_see_the_rows():
    first, second = calibrated(2, 200), calibrated(3, 200)
    split = analysis_of(*second, choosing=cohort_of(*first), bootstrap=50)
    for decision in (
        decision_of(split, 4, "min-cost"),
        decision_of(analysis_of(*first, bootstrap=50), 4),
    ):
        assert evaluation(decision)["models"][0]["point"]["corrected"] is None


def test_weighted_rows_have_the_optimism_of_repeated_ones():
    event, risks = calibrated(4, 200)
    times = np.random.default_rng(0).integers(1, 4, 200)
    weighted = analysis_of(event, risks, weight=times * 1.0, bootstrap=20)
    repeated = analysis_of(np.repeat(event, times), np.repeat(risks, times), bootstrap=20)
    one, other = (decision_of(each, 4, "min-cost") for each in (weighted, repeated))
    assert one.optimism(0, one.cutoff) == pytest.approx(other.optimism(0, other.cutoff))


@pytest.mark.slow
def test_censoring_leaves_more_optimism_than_the_same_people_followed_in_full():
    def mean_optimism(rate):
        samples = (censored(seed, 300, rate) for seed in range(12))
        analyses = (analysis_of(y, p, time=time, bootstrap=20) for y, p, time in samples)
        decisions = (decision_of(each, 3, "min-cost") for each in analyses)
        return np.mean([each.optimism(0, each.cutoff) for each in decisions])

    assert 0 < mean_optimism(1e-6) < mean_optimism(1.5)


@pytest.mark.slow
@pytest.mark.parametrize("people", range(8, 16))
def test_a_constant_and_a_perfect_candidate_leave_no_doubt_about_the_pick(people):
    event = np.arange(people) % 3 == 0
    scores = {"epoch_0": np.full(people, 0.5), "epoch_1": np.where(event, 0.95, 0.05)}
    study = cutline.from_arrays(event, scores, candidates="epoch_*")
    found = study.decide(cost_ratio=4, bootstrap=40).to_dict()["candidates"]
    assert (found["primary"], found["optimism"]) == ("epoch_1", pytest.approx(0, abs=1e-9))


@pytest.mark.parametrize(("maximises", "scale"), [(True, 0.63), (False, 0.5)])
def test_the_optimism_of_a_bound_falls_faster_with_size_than_a_maximum_s(maximises, scale):
    """Of 200 people, each half finds 6 more cases at its own cut-off than the other half does."""
    tp, fp = (np.repeat(x, SPLITS, axis=0) for x in ([[36, 30], [30, 36]], [[20, 24], [24, 20]]))
    own = np.repeat([0, 1], SPLITS)
    excess = halves_excess(Confusion(tp, fp, 50, 150), own, maximises=maximises)
    assert (excess.tp, excess.fp) == pytest.approx((scale * 6 / 200, scale * -4 / 200), rel=1e-3)


def test_the_optimism_of_cut_offs_by_group_is_that_of_each_group_in_proportion_to_its_size():
    frame = hospitals(1, 400).assign(ward=["small"] * 60 + ["large"] * 340)

    def optimism(rows, **by):
        found = evaluated(rows, rule="min-cost", cost_ratio=4, bootstrap=20, **by)
        return found["models"][0]["point"]["optimism"]

    small, large = optimism(frame[:60]), optimism(frame[60:])
    assert optimism(frame, by="ward") == pytest.approx(0.15 * small + 0.85 * large)
