"""What holds "in every group" when outcomes are missing, in some groups or for some flags."""

import numpy as np
import pandas as pd
import pytest

import cutline


def wards(seed):
    rng = np.random.default_rng(seed)
    risk = rng.beta(1.2, 6, 1500)
    outcome, ward = (rng.random(1500) < risk) * 1.0, rng.choice(list("ABC"), 1500)
    return pd.DataFrame({"risk": risk, "outcome": outcome, "ward": ward})


def decided(rows):
    study = cutline.read(rows, outcome="outcome", score="risk", group="ward")
    return study.decide(cost_ratio=4, bootstrap=0)


def reviewed(rows, **trigger):
    record = decided(wards(0)).record("Because.", triggers=[trigger | {"every_group": True}])
    (found,) = record.review(rows).to_dict()["triggers"]
    return found


def without(column, rows):
    return rows.assign(**{column: rows[column].where(rows.ward != "C")})


@pytest.mark.parametrize("column", ["outcome", "risk"])
def test_a_group_that_was_left_out_is_named_and_is_not_judged(column):
    bound = {"measure": "sensitivity", "at_least": 0.3}
    assert reviewed(wards(1), **bound)["status"] == "met"
    found = reviewed(rows := without(column, wards(1)), **bound)
    assert (found["status"], found["group"]) == ("uncertain", "C")
    record = decided(rows).record("Because.", criteria=[bound | {"every_group": True}])
    results = record.to_dict()["evaluation"]
    assert results["criteria"][0]["status"] == "uncertain"
    assert "No one could be counted where ward is “C”" in str(decided(rows))


def test_another_group_can_still_fire_the_trigger():
    rows = without("outcome", wards(1))
    assert reviewed(rows, measure="sensitivity", at_least=0.99)["status"] == "not met"


def test_the_share_flagged_in_a_group_counts_those_with_no_outcome():
    rows = wards(1)
    rows.loc[rows.ward == "C", "risk"] **= 0.8
    shares = (rows.risk >= 0.2).groupby(rows.ward).mean()
    rows["outcome"] = rows.outcome.where((rows.risk >= 0.2) | (rows.index % 5 == 0))
    for new in (rows, without("outcome", rows)):
        found = reviewed(new, measure="flagged", at_most=0.6)
        assert (found["status"], found["group"]) == ("met", "C")
        assert found["estimate"]["value"] == pytest.approx(shares["C"])
