"""Optimism where a rule has several numbers, against simulated truth."""

import numpy as np
import pandas as pd
import pytest

from cutline import CutlineError
from cutline.core.decision.results.simpler import gain_over, single_tests
from cutline.core.report.text import numbers
from tests.sites.hospitals import decided, evaluated, hospitals

THREE = {"action": ["home", "test", "treat"]}


def two_tests(size, seed):
    rng = np.random.default_rng(seed)
    outcome = (rng.random(size) < 0.25) * 1
    a, b = (rng.normal(size=size) + apart * outcome for apart in (1.5, 1.0))
    return pd.DataFrame({"outcome": outcome, "a": a, "b": b})


@pytest.mark.slow
@pytest.mark.parametrize("second", ["1.8", "?"])
def test_the_gain_over_the_test_that_has_a_found_number_is_unbiased(second):
    everyone, errors = two_tests(200_000, 999), []
    worth = np.where(everyone["outcome"], 1, -1 / 4)
    rule = {"action": ["home", "refer"], "otherwise": "home", "cost_ratio": 4, "bootstrap": 20}
    for seed in range(100):
        when = [f"refer: a >= ? OR b >= {second}"]
        decision = decided(two_tests(300, seed), {"score": "a"}, when=when, **rule)._decision
        a, b = (each.value for each in decision.found.pathway.numbers)
        truth = np.mean(worth * ((everyone["a"] < a) & (everyone["b"] >= b)))
        errors.append(gain_over(decision, single_tests(decision)[0]).value - truth)
    assert abs(np.mean(errors)) < 3 * np.std(errors) / 10


def test_the_optimism_of_each_fitted_cutoff_is_given_with_its_action():
    cuts = ["ratio:15", "ratio:1"]
    decision = decided(two_tests(400, 0), {"score": "a"}, cut=cuts, **THREE, bootstrap=20)
    said = " ".join(str(decision).split())
    assert said.count("Expect its net benefit") == 1
    for action, step in zip(["test", "treat"], decision.to_dict()["policy"]["steps"], strict=True):
        drop = numbers.rough_amount(1000 * step["optimism"])
        assert f"{drop} per 1,000 lower for “{action}”" in said


@pytest.mark.parametrize(
    ("cuts", "by", "advice"),
    [
        (["min-sensitivity:0.5", "min-specificity:0.5"], None, "no need for “test”"),
        (["min-specificity:0.95", "min-sensitivity:0.95"], None, "with the right action"),
        (["min-sensitivity:0.5", "min-specificity:0.5"], "sex", "In that group"),
    ],
)
def test_crossed_targets_are_only_said_to_need_one_cutoff_if_they_do(cuts, by, advice):
    with pytest.raises(CutlineError, match=advice):
        evaluated(hospitals(), cut=cuts, by=by, **THREE)


def test_a_second_test_s_harm_is_not_rounded_out_of_shape():
    decision = decided(hospitals(), cost_ratio=1, second_test="0.99,0.99,0.4", **THREE)
    said = " ".join(str(decision).split())
    assert "Giving it to 100 people is as bad as missing 40 cases" in said
