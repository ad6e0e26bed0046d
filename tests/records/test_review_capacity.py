"""A review keeps to the record's capacity in what it sets the rule against."""

import pandas as pd
import pytest

import cutline
from cutline.core.examples import EXAMPLES


@pytest.mark.parametrize(("capacity", "is_harmful"), [("5/day", False), ("50/day", True)])
def test_acting_on_everyone_is_no_rival_if_it_is_beyond_the_capacity(capacity, is_harmful):
    rows = pd.read_csv(next(x.path for x in EXAMPLES if x.path.stem == "heart_four_hospitals"))
    study = cutline.read(rows, outcome="disease", score="risk_exercise", site="hospital")
    decision = study.decide(threshold=0.6, cost_ratio=4, volume="10/day", capacity=capacity)
    for results in (decision.to_dict(), decision.record("Because.").review(rows).to_dict()):
        assert ("site-harm" in [each["code"] for each in results["warnings"]]) == is_harmful
