"""What is kept when groups, rounding or the way the file is read changes."""

from dataclasses import replace

import numpy as np
import pytest

import cutline
from cutline.core.decision.choice import Choice
from cutline.core.decision.decision import decide
from cutline.core.decision.keep_choice import cleared, keep_choice
from cutline.core.decision.step import Step
from cutline.core.evidence.analysis import analyse
from cutline.core.interaction import shapes
from cutline.core.interaction.ways import with_starting_values
from cutline.core.policy.grouping import Grouping
from cutline.core.policy.preference import Preference
from tests.decision.clinic import LIMITED, THREE, decided, simulated_clinic
from tests.sites import hospitals

CLINIC = simulated_clinic()


@pytest.mark.slow
@pytest.mark.parametrize("rival", ["marker", "risk"])
@pytest.mark.parametrize("more", [{}, LIMITED])
def test_rounding_leaves_the_other_scores_alone(rival, more):
    asked = {"cost_ratio": 3, "rule": "min-cost"} | more
    plain, rounded = (decided(CLINIC, ["age", rival], **asked, round_to=x) for x in (None, 5))
    assert rounded.cutoff.threshold % 5 == 0 or np.isinf(rounded.cutoff.threshold)
    assert rounded.cutoffs[1].threshold == plain.cutoffs[1].threshold


def regrouped(decision, by):
    return decide(decision.analysis, shapes.with_groups(decision, by))


def typed(decision):
    return [[value for _, value in step.by_group] for step in decision.choice.steps]


@pytest.mark.slow
def test_typed_cutoffs_stay_with_their_bands():
    before = decided(CLINIC, "marker", **THREE, by="age:50,65", cut=["4.5,4.7,4.9", "6"])
    assert shapes.with_groups(before, before.choice.by) == before.choice
    moved = regrouped(before, Grouping("age", (50.0, 70.0)))
    assert (typed(moved), cleared(before, moved)) == ([[4.5, 4.7, 4.9], []], [])
    assert typed(regrouped(before.at_step(1), before.choice.by)) == [[4.5, 4.7, 4.9], [6, 6, 6]]
    fewer = regrouped(before, Grouping("age", (60.0,)))
    assert cleared(before, fewer) == ["2 cut-offs that were typed"]


@pytest.mark.slow
def test_a_target_by_group_stays_so_when_another_cutoff_is_split():
    before = decided(CLINIC, "marker", **THREE, by="sex", cut=["min-sensitivity:0.9", "6"])
    after = regrouped(before.at_step(1), replace(before.choice.by))
    assert after.steps[0][0].groups == before.steps[0][0].groups != ()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("data", "lost"),
    [
        ({"score_unit": "ng/L"}, []),
        ({"outcome": "died"}, ["a cut-off that was typed", "the prevalence"]),
    ],
)
def test_reading_the_file_in_another_way_keeps_what_it_can_and_names_the_rest(data, lost):
    rows = CLINIC.assign(died=CLINIC.outcome * (CLINIC.age > 50))
    before = decided(rows, "marker", {"prevalence": 0.05}, cost_ratio=9, threshold=5)
    cohort = cutline.read(rows, **({"outcome": "outcome", "score": "marker"} | data))._cohort
    choice = keep_choice(before, cohort)
    assert cleared(before, decide(analyse(cohort, choice.settings), choice)) == lost


@pytest.mark.slow
@pytest.mark.parametrize("stated", [(10, None, 5), (None, None, 4), (0.2, None, None)])
def test_starting_values_keep_the_cost_ratios_in_order(stated):
    steps = tuple(Step(each and Preference.of_ratio(each)) for each in stated)
    choice = with_starting_values(
        Choice(steps=steps, actions=tuple("abcd")), decided(CLINIC).analysis
    )
    first, second, third = (step.preference.ratio for step in choice.steps)
    assert first > second > third


@pytest.mark.parametrize("rule", ["min-cost", "youden", "min-sensitivity:0.9", "max-flagged:0.4"])
@pytest.mark.parametrize("lowest_outcome", [0, 1])
def test_a_logit_is_rounded_as_its_risk_is(rule, lowest_outcome):
    frame = hospitals.hospitals()
    frame.loc[0, ["risk", "outcome"]] = 0.0001, lowest_outcome
    frame["logit"] = np.log((frame["risk"] + 1e-5) / (1 - frame["risk"] - 1e-5))
    risk, logit = (
        hospitals.decided(frame, data, rule=rule, round_to=0.1, cost_ratio=4)
        for data in ({}, {"score": "logit", "scale": "logit"})
    )
    assert (logit.threshold, logit.tp, logit.fp) == (risk.threshold, risk.tp, risk.fp)


def test_of_tied_best_cutoffs_rounding_error_does_not_pick_the_range():
    ranges = set()
    for weight in (1, 1 + 1e-7, 1 - 1e-7, 1 + 3e-7, 1 - 3e-7):
        # Net benefit peaks twice, at the same height, with a deep dip between.
        outcome = np.repeat([0, 1, 0, 1], [200, 30, 30, 100])
        study = cutline.from_arrays(outcome, np.arange(360) / 360, weight=np.full(360, weight))
        ranges.add(tuple(study.decide(cost_ratio=1, bootstrap=0).to_dict()["equally_good"]))
    assert len(ranges) == 1
