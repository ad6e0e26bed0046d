"""A recalibrated cut-off is warned of where the straight line does not fit. Simulated data."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import cutline


def warning(score, seed=0, **rule):
    """Of a score that is this function of the true log odds."""
    rng = np.random.default_rng(seed)
    logits = rng.normal(-2.7, 1.5, 4000)
    rows = pd.DataFrame({"outcome": rng.random(4000) < expit(logits), "score": score(logits)})
    study = cutline.read(rows.assign(sex=rng.choice(["F", "M"], 4000)), score="score")
    decision = study.decide(**{"cost_ratio": 9, "rule": "recalibrated"} | rule, bootstrap=0)
    found = {each["code"]: each["message"] for each in decision.to_dict()["warnings"]}
    return found.get("poor-recalibration", "")


def skewed(logits):
    return np.exp(3 + 0.9 * (logits + 2.7))


@pytest.mark.parametrize("rule", [{}, {"cost_ratio": 19}, {"by": "sex"}, {"round_to": 5}])
def test_a_skewed_marker_is_warned_of(rule):
    assert "a more flexible curve" in warning(skewed, **rule)


def test_no_other_rule_is():
    assert not warning(skewed, rule="min-cost")


def test_a_score_that_is_linear_in_the_log_odds_seldom_is():
    assert sum(bool(warning(lambda x: 50 + 10 * x, seed)) for seed in range(20)) <= 1


def test_advice_that_runs_against_the_average_error_says_why():
    rng = np.random.default_rng(1)
    logits = rng.normal(-1.5, 1, 2500)
    outcome = rng.random(2500) < expit(logits)
    study = cutline.from_arrays(outcome, expit(2 * logits + 2.05))

    def said(ratio):
        return " ".join(str(study.decide(cost_ratio=ratio, bootstrap=0)).split())

    assert "overstates the true risk on average" in said(9)
    assert "run the other way. Recalibrating" in said(9)
    assert "run the other way" not in said(2)
