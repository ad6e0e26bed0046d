"""How each safety target fares, and the chance that it holds in the population."""

import math
from dataclasses import dataclass, replace

from cutline.core.caching import cached, lazy
from cutline.core.data.estimate import TIE, Estimate
from cutline.core.decision.decision import Decision
from cutline.core.decision.operating_point import OperatingPoint
from cutline.core.decision.rules.catalogue import RuleChoice
from cutline.core.evidence.subsets import resampled_groups_of


@dataclass(frozen=True, eq=False)
class TargetResult:
    step: int
    target: RuleChoice
    point: OperatingPoint
    group: str = ""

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
        value = self.point.value(self.measure)
        return value <= self.bound + TIE if self.measure == "flagged" else value >= self.bound - TIE

    @lazy
    def chance(self) -> float:
        return self.point.chance_of_target(self.measure, self.bound)

    @property
    def is_sure(self) -> bool:
        if self.target.is_sure or self.measure == "flagged":
            # With a split, the rows reported on need not prove it a second time.
            return self.is_met
        if math.isnan(self.chance):
            return self.estimate.low >= self.bound - TIE
        return self.chance >= self.point.confidence - TIE


@cached
def step_targets(decision: Decision) -> tuple[TargetResult, ...]:
    """Those of the selected step. One that is set for groups has a result in each."""
    cutoff, step, results = decision.cutoff, decision.choice.selected, []
    for target in cutoff.rule.targets:
        grouping = decision.choice.by if cutoff.groups else target.in_every
        if grouping is None:
            point = decision.point
            if decision.found and not decision.analysis.is_split:
                # The chance is for one cut-off on one score.
                point = replace(point, is_random_sample=False)
            results.append(TargetResult(step, target, point))
            continue
        for name, group in resampled_groups_of(decision.sample, grouping).items():
            results.append(TargetResult(step, target, decision.point_in(group, 0), name))
    return tuple(results)


def every_target(decision: Decision) -> list[TargetResult]:
    return [result for step in decision.each_step for result in step_targets(step)]
