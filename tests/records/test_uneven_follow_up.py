"""Reviews in which the action that someone got decides whether their outcome is known."""

import numpy as np
import pandas as pd
import pytest

from tests.sites.hospitals import decided, hospitals, warnings_in

ROWS = hospitals(1, 2000)
CUTOFFS = [0.1, 0.4]


@pytest.fixture(scope="module")
def record():
    rule = {"action": ["reassure", "test", "treat"], "cut": CUTOFFS, "bootstrap": 200}
    return decided(ROWS, **rule).record("Agreed.")


def followed(shares, frame=ROWS, seed=0):
    chances = np.take(shares, np.digitize(frame["risk"], CUTOFFS))
    is_known = np.random.default_rng(seed).random(len(frame)) < chances
    return frame.assign(outcome=frame["outcome"].where(is_known))


def dated(frame):
    return frame.assign(seen=pd.Timestamp("2026-01-01") + pd.to_timedelta(frame.index % 364, "D"))


def ppv(result):
    return result["measures"]["ppv"]["now"]


@pytest.mark.slow
def test_ppv_is_weighted_by_action_and_its_interval_holds_the_truth(record):
    rng, held = np.random.default_rng(0), 0
    truth = ROWS.query("risk >= 0.1")["risk"].mean()
    for seed in range(40):
        frame = ROWS.assign(outcome=(rng.random(len(ROWS)) < ROWS["risk"]) * 1)
        found = ppv(record.review(followed([0.4, 0.3, 1], frame, seed)).to_dict())
        held += found["low"] <= truth <= found["high"]
    assert held >= 35


def test_uneven_follow_up_above_the_first_cutoff_is_not_taken_for_drift(record):
    result = record.review(followed([0.45, 0.2, 1])).to_dict()
    assert result["drifted"] == []
    assert "0% for “treat”, and PPV is weighted" in warnings_in(result)["verification-bias"]


@pytest.mark.parametrize("shares", [[0, 0, 1], [1, 0, 1]])
def test_an_action_with_no_outcomes_leaves_no_ppv_and_is_not_said_to_be_empty(record, shares):
    result = record.review(followed(shares)).to_dict()
    assert ppv(result)["value"] is None
    assert "empty-action" not in warnings_in(result)


def test_the_actions_shares_and_the_data_s_warnings_need_no_outcomes_of_the_reassured(record):
    risen = ROWS.assign(risk=ROWS["risk"].mask(ROWS["risk"].between(0.25, 0.4), 0.5))
    risen = followed([0, 1, 1], risen).assign(risk=risen["risk"].mask(risen.index < 100))
    result = record.review(risen).to_dict()
    assert "action_shares" in result["drifted"]
    share = (risen["risk"].dropna() >= 0.4).mean()
    assert result["actions"][2]["share"]["now"]["value"] == pytest.approx(share)
    assert "missing-values" in warnings_in(result)


@pytest.mark.parametrize("cutoff", [0.3, 0.03])
def test_periods_withhold_what_needs_outcomes_on_both_sides(cutoff):
    record = decided(ROWS, threshold=cutoff, bootstrap=200).record("Agreed.")
    frame = dated(ROWS).assign(outcome=ROWS["outcome"].where(ROWS["risk"] >= cutoff))
    found = record.review(frame, at="seen", every="quarter").to_dict()["monitoring"]
    for period in (*found["periods"], found["all"]):
        assert period["sensitivity"]["value"] is period["prevalence"]["value"] is None
        assert period["flagged"]["value"] > 0


def test_apply_warns_of_results_that_may_be_exactly_at_the_cutoff():
    data = {"score": "age", "lower_is_positive": True}
    record = decided(ROWS, data, threshold=60).record("Agreed.")
    with pytest.warns(UserWarning, match="written ≥60 were counted as over 60"):
        record.apply(pd.DataFrame({"age": ["45", "≥60", "59"]}))


def test_a_file_of_only_the_flagged_has_no_sensitivity_by_period():
    record = decided(ROWS, threshold=0.3, bootstrap=200).record("Agreed.")
    result = record.review(dated(ROWS.query("risk >= 0.3")), at="seen").to_dict()
    assert {each["sensitivity"]["value"] for each in result["monitoring"]["periods"]} == {None}
    assert "sensitivity" not in result["drifted"]
    assert "outcomes-awaited" not in warnings_in(result)


def test_a_week_whose_only_flagged_person_lacks_an_outcome_is_still_judged():
    record = decided(ROWS, threshold=0.7, bootstrap=200).record("Agreed.")
    frame = dated(ROWS)
    is_flagged = frame["risk"] >= 0.7
    is_alone = is_flagged.groupby(frame["seen"].dt.to_period("W")).transform("sum") == 1
    frame.loc[frame.index[is_flagged & is_alone][0], "outcome"] = np.nan
    result = record.review(frame, at="seen", every="week").to_dict()
    assert "outcomes-awaited" not in warnings_in(result)


def test_the_flagged_alone_do_not_show_that_a_score_runs_the_wrong_way():
    record = decided(ROWS, threshold=0.5).record("Agreed.")
    outcome = (ROWS["risk"] < 0.6).astype(float).where(ROWS["risk"] >= 0.5)
    result = record.review(ROWS.assign(outcome=outcome)).to_dict()
    assert "reversed-score" not in warnings_in(result)
