"""A review of the record's own rows finds no drift, or says what looks like it."""

import numpy as np
import pandas as pd
import pytest

from tests.records.making import recorded


def visits(longest):
    """People have six visits each, at random over so many days, within half a year."""
    rng = np.random.default_rng(0)
    person = np.repeat(np.arange(1500), 6)
    day = rng.integers(-longest, 180, 1500)[person] + rng.integers(0, longest, len(person))
    rows = pd.DataFrame({"id": person, "risk": rng.beta(1, 8, len(person)).round(3)})
    rows["outcome"] = (rng.random(1500) < 0.2)[person] * 1
    rows["seen"] = pd.Timestamp("2025-01-01") + pd.to_timedelta(day, "D")
    return rows[(day >= 0) & (day < 180)]


def codes(review):
    return [each["code"] for each in review.to_dict()["warnings"]]


@pytest.mark.parametrize(("longest", "are_long"), [(180, True), (3, False)])
def test_those_who_come_late_with_fewer_scores_are_no_drift(longest, are_long):
    rows, data = visits(longest), {"person": "id", "per_person": "max"}
    record = recorded(rows, data, {"cost_ratio": 4, "bootstrap": 50})
    review = record.review(rows, at="seen")
    assert review.to_dict()["drifted"] == []
    assert ("long-stays" in codes(review)) == are_long
    higher = rows.assign(risk=rows.risk**0.7)
    assert "flagged" in record.review(higher, at="seen").to_dict()["drifted"]


@pytest.mark.parametrize("data", [{"score": ["risk", "old"]}, {"comparator": "old"}])
@pytest.mark.parametrize("at", [None, "seen"])
def test_a_review_says_that_the_record_left_out_those_without_a_rival(data, at):
    rows = visits(3).drop(columns="id").assign(old=lambda x: (x.risk > 0.2) * 1.0)
    assert "record-of-fewer" not in codes(recorded(rows, data).review(rows, at=at))
    rows["old"] = rows.old.where(rows.risk > 0.05)
    assert codes(recorded(rows, data).review(rows, at=at)).count("record-of-fewer") == 1


def test_periods_are_not_said_to_be_checked_on_sensitivity_alone():
    rows = visits(3).drop(columns="id")
    said = " ".join(str(recorded(rows, {"prevalence": 0.05}).review(rows, at="seen")).split())
    assert "only sensitivity" not in said
    assert "figures are for a stated prevalence" in said


def test_first_scores_are_checked_by_period_however_long_people_stay():
    rows, data = visits(180), {"person": "id", "per_person": "first", "at": "seen"}
    record = recorded(rows, data, {"cost_ratio": 4, "bootstrap": 50})
    assert record.review(rows, at="seen").to_dict()["drifted"] == []
    broken = rows.assign(risk=rows.risk.mask(rows.seen >= "2025-06-01", rows.risk / 5))
    periods = record.review(broken, at="seen").to_dict()["monitoring"]["periods"]
    assert [each["flagged"]["outside"] for each in periods] == [False] * 5 + [True]
