"""Today's practice gives the actions that it gave, whatever those of the new rule are."""

import numpy as np
import pytest

from cutline.core.decision.comparing.practice import current_practice
from cutline.core.decision.decision import decide
from cutline.core.interaction import shapes
from cutline.core.report.policies.alternatives import today_option
from tests.decision.test_larger_rules import ILL, ROWS, decided

LEVELS = ["discharge", "observe", "admit", "operate"]


def cases_above_each_step(decision):
    return [round(each.tp / each.n * len(ROWS)) for each in today_option(decision).shares.steps]


def cases_from(*cutoffs):
    return [int((ILL & (ROWS.troponin >= each)).sum()) for each in cutoffs]


@pytest.mark.parametrize(
    ("today", "cuts", "ours", "expected", "label"),
    [
        (LEVELS[1:3], [50], LEVELS[:2], [-np.inf], "Admit at 50 (counting “admit” as “observe”)"),
        (LEVELS[:2], [10], LEVELS[1:3], [np.inf], "Observe at 10"),
        (LEVELS[1:], [10, 50], LEVELS[:3], [-np.inf, 10], "(counting “operate” as “admit”)"),
        (["home", "admit"], [50], LEVELS[:3], [50, 50], "Admit at 50"),
        (LEVELS[:3], [10, 50], ["discharge", "admit"], [10], "(counting “observe” as “admit”)"),
        (LEVELS[:3], [10, 50], ["send home", "admit"], [10], "(counting “observe” as “admit”)"),
    ],
)
def test_a_record_s_actions_are_matched_by_name(tmp_path, today, cuts, ours, expected, label):
    decided(action=today, cut=cuts).record("Agreed.").save(path := tmp_path / "today.json")
    decision = decided(action=ours, cut=[14, 30][: len(ours) - 1], current=path)
    assert cases_above_each_step(decision._decision) == cases_from(*expected)
    for step, cases in zip(decision._decision.each_step, cases_from(*expected), strict=True):
        assert current_practice(step).shares.sensitivity == pytest.approx(cases / ILL.sum())
    assert label in " ".join(str(decision.record("Agreed.").to_dict()["exhibits"]).split())


@pytest.mark.parametrize(("current", "cutoff"), [("50", 50), ("everyone", -np.inf)])
@pytest.mark.parametrize("named", [{}, {"action": ["discharge", "admit"]}])
def test_an_action_that_is_added_or_renamed_leaves_today_alone(current, cutoff, named):
    first = decided(threshold=50, current=current, **named)._decision
    choice = shapes.with_actions(first.choice, [("discharge", 0), ("test", None), ("admit", 1)])
    choice = choice.with_step(rule=first.choice.step.rule, thresholds=(10.0,))
    assert cases_above_each_step(decide(first.analysis, choice)) == cases_from(cutoff, cutoff)
    renamed = shapes.with_actions(choice, [("home", 0), ("scan", 1), ("ward", 2)])
    assert cases_above_each_step(decide(first.analysis, renamed)) == cases_from(cutoff, cutoff)
