"""A sentence about one cut-off of several says which, and none takes higher scores to be worse."""

import pytest

import cutline
from cutline.core.report.overview.cautions import cautions
from cutline.core.report.policies.alternatives import today_option
from tests.decision.test_larger_rules import ROWS, THREE, decided
from tests.people.timelines import TIMED, stays


def said(decision, code):
    found = cautions(decision._decision)
    return {each.title: each.with_advice for each in found if each.code == code}


def test_an_upper_cutoff_that_adds_nothing_is_no_reason_to_give_everyone_the_middle_action():
    decision = decided(action=THREE, cut=[5, 6], cost_ratio=0.2)
    title = "The rule adds nothing at these costs (at the cut-off for “admit”)"
    assert "as good to admit no one." in said(decision, "no-benefit")[title]


@pytest.mark.parametrize(("cuts", "action"), [([25, "ratio:1"], "observe"), ([10, 11], "admit")])
def test_a_cutoff_that_is_no_better_than_today_s_is_named(tmp_path, cuts, action):
    decided(action=THREE, cut=[10, 20]).record("Agreed.").save(path := tmp_path / "today.json")
    decision = decided(action=THREE, cut=cuts, cost_ratio=19 if cuts[0] == 25 else 1, current=path)
    titles = [each for each in said(decision, "close-call") if "today" in each]
    assert titles == [f"It is no better than today (at the cut-off for “{action}”)"]


def test_where_lower_is_worse_today_s_cutoff_and_the_advice_point_that_way():
    rows, falling = ROWS.assign(troponin=1000 - ROWS.troponin), {"lower_is_positive": True}
    zones = decided(rows, falling, action=THREE, cut=[990, 950], current="980")
    assert today_option(zones._decision).label == "Observe at 980 or less"
    busy = decided(rows, falling, threshold=990, volume="30/day", capacity="1/day", current="995")
    assert "stricter" in said(busy, "over-capacity")["The rule goes beyond the capacity"]
    assert "Today: Flag at 995 or less (beyond our capacity)" in str(busy)


@pytest.mark.parametrize(("sign", "worst"), [(1, "highest"), (-1, "lowest")])
def test_the_methods_say_which_score_of_a_person_counted(sign, worst):
    rows = stays(1).assign(risk=lambda frame: sign * 100 * frame.risk)
    options = TIMED | {"score": "risk", "scale": "raw", "lower_is_positive": sign < 0}
    decision = cutline.read(rows, **options).decide(threshold=sign * 30, window="12h", bootstrap=0)
    assert f"by their {worst} score" in decision.methods()


def test_costs_of_several_alerts_say_which_action_they_are_for():
    study = cutline.read(stays(1), **(TIMED | {"score": "risk"}))
    decision = study.decide(action=THREE, cut=[0.2, 0.5], cost_ratio=4, window="12h", bootstrap=0)
    assert "For “observe”, we count one missed" in " ".join(str(decision).split())


def test_the_methods_give_each_score_s_fixed_cutoff():
    rows = ROWS.assign(second=ROWS.troponin * 3)
    decision = decided(rows, {"score": ["troponin", "second"]}, threshold=[14, 126])
    assert "The cut-off of “second” was fixed at 126." in decision.methods()


def test_criteria_and_triggers_say_which_cutoff_they_judge():
    bound, whom = [{"measure": "ppv", "at_least": 0.99}], "judged at the cut-off for “observe”"
    record = decided(action=THREE, cut=[10, 50]).record("Agreed.", criteria=bound, triggers=bound)
    exhibits = record._record.exhibits
    assert whom in exhibits.tables["criteria"].note
    assert whom in exhibits.sentences["triggers"]
    assert whom in next(x.message for x in exhibits.warnings if x.code == "criteria-not-met")
