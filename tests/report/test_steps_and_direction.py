"""A sentence about one cut-off of several says which, and none takes higher scores to be worse."""

import re
from dataclasses import replace
from importlib.resources import files

import pandas as pd
import pytest

import cutline
from cutline.core.decision.choice import Criterion
from cutline.core.decision.comparing.ratio_sweep import sweep_of
from cutline.core.decision.decision import decide
from cutline.core.interaction.slider import slider_scale
from cutline.core.nouns import Nouns
from cutline.core.records.checking.new_outcomes import NewOutcomes
from cutline.core.records.checking.reviewing import review
from cutline.core.report.overview.cautions import cautions
from cutline.core.report.policies.alternatives import today_option
from cutline.core.report.tables.criteria_table import criteria_table
from cutline.core.report.text.words import words_for
from tests.decision.test_larger_rules import ROWS, THREE, decided
from tests.desktop.ward import simulated_ward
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


RISKS = cutline.read(simulated_ward(), outcome="outcome", score="risk")
SECOND_TEST = {"action": THREE, "second_test": (0.7, 0.85, 0.01)}


def exhibits(decision, **details):
    return decision.record("Agreed.", **details)._record.exhibits


def test_a_plan_speaks_of_every_cutoff_and_its_json_of_the_most_doubtful():
    decision = RISKS.decide(action=THREE, cut=["ratio:3", "ratio:0.1"], bootstrap=200)
    alone = [RISKS.decide(cost_ratio=x, bootstrap=200).plan()["more"] for x in (3, 0.1)]
    assert alone[0]["evsi"] < alone[1]["evsi"]
    assert decision.plan()["more"] == pytest.approx(alone[1] | {"step": 1})
    recorded = exhibits(decision, conclusion="gather-more-data")
    assert "At the cut-off for “observe”: More data would add" in recorded.sentences["next_study"]
    assert "At the cut-off for “admit”: The chance that" in recorded.sentences["next_study"]
    assert "At the cut-off for “admit”: It is too close" in recorded.sentences["certainty"]
    assert {"study_value_2", "policies_2"} < set(recorded.tables)


def test_four_costs_give_no_expected_cost_for_three_actions():
    decision = RISKS.decide(action=THREE, cut=[0.1, 0.5], costs=(100, 100, 2000, 0), bootstrap=0)
    assert "expected_cost" not in exhibits(decision).sentences
    assert {each["expected_cost"] for each in decision.to_dict()["policies"]} == {None}


def test_a_rejection_is_compared_with_today_s_strongest_action():
    decision = RISKS.decide(action=THREE, cut=[0.1, 0.5], current="admit", bootstrap=0)
    told = exhibits(decision, conclusion="act-on-everyone").sentences["against_practice"]
    assert told.startswith("Compared with today, 600 more people are observed")


def test_a_second_test_for_everyone_is_not_said_to_miss_no_one():
    decision = RISKS.decide(**SECOND_TEST, cost_ratio=9, volume="100/day", bootstrap=0)
    told = exhibits(decision, conclusion="act-on-everyone").sentences["volume"]
    assert "100 people a day would be observed" in told
    assert "No cases" not in told
    assert f"second test would miss about {round(36525 * 166 / 600 * 0.3):,} cases a year" in told


def test_the_model_s_harm_is_told_apart_from_the_second_test_s():
    decision = RISKS.decide(**SECOND_TEST, cost_ratio=9, harm=0.05, bootstrap=200)
    recorded = exhibits(decision)
    assert "We also count the first test as a harm" in recorded.drafted["harm"]
    assert "if the model is kept for the other actions" in recorded.sentences["certainty"]


def test_acting_on_everyone_must_fit_the_capacity_at_every_cutoff():
    asked = {"action": THREE, "cut": [0.3, 0.5], "cost_ratio": 99, "volume": "100/day"}
    assert said(RISKS.decide(**asked, bootstrap=0), "no-benefit")
    limited = RISKS.decide(**asked, capacity="60/day", bootstrap=0)
    assert not said(limited, "no-benefit")
    first = exhibits(limited, conclusion="act-on-everyone").warnings[0]
    assert first.title == "This decision goes beyond the capacity"


def test_views_around_a_second_test_differ_at_both_cutoffs():
    views = [{"name": name, "cost_ratio": ratio} for name, ratio in (("A", 1), ("B", 4))]
    low, high = (RISKS.decide(**SECOND_TEST, cost_ratio=x, bootstrap=0) for x in (1, 4))
    risks = simulated_ward().risk.to_numpy()
    differ = (low.record("x").apply(risks) != high.record("x").apply(risks)).mean()
    told = exhibits(low, stakeholders=views).sentences["stakeholders"]
    assert f"a different decision for {round(1000 * differ)} people" in told


def test_a_range_around_a_second_test_and_a_view_of_no_action_are_refused():
    with pytest.raises(cutline.CutlineError, match="range of cost ratios"):
        RISKS.decide(**SECOND_TEST, cost_ratio=3, range=(3, 9))
    view = {"name": "A", "cost_ratio": 3, "action": "Operate"}
    with pytest.raises(cutline.CutlineError, match="“A” is about “Operate”"):
        exhibits(RISKS.decide(action=THREE, cut=[0.1, 0.5], bootstrap=0), stakeholders=[view])


def test_a_red_flag_at_the_upper_cutoff_is_raised():
    decision = RISKS.decide(action=THREE, cut=[0.05, "youden"], cost_ratio=4, bootstrap=0)
    assert "metric-mismatch" in [each.code for each in exhibits(decision).red_flags]


def test_the_test_s_harm_is_borne_once():
    asked = {"action": THREE, "cut": ["ratio:9", "ratio:0.5"], "bootstrap": 0}
    free, harmful = (RISKS.decide(**asked, harm=x)._decision for x in (0, 0.05))
    pairs = zip(free.each_step, harmful.each_step, strict=True)
    drops = [x.point.value("net_benefit") - y.point.value("net_benefit") for x, y in pairs]
    assert drops == pytest.approx([0.05, 0])
    assert sweep_of(harmful.at_step(1)) == sweep_of(free.at_step(1))


def test_before_a_second_test_the_steps_still_add_up_to_the_whole_rule():
    found = RISKS.decide(**SECOND_TEST, cost_ratio=9, harm=0.05, bootstrap=0).to_dict()["policy"]
    first, second = (each["net_benefit"]["value"] for each in found["steps"])
    assert 0.69 * first + 0.31 * second == pytest.approx(found["net_benefit"]["value"])


def test_a_review_of_the_same_rows_finds_the_recorded_net_benefit_around_a_second_test():
    decision = RISKS.decide(**SECOND_TEST, cost_ratio=9, harm=0.05, bootstrap=0)
    record = decision.record("Agreed.")
    now = review(record._record, simulated_ward(), NewOutcomes()).decision.point.value(
        "net_benefit"
    )
    assert now == pytest.approx(decision._decision.point.value("net_benefit"))


def test_around_a_second_test_criteria_are_not_set_against_a_step_s_own_cost_ratios():
    decision = RISKS.decide(**SECOND_TEST, cost_ratio=2, bootstrap=0)._decision
    choice = replace(decision.choice, criteria=(Criterion("flagged", at_most=0.3),))
    judged = decide(decision.analysis, choice)
    assert "cost ratio" not in criteria_table(judged, sweep_of(judged)).note


LIMITED = {"cost_ratio": 19, "volume": "100/day", "capacity": "20/day", "bootstrap": 50}


def test_the_methods_tell_a_second_test_s_cutoffs_from_those_that_the_capacity_allows():
    asked = SECOND_TEST | LIMITED | {"cost_ratio": 2, "capacity": "45/day"}
    free, limited = RISKS.decide(**asked | {"capacity": None}), RISKS.decide(**asked)
    derived = re.search(r"The two cut-offs \(.*?\) were derived", free.methods())[0]
    assert derived in limited.methods()
    assert "To keep within a capacity of 45" in limited.methods()


def test_nothing_is_said_to_beat_acting_on_everyone_if_that_was_not_compared():
    study = cutline.read(
        simulated_ward(), outcome="outcome", score="risk", site="site", group="nurse"
    )
    recorded = exhibits(study.decide(**LIMITED))
    for text in (recorded.tables["groups"].note, recorded.figures["usefulness"].reading):
        assert "cting on everyone is beyond the capacity" in text
        assert "everyone and on no one" not in text
    assert "against acting on no one" in recorded.sentences["methods"]


def test_a_comparator_beyond_the_capacity_is_not_said_to_be_within_it():
    study = cutline.read(simulated_ward(), outcome="outcome", score="risk", comparator="nurse")
    decision = study.decide(**LIMITED)
    recorded, inner = exhibits(decision), decision._decision
    assert "“nurse” is clearly better than this rule, but goes" in recorded.sentences["certainty"]
    assert "over capacity" in recorded.tables["policies"].rows[1].cells[0].note
    captions = [x.captions[0] for x in slider_scale(inner, sweep_of(inner), 0.1, 100).segments]
    assert "nurse is the best choice" in captions


def test_the_reasons_for_a_rejection_do_not_say_that_a_cutoff_was_taken():
    drafted = exhibits(RISKS.decide(**LIMITED), conclusion="act-on-no-one").drafted
    assert "we took" not in " ".join(drafted.values()).lower()


def test_a_rule_that_is_poor_for_everyone_hides_no_subgroup():
    study = cutline.read(simulated_ward(), outcome="outcome", score="risk", group="site")
    recorded = exhibits(study.decide(cost_ratio=99, threshold=0.5, bootstrap=50))
    assert "group-harm" in [each.code for each in recorded.warnings]
    assert "hidden-subgroup" not in [each.code for each in recorded.red_flags]


def test_a_trigger_on_an_interval_is_worded_as_it_fires():
    trigger = {"measure": "sensitivity", "at_least": 0.8, "applies_to": "interval"}
    recorded = exhibits(RISKS.decide(cost_ratio=4, bootstrap=0), triggers=[trigger])
    assert "over its whole likely range" in recorded.sentences["review_if"]


def test_a_noun_goes_with_its_own_verb():
    nouns = Nouns(verb="refer", participle="referred", action="referral", actions="referrals")
    for action, alarms in (("refer", "needless referrals"), ("test", "needless tests")):
        assert words_for(nouns, actions=("reassure", action))("{alarms}") == alarms


def test_around_a_second_test_those_given_the_last_action_at_once_are_called_so():
    decision = RISKS.decide(**SECOND_TEST, cost_ratio=4, current="everyone", bootstrap=0)
    recorded = exhibits(decision)
    assert "with the outcome are admitted straight away" in recorded.sentences["against_practice"]
    assert recorded.tables["consequences"].columns[1].title.startswith("Discharged straight away")


def test_a_likely_leader_is_named_and_not_called_much_the_same():
    rows = simulated_ward(3000).assign(mixed=lambda x: 0.8 * x.risk + 0.2 * x.other)
    study = cutline.read(rows, outcome="outcome", score=["mixed", "risk"])
    told = said(study.decide(cost_ratio=9, bootstrap=400), "close-call")
    assert told["Another choice may be better"].endswith("“risk” is the most likely to be best.")


@pytest.mark.parametrize(("prevalence", "has_range"), [(None, True), (0.02, False)])
def test_a_stated_prevalence_leaves_no_range_for_observed_over_expected(prevalence, has_range):
    data = {"outcome": "outcome", "score": "risk", "site": "site", "prevalence": prevalence}
    decision = cutline.read(simulated_ward(), **data).decide(threshold=0.3, bootstrap=0)
    table = exhibits(decision).tables["sites"]
    place = next(at for at, x in enumerate(table.columns) if x.title.startswith("Observed"))
    assert bool(table.rows[0].cells[place].text) == has_range


def test_a_score_that_was_turned_round_is_not_said_to_be_unflipped():
    (told,) = said(
        decided(data={"lower_is_positive": True}, threshold=14), "reversed-score"
    ).values()
    assert told.startswith("Lower scores were taken to be worse")


def test_a_rounded_cutoff_is_not_said_to_carry_the_risk_that_was_asked_for():
    told = exhibits(decided(rule="recalibrated", cost_ratio=4, round_to=10)).drafted["rule"]
    assert told.endswith("and took a round one near it.")


def test_a_sure_target_in_every_group_says_that_a_margin_was_left():
    told = exhibits(decided(rule="sure-sensitivity:0.7", in_every="sex")).drafted["rule"]
    assert told.endswith("We left a margin, to be 95% sure in any one group.")


def test_a_target_is_said_to_be_met_where_the_cutoff_was_chosen():
    rows = ROWS.assign(part=["train", "test"] * 300)
    data = {"split": "part", "choose_on": "train", "report_on": "test"}
    told = exhibits(decided(rows, data, rule="min-sensitivity:0.9")).drafted["rule"]
    assert "met it in a separate set of people" in told


@pytest.mark.parametrize("actions", [{"threshold": 0.6}, {"action": THREE, "cut": [0.6, 0.8]}])
def test_today_s_repeated_alerts_count_against_the_capacity(actions):
    study = cutline.read(stays(1), **(TIMED | {"score": "risk"}))
    asked = {"window": "12h", "volume": "10/day", "capacity": "10/day", "bootstrap": 0}
    assert study.decide(threshold=0.1, **asked).to_dict()["alerts"]["per_day"] > 10
    rows = exhibits(study.decide(**actions, **asked, current="0.1")).tables["consequences"].rows
    (today,) = (row.cells[0].text for row in rows if row.cells[0].text.startswith("Today"))
    assert today.endswith("(beyond our capacity)")


@pytest.mark.parametrize(
    ("round_to", "remedy"), [(None, "With a cut-off of 100, that chance would be 92%."), (5, None)]
)
def test_a_safer_cutoff_is_judged_on_the_same_rows_as_the_chosen_one(round_to, remedy):
    rows = pd.read_csv(files("cutline.resources") / "examples" / "nhanes_diabetes.csv")
    rows["part"] = rows.cycle.map(lambda year: "train" if year <= 2009 else "test")
    split = {"split": "part", "choose_on": "train", "report_on": "test"}
    study = cutline.read(rows, outcome="diabetes_ogtt", score="fasting_glucose", **split)
    decision = study.decide(rule="min-sensitivity:0.9", round_to=round_to, bootstrap=0)
    (told,) = said(decision, "bound-not-sure").values()
    assert next(iter(re.findall(r"With a cut-off.*?\.", told)), None) == remedy


@pytest.mark.parametrize(("ratio", "differs"), [(3.02, False), (3.3, False), (0.3, True)])
def test_among_several_actions_only_a_clearly_different_view_is_a_disagreement(ratio, differs):
    decision = RISKS.decide(action=THREE, cut=["ratio:19", "ratio:3"], bootstrap=200)
    view = {"name": "Bo", "cost_ratio": ratio, "action": "admit"}
    codes = [each.code for each in exhibits(decision, stakeholders=[view]).warnings]
    assert ("views-differ" in codes) == differs


def test_those_positive_by_a_yes_no_test_go_on_to_the_second_test():
    frame = simulated_ward().assign(test=lambda x: (x["risk"] >= 0.3) * 1)
    asked = {"action": THREE, "second_test": (0.95, 0.95, 0.001), "cost_ratio": 1, "bootstrap": 0}
    actions = cutline.read(frame, outcome="outcome", score="test").decide(**asked).to_dict()
    assert actions["policy"]["actions"][1]["n"] >= frame["test"].sum()


def test_today_s_misses_have_their_period_when_the_rule_has_none():
    decision = RISKS.decide(cost_ratio=999, current=0.5, volume="100/week", bootstrap=0)
    told = exhibits(decision).sentences["volume"]
    assert told.partition("No cases would be missed")[2].endswith(" a year at present.")


def test_a_probability_of_the_opposite_outcome_is_said_to_be_turned_round():
    frame = simulated_ward().assign(survival=lambda x: 1 - x["risk"])
    study = cutline.read(frame, outcome="outcome", score="survival", lower_is_positive=True)
    assert "risk (100% minus “survival”) is 20%" in str(study.decide(cost_ratio=4, bootstrap=0))
