"""The cut-offs that were not chosen: other rules, pinned choices and other preferences."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from cutline.core.caching import cached
from cutline.core.decision import finding
from cutline.core.decision.alerts.capacity import within_capacity
from cutline.core.decision.choice import Choice, PinnedChoice, WholeRule
from cutline.core.decision.decision import Decision
from cutline.core.decision.operating_point import OperatingPoint
from cutline.core.decision.rules.catalogue import FIXED, RULES, RuleChoice, default_rule
from cutline.core.decision.rules.cutoff import Cutoff
from cutline.core.decision.step import Step
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import Stage
from cutline.core.policy.matching import actions_up_to
from cutline.core.policy.policy import Policy
from cutline.core.policy.preference import Preference


@dataclass(frozen=True, eq=False)
class Alternative:
    """Its net benefit is weighted by the decision's preference, wherever its cut-off came from."""

    cutoff: Cutoff
    point: OperatingPoint

    @property
    def rule(self) -> RuleChoice:
        return self.cutoff.rule

    @property
    def chance_met(self) -> float:
        """The chance that its rule's first bound holds in the population, if it is on everyone."""
        rule = self.rule
        if rule.bound is None or rule.in_every or not self.cutoff.is_one_number:
            return math.nan
        return self.point.chance_of(rule.definition.measure, rule.bound)

    @property
    def implied_ratio(self) -> float:
        implied = self.rule.definition.implied_ratio
        return math.nan if implied is None else float(implied(self.point.on_curve))


@dataclass(frozen=True)
class Unavailable:
    """An alternative for which there is no cut-off."""

    rule: RuleChoice
    problem: str
    changes_actions: bool = False
    """It has none because it would do without one of the actions."""


def available(found: Iterable[Alternative | Unavailable]) -> list[Alternative]:
    return [each for each in found if isinstance(each, Alternative)]


def chosen(decision: Decision) -> Alternative:
    return Alternative(decision.cutoff, decision.point)


def _at(decision: Decision, cutoff: Cutoff) -> Alternative:
    policy = Policy.of_steps(finding.condition_of(cutoff, decision.choice.by))
    return Alternative(cutoff, decision.point_of(policy))


def _found(decision: Decision, step: Step, rule: RuleChoice) -> Alternative | Unavailable:
    analysis, choice = decision.analysis, decision.choice
    try:
        if choice.pathway:
            steps = (*choice.steps[: choice.selected], step, *choice.steps[choice.selected + 1 :])
            other = decision.under_rule(replace(WholeRule.of(choice), steps=steps))
            return of_another(decision, other)
        if rule == FIXED:
            return _at(decision, finding.cutoffs_of(analysis, choice, step)[0])
        cutoffs = [each[0].uncapped or each[0] for each in decision.steps] or [Cutoff(rule)]
        cutoffs[choice.selected] = finding.by_rule(analysis, choice, step, rule)
        return _at(decision, within_capacity(analysis, choice, cutoffs)[choice.selected])
    except CutlineError as error:
        return Unavailable(rule, error.cause)


def matching_step(decision: Decision, other: Decision) -> int:
    """The step of another rule that is set against the selected one, or else the nearest."""
    below = actions_up_to(decision.choice.selected, decision.choice.actions, other.choice.actions)
    return min(max(below, 1), len(other.steps)) - 1


def of_another(decision: Decision, other: Decision) -> Alternative:
    """Another rule, counted on the same people and weighed by the same costs."""
    step = matching_step(decision, other)
    return Alternative(other.steps[step][0], decision.point_of(other.policy(0).step(step)))


@cached
def by_rule(decision: Decision, rule: RuleChoice) -> Alternative | Unavailable:
    """Within each group and among round numbers, if the choice asks for those."""
    step = decision.choice.step
    return _found(decision, step if rule == FIXED else step.changed(rule=rule, thresholds=()), rule)


@cached
def every_rule(decision: Decision) -> tuple[Alternative | Unavailable, ...]:
    """Each rule that can apply. Empty until the fits are done, as a first search can be slow."""
    step = decision.choice.step
    if decision.analysis.stage < Stage.FITS or decision.choice.pathway:
        return ()
    rules = [
        step.bounded(key)
        for key, rule in RULES.items()
        if (rule.basis != "typed" or step.rule == FIXED)
        and (not rule.trusts_risks or decision.analysis.primary.units.is_risk)
        and (rule.basis != "preference" or step.stated is not None)
    ]
    if step.rule and step.rule.is_compound:
        rules += dict.fromkeys(filter(None, (step.rule.plain, step.rule.sure)))
    return tuple(by_rule(decision, rule) for rule in rules)


def taking_option(decision: Decision, pinned: PinnedChoice) -> Choice:
    """The choice with this option's rule. Raises `CutlineError` if it is for another score."""
    if pinned.score not in ("", decision.analysis.primary.name):
        raise CutlineError(f"It was set aside for another score, “{pinned.score}”.")
    return pinned.applied_to(decision.choice)


@cached
def pinned_decision(decision: Decision, pinned: PinnedChoice) -> Decision | Unavailable:
    try:
        if not (choice := taking_option(decision, pinned)).is_chosen:
            raise CutlineError("It needs a cost ratio.")
        return decision.under_rule(WholeRule.of(choice))
    except CutlineError as error:
        return Unavailable(pinned.rule or FIXED, error.cause)


def check_follows_costs(decision: Decision) -> None:
    """Raises `CutlineError` if no cost ratio can move the selected step."""
    choice = decision.choice
    if choice.row_costs:
        raise CutlineError("The rule goes by each person's own costs, not by one ratio.")
    if choice.pathway and not (decision.found and decision.found.searches[choice.selected]):
        raise CutlineError("The pathway's numbers are typed, so costs do not move them.")


@cached
def for_preference(decision: Decision, preference: Preference) -> Alternative | Unavailable:
    """Where another preference leads, by a rule that follows preferences."""
    choice, units = decision.choice, decision.analysis.primary.units
    rule = choice.step.rule_by_costs or default_rule(units)
    try:
        check_follows_costs(decision)
        step = (
            choice.preferring(preference)
            .with_step(rule=choice.step.rule_by_costs, thresholds=())
            .step
        )
    except CutlineError as error:
        return Unavailable(rule, error.cause)
    return _found(decision, step, rule)


def at_another_step(decision: Decision) -> Unavailable:
    return Unavailable(FIXED, f"It has no cut-off for “{decision.choice.action}”.")


def _for_option(decision: Decision, pinned: PinnedChoice) -> Alternative | Unavailable:
    if isinstance(other := pinned_decision(decision, pinned), Unavailable):
        return other
    if decision.choice.selected not in pinned.steps_in(decision.choice):
        return at_another_step(decision)
    return of_another(decision, other)


def for_pinned(decision: Decision) -> tuple[Alternative | Unavailable, ...]:
    return tuple(_for_option(decision, each) for each in decision.choice.pinned)
