"""A study and a review of the same rows agree on the alerts a day. All data are simulated."""

import numpy as np
import pandas as pd
import pytest

import cutline
from tests.people.test_monitoring import year
from tests.people.timelines import TIMED, dated, stays, warnings_in
from tests.records.making import recorded

ASKED = {"threshold": 0.3, "silence": "4h", "capacity": 2, "bootstrap": 0}
STAYS = dated(stays(people=300), lambda x: x, days=20)


def later(frame, days, whom):
    shift = pd.to_timedelta(days * whom, "D")
    return frame.assign(hour=frame["hour"] + shift, onset_hour=frame["onset_hour"] + shift)


def spread(frame):
    """Everyone starts in the same weeks, and is followed for months."""
    first = frame.groupby("patient")["hour"].transform("min")
    return frame.assign(**{x: first + (frame[x] - first) * 96 for x in ("hour", "onset_hour")})


@pytest.mark.parametrize(
    "frame", [STAYS, spread(STAYS), later(STAYS, 150, STAYS["sex"] == "F")], ids=range(3)
)
def test_a_review_of_the_study_s_rows_finds_its_alerts_a_day(frame):
    decision = cutline.read(frame, **TIMED).decide(**ASKED)
    review = decision.record("Agreed.").review(frame, every="month").to_dict()
    expected = decision.to_dict()["alerts"]["per_day"]
    assert review["monitoring"]["all"]["per_day"] == pytest.approx(expected)


def test_so_it_does_with_the_onsets_and_the_groups_in_a_second_file(tmp_path):
    people = STAYS[["patient", "sex", "onset_hour"]].drop_duplicates("patient")
    people.to_csv(second := tmp_path / "people.csv", index=False)
    STAYS.drop(columns=["sex", "onset_hour"]).to_csv(first := tmp_path / "scores.csv", index=False)
    asked = ASKED | {"threshold": None, "by": "sex", "cut": "F=0.2,M=0.3"}
    decision = cutline.read(first, join=second, **TIMED).decide(**asked)
    review = decision.record("Agreed.").review(first, join=second, every="month").to_dict()
    expected = decision.to_dict()["alerts"]["per_day"]
    assert review["monitoring"]["all"]["per_day"] == pytest.approx(expected)


def test_rows_without_a_date_still_add_to_the_load():
    record, new = (
        recorded(year(0), choice={"threshold": 0.2, "capacity": 9, "volume": 3600}),
        year(1),
    )
    half = new.assign(seen=new["seen"].where(new.index % 2 == 0))
    whole, found = (record.review(x, at="seen").to_dict()["monitoring"]["all"] for x in (new, half))
    assert found["per_day"] == pytest.approx(whole["per_day"], rel=0.1)


def test_one_long_stay_that_thins_out_the_average_is_warned_of():
    days = pd.Timestamp("2026-03-01") + pd.to_timedelta(np.arange(60), "D")
    long_stay = pd.DataFrame({"patient": "P999", "hour": days, "risk": 0.01})
    usual, thinned = (
        warnings_in(cutline.read(x, **TIMED).decide(**ASKED).to_dict())
        for x in (STAYS, pd.concat([STAYS, long_stay]))
    )
    assert ("thin-dates" in usual, "thin-dates" in thinned) == (False, True)


def test_months_without_outcomes_still_count_as_days():
    late = year(0).assign(outcome=lambda x: x["outcome"].where(x["seen"].dt.month < 9))
    whole, found = (
        cutline.read(x, at="seen").decide(threshold=0.2, capacity=9, bootstrap=0).to_dict()
        for x in (year(0), late)
    )
    assert found["capacity"]["per_day"] == pytest.approx(whole["capacity"]["per_day"], rel=0.05)
    assert "thin-dates" not in warnings_in(found)


def test_weights_fill_out_the_days_that_have_few_rows():
    frame = year(0).assign(w=lambda x: np.where(x["seen"].dt.quarter.isin([2, 3]), 1, 5))
    frame = frame[(frame["w"] == 1) | (frame.index % 5 == 0)]
    weighted, plain = (
        cutline.read(frame, at="seen", weight=x).decide(threshold=0.2, capacity=9).to_dict()
        for x in ("w", "")
    )
    assert "thin-dates" in warnings_in(plain).keys() - warnings_in(weighted).keys()


@pytest.mark.parametrize("is_corrected", [True, False])
def test_the_flags_on_each_day_are_counted_whoever_has_an_outcome(is_corrected):
    frame = year(0)
    is_checked = (frame["risk"] >= 0.2) | (frame.index % 4 == 0)
    partly = frame.assign(outcome=frame["outcome"].where(is_checked))
    study = cutline.read(partly, at="seen", correct_verification=is_corrected)
    found = study.decide(threshold=0.2, capacity=4, bootstrap=0).to_dict()["capacity"]
    assert found["days_exceeded"] == (frame.query("risk >= 0.2").groupby("seen").size() > 4).sum()


@pytest.mark.parametrize("month", [1, 12])
def test_days_with_no_score_and_no_outcome_add_nothing_to_the_others(month):
    frame = year(0).assign(age=lambda x: x.index % 100)
    is_scored = frame["seen"].dt.month != month
    frame.loc[~is_scored, ["risk", "outcome"]] = np.nan
    pathway = {"action": ["home", "refer"], "when": ["refer: age >= 85", "refer: risk >= 0.3"]}
    study = cutline.read(frame, score="risk", at="seen")
    found = study.decide(**pathway, otherwise="home", capacity=4, bootstrap=0).to_dict()["capacity"]
    daily = frame[is_scored].query("age >= 85 or risk >= 0.3").groupby("seen").size()
    assert found["days_exceeded"] == (daily > 4).sum()
