"""The cut-offs that were not chosen: other rules, pinned choices and other people's preferences."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from cutline.core.caching import cached
from cutline.core.decision.choice import PinnedChoice
from cutline.core.decision.decision import Decision, cutoffs_of
from cutline.core.decision.operating_point import OperatingPoint
from cutline.core.decision.rules.catalogue import FIXED, RULES, RuleChoice
from cutline.core.decision.rules.cutoff import Cutoff, find_cutoff
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import Stage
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
        """The chance that its rule's bound holds in the population. NaN where there is none."""
        rule = self.rule
        if rule.bound is None:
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


def available(found: Iterable[Alternative | Unavailable]) -> list[Alternative]:
    return [each for each in found if isinstance(each, Alternative)]


def chosen(decision: Decision) -> Alternative:
    return Alternative(decision.cutoff, decision.point)


def _at(decision: Decision, cutoff: Cutoff) -> Alternative:
    return Alternative(cutoff, decision.point_of(Policy.of_cutoffs(0, cutoff.level)))


@cached
def by_rule(decision: Decision, rule: RuleChoice) -> Alternative | Unavailable:
    step, model = decision.choice.step, decision.analysis.choosing.models[0]
    typed, confidence = next(iter(step.thresholds), None), decision.analysis.settings.confidence
    try:
        return _at(decision, find_cutoff(model, rule, step.preference, typed, confidence))
    except CutlineError as error:
        return Unavailable(rule, error.cause)


@cached
def every_rule(decision: Decision) -> tuple[Alternative | Unavailable, ...]:
    """Each rule that can apply. Empty until the fits are done, as a first search can be slow."""
    step = decision.choice.step
    if decision.analysis.stage < Stage.FITS:
        return ()
    return tuple(
        by_rule(decision, step.bounded(key))
        for key, rule in RULES.items()
        if (rule.basis != "typed" or step.rule == FIXED)
        and (not rule.trusts_risks or decision.analysis.primary.units.is_risk)
        and (rule.basis != "preference" or step.stated is not None)
    )


def _under(decision: Decision, pinned: PinnedChoice) -> Alternative | Unavailable:
    step = pinned.applied_to(decision.choice).step
    if not step.is_chosen:
        return Unavailable(pinned.rule or FIXED, "It needs a cost ratio.")
    try:
        return _at(decision, cutoffs_of(decision.analysis, step)[0])
    except CutlineError as error:
        return Unavailable(pinned.rule or FIXED, error.cause)


@cached
def for_preference(decision: Decision, preference: Preference) -> Alternative | Unavailable:
    """Where another preference leads, by a rule that follows preferences."""
    return _under(decision, PinnedChoice("", preference, decision.choice.step.rule_by_costs))


def for_stakeholders(decision: Decision) -> tuple[Alternative | Unavailable, ...]:
    return tuple(for_preference(decision, x.preference) for x in decision.choice.stakeholders)


def for_pinned(decision: Decision) -> tuple[Alternative | Unavailable, ...]:
    return tuple(_under(decision, pinned) for pinned in decision.choice.pinned)
