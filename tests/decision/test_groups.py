"""What is said about a group rests on a test or an interval, and never on the seed."""

import numpy as np
import pytest
from scipy import stats

import cutline
from cutline.core.data.estimate import Estimate
from cutline.core.decision.comparing.groups import sensitivity_gaps
from cutline.core.evidence.measures.count_inference import fisher_p
from cutline.core.report.tables.forest import span
from cutline.core.report.tables.group_table import groups_table
from tests.evidence.samples import analysis_of, censored, decision_of


def table(**groups):
    """Rows from each group's tp, fn, fp and tn. Those who are flagged score 0.7."""
    people = np.ravel(list(groups.values()))
    return {
        "y_true": np.tile([1, 1, 0, 0], len(groups)).repeat(people),
        "y_score": np.tile([0.7, 0.1, 0.7, 0.1], len(groups)).repeat(people),
        "group": np.repeat(list(groups), 4).repeat(people),
    }


def decided(rows, cost_ratio=1, bootstrap=0, seed=0, **more):
    study = cutline.from_arrays(**rows, **more)
    return study.decide(cost_ratio=cost_ratio, threshold=0.5, bootstrap=bootstrap, seed=seed)


def warnings_of(decision):
    return {each["code"]: each["message"] for each in decision.to_dict()["warnings"]}


UNEQUAL = table(east=(48, 2, 20, 180), west=(33, 17, 20, 180))


@pytest.mark.parametrize(
    "cells",
    [(33, 17, 48, 2), (0, 5, 9, 0), (3, 0, 0, 4), (0, 0, 0, 0), (4900, 5100, 50_000, 50_000)],
)
def test_fishers_test_is_scipys(cells):
    expected = stats.fisher_exact(np.reshape(cells, (2, 2)), alternative="less").pvalue
    assert fisher_p(*cells) == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize(
    "more",
    [
        {},
        {"prevalence": 0.01},
        {"weight": np.full(500, 1.5)},
        {"time": 2.0 - 1.5 * UNEQUAL["y_true"], "horizon": 1},
    ],
)
def test_48_of_50_against_33_of_50_is_a_warning_and_a_red_flag(more):
    decision = decided(UNEQUAL, **more)
    assert "“west” it finds 66% of the cases, against 96%" in (warnings_of(decision)["group-gap"])
    flags = decision.record("Agreed.").to_dict()["exhibits"]["red_flags"]
    assert "“west”" in {each["code"]: each["message"] for each in flags}["hidden-subgroup"]


def test_a_large_group_that_lags_is_not_hidden_by_its_own_weight_in_the_total():
    rows = table(many=(700, 200, 0, 900), few=(99, 1, 0, 100))
    assert "“many” it finds 78%" in warnings_of(decided(rows))["group-gap"]


def test_whole_weights_count_as_people_and_other_weights_do_not():
    rows = table(east=(9, 1, 2, 18), west=(7, 3, 2, 18))
    assert "group-gap" in warnings_of(decided(rows, weight=np.full(60, 100)))
    assert "group-gap" not in warnings_of(decided(rows, weight=np.full(60, 100.5)))


def undersampled(**groups):
    """Each row that is not flagged stands for 9.5 people."""
    rows = table(**groups)
    return decided(rows, weight=np.where(rows["y_score"] > 0.5, 1, 9.5))


def test_three_rows_with_large_weights_make_no_gap():
    assert "group-gap" not in warnings_of(undersampled(east=(60, 0, 9, 30), west=(60, 3, 9, 30)))
    assert "group-gap" in warnings_of(undersampled(east=(60, 0, 9, 30), west=(60, 20, 9, 30)))


def test_no_miss_among_few_rows_with_large_weights_does_not_show_that_a_group_is_helped():
    # Two rows are spared. Had one been a case, the rule would be no better than flagging all.
    east, west = (
        undersampled(east=(60, 0, 20, 2), west=(60, 0, 20, 30))
        .to_dict()["models"][0]["groups"]
        .values()
    )
    assert (east["verdict"], west["verdict"]) == ("unclear", "helped")


def test_a_gap_must_be_clearer_the_more_groups_are_looked_at():
    usual, low = (45, 5, 5, 45), (37, 13, 5, 45)
    pair = table(rest=np.multiply(usual, 3), low=low)
    many = table(low=low, **dict.fromkeys("abcdefghijklmno", (9, 1, 1, 9)))
    assert ["group-gap" in warnings_of(decided(each)) for each in (pair, many)] == [True, False]


def test_equal_groups_that_are_censored_unequally_seldom_seem_to_differ():
    alarms = 0
    for seed in range(60):
        parts = censored(seed, 300, rate=0.05), censored(seed + 100, 300, rate=1.5)
        event, risks, time = map(np.concatenate, zip(*parts, strict=True))
        analysis = analysis_of(event, risks, time=time, group=np.arange(600) < 300)
        alarms += bool(sensitivity_gaps(decision_of(analysis, 3).subgroups))
    assert alarms <= 3


def test_without_a_bootstrap_a_loss_within_chance_is_no_harm_and_a_clear_one_has_an_interval():
    slight, clear = (decided(table(a=(40, 10, 5, 95), b=(20, 10, fp, 70))) for fp in (22, 60))
    assert ["group-harm" in warnings_of(each) for each in (slight, clear)] == [False, True]
    group = clear.to_dict()["models"][0]["groups"]["b"]
    assert (group["verdict"], group["gain"]["high"] < 0) == ("harmed", True)


@pytest.mark.parametrize("alarms", [33, 34, 35, 36])
def test_a_verdict_at_the_edge_is_the_same_for_every_seed(alarms):
    event, risks, group = table(a=(40, 10, 5, 95), b=(20, 10, alarms, 70)).values()
    analyses = (analysis_of(event, risks, group=group, bootstrap=50, seed=s) for s in range(6))
    assert len({decision_of(each, 1).groups[1].verdict for each in analyses}) == 1


@pytest.mark.parametrize("cells", [(0, 0, 60, 40), (10, 50, 0, 0)])
def test_nothing_is_said_against_a_group_with_only_one_outcome(cells):
    decision = decided(table(a=(40, 10, 5, 95), b=cells), bootstrap=100)
    assert "group-harm" not in warnings_of(decision)
    assert decision.to_dict()["models"][0]["groups"]["b"]["verdict"] == "too small"


def test_finding_no_case_among_few_flags_is_no_proof_of_harm_when_cases_are_rare():
    def verdict(flagged):
        rows = table(a=(0, 1, flagged, 5000))
        return decided(rows, cost_ratio=99).to_dict()["models"][0]["groups"]["a"]["verdict"]

    assert 0.99**250 > 0.025 > 0.99**500, "the chance of no case if 1 in 100 flags were one"
    assert (verdict(250), verdict(500)) == ("too small", "harmed")


@pytest.mark.parametrize("prevalence", [None, 0.1])
def test_with_many_people_the_gains_interval_is_that_of_dirichlet_draws(prevalence):
    event, risks, group = table(a=(800, 200, 600, 2400), b=(50, 50, 50, 50)).values()
    analysis = analysis_of(event, risks, group=group, prevalence=prevalence)
    gain = decision_of(analysis, 2).groups[0].gain
    drawn = np.random.default_rng(0).dirichlet((800, 200, 600, 2400), 40_000)
    drawn *= np.repeat(analysis.reported.estimator.weights, 2)
    expected = np.quantile((drawn[:, 0] - drawn[:, 2] / 2) / drawn.sum(axis=1), (0.025, 0.975))
    assert (gain.low, gain.high) == pytest.approx(expected, abs=0.0006)


def test_a_large_group_that_nobody_followed_to_the_horizon_is_not_called_small():
    event, risks, time = censored(0, 600)
    is_late = np.arange(600) % 2 == 0
    event, time = event & ~(is_late & (time > 0.5)), np.where(is_late, time.clip(max=0.5), time)
    group = np.where(is_late, "late", "early")
    decision = decision_of(analysis_of(event, risks, time=time, horizon=1, group=group), 4)
    (late,) = (row.cells for row in groups_table(decision).rows if row.cells[0].text == "late")
    assert (late[1].text, late[-1].text) == ("not estimable", "Follow-up too short")


def test_a_gap_must_stand_out_among_the_groups_of_all_the_columns():
    rows = table(east=(46, 4, 20, 180), west=(37, 13, 20, 180))
    assert 0.05 / 4 < stats.fisher_exact([[37, 13], [46, 4]], alternative="less").pvalue < 0.05 / 2
    assert "group-gap" in warnings_of(decided(rows))
    rows["group"] = {"side": rows["group"], "sex": np.tile(["F", "M"], 250)}
    assert "group-gap" not in warnings_of(decided(rows))


@pytest.mark.parametrize(("more_alarms", "is_harmed"), [(210, False), (240, True)])
def test_harm_in_two_groups_is_four_tests_since_either_simple_policy_can_show_it(
    more_alarms, is_harmed
):
    """Among 10,000 flagged, false alarms less cases found has a standard error of 100."""
    assert stats.norm.sf(more_alarms / 100) < 0.05 / 2
    assert (stats.norm.sf(more_alarms / 100) < 0.05 / 4) == is_harmed
    west = (5000 - more_alarms // 2, 1000, 5000 + more_alarms // 2, 20_000)
    found = warnings_of(decided(table(east=(48, 2, 20, 180), west=west)))
    assert ("group-harm" in found) == is_harmed


def test_a_large_group_with_no_cases_is_not_called_small():
    found = decided(table(east=(480, 20, 20, 180), west=(0, 0, 300, 300)))._decision
    (west,) = (row.cells for row in groups_table(found).rows if row.cells[0].text == "west")
    assert (west[-1].text, west[-1].note) == ("Cannot be judged", "no cases")


def test_a_forest_of_like_estimates_shows_their_intervals_but_not_the_widest():
    alike = [Estimate(1 + gap, 0.8 + gap, 1.2 + gap) for gap in (0, 0.001, 0.002)]
    low, high = span([*alike, Estimate(1, 0.7, 50)], 1)
    assert low == 0.7
    assert 1.202 <= high < 2
