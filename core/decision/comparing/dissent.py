"""Whether a stakeholder's view is far enough from what was decided to be called a disagreement."""

import math

from cutline.core.data.units import EVERYONE, NO_ONE
from cutline.core.decision.alerts.exceeding import exceeds
from cutline.core.decision.choice import Stakeholder
from cutline.core.decision.comparing.alternatives import Alternative, Unavailable, available, chosen
from cutline.core.decision.comparing.equivalent import MARGIN, margin_of
from cutline.core.decision.comparing.views import (
    decision_under,
    flagged_by_only_one,
    for_stakeholder,
)
from cutline.core.decision.decision import Decision
from cutline.core.decision.rules.catalogue import FIXED
from cutline.core.decision.rules.cutoff import Cutoff
from cutline.core.policy.policy import Policy

MANY_PEOPLE = 0.05
"""Rules that treat this share of people differently disagree, even if they do equally well."""


def disagrees(decision: Decision, view: Stakeholder, acted_on: str = "") -> bool:
    """`acted_on` is "everyone" or "no one" if the rule was rejected for that."""
    if view.rejects:
        return not acted_on
    steps = [each for each in decision.each_step if each.is_chosen]
    if acted_on:
        return any(_would_decide_otherwise(each, view, acted_on) for each in steps)
    other = decision_under(decision, view)
    if isinstance(other, Unavailable):
        changes_actions = other.changes_actions
    else:
        changes_actions = len(other.steps) != len(decision.steps)
    if changes_actions and decision.choice.is_chosen:
        return True
    return any(
        _is_apart(each, view, theirs)
        for each in steps
        for theirs in available([for_stakeholder(each, view)])
    )


def _their_ratio(decision: Decision, view: Stakeholder) -> float:
    """At the selected step. NaN if they gave none."""
    other, step = decision_under(decision, view), decision.choice.selected
    if decision.choice.second_test and isinstance(other, Decision) and other.choice.second_test:
        return other.at_step(step).ratio
    stated = view.preference_in(decision.choice)
    return math.nan if stated is None else float(stated.ratio)


def _gain(theirs: Alternative, ours: Alternative, ratio: float) -> float:
    return float(theirs.point.shares.net_benefit(ratio) - ours.point.shares.net_benefit(ratio))


def _is_apart(decision: Decision, view: Stakeholder, theirs: Alternative) -> bool:
    """In how many people it treats differently, or in net benefit by our costs or by theirs."""
    ours = chosen(decision)
    people = flagged_by_only_one(decision, ours, theirs)
    gains = (_gain(theirs, ours, x) for x in (decision.ratio, _their_ratio(decision, view)))
    if not (known := [abs(each) for each in gains if not math.isnan(each)]):
        return people > MARGIN * float(ours.point.shares.flagged)
    # Net benefit is jagged: among equally good cut-offs it may dip by twice the margin.
    return people >= MANY_PEOPLE or max(known) > 2 * margin_of(decision.analysis)


def _for_all(decision: Decision, level: float) -> Alternative:
    return Alternative(Cutoff(FIXED, level), decision.point_of(Policy.of_cutoffs(0, level)))


def _would_decide_otherwise(decision: Decision, view: Stakeholder, acted_on: str) -> bool:
    """Whether, by their costs, acting on everyone or on no one was clearly not the best choice.

    If their costs give no rule of their own, the rejected one is judged by them.
    """
    acts = acted_on == "everyone" and not decision.choice.selected
    decided, opposite = (_for_all(decision, EVERYONE if x else NO_ONE) for x in (acts, not acts))
    theirs, ratio = available([for_stakeholder(decision, view)]), _their_ratio(decision, view)
    if math.isnan(ratio):
        return any(flagged_by_only_one(decision, decided, each) > 0 for each in theirs)
    rule = theirs[0] if theirs else chosen(decision)
    gains = [_gain(rule, decided, ratio) - decision.choice.step_harm]
    if not exceeds(decision, opposite.point.shares):
        gains.append(_gain(opposite, decided, ratio))
    return any(each > margin_of(decision.analysis) for each in gains)
