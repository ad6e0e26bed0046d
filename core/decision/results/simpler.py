"""The simpler policies that a pathway has to beat: each of its tests alone."""

import math
from dataclasses import dataclass

from cutline.core.caching import cached
from cutline.core.data.estimate import Estimate
from cutline.core.decision.comparing.comparison import corrected_gain
from cutline.core.decision.decision import Decision
from cutline.core.decision.operating_point import OperatingPoint
from cutline.core.decision.results.actions import needing
from cutline.core.policy import conditions
from cutline.core.policy.conditions import OPPOSITE, Column, walk
from cutline.core.policy.policy import Policy


@dataclass(frozen=True, eq=False)
class SingleTest:
    """One comparison of a pathway as the whole rule, for everyone."""

    comparison: conditions.Comparison
    """Turned so that it holds for those who get the stronger action."""
    column: str
    is_later: bool
    """The pathway spares some people this test."""
    point: OperatingPoint
    optimism_share: float
    """The share of the pathway's optimism that is in its gain over this test.

    The optimism of a fitted number that both use cancels in the paired difference.
    """


@cached
def single_tests(decision: Decision) -> tuple[SingleTest, ...]:
    """At the selected step. Empty for a pathway that has only one."""
    if decision.found is None or decision.choice.row_costs:
        return ()
    pathway, step = decision.found.pathway, decision.choice.selected
    needed, found = needing(decision, decision.policy(0)), {}
    search = decision.found.searches[step]
    searched = [each.index for each in search.places] if search else []
    for place in pathway.numbers:
        if step in pathway.steps_of(place.branch):
            own = place.comparison
            sign = own.sign if pathway.leads_up(place, step) else OPPOSITE[own.sign]
            turned = conditions.Comparison(own.left, sign, own.right)
            names = [each.name for each in walk(own) if isinstance(each, Column)]
            name = min(names, key=lambda each: float(needed[each].flagged))
            point = decision.point_of(Policy.of_steps(turned))
            share = 1 - 1 / len(searched) if place.index in searched else 1.0
            found[turned] = SingleTest(turned, name, needed[name].flagged < 1, point, share)
    is_alone = len(found) == 1 and next(iter(found.values())).point.counts == decision.point.counts
    return () if is_alone else tuple(found.values())


def gain_over(decision: Decision, test: SingleTest) -> Estimate:
    """In net benefit at the selected step, less any optimism, with a paired interval."""
    if math.isnan(decision.ratio) or not test.point.is_estimable:
        return Estimate()
    optimism = decision.optimism(0, decision.cutoff) * test.optimism_share
    optimisms = [0.0 if math.isnan(optimism) else optimism, 0.0]
    return corrected_gain(decision.point, test.point, optimisms)
