"""What is said of a bound or a cut-off holds for the people whom it is said of."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.core.data.units import Units
from cutline.core.decision.choice import Criterion
from cutline.core.decision.comparing.ratio_sweep import sweep_of
from cutline.core.report.tables.criteria_table import criteria_table
from cutline.core.report.tables.cutoff_tables import rules_table
from cutline.core.report.tables.group_table import groups_table
from cutline.core.report.text import sentences
from cutline.core.report.warnings.checks import caveats
from tests.evidence.samples import analysis_of, calibrated, cohort_of, decision_of

EVENT, RISKS = calibrated(1, 900)
SURE = {"rule": "sure-sensitivity:0.9", "cost_ratio": 4, "bootstrap": 0}


def warnings_of(decision):
    return {each.code: f"{each.title}. {each.with_advice}" for each in caveats(decision)}


@pytest.fixture
def shifted():
    """The rows reported on score higher than those that the rules see."""
    return analysis_of(EVENT, np.sqrt(RISKS), choosing=cohort_of(EVENT, RISKS))


def test_a_capacity_that_is_exceeded_in_the_reported_rows_is_a_warning(shifted):
    decision = decision_of(shifted, 9, "max-flagged:0.2")
    share = np.mean(np.sqrt(RISKS) >= decision.cutoff.level)
    assert f"{share:.0%} are flagged" in warnings_of(decision)["bound-not-sure"]
    alone = decision_of(analysis_of(EVENT, RISKS), 9, "max-flagged:0.2")
    assert "bound-not-sure" not in warnings_of(alone)


def test_a_sure_cut_off_that_fails_in_the_reported_rows_is_not_offered(shifted):
    said = warnings_of(decision_of(shifted, 9, "min-specificity:0.9"))["bound-not-sure"]
    assert said.endswith("Find out how the two parts of the data differ.")


def picked():
    return cutline.from_arrays(EVENT, {"run_1": RISKS, "run_2": RISKS**2}, candidates="run_*")


def partly_verified():
    is_checked = (RISKS > 0.2) | (np.arange(900) % 4 == 0)
    return cutline.from_arrays(np.where(is_checked, EVENT, np.nan), RISKS)


def repeated():
    rows = pd.DataFrame({"patient_id": np.arange(900) // 3, "outcome": EVENT, "risk": RISKS})
    return cutline.read(rows)


@pytest.mark.parametrize("study", [picked, partly_verified, repeated])
def test_no_chance_is_claimed_for_rows_that_are_not_a_random_sample_of_people(study):
    result = study().decide(**SURE).to_dict()
    assert result["models"][0]["point"]["chance_met"] is None
    (said,) = [x["message"] for x in result["warnings"] if x["code"] == "bound-not-sure"]
    assert "no cut-off can be made sure" in said


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("rule", ["min-sensitivity:0.99", "min-specificity:0.9", "max-flagged:0.2"])
def test_typing_the_cut_off_shown_beside_a_bound_flags_the_same_people(rule, sign):
    units = Units("raw", lower_is_positive=sign < 0)
    for seed in range(5):
        event, risks = calibrated(seed, 3000)
        decision = decision_of(analysis_of(event, sign * risks, units=units), 4, rule)
        shown = float(sentences.cutoff_text(decision, decision.cutoff).replace("−", "-"))
        assert np.array_equal(risks >= sign * shown, risks >= decision.cutoff.level)


def test_flagging_everyone_is_certain_to_find_every_case():
    frame = pd.DataFrame({"outcome": EVENT, "marker": (100 * RISKS).round(1).astype(str)})
    frame.loc[RISKS < 0.15, "marker"] = "<15"
    study = cutline.read(frame, score="marker", scale="raw", at_limit=True)
    decision = study.decide(rule="sure-sensitivity:0.95", bootstrap=50)
    assert (decision.tn, decision.to_dict()["models"][0]["point"]["chance_met"]) == (0, 1)
    row = next(x for x in rules_table(decision._decision).rows if x.kind == "chosen")
    assert row.cells[1].note.startswith("everyone to ")


def test_a_calibrated_model_gets_no_advice_on_capacity_from_a_lucky_lowest_cost():
    for seed in range(25):
        event, risks = calibrated(seed, 300)
        decision = decision_of(analysis_of(event, risks), 4, "max-flagged:0.4")
        said = warnings_of(decision)
        if np.mean(risks >= 0.2) > 0.4 and "miscalibrated" not in said:
            assert "fills-capacity" not in said


def test_the_whole_sample_has_no_second_verdict_among_the_groups():
    rows = groups_table(decision_of(analysis_of(EVENT, RISKS, group=np.arange(900) % 2), 4)).rows
    assert [row.cells[-1].text for row in rows] == ["", "The model helps", "The model helps"]


def test_a_risk_that_is_not_the_score_is_not_called_the_score():
    analysis = analysis_of(EVENT, 1 - RISKS, units=Units(lower_is_positive=True))
    caption = sentences.observed_caption(decision_of(analysis, 9))
    assert caption.startswith("Of people given a risk of 10%,")


def test_a_fixed_cut_off_s_criteria_are_not_blamed_on_the_cost_ratio():
    criteria, analysis = (Criterion("sensitivity", 0.99),), analysis_of(EVENT, RISKS)
    fixed = decision_of(analysis, 4, "fixed", thresholds=(0.3,), criteria=criteria)
    assert criteria_table(fixed, sweep_of(fixed)).note == ""
    following = decision_of(analysis, 4, criteria=criteria)
    assert criteria_table(following, sweep_of(following)).note.startswith("All hold at")


def test_estimated_counts_are_called_estimates_and_a_negative_one_is_explained():
    risks, time = np.array([0.1, 0.1, 0.5, 0.5, 0.5, 0.5]), [2, 2, 0.2, 0.5, 0.9, 2]
    study = cutline.from_arrays([0, 0, 0, 1, 1, 0], risks, time=time, horizon=1)
    said = " ".join(str(study.decide(cost_ratio=4, bootstrap=0)).split())
    assert "Estimated in the file: 2.7 found, 1.3 false alarms, missed: not estimable" in said
    assert "an estimated count would be negative" in said


def test_a_yes_no_test_is_not_said_to_be_fixed_by_hand():
    decision = cutline.from_arrays(EVENT, (RISKS > 0.2) * 1).decide(cost_ratio=4, bootstrap=0)
    assert "(The test's own result)" in str(decision)
    assert "no cut-off to choose" in decision.record("x").to_dict()["justification"]


def test_tiny_weights_under_verification_leave_the_chances_defined():
    outcome = np.where((RISKS > 0.2) | (np.arange(900) % 2 == 0), EVENT, np.nan)
    study = cutline.from_arrays(outcome, RISKS, weight=[1e-7] * 900, correct_verification=True)
    policies = study.decide(cost_ratio=4, bootstrap=40).to_dict()["policies"]
    assert sum(each["chance_best"] for each in policies) == pytest.approx(1)
