"""How each safety target fares, and the chance that it holds in the population."""

import math
from dataclasses import dataclass, replace

from cutline.core.caching import cached, lazy
from cutline.core.data.estimate import TIE, Estimate
from cutline.core.decision.comparing.alternatives import Alternative, by_rule
from cutline.core.decision.decision import Decision
from cutline.core.decision.operating_point import OperatingPoint
from cutline.core.decision.rules.catalogue import RuleChoice
from cutline.core.decision.rules.targets import holds
from cutline.core.evidence.subsets import resampled_groups_of


@dataclass(frozen=True, eq=False)
class TargetResult:
    step: int
    target: RuleChoice
    point: OperatingPoint
    group: str = ""
    more_errors: int = 0
    """Added to those that were seen, for its chance."""

    @property
    def measure(self) -> str:
        return self.target.definition.measure

    @property
    def bound(self) -> float:
        assert self.target.bound is not None
        return self.target.bound

    @property
    def estimate(self) -> Estimate:
        return self.point.estimate(self.measure)

    @property
    def is_met(self) -> bool:
        """In the rows that are reported on, which with a split are not those that the rule saw."""
        return bool(holds(self.measure, self.bound, self.point.shares))

    @property
    def is_contradicted(self) -> bool:
        """Met by the estimate under censoring, but not with the misses that were seen."""
        return self.is_met and not holds(self.measure, self.bound, self.point.with_seen_misses)

    @lazy
    def chance(self) -> float:
        return self.point.chance_of_target(self.measure, self.bound, self.more_errors)

    @property
    def is_sure(self) -> bool:
        if self.is_contradicted:
            return False
        if self.target.is_sure or self.target.definition.is_ceiling:
            # With a split, the rows reported on need not prove it a second time.
            return self.is_met
        if math.isnan(self.chance):
            return self.estimate.low >= self.bound - TIE
        return self.chance >= self.point.confidence - TIE


def _is_set_by_predictive_value(decision: Decision) -> bool:
    """Whether a target for PPV or NPV is what stopped the cut-off, on the rows reported.

    That picks the last of several places where the target is met, which flatters every target. In
    simulation, counting one more error makes up for it.
    """
    cutoff, targets = decision.cutoff, decision.cutoff.rule.targets
    others = [each for each in targets if each.definition.measure not in ("ppv", "npv")]
    if len(others) == len(targets) or decision.found or not decision.is_optimistic(cutoff):
        return False
    if not others:
        return True
    without = by_rule(decision, RuleChoice.of_targets(others))
    return isinstance(without, Alternative) and without.point.counts != decision.point.counts


@cached
def step_targets(decision: Decision) -> tuple[TargetResult, ...]:
    """Those of the selected step. One that is set for groups has a result in each."""
    cutoff, step, results = decision.cutoff, decision.choice.selected, []
    more = int(_is_set_by_predictive_value(decision))
    for target in cutoff.rule.targets:
        if (grouping := decision.groups_for(target)) is None:
            point = decision.point
            if decision.found and not decision.analysis.is_split:
                # The chance is for one cut-off on one score.
                point = replace(point, is_random_sample=False)
            results.append(TargetResult(step, target, point, more_errors=more))
            continue
        for name, group in resampled_groups_of(decision.sample, grouping).items():
            results.append(TargetResult(step, target, decision.point_in(group, 0), name, more))
    return tuple(results)


def every_target(decision: Decision) -> list[TargetResult]:
    return [result for step in decision.each_step for result in step_targets(step)]
