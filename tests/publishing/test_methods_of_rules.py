"""The methods paragraph says how each cut-off was really set."""

import pytest

import cutline
from tests.sites.hospitals import hospitals

STUDY = cutline.read(hospitals(2), outcome="outcome", score="risk")
TESTED = {"action": ["home", "test", "treat"], "cost_ratio": 9, "second_test": (0.9, 0.85, 0.01)}


def methods(**rule):
    return STUDY.decide(bootstrap=0, **rule).methods()


def test_only_the_risks_that_a_second_test_implies_are_called_derived():
    assert "two cut-offs (2.91% and 43.5%) were derived" in methods(**TESTED)
    said = methods(**TESTED, cut=["0.05", "min-ppv:0.6"])
    assert "two threshold probabilities (2.9% and 43%) were derived" in said
    assert "For “test”, the cut-off (5%) was specified by the investigators." in said
    assert "with a positive predictive value of at least 60%." in said


@pytest.mark.parametrize(
    "rule",
    [
        {},
        {"by": "age:60"},
        {
            "action": ["home", "treat"],
            "when": ["treat: risk >= ? AND age > 30"],
            "otherwise": "home",
        },
        TESTED,
    ],
)
def test_a_search_among_round_numbers_says_so(rule):
    said = methods(**{"cost_ratio": 4} | rule, rule="min-cost", round_to=0.05)
    assert "among the multiples of 0.05" in said


def test_the_four_costs_behind_a_ratio_are_given():
    assert "Costs were 100 EUR for a true positive, 100 EUR for a false positive, 1" in methods(
        costs=[100, 100, 1000, 0], unit="EUR"
    )
    assert "Costs were" not in methods(cost_ratio=9)


def test_a_cost_ratio_that_no_cut_off_would_use_is_refused():
    with pytest.raises(cutline.CutlineError, match="would have no effect"):
        methods(action=TESTED["action"], cut=["ratio:19", "ratio:2"], cost_ratio=3)
