"""Today's practice, options set aside and people's views keep their meaning as the rule changes."""

import random
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import cutline
from cutline.core.decision.choice import Criterion, Stakeholder, WholeRule
from cutline.core.decision.comparing.alternatives import pinned_decision
from cutline.core.decision.comparing.views import decision_under, typed_view
from cutline.core.decision.decision import decide
from cutline.core.decision.elicitation import Interview
from cutline.core.decision.rules.catalogue import FIXED
from cutline.core.decision.specs import parse_pathway
from cutline.core.decision.step import Step
from cutline.core.interaction import other_rules, shapes
from cutline.core.nouns import Nouns
from cutline.core.options import DataOptions
from cutline.core.policy.preference import Preference
from cutline.core.policy.second_test import SecondTest
from cutline.core.records.building import build_record
from cutline.core.records.details import Details
from cutline.core.records.document.rendering import as_html
from cutline.core.report.tables.agreement_tables import stakeholders_table
from cutline.core.report.text.elicitation import elicited_choice, introduction
from tests.decision.test_larger_rules import ROWS, decided
from tests.desktop.test_agreement import add_views
from tests.desktop.ward import EVERYTHING, ONE_MODEL, QUICK, counted
from tests.records.test_groups_left_out import wards

THREE = {"action": ("reassure", "test", "treat"), "cut": ("ratio:19", "ratio:3")}


def exhibits(window):
    return build_record(window.decision, Details(rationale="Agreed.")).exhibits


def reread(window, options):
    window.controller.opener.reread(options)
    window.settle()


def answer(decision, name, cutoff):
    """As from a shared page on which the cut-off itself moves."""
    rule = WholeRule((Step(rule=FIXED, thresholds=(cutoff,)),), decision.choice.actions)
    return Stakeholder(name, None, whole=rule, score=decision.analysis.primary.name)


def given(decision):
    """Each person's action, by name."""
    policy = decision.policy(0)
    return np.take(decision.choice.actions, policy.assign(decision.sample.kept_rows[1])).tolist()


def reshaped(choice, rng, fresh):
    """Actions added, removed and renamed in one visit to the dialog, with typed cut-offs."""
    actions = [(name, at) for at, name in enumerate(choice.actions)]
    for _ in range(rng.randint(1, 3)):
        at, change = rng.randrange(len(actions)), rng.choice(("add", "remove", "rename"))
        if change == "add" and len(actions) < 4:
            actions.insert(rng.randint(0, len(actions)), (next(fresh), None))
        elif change == "remove" and len(actions) > 2:
            del actions[at]
        else:
            actions[at] = (next(fresh), actions[at][1])
    changed = shapes.with_actions(choice, actions)
    cutoffs = sorted(rng.sample(range(5, 80), len(changed.steps)))
    steps = tuple(Step(rule=FIXED, thresholds=(float(each),)) for each in cutoffs)
    names = {choice.actions[at]: name for name, at in actions if at is not None}
    return replace(changed, steps=steps), names


@pytest.mark.parametrize("seed", range(30))
def test_whatever_stands_beside_a_rule_gives_the_same_people_the_same_actions(seed):
    rng, fresh = random.Random(seed), (f"action {number}" for number in range(100))
    now = decided(action=["discharge", "admit"], threshold=30, current="50")._decision
    today = np.where(ROWS.troponin >= 50, "admit", "discharge").tolist()
    options, answers, typed = [], [], []
    for _ in range(8):
        choice, names = now.choice, {}
        gesture = rng.choice(("reshape", "reshape", "pin", "answer", "type", "adopt"))
        if gesture == "reshape":
            choice, names = reshaped(choice, rng, fresh)
        elif gesture == "pin":
            choice = replace(choice, pinned=(*choice.pinned, other_rules.pinned(choice, "Option")))
            options.append(given(now))
        elif gesture == "answer":
            view = Stakeholder("A", None, whole=WholeRule.of(choice), score="troponin")
            choice = replace(choice, stakeholders=(*choice.stakeholders, view))
            answers.append(given(now))
        elif gesture == "type":
            step = now.at_step(rng.randrange(len(choice.steps)))
            view = typed_view(step, "B", Preference.of_ratio(4), "")
            choice = replace(choice, stakeholders=(*choice.stakeholders, view))
            typed.append(step.choice.action)
        elif choice.pinned:
            choice = other_rules.adopt_option(now, rng.choice(choice.pinned))
        now = decide(now.analysis, choice)
        for actions in (today, typed, *options, *answers):
            actions[:] = [names.get(each, each) for each in actions]

        step = Step(rule=FIXED, thresholds=(choice.current_cutoff,))
        current = choice.current_rule or WholeRule((step,), choice.actions[:2])
        assert given(now.under_rule(current)) == today
        assert [given(pinned_decision(now, each)) for each in choice.pinned] == options
        views = choice.stakeholders
        assert [given(decision_under(now, each)) for each in views if each.whole] == answers
        about = [[choice.actions[x + 1] for x in v.steps_in(choice)] for v in views if not v.whole]
        assert about == [[each] * (each in choice.actions[1:]) for each in typed]


def test_removing_one_action_and_adding_another_is_no_renaming():
    first = decided(action=["discharge", "observe", "admit"], cut=[10, 50])._decision.choice
    changed = shapes.with_actions(first, [("discharge", 0), ("admit", 2), ("operate", None)])
    assert [each.thresholds for each in changed.steps] == [(50,), ()]


def test_a_view_typed_for_the_upper_cutoff_is_recorded_against_it(window, ward):
    window.open(ward[0], ONE_MODEL, **THREE, **QUICK).click("action_2")
    window.command("agreement")
    add_views(window, Surgeon=3)
    window.click("action_1")
    add_views(window, Nurse=19)
    assert "no cut-off for “test”" in window.rows("stakeholders_table")[0][1]
    recorded = exhibits(window)
    for key, who in (("stakeholders", "Nurse: 19× for “test”"), ("stakeholders_2", "Surgeon: 3×")):
        (row,) = recorded.tables[key].rows
        assert row.cells[0].text.startswith(who)
        assert row.cells[-1].text == "the same"
    assert "views-differ" not in [each.code for each in recorded.warnings]
    page = as_html(build_record(window.decision, Details(rationale="Agreed.")), "a4").decode()
    assert page.index("views, for “test”") < page.index("views, for “treat”")


def test_answers_stay_with_their_action_when_one_is_added_below_it(window, ward):
    window.open(ward[0], ONE_MODEL, action=("reassure", "treat"), threshold=(0.5,), **QUICK)
    views = answer(window.decision, "Ann", 0.4), answer(window.decision, "Bo", 0.6)
    window.workspace.change(stakeholders=views)
    window.pick("add_to_rule", "An action")
    window.click("actions_ok")
    window.type_cutoff("10")
    recorded = exhibits(window)
    assert "Only “Ann” would treat them" in recorded.sentences["stakeholders"]
    assert "stakeholders" not in recorded.tables


def test_an_option_is_not_rounded_with_the_rule(window, ward):
    marker = DataOptions(outcome="outcome", score=("marker",))
    window.open(ward[0], marker, rule="min-sensitivity:0.9", **QUICK).command("agreement")
    exact = window.counts()
    window.type("option_name", "Exact")
    row = window.rows("options_table")[0]
    window.workspace.change(round_to=10.0)
    assert window.counts() != exact
    assert window.rows("options_table")[0][:-1] == row[:-1]
    window.click_row("options_table", "0")
    assert window.counts() == exact


@pytest.mark.parametrize(
    "choice", [{"cost_ratio": 9}, {"threshold": (0.3,)}, {"threshold": (0.3, 0.6)}, THREE]
)
def test_an_option_waits_for_its_own_score_while_another_leads(window, ward, choice):
    both = DataOptions(outcome="outcome", score=("risk", "other"))
    window.open(ward[0], both, **choice, **QUICK).command("agreement")
    window.type("option_name", "First")
    first, option = window.decision, window.decision.choice.pinned
    reread(window, both.leading_with("other"))
    assert "another score, “risk”" in window.rows("options_table")[0][1]
    reread(window, both)
    assert window.decision.choice.pinned == option
    assert given(pinned_decision(window.decision, *option)) == given(first)


@pytest.mark.parametrize(
    "change", [{"scale": ("raw",)}, {"lower_is_positive": True}, {"outcome": "nurse"}]
)
def test_an_answer_in_the_old_units_is_cleared_with_a_notice(window, ward, change):
    window.open(ward[0], ONE_MODEL, cost_ratio=4, **QUICK).command("agreement")
    window.workspace.change(stakeholders=(answer(window.decision, "Ann", 0.2),))
    add_views(window, Surgeon=3)
    reread(window, replace(ONE_MODEL, **change))
    assert [each.name for each in window.decision.choice.stakeholders] == ["Surgeon"]
    assert "cleared an answer to a shared page" in window.text("notice")
    window.command("undo")
    window.click_row("stakeholders_table", "0")
    assert window.counts() == counted(ward[1], 0.2)


@pytest.mark.parametrize(
    ("named", "today"),
    [({}, ("home", "scan")), ({"action": ["discharge", "admit"]}, ("home", "admit"))],
)
def test_an_action_that_takes_another_s_place_is_not_what_is_done_today(named, today):
    first = decided(threshold=30, current="50", **named)._decision.choice
    changed = shapes.with_actions(first, [("home", 0), ("scan", None)])
    assert changed.step.thresholds == (30,)
    assert (changed.current_rule or changed).actions == today


def test_naming_the_decision_changes_no_number(window, ward):
    window.open(ward[0], ONE_MODEL, threshold=(0.5,), current="0.5", **QUICK)
    window.pick("add_to_rule", "An action")
    window.click("actions_ok")
    window.type_cutoff("10")
    window.click("action_2")
    window.command("agreement")
    add_views(window, Surgeon=3)
    window.type("option_name", "First")

    def numbers():
        tables = (exhibits(window).tables[x] for x in ("consequences", "stakeholders_2"))
        return [[cell.text for cell in row.cells[1:4]] for table in tables for row in table.rows]

    before = numbers()
    window.command("name")
    window.type("noun_verb", "diagnose", enter=False)
    window.click("naming_ok")
    assert window.decision.choice.actions[-1] == "diagnose"
    assert numbers() == before


def with_answers(window, number):
    """As from “Help me decide”, with a plausible range."""
    choice = elicited_choice(
        window.decision.choice, Interview(number=Fraction(number)), "number", keep_span=False
    )
    span = Preference.of_ratio(2), Preference.of_ratio(9)
    window.workspace.choose(choice.with_step(plausible=span) if choice.takes_range else choice)
    window.settle()


def test_the_questions_and_the_record_name_the_upper_action(window, ward):
    window.open(ward[0], ONE_MODEL, **THREE, **QUICK).click("action_2")
    with_answers(window, 5)
    assert "between “test” and “treat”" in introduction(window.decision.choice)
    recorded = exhibits(window)
    assert "still treat everyone?" in recorded.tables["elicitation_2"].rows[1].cells[0].text
    for key, said in (("elicitation", "A cost ratio of 4 was"), ("range", "2 to 9")):
        assert recorded.sentences[key].startswith(f"At the cut-off for “treat”: {said}")
    assert "ratios from 2 to" in recorded.sentences["certainty"].partition("for “treat”")[2]


def test_around_a_second_test_the_questions_are_about_the_last_action(window, ward):
    choice = {"action": THREE["action"], "second_test": (0.9, 0.85, 0.01), "cost_ratio": 9}
    with_answers(window.open(ward[0], ONE_MODEL, **choice, **QUICK), 5)
    recorded = exhibits(window)
    assert window.decision.choice.stated.ratio == 4
    assert "still treat everyone?" in recorded.tables["elicitation_2"].rows[1].cells[0].text
    assert "moved" not in recorded.sentences["elicitation"]


def test_answers_outlast_an_adopted_rule_and_are_never_cleared_in_silence(window, ward):
    window.open(ward[0], ONE_MODEL, cost_ratio=9, round_to=0.01, **QUICK).command("agreement")
    with_answers(window, 5)
    given = window.decision.choice.step
    window.type("option_name", "Rounded")
    window.workspace.change(stakeholders=(answer(window.decision, "Ann", 0.4),))
    for table in ("stakeholders_table", "options_table"):
        window.click_row(table, "0")
        step = window.decision.choice.step
        assert (step.elicitation, step.plausible) == (given.elicitation, given.plausible)
    other = shapes.with_actions(window.decision.choice, [("a", 0), ("b", None), ("c", None)])
    window.workspace.choose(other)
    assert "cleared your answers in “Help me decide” and the plausible" in window.text("notice")


def test_a_new_action_says_that_it_shares_the_capacity(window, ward):
    named = {"action": ("reassure", "treat"), "volume": 3650, "capacity": 5}
    window.open(ward[0], ONE_MODEL, cost_ratio=1, **named, **QUICK).pick("add_to_rule", "An action")
    window.click("actions_ok")
    assert window.text("notice") == "The capacity now counts everyone who is tested or treated."


def test_a_view_given_under_other_costs_names_them(ward):
    study = cutline.read(ward[1], outcome="outcome", score="risk")
    first, now = (study.decide(costs=(0, x, "marker", 0))._decision for x in (70, 140))
    views = tuple(typed_view(x, "Ann", Preference.of_ratio(1), "") for x in (first, now))
    table = stakeholders_table(decide(now.analysis, replace(now.choice, stakeholders=views)))
    earlier, present = (row.cells[0].text for row in table.rows)
    assert present == "Ann: misses at 1× their cost"
    assert earlier.endswith("the value in “marker” for a miss and 70 for a false alarm")


def test_only_the_target_moves_down_when_an_action_is_added(window, ward):
    asked = {"action": ("reassure", "treat"), "cost_ratio": 9, "rule": "min-sensitivity:0.95"}
    with_answers(window.open(ward[0], ONE_MODEL, **asked, **QUICK), 5)
    given = window.decision.choice.step
    window.pick("add_to_rule", "An action")
    window.click("actions_ok")
    lower, upper = window.decision.choice.steps
    assert (lower.rule, lower.stated, lower.elicitation) == (given.rule, None, None)
    assert upper == replace(given, rule=None)


def test_the_costs_of_a_second_test_are_for_the_first_and_the_last_action():
    asked = {"action": THREE["action"], "second_test": (0.9, 0.85, 0.01), "costs": (0, 1, 9, 0)}
    choice = decided(**asked)._decision.choice
    assert [each.elicitation for each in shapes.with_second_test(choice, None).steps] == [None] * 2
    step = shapes.with_actions(choice, [("reassure", 0), ("treat", 2)]).step
    assert (step.stated.ratio, step.elicitation.costs.fn) == (9, 9)


@pytest.mark.parametrize(
    ("change", "lost"),
    [
        ({"group": ()}, "“in every group” from a criterion"),
        ({"comparator": ()}, "today's practice"),
        ({"score": ("marker", "risk")}, "the rule that was adopted for “risk”"),
    ],
)
def test_what_other_columns_cannot_keep_is_named(window, ward, change, lost):
    data = replace(EVERYTHING, score=("risk", "marker"))
    window.open(ward[0], data, cost_ratio=4, rule="min-cost", **QUICK)
    window.workspace.change(criteria=(Criterion("sensitivity", 0.7, every_group=True),))
    reread(window, replace(data, **change))
    assert window.text("notice") == f"That change has cleared {lost}."


def test_options_get_names_of_their_own_and_need_every_cutoff(window, ward):
    window.open(ward[0], ONE_MODEL, cost_ratio=3, **QUICK).command("agreement")
    for _ in range(2):
        window.click("pin_option")
    window.workspace.change(pinned=window.decision.choice.pinned[1:])
    window.click("pin_option")
    assert [each.name for each in window.decision.choice.pinned] == ["Option 2", "Option 3"]
    window.pick("add_to_rule", "An action")
    window.click("actions_ok")
    window.click("action_2")
    assert not window.find("pin_option").isEnabled()


def test_selecting_another_card_is_no_change_to_the_record(window, ward):
    session = window.open(ward[0], ONE_MODEL, **THREE, **QUICK).controller.recording.session
    before = session.snapshot()
    window.click("action_2")
    assert session.snapshot() == before


def test_today_s_mildest_action_for_everyone_outlasts_that_action():
    first = decided(action=THREE["action"], cut=[10, 50], current="reassure")._decision
    changed = shapes.with_actions(first.choice, [("test", 1), ("treat", 2)])
    assert set(given(decide(first.analysis, changed).under_rule(changed.current_rule))) == {
        "reassure"
    }


def test_an_action_that_only_the_verb_names_is_not_renamed_by_being_removed():
    first = decided(threshold=30, current="50")._decision.choice
    first = replace(first, nouns=Nouns(verb="biopsy", participle="biopsied"))
    changed = shapes.with_actions(first, [("reassure", 0), ("test", None)])
    assert changed.current_rule.actions == ("reassure", "biopsy")


def test_with_groups_one_notice_names_what_was_cleared_and_nothing_else(window, ward):
    asked = {"by": "site", "rule": "fixed", "threshold": (0.4,), "current": "0.5"}
    window.open(ward[0], ONE_MODEL, **asked, **QUICK).pick("add_to_rule", "An action")
    window.click("actions_ok")
    assert not window.shell.message_bar.isVisible()
    with_answers(window, 20)
    test = SecondTest(0.9, 0.85, 0.01, Preference.of_ratio(9))
    window.workspace.choose(shapes.with_second_test(window.decision.choice, test))
    assert "“Help me decide”, the plausible range and a cut-off that was" in window.text("notice")


def test_a_pathway_s_rounding_goes_with_it():
    asked = {"action": ["discharge", "admit"], "when": ["admit: troponin >= ?"], "round_to": 10}
    choice = decided(**asked, otherwise="discharge", cost_ratio=9)._decision.choice
    assert shapes.with_pathway(choice, None).round_to is None


def test_a_score_s_rounding_is_not_used_for_another_column(window, ward):
    window.open(ward[0], ONE_MODEL, cost_ratio=9, round_to=0.05, **QUICK)
    pathway = parse_pathway(["flagged: risk >= ?"], "not flagged", window.decision.choice.actions)
    window.workspace.attempt(
        lambda now: shapes.with_pathway(now.choice, pathway), pathway.covariates, print
    )
    window.settle()
    assert window.text("notice") == "That change has cleared the rounding."
    rounded = replace(window.decision.choice, round_to=0.05)
    other = parse_pathway(["flagged: marker >= ?"], "not flagged", rounded.actions)
    assert [shapes.with_pathway(rounded, x).round_to for x in (pathway, other)] == [0.05, None]


def test_when_a_second_test_goes_its_ratios_are_nobody_s_and_views_keep_it(window, ward):
    choice = {"action": THREE["action"], "second_test": (0.9, 0.85, 0.01), "cost_ratio": 9}
    first = window.open(ward[0], ONE_MODEL, **choice, **QUICK).decision
    window.command("agreement")
    add_views(window, Ann=9)
    assert window.rows("stakeholders_table")[0][-1] == "the same"
    window.workspace.choose(shapes.with_second_test(window.decision.choice, None))
    assert "cleared the second test with its cost ratio" in window.text("notice")
    now = window.decision
    assert [each.stated for each in now.choice.steps] == [None, None]
    assert given(decision_under(now, *now.choice.stakeholders)) == given(first)


def test_a_record_names_the_cutoff_that_nobody_chose(window, ward):
    window.open(ward[0], ONE_MODEL, cost_ratio=4, **QUICK).pick("add_to_rule", "An action")
    window.click("actions_ok")
    recorded = exhibits(window)
    assert recorded.warnings[0].title.endswith("(at the cut-off for “observe”)")
    assert recorded.sentences["rule"].startswith("“observe”: Not chosen")


def test_a_view_is_a_plain_ratio_again_once_the_second_test_s_action_goes(window, ward):
    choice = {"action": THREE["action"], "second_test": (0.9, 0.85, 0.01), "cost_ratio": 9}
    window.open(ward[0], ONE_MODEL, **choice, **QUICK).command("agreement")
    add_views(window, Ann=9)
    window.type("option_name", "With the test")
    window.workspace.choose(
        shapes.with_actions(window.decision.choice, [("reassure", 0), ("treat", 2)])
    )
    window.settle()
    assert window.rows("stakeholders_table")[0][-1] == "the same"
    assert "counting “test” as “treat”" in window.rows("options_table")[0][0]


def test_a_view_from_before_a_second_test_is_the_same_after_it(window, ward):
    window.open(ward[0], ONE_MODEL, **THREE, **QUICK).command("agreement")
    for card, view in (("action_1", {"Bo": 19}), ("action_2", {"Ann": 3})):
        window.click(card)
        add_views(window, **view)
    views = window.decision.choice.stakeholders
    for test in (SecondTest(0.9, 0.85, 0.01, Preference.of_ratio(9)), None):
        window.workspace.choose(shapes.with_second_test(window.decision.choice, test))
    assert window.decision.choice.stakeholders == views


def test_with_a_second_test_the_form_and_the_record_say_what_the_ratio_is_about(window, ward):
    choice = {"action": THREE["action"], "second_test": (0.9, 0.85, 0.01), "cost_ratio": 9}
    window.open(ward[0], ONE_MODEL, **choice, **QUICK).command("agreement")
    assert window.text("stakeholder_against") == "times as bad as a needless treatment"
    assert exhibits(window).sentences["preference"].endswith("33.4 for “test” and 1.3 for “treat”.")


@pytest.mark.parametrize(("ratio", "differs"), [(4, False), (1, True)])
def test_views_are_held_against_the_cutoffs_that_are_chosen(window, ward, ratio, differs):
    window.open(ward[0], ONE_MODEL, cost_ratio=4, **QUICK).command("agreement")
    add_views(window, Ann=ratio)
    window.pick("add_to_rule", "An action")
    window.click("actions_ok")
    assert ("views-differ" in [each.code for each in exhibits(window).warnings]) == differs


def test_groups_that_are_added_first_leave_the_cutoff_unchosen(window, tmp_path):
    wards(0).to_csv(path := tmp_path / "wards.csv", index=False)
    window.open(path, DataOptions(outcome="outcome", score=("risk",), group=("ward",)), by="ward")
    alone = window.controller.workspace.shown
    assert not alone.choice.is_chosen
    window.shell.requests.chosen.emit(shapes.with_groups(alone, alone.choice.by))
    window.settle()
    assert window.decision.cutoff.groups
    assert not window.decision.choice.is_chosen
    for undone in (shapes.shared(window.decision), shapes.with_groups(window.decision, None)):
        assert undone.step.rule is None
    window.type("cost_ratio", "9")
    assert window.decision.choice.is_chosen
    assert window.decision.cutoff.definition.basis == "preference"
