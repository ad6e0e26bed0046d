"""Cautions and red flags about a rule's lead, its targets and its rare actions and labels."""

from dataclasses import replace

import numpy as np
import pytest

from cutline.core.decision.choice import Stakeholder
from cutline.core.decision.decision import decide
from cutline.core.policy.preference import Preference
from cutline.core.records.details import Details
from cutline.core.records.red_flags import red_flags
from cutline.core.report.overview.alternatives import alternatives_table
from cutline.core.report.overview.cautions import cautions
from cutline.core.report.policies.tables import actions_table
from cutline.core.report.tables.agreement_tables import stakeholders_table
from cutline.core.report.text.agreement import differing_views
from cutline.core.report.text.sentences import near_cutoff
from cutline.core.report.text.setting import target_chance
from tests.decision.clinic import THREE, decided, simulated_clinic

CLINIC = simulated_clinic()


@pytest.mark.slow
def test_a_lead_over_today_that_is_only_luck_is_called_that():
    best = decided(CLINIC, "marker", cost_ratio=3).cutoff.threshold
    decision = decided(CLINIC, "marker", cost_ratio=3, current=str(round(best + 0.1, 1)))
    (message,) = (x.message for x in cautions(decision) if "today" in x.title)
    assert message.startswith("Its small lead over today's cut-off is no more than luck")


@pytest.mark.slow
@pytest.mark.parametrize("rule", ["min-ppv:0.5", "min-npv:0.9", "min-sensitivity:0.8"])
def test_a_warning_quotes_the_chance_that_stands_beside_the_target(rule):
    decision = decided(CLINIC, rule=rule)
    (message,) = (x.message for x in cautions(decision) if x.code == "bound-not-sure")
    chance = target_chance(decision, decision.cutoff.rule)[-1].removesuffix(" likely to hold")
    assert f"We can be {chance} sure" in message


@pytest.mark.slow
@pytest.mark.parametrize(("lowest", "is_rare"), [(0.005, True), (0.1, False)])
def test_a_rule_that_rules_out_almost_nobody_is_a_warning(lowest, is_rare):
    assert (0 < (CLINIC.risk < lowest).mean() < 0.01) == is_rare
    decision = decided(CLINIC, **THREE, cut=[str(lowest), "0.5"])
    assert ("rare-action" in [each.code for each in cautions(decision)]) == is_rare


@pytest.mark.slow
@pytest.mark.parametrize("note", ["", "withdrew, by letter"])
def test_a_rare_label_that_the_record_must_list_raises_a_red_flag(note):
    rows = CLINIC.assign(sex=[note or "F", *CLINIC.sex[1:]])
    rule = {"action": ["wait", "refer"], "otherwise": "wait", "when": "refer: sex = 'F'"}
    flags = red_flags(decided(rows, **rule), Details())
    assert ("rare-labels" in [each.code for each in flags]) == bool(note)


@pytest.mark.parametrize(
    ("choice", "is_ignored"),
    [
        ({"cost_ratio": 7}, True),
        ({"cost_ratio": 9}, False),
        ({"threshold": 0.33}, True),
        ({"cost_ratio": 7, "rule": "min-cost"}, False),
        ({"action": ["wait", "refer"], "otherwise": "wait", "when": "refer: risk >= 0.33"}, True),
    ],
)
def test_rounding_that_has_no_search_to_act_on_is_a_warning(choice, is_ignored):
    decision = decided(CLINIC, round_to=0.05, **choice)
    assert ("ignored-option" in [each.code for each in cautions(decision)]) == is_ignored


def test_the_people_under_an_action_are_counted_even_where_their_outcomes_are_not():
    years = np.where(CLINIC.outcome, 1, np.where(CLINIC.risk < 0.6, 9, 2))
    follow_up = {"time": "years", "horizon": 5}
    decision = decided(CLINIC.assign(years=years), data=follow_up, **THREE, cut=["0.1", "0.6"])
    treated, tested, _ = (row.cells for row in actions_table(decision).rows)
    between = str(CLINIC.risk.between(0.1, 0.6, "left").sum())
    assert (treated[1].text, treated[2].text) == (str(sum(CLINIC.risk >= 0.6)), "not estimable")
    (chosen,) = (x for x in alternatives_table(decision).rows if x.kind == "chosen")
    assert tested[1].text == chosen.cells[2].text == between


@pytest.mark.parametrize(
    ("ratios", "said"),
    [
        ([9], "We recorded one view. That person would rather not use the rule at all."),
        ([9, 9], "We recorded 2 views. 1 of them would rather not use the rule at all."),
        ([9, 1], "different rule. 1 of them would rather not use the rule at all."),
    ],
)
def test_an_objection_to_the_rule_is_told_apart_from_another_cutoff(ratios, said):
    decision = decided(CLINIC, cost_ratio=9)
    views = tuple(
        Stakeholder(f"View {at}", Preference.of_ratio(x), rejects=not at)
        for at, x in enumerate(ratios)
    )
    decision = decide(decision.analysis, replace(decision.choice, stakeholders=views))
    (caveat,) = differing_views(decision)
    assert caveat.message.endswith(said)
    assert stakeholders_table(decision).rows[0].cells[0].text == "View 0: no rule, or else 9×"


@pytest.mark.parametrize(("ratio", "shown"), [(15, "6.25%"), (6, "14%")])
def test_a_risk_of_few_digits_is_not_rounded_further(ratio, shown):
    decision = decided(CLINIC, cost_ratio=ratio)
    assert near_cutoff(decision, decision.cutoff) == shown
