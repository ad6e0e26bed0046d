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
    seen = pd.Timestamp("2026-01-01") + pd.to_timedelta(ROWS.index % 365, "D")
    frame = ROWS.assign(seen=seen, outcome=ROWS["outcome"].where(ROWS["risk"] >= cutoff))
    found = record.review(frame, at="seen", every="quarter").to_dict()["monitoring"]
    for period in (*found["periods"], found["all"]):
        assert period["sensitivity"]["value"] is period["prevalence"]["value"] is None
        assert period["flagged"]["value"] > 0


def test_apply_warns_of_results_that_may_be_exactly_at_the_cutoff():
    data = {"score": "age", "lower_is_positive": True}
    record = decided(ROWS, data, threshold=60).record("Agreed.")
    with pytest.warns(UserWarning, match="written ≥60 were counted as over 60"):
        record.apply(pd.DataFrame({"age": ["45", "≥60", "59"]}))
