"""A study held as float32 has the same people flagged, however its numbers are stored later."""

import sqlite3

import numpy as np
import pandas as pd
import pytest

from tests.records.making import recorded

RANDOM = np.random.default_rng(5)
TENTHS = RANDOM.integers(1, 10, (2, 300)) / 10
STUDY = pd.DataFrame(
    {
        "outcome": (RANDOM.random(300) < TENTHS[0]).astype(int),
        "risk": TENTHS[0].astype(np.float32),
        "marker": TENTHS[1].astype(np.float32),
        "smooth": RANDOM.random(300).astype(np.float32),
        "share": RANDOM.uniform(0.5, 2, 300).astype(np.float32),
    }
)
WIDENED = STUDY.astype(dict.fromkeys(STUDY.columns[1:], float))
STORED = {
    "as doubles": WIDENED,
    "to ten decimals": WIDENED.round(10),
    "as text": STUDY.astype(str),
}


def pathway(condition):
    return {"action": ["home", "treat"], "when": f"treat: {condition}", "otherwise": "home"}


@pytest.mark.slow
@pytest.mark.parametrize(
    "choice",
    [
        pathway("risk >= 0.7 OR marker > 0.3"),
        pathway("marker >= 0.9 OR marker <= 0.1"),
        pathway("marker = 0.7"),
        {"by": "marker:0.7", "cut": [[0.7, 0.3]]},
    ],
)
def test_a_rule_s_columns(choice):
    record = recorded(STUDY, choice=choice)
    for stored in STORED.values():
        assert list(record.apply(stored)) == list(record.apply(STUDY))
        assert record.verify(stored) == []
        flagged = record.review(stored).to_dict()["measures"]["flagged"]
        assert flagged["now"]["value"] == flagged["recorded"]["value"]


def test_a_value_known_by_its_limit_stays_below_it():
    record = recorded(STUDY, choice=pathway("marker >= 0.7"))
    assert list(record.apply({"marker": ["<0.7", "0.699999988"]})) == ["home", "treat"]


@pytest.mark.parametrize("sign", ["<", "<=", ">=", ">"])
def test_the_sql_of_a_pathway(sign):
    for tenths in (0.1, 0.3, 0.6, 0.7, 0.8, 0.9):
        record = recorded(STUDY, choice=pathway(f"marker {sign} {tenths}"))
        database = sqlite3.connect(":memory:")
        WIDENED.round(10).to_sql("study", database)
        found = database.execute(f"SELECT {record.to_sql('sqlite')} FROM study")
        assert [action for (action,) in found] == list(record.apply(STUDY))
        database.close()


@pytest.mark.parametrize("stored", STORED)
@pytest.mark.parametrize("data", [{"weight": "share"}, {"score": ["risk", "marker", "smooth"]}])
def test_scores_and_weights_verify(stored, data):
    assert recorded(STUDY, data, {"threshold": 0.7, "cost_ratio": 4}).verify(STORED[stored]) == []


def test_a_weight_that_was_changed_does_not_verify():
    record = recorded(STUDY, {"weight": "share"})
    assert record.verify(WIDENED.assign(share=WIDENED["share"] * 1.00001))
