"""The people that it takes to be sure of a safety target."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cutline.core.arrays import Numbers
from cutline.core.decision.decision import Decision
from cutline.core.decision.operating_point import OperatingPoint
from cutline.core.decision.rules.order_statistics import people_needed
from cutline.core.evidence.measures.point_measures import MEASURES, PointMeasure
from cutline.core.evidence.subsets import groups_of

POWER = 0.8
MOST_TRIALS = 10**6
_SHARES = ("sensitivity", "specificity", "ppv", "npv")


@dataclass(frozen=True)
class Size:
    people: float = math.nan
    cases: float = math.nan


@dataclass(frozen=True)
class TargetNeed:
    step: int
    measure: str
    bound: float
    seen: float
    assumed: float
    """The true rate that `to_confirm` rests on, which is no higher."""
    fewest: Size
    """With which the target is shown if the rule makes no error at all."""
    to_confirm: Size
    """With which an exact one-sided test has `POWER`. NaN if the rate is too near the bound."""
    in_every_group: bool = False
    """The rate seen is then the weakest group's."""


def trials_to_confirm(rate: float, bound: float, confidence: float) -> float:
    """The fewest with which the exact binomial test shows `bound` with `POWER`, if `rate` is true.

    For each number of errors allowed, the fewest trials that allow it have the most power.
    """
    from scipy.special import bdtr, bdtrin

    if not 0 < bound < rate:
        return math.nan
    for start in range(0, math.ceil(MOST_TRIALS * (1 - bound)), 512):
        errors = np.arange(start, start + 512.0)
        trials = np.ceil(bdtrin(errors, 1 - confidence, 1 - bound) - 1e-7).astype(int)
        if (enough := np.flatnonzero(bdtr(errors, trials, 1 - rate) >= POWER)).size:
            return float(trials[enough[0]])
        if _roughly(rate, bound) > MOST_TRIALS:
            break
    return math.nan


def _roughly(rate: float, bound: float) -> float:
    """A normal approximation that errs low, to give up early."""
    return 2 * rate * (1 - rate) / (rate - bound) ** 2


def _need(point: OperatingPoint, step: int, key: str, bound: float) -> TargetNeed:
    measure, shares = MEASURES[key], point.shares
    assert isinstance(measure, PointMeasure)
    assert measure.trials is not None
    seen, trials = point.value(key), float(measure.trials(point.counts))
    # With half an error more, since none seen does not mean that none will be.
    rate = min((point.value(key, corrected=True) * trials + 0.5) / (trials + 1), seen)

    def size(count: float) -> Size:
        assert measure.trials is not None
        share = float(measure.trials(shares) / shares.n)
        if not (count > 0 and share > 0):
            return Size()
        people = math.ceil(count / share - 1e-9)
        cases = count if key == "sensitivity" else math.ceil(people * shares.prevalence)
        return Size(people, cases)

    fewest = size(people_needed(bound, point.confidence)) if 0 < bound < 1 else Size()
    confirming = size(trials_to_confirm(rate, bound, point.confidence))
    return TargetNeed(step, key, bound, seen, rate, fewest, confirming)


def _in_every(whole: TargetNeed, decision: Decision, parts: Sequence[OperatingPoint]) -> TargetNeed:
    """A study like this one, of the size at which the group that needs most has enough."""
    needs = [(_need(x, whole.step, whole.measure, whole.bound), x.shares.n) for x in parts]
    needs = [each for each in needs if not math.isnan(each[0].seen)]
    everyone = decision.point.shares

    def largest(sizes: list[tuple[Size, Numbers]]) -> Size:
        people = np.ceil(np.max([x.people * everyone.n / n for x, n in sizes]) - 1e-9)
        return Size(float(people), float(np.ceil(people * everyone.prevalence)))

    if not needs:
        return whole
    return replace(
        whole,
        seen=min(each.seen for each, _ in needs),
        assumed=min(each.assumed for each, _ in needs),
        fewest=largest([(each.fewest, n) for each, n in needs]),
        to_confirm=largest([(each.to_confirm, n) for each, n in needs]),
        in_every_group=True,
    )


def _step_needs(decision: Decision) -> Iterator[TargetNeed]:
    point = decision.point
    bounds: list[tuple[str, float | None, list[OperatingPoint]]] = []
    for target in decision.cutoff.rule.targets:
        grouping = decision.groups_for(target)
        groups = groups_of(decision.sample, grouping).values() if grouping else ()
        parts = [decision.point_of(point.policy, each) for each in groups]
        bounds.append((target.definition.measure, target.bound, parts))
    for each in () if decision.choice.selected else decision.choice.criteria:
        parts = [x.point for x in decision.groups if each.every_group]
        bounds.append((each.measure, each.at_least, parts))
    for key, bound, parts in bounds:
        if key in _SHARES and bound:
            yield _in_every(_need(point, decision.choice.selected, key, bound), decision, parts)


def target_needs(decision: Decision) -> list[TargetNeed]:
    """For the lower bounds of each step's rule, and of the criteria."""
    found = (need for step in decision.each_step for need in _step_needs(step))
    return list({(x.step, x.measure, x.bound, x.in_every_group): x for x in found}.values())
