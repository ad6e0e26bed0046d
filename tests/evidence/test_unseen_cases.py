"""No case seen below a cut-off, or between two, is not taken for certainty that there is none."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.core.decision.comparing.comparison import Comparison
from cutline.core.decision.comparing.practice import current_practice

RISK = np.linspace(0.005, 0.4, 400).round(4)
PEOPLE = pd.DataFrame(
    {"id": range(400), "risk": RISK, "outcome": (RISK > 0.06) & (np.arange(400) % 4 == 0)}
)


def decided(frame, data, **choice):
    study = cutline.read(frame, outcome="outcome", score="risk", **data)
    return study.decide(cost_ratio=35, threshold=0.03, **choice)._decision


def against_today(frame, **data):
    decision = decided(frame, data, current="0.05")
    pair = Comparison([decision.point, current_practice(decision).point], [0, 0])
    return pair.difference(*pair.policies[:2])


@pytest.mark.parametrize("copies", [2, 10])
def test_copies_of_the_rows_make_no_verdict_surer(copies):
    once, again = decided(PEOPLE, {}), decided(pd.concat([PEOPLE] * copies), {"person": "id"})
    first, second = (
        x.comparison.difference(x.comparison.policies[0], x.comparison.everyone)
        for x in (once, again)
    )
    assert first.low < 0
    assert second.low == pytest.approx(first.low, rel=0.2)
    assert again.comparison.chances == pytest.approx(once.comparison.chances, abs=0.05)


def test_two_cutoffs_with_no_case_between_them_may_differ_by_some():
    plain = against_today(PEOPLE)
    repeated = against_today(pd.concat([PEOPLE, PEOPLE[-1:]]), person="id")
    times = np.where(PEOPLE["outcome"] | (PEOPLE["id"] % 9 == 1), 1 + PEOPLE["id"] / 200, 9)
    censored = against_today(PEOPLE.assign(years=times), time="years", horizon=5)
    assert plain.value < 0 < plain.high
    assert repeated.high == pytest.approx(plain.high, rel=0.3)
    assert censored.high >= plain.high
