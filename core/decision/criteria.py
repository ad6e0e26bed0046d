"""Whether a bound that the user set holds. The program supplies no bounds of its own."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from cutline.core.data.estimate import TIE, Estimate
from cutline.core.decision.choice import Criterion
from cutline.core.decision.comparing.groups import GroupResult
from cutline.core.decision.operating_point import OperatingPoint
from cutline.core.errors import CutlineError
from cutline.core.evidence.measures.point_measures import MEASURES, PointMeasure

Status = Literal["not met", "uncertain", "met"]
WORST_FIRST: tuple[Status, ...] = ("not met", "uncertain", "met")


@dataclass(frozen=True)
class Finding:
    criterion: Criterion
    status: Status
    estimate: Estimate
    group: str | None = None
    """Where the criterion covers every group: the one in which it fares worst."""
    chance_met: float = math.nan
    """For a lower bound on sensitivity or specificity: the chance that it truly holds."""
    is_contradicted: bool = False
    """Met by the estimate under censoring, but not with the misses that were seen."""


def check_criterion(criterion: Criterion, *, has_groups: bool) -> None:
    measure = MEASURES.get(criterion.measure)
    if measure is None:
        raise CutlineError(
            f"There is no measure “{criterion.measure}”. The measures are {', '.join(MEASURES)}."
        )
    if measure.form == "share" and (largest := max(criterion.bounds)) > 1:
        raise CutlineError(
            f"The bound on {criterion.measure} is a share, so {largest:.15g} is too large. "
            "For 90%, give 0.9."
        )
    if criterion.every_group and not has_groups:
        raise CutlineError(
            f"The criterion on {criterion.measure} is for every group, but no column gives groups.",
            "Name one with {group}.",
        )


def status_of(criterion: Criterion, estimate: Estimate) -> Status:
    """For an interval: met if all of it is within bounds, not met if none is, else uncertain."""
    low, high = estimate.low, estimate.high
    if criterion.applies_to == "estimate":
        low = high = estimate.value
    floor = -math.inf if criterion.at_least is None else criterion.at_least - TIE
    ceiling = math.inf if criterion.at_most is None else criterion.at_most + TIE
    if floor <= low and high <= ceiling:
        return "met"
    return "not met" if high < floor or low > ceiling else "uncertain"


def _finding(criterion: Criterion, point: OperatingPoint, group: str | None = None) -> Finding:
    estimate, chance = point.estimate(criterion.measure), math.nan
    if criterion.at_least is not None and criterion.at_most is None:
        chance = point.chance_of(criterion.measure, criterion.at_least)
    return replace(finding_for(criterion, point, estimate), group=group, chance_met=chance)


def finding_for(criterion: Criterion, point: OperatingPoint, estimate: Estimate) -> Finding:
    """Uncertain if the measure was only stated, or if the misses seen under censoring fail it."""
    if criterion.measure == "prevalence" and point.sample.settings.prevalence is not None:
        return Finding(criterion, "uncertain", Estimate())
    status = status_of(criterion, estimate)
    if status == "met" and _is_broken_by_misses(criterion, point):
        return Finding(criterion, "uncertain", estimate, is_contradicted=True)
    return Finding(criterion, status, estimate)


def _is_broken_by_misses(criterion: Criterion, point: OperatingPoint) -> bool:
    measure = MEASURES[criterion.measure]
    if not isinstance(measure, PointMeasure) or not point.with_seen_misses.fn > point.shares.fn:
        return False
    value = float(measure.formula(point.with_seen_misses, point.stakes))
    return status_of(replace(criterion, applies_to="estimate"), Estimate(value)) == "not met"


def judge(
    criterion: Criterion,
    whole: OperatingPoint,
    groups: Sequence[GroupResult],
    unjudged: Collection[str],
) -> Finding:
    """The `unjudged` groups are given by their labels. With any, it is uncertain at best."""
    if not criterion.every_group:
        return _finding(criterion, whole)
    findings = [Finding(criterion, "uncertain", Estimate(), label) for label in unjudged]
    findings += [_finding(criterion, each.point, each.label) for each in groups]
    return worst(criterion, findings)


def worst(criterion: Criterion, findings: Sequence[Finding]) -> Finding:
    """By status, and then by how far within its nearer bound the estimate lies."""

    def margin(value: float) -> float:
        above = [] if criterion.at_least is None else [value - criterion.at_least]
        below = [] if criterion.at_most is None else [criterion.at_most - value]
        return min([*above, *below], default=0.0)

    return min(
        findings,
        key=lambda each: (WORST_FIRST.index(each.status), margin(each.estimate.value)),
        default=Finding(criterion, "uncertain", Estimate()),
    )


def overall(findings: Sequence[Finding]) -> Status:
    return min((each.status for each in findings), key=WORST_FIRST.index, default="met")
