"""Which policy wins: here, in each group, and at every cost ratio."""

import math
from itertools import pairwise

import numpy as np
import pytest

from cutline.core.data.cohort import Score
from cutline.core.data.units import Units
from cutline.core.decision.choice import Criterion, StatedTest
from cutline.core.decision.comparing.practice import current_competitor
from cutline.core.decision.comparing.ratio_sweep import sweep_of
from tests.evidence import obvious
from tests.evidence.samples import analysis_of, calibrated, decision_of


@pytest.fixture(scope="module")
def analysis():
    y, p = calibrated(1, 600)
    return analysis_of(y, p, bootstrap=2000)


def test_chances_and_the_value_of_information_match_plain_dirichlet_draws(analysis):
    comparison = decision_of(analysis, 0.25).comparison
    cells = np.array(obvious.cells(*calibrated(1, 600), 0.8))
    tp, fp, fn, tn = np.random.default_rng(0).dirichlet(cells + 0.5, 50_000).T
    benefits = np.array([tp - fp * 4, tp + fn - (fp + tn) * 4, 0 * tp])
    chances = np.bincount(benefits.argmax(axis=0), minlength=3) / 50_000
    assert 0.1 < chances[0] < 0.9
    assert comparison.chances == pytest.approx(chances, abs=0.03)
    assert comparison.evpi == pytest.approx(
        benefits.max(0).mean() - benefits.mean(1).max(), rel=0.15
    )
    assert comparison.rival is not None


def test_the_optimism_of_min_cost_matches_splitting_the_rows_in_half(analysis):
    expected = obvious.half_split_optimism(*calibrated(1, 600), 4, 4)
    decision = decision_of(analysis, 4, "min-cost")
    assert decision.comparison.policies[0].optimism == pytest.approx(expected, rel=0.15)
    low, high = decision.stability(0, decision.cutoff)
    assert low < decision.cutoff.threshold < high


def test_a_cut_off_fixed_in_advance_has_no_optimism_and_without_a_bootstrap_none_is_guessed():
    analysis = analysis_of(*calibrated(1, 200))
    fixed, fitted = decision_of(analysis, 4), decision_of(analysis, 4, "min-cost")
    assert fixed.optimism(0, fixed.cutoff) == 0
    assert math.isnan(fitted.optimism(0, fitted.cutoff))
    assert fitted.comparison.chances is None


def test_identical_models_share_their_chance_and_picking_among_equals_is_optimistic():
    y, p = calibrated(2, 800)
    comparison = decision_of(analysis_of(y, p, p, bootstrap=400), 3).comparison
    assert comparison.chances[:2] == pytest.approx((0.5, 0.5), abs=0.06)
    assert comparison.difference(*comparison.policies[:2]).value == 0
    assert comparison.best_model.optimism > 0


def test_a_model_that_flags_everyone_does_not_compete_with_that_policy(analysis):
    comparison = decision_of(analysis, 10_000).comparison
    assert comparison.best is comparison.everyone
    assert comparison.chances == (0, 1, 0)


def test_comparators_compete_and_only_models_bear_the_harm():
    y, p = calibrated(3, 400)
    reader = Score("reader", (p > 0.3) * 1.0, Units("raw"))
    analysis = analysis_of(y, p, comparators=(reader,), bootstrap=50)
    decision = decision_of(analysis, 4, harm=0.02, comparators=(StatedTest("scan", 0.9, 0.95),))
    worth = np.where(y, 1, -1 / 4)
    assert {each.name: each.net_benefit for each in decision.comparison.policies} == pytest.approx(
        {
            "a": np.mean(worth * (p >= 0.2)) - 0.02,
            "reader": np.mean(worth * (p > 0.3)),
            "scan": np.mean(worth * np.where(y, 0.9, 0.05)),
            "everyone": worth.mean(),
            "no one": 0,
        }
    )
    assert (decision.comparison.best.name, current_competitor(decision).name) == ("scan", "reader")


def test_each_group_gets_the_verdict_that_its_data_bear():
    y, p = calibrated(4, 1510)
    group = np.repeat(["helped", "harmed", "no difference", "too small"], [500, 500, 500, 10])
    p = np.select([group == "harmed", group == "no difference"], [0.04 / p.clip(0.04), 0.9], p)
    y[group == "no difference"] |= np.arange(500) < 100
    decision = decision_of(analysis_of(y, p, group=group, bootstrap=200), 4)
    assert [each.verdict for each in decision.groups] == [each.name for each in decision.groups]


def test_the_outlook_runs_from_no_one_through_the_model_to_everyone_without_gaps(analysis):
    ranges = sweep_of(decision_of(analysis, 4)).ranges
    assert (ranges[0].low, ranges[-1].high) == pytest.approx((0.01, 1000))
    assert all(one.high == other.low for one, other in pairwise(ranges))
    clear = [each.leaders[0].kind for each in ranges if len(each.leaders) == 1]
    assert clear == ["no one", "model", "everyone"]
    assert len(ranges) == 5, "with a stretch that is too close to call on either side"


def test_the_outlook_gives_the_cost_ratios_at_which_every_criterion_holds():
    analysis = analysis_of(*calibrated(1, 600))
    criteria = Criterion("sensitivity", at_least=0.7), Criterion("flagged", at_most=0.7)
    ((low, high),) = sweep_of(decision_of(analysis, 4, criteria=criteria)).acceptable

    def holds(ratio):
        findings = decision_of(analysis, ratio, criteria=criteria).findings
        return all(each.status == "met" for each in findings)

    assert [holds(x) for x in (low / 1.15, low, high, high * 1.15)] == [False, True, True, False]


def test_acting_on_everyone_has_one_interval_however_many_models_compete():
    y, p = calibrated(1, 600)
    decision = decision_of(analysis_of(y, p, p**2, bootstrap=500), 4)
    shown = decision.comparison.net_benefit(decision.comparison.everyone)
    assert shown.has_interval
    assert shown == decision.point.estimate("net_benefit_treat_all")


def test_the_harm_of_testing_moves_the_paired_interval_as_far_as_the_estimate(analysis):
    def gain_over_everyone(harm):
        comparison = decision_of(analysis, 4, harm=harm).comparison
        return np.array(
            [*vars(comparison.difference(comparison.policies[0], comparison.everyone)).values()]
        )

    assert gain_over_everyone(0.01) == pytest.approx(gain_over_everyone(0) - 0.01)


def test_a_group_that_gains_by_no_more_than_chance_is_not_called_helped():
    cells = [16, 10, 14, 30]
    event, risks = np.repeat([1, 1, 0, 0], cells), np.repeat([0.7, 0.3, 0.7, 0.3], cells)
    (group,) = decision_of(analysis_of(event, risks, group=[0] * 70, bootstrap=500), 1).groups
    assert group.gain.low < 0 < group.gain.value
    assert group.verdict == "unclear"
