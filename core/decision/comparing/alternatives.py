"""The cut-offs that were not chosen: other rules, pinned options and other people's preferences."""

import math
from dataclasses import dataclass

from cutline.core.caching import cached
from cutline.core.decision.choice import FIXED, PinnedChoice, RuleChoice
from cutline.core.decision.decision import Decision, decide
from cutline.core.decision.result import OperatingPoint
from cutline.core.decision.rules.catalogue import RULES
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import Stage


@dataclass(frozen=True, eq=False)
class Alternative:
    """Its net benefit is weighted by the decision's preference, wherever its cut-off came from."""

    rule: RuleChoice
    point: OperatingPoint | None
    problem: str = ""
    """Why there is no point."""

    @property
    def implied_ratio(self) -> float:
        implied = RULES[self.rule.key].implied_ratio
        if implied is None or self.point is None:
            return math.nan
        return float(implied(self.point.on_curve))


@cached
def by_rule(decision: Decision, rule: RuleChoice) -> Alternative:
    try:
        cut = decision.cut_by(rule)
    except CutlineError as error:
        return Alternative(rule, None, error.cause)
    return Alternative(rule, decision.point_in(decision.analysis.reported, 0, cut))


@cached
def every_rule(decision: Decision, bounds: tuple[RuleChoice, ...] = ()) -> tuple[Alternative, ...]:
    """Each rule that can apply. A bounded one takes its bound from `bounds` or from the choice.

    None while the fits are pending: the first search of a large table belongs in the background.
    """
    choice = decision.choice
    if decision.analysis.stage < Stage.FITS:
        return ()
    given = {rule.key: rule for rule in (*bounds, choice.rule) if rule is not None}
    rules = [given.get(key, RuleChoice(key, method.usual_bound)) for key, method in RULES.items()]
    return tuple(
        by_rule(decision, rule)
        for rule in rules
        if (rule != FIXED or choice.rule == FIXED)
        and (rule.key != "risk" or decision.analysis.primary.units.is_risk)
        and (RULES[rule.key].basis != "preference" or choice.preference is not None)
    )


def _under(decision: Decision, option: PinnedChoice) -> Alternative:
    choice = option.applied_to(decision.choice)
    try:
        cut = decide(decision.analysis, choice).cuts[0]
    except CutlineError as error:
        return Alternative(choice.rule or FIXED, None, error.cause)
    return Alternative(cut.rule, decision.point_in(decision.analysis.reported, 0, cut))


def for_stakeholders(decision: Decision) -> tuple[Alternative, ...]:
    """Where each one's preference leads, by a rule that listens to preferences."""
    rule = decision.choice.rule
    follows = rule is not None and RULES[rule.key].basis == "preference"
    return tuple(
        _under(decision, PinnedChoice(each.name, each.preference, rule if follows else None))
        for each in decision.choice.stakeholders
    )


def for_options(decision: Decision) -> tuple[Alternative, ...]:
    return tuple(_under(decision, option) for option in decision.choice.options)
