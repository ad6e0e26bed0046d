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


def test_intervals_that_were_shifted_for_targets_by_group_are_said_to_be():
    said = STUDY.decide(rule="min-sensitivity:0.9", by="age:60", bootstrap=20).methods()
    assert "the overall intervals were shifted" in said


def test_a_capacity_says_that_it_kept_to_round_numbers_or_was_exceeded():
    limits = {"capacity": "5/day", "volume": "20/day"}
    rounded = STUDY.decide(cost_ratio=19, round_to=0.1, bootstrap=0, **limits)
    assert "among the multiples of 0.1." in rounded.methods()
    assert "the nearest round cut-off" in " ".join(str(rounded).split())
    assert "the rule exceeded the capacity" not in rounded.methods()
    assert "the rule exceeded the capacity" in methods(threshold=0.01, **limits)


def test_a_target_with_no_number_to_find_is_refused():
    rule = {"action": TESTED["action"], "otherwise": "test"}
    rule["when"] = ["treat: risk >= 0.5", "home: risk < ?"]
    with pytest.raises(cutline.CutlineError, match="between “test” and “treat”"):
        methods(**rule, cut=["min-sensitivity:0.95", "min-ppv:0.9"])
    assert "sensitivity of at least 95%" in methods(**rule, cut=["min-sensitivity:0.95", "fixed"])
    rule["when"] = ["treat: risk >= 0.5", "home: risk < 0.1"]
    assert "9 times" in methods(**rule, cut=["ratio:9", "fixed"])


def test_groups_that_change_no_cut_off_are_warned_of():
    def said(**rule):
        return str(STUDY.decide(cost_ratio=9, by="age:60", bootstrap=0, **rule))

    assert "Every group has the same cut-off" in said()
    assert "Every group has the same cut-off" not in said(rule="min-cost")
