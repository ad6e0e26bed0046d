"""Where each stakeholder's view leads, and the people on whom the views differ."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from cutline.core.caching import cached
from cutline.core.decision.choice import Choice, Stakeholder, WholeRule
from cutline.core.decision.comparing.alternatives import (
    Alternative,
    Unavailable,
    at_another_step,
    check_follows_costs,
    for_preference,
    matching_step,
)
from cutline.core.decision.decision import Decision
from cutline.core.decision.finding import CutoffsCross
from cutline.core.decision.rules.catalogue import FIXED
from cutline.core.errors import CutlineError
from cutline.core.evidence.sample import Sample
from cutline.core.policy.counts import Confusion
from cutline.core.policy.matching import places_among
from cutline.core.policy.policy import UNDECIDED, Policy
from cutline.core.policy.preference import Preference
from cutline.core.policy.second_test import NotWorthTesting


def typed_view(decision: Decision, name: str, ratio: Preference, comment: str) -> Stakeholder:
    """With costs by row, the ratio is what the cost of a miss is multiplied by."""
    choice = decision.choice
    if (costs := choice.row_costs) is None:
        is_later = choice.selected and not choice.second_test
        return Stakeholder(name, ratio, comment, action=choice.action if is_later else "")
    scaled = choice.with_row_costs(replace(costs, miss_scale=float(ratio.ratio)))
    return Stakeholder(name, None, comment, WholeRule.of(scaled), decision.analysis.primary.name)


def taking_up(decision: Decision, view: Stakeholder) -> Choice:
    """The choice with this view's rule. Raises `CutlineError` if it does not apply."""
    choice = decision.choice
    if choice.second_test and not view.score and (ratio := view.preference_in(choice)):
        steps = tuple(x.changed(rule=x.rule_by_costs, thresholds=()) for x in choice.steps)
        return replace(choice, steps=steps).preferring(ratio)
    if view.whole is None:
        assert view.preference is not None
        if not (own := view.steps_in(choice)):
            raise CutlineError(f"It was given for “{view.action}”, which has no cost ratio here.")
        if choice.selected not in own:
            decision = decision.at_step(own[0])
            choice = decision.choice
        check_follows_costs(decision)
        if decision.cutoff.definition.basis != "preference":
            choice = choice.with_step(rule=None, thresholds=(), rivals=())
        return choice.preferring(view.preference)
    if view.score not in ("", decision.analysis.primary.name):
        raise CutlineError(f"It was given for another score, “{view.score}”.")
    unfixed = (None,) * (len(decision.analysis.reported.models) - 1)
    steps = tuple(replace(x, rivals=unfixed) if x.thresholds else x for x in view.whole.steps)
    return replace(view.whole, steps=steps).applied_to(choice)


@cached
def decision_under(decision: Decision, view: Stakeholder) -> Decision | Unavailable:
    try:
        return decision.under_rule(WholeRule.of(taking_up(decision, view)))
    except CutlineError as error:
        return Unavailable(FIXED, error.cause, isinstance(error, CutoffsCross | NotWorthTesting))


def for_stakeholder(decision: Decision, view: Stakeholder) -> Alternative | Unavailable:
    """At the selected step. A pathway is counted on those for whom its own numbers decide."""
    steps = view.steps_in(decision.choice)
    if steps and decision.choice.selected not in steps:
        return at_another_step(decision)
    if steps and view.preference is not None:
        found = for_preference(decision, view.preference)
        if decision.found is None or isinstance(found, Unavailable):
            return found
    if isinstance(other := decision_under(decision, view), Unavailable):
        return other
    step = matching_step(decision, other)
    point = decision.point_of(other.policy(0).step(step), other.sample)
    return Alternative(other.steps[step][0], point)


def for_stakeholders(decision: Decision) -> tuple[Alternative | Unavailable, ...]:
    return tuple(for_stakeholder(decision, each) for each in decision.choice.stakeholders)


@cached
def _differing(sample: Sample, policies: frozenset[tuple[Policy, tuple[int, ...]]]) -> Confusion:
    """Each policy comes with the places of its actions among those of the decision."""
    rows, values = sample.kept_rows
    first, differs = None, np.zeros(values.size, bool)
    for policy, places in policies:
        own = policy.assign(values)
        given = np.where(own == UNDECIDED, own, np.take(places, own))
        first = given if first is None else np.where(first == UNDECIDED, given, first)
        differs |= (given != first) & (given != UNDECIDED)
    return sample.in_population(sample.estimator.count(rows, differs))


def disputed(decision: Decision, others: Iterable[Decision]) -> Confusion:
    """As if those were flagged whom the other rules do not all give the same action."""
    ours = decision.choice.actions
    policies = ((x.policy(0), tuple(places_among(ours, x.choice.actions))) for x in others)
    return _differing(decision.sample, frozenset(policies))


def flagged_by_only_one(decision: Decision, one: Alternative, other: Alternative) -> float:
    """As a share of everyone. Each of two pathways can flag some whom the other spares."""
    if one.cutoff.is_one_number and other.cutoff.is_one_number:
        return abs(float(one.point.shares.flagged - other.point.shares.flagged))
    policies = frozenset((each.point.policy, (0, 1)) for each in (one, other))
    return float(_differing(decision.sample, policies).flagged)
