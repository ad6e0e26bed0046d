"""A criterion or a trigger does not hold by a figure that the data contradict or never gave."""

import numpy as np
import pandas as pd
import pytest

import cutline


def followed():
    """Ten are not flagged, and one of them has the event. Most flagged people leave early."""
    people = [(0.1, 1, 0.5), *[(0.1, 0, 2)] * 9, *[(0.6, 0, 0.6)] * 12]
    people += [(0.6, 1, 0.8), *[(0.6, 0, 2)] * 7]
    return pd.DataFrame(people, columns=["risk", "event", "time"])


def recorded(rows, **details):
    study = cutline.read(rows, outcome="event", score="risk", time="time", horizon=1)
    return study.decide(threshold=0.3, bootstrap=0).record("Because.", **details)


def test_a_bound_that_the_misses_seen_break_is_not_met():
    bounds = [{"measure": "npv", "at_least": each} for each in (0.95, 0.85)]
    rows = followed()
    record = recorded(rows, criteria=bounds, triggers=bounds)
    for found in (
        record.to_dict()["evaluation"]["criteria"],
        record.review(rows).to_dict()["triggers"],
    ):
        assert found[0]["estimate"]["value"] > 0.95
        assert [each["status"] for each in found] == ["uncertain", "met"]
    assert "it fails on the misses actually seen" in str(record.review(rows))


def test_the_share_flagged_counts_those_with_no_time_of_follow_up():
    rows = followed()
    record = recorded(rows, triggers=[{"measure": "flagged", "at_most": 0.6}])
    rows.loc[10:20, "time"] = np.nan
    (found,) = record.review(rows).to_dict()["triggers"]
    assert (found["status"], found["estimate"]["value"]) == ("not met", pytest.approx(20 / 30))


def test_a_prevalence_that_was_typed_is_not_judged():
    study = cutline.read(followed(), outcome="event", score="risk")
    triggers = [{"measure": "prevalence", "at_most": 0.06}]
    record = study.decide(threshold=0.3, bootstrap=0).record("Because.", triggers=triggers)
    (found,) = record.review(followed(), prevalence=0.05).to_dict()["triggers"]
    assert found["status"] == "uncertain"
    study = cutline.read(followed(), outcome="event", score="risk", prevalence=0.05)
    stated = study.decide(threshold=0.3, bootstrap=0)
    (found,) = stated.record("Because.", criteria=triggers).to_dict()["evaluation"]["criteria"]
    assert found["status"] == "uncertain"
