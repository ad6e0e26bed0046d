"""What the shared cut-off does to each subgroup. No verdict here depends on random numbers."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.caching import lazy
from cutline.core.data.estimate import TIE, Estimate, divide
from cutline.core.decision.comparing.comparison import Comparison, Competitor
from cutline.core.decision.comparing.design_effects import cell_effects, share_effect
from cutline.core.decision.comparing.uncounted import Uncounted
from cutline.core.decision.operating_point import OperatingPoint
from cutline.core.evidence.measures.count_inference import fisher_p, mean_of_cells

FEW = 10
"""With fewer people than this of either outcome, a group's results say little."""
MATERIAL_GAP = 0.1
"""In sensitivity."""

Verdict = Literal["helped", "harmed", "no difference", "unclear", "too small"]


def _bonferroni(confidence: float, groups: int) -> float:
    """The one-sided level for each group, at most that of one end of an interval."""
    return (1 - confidence) / max(groups, 2)


@dataclass(frozen=True, eq=False)
class GroupResult:
    point: OperatingPoint
    among: int = 1
    """How many groups are looked at, in all the columns."""
    can_act_on_all: bool = True
    column: str = ""
    has_other_columns: bool = False

    @property
    def name(self) -> str:
        return self.point.sample.name

    @property
    def label(self) -> str:
        """Its name, with its column's if there are several."""
        return f"{self.column}: {self.name}" if self.has_other_columns else self.name

    @lazy
    def _comparison(self) -> Comparison:
        return Comparison([self.point], [0.0], (), self.can_act_on_all)

    @property
    def without_model(self) -> Competitor:
        """The better of acting on everyone and on no one, in this group."""
        return self._comparison.best_default

    @lazy
    def gain(self) -> Estimate:
        """In net benefit, over `without_model`."""
        return self._gain(self.point.confidence)

    def _sure_gain(self, tests: int) -> Estimate:
        """With a Bonferroni interval, for so many tests in each of the groups."""
        return self._gain(1 - 2 * _bonferroni(self.point.confidence, self.among) / tests)

    def _gain(self, confidence: float) -> Estimate:
        point, sample = self.point, self.point.sample
        if not point.is_estimable:
            return Estimate()
        real, alarm = point.counts, 1 / point.stakes.ratio
        cells = real.tp, real.cases - real.tp, real.fp, real.controls - real.fp

        def mean(values: Sequence[float]) -> Estimate:
            effects = cell_effects(point) * sample.estimator.design_effect(point.policy, values)
            counts = (np.maximum(cells, 0) / effects).tolist()
            weights = (np.repeat(sample.estimator.weights, 2) * effects).tolist()
            return mean_of_cells(values, counts, weights, confidence)

        over_no_one = mean((1, 0, -alarm, 0))
        over_everyone = mean((0, -1, 0, alarm)) if self.can_act_on_all else over_no_one
        value = point.value("net_benefit") - self.without_model.net_benefit
        low = min(over_no_one.low, over_everyone.low) - point.stakes.harm
        high = min(over_no_one.high, over_everyone.high) - point.stakes.harm
        return Estimate(value, min(low, value), max(high, value))

    @lazy
    def is_behind(self) -> bool:
        """Whether the gain is below 0, which may be chance."""
        if math.isnan(self.point.stakes.ratio):
            return False
        benefit, treat_all = map(self.point.value, ("net_benefit", "net_benefit_treat_all"))
        without = max(treat_all, 0) if self.can_act_on_all else 0
        return benefit < without - TIE

    @lazy
    def is_harmed(self) -> bool:
        """Whether the gain is clearly below 0. Either simple policy can show that."""
        is_tested = self.is_behind and min(self.point.sample.observed) > 0
        return is_tested and self._sure_gain(1 + self.can_act_on_all).high < 0

    @property
    def is_small(self) -> bool:
        sample = self.point.sample
        return not sample.models[0].is_estimable or min(sample.people) < FEW

    @property
    def verdict(self) -> Verdict:
        if self.is_harmed:
            return "harmed"
        if self.is_small:
            return "too small"
        if self._comparison.policies[0].is_redundant and abs(self.gain.value) <= TIE:
            return "no difference"
        return "helped" if self._sure_gain(1).low > 0 else "unclear"


@dataclass(frozen=True)
class SensitivityGap:
    group: GroupResult
    there: float
    elsewhere: float
    is_at_best: bool = False
    """`there` is an upper bound: all left out who may have been flagged count as cases found."""


def sensitivity_gaps(
    subgroups: Mapping[str, Sequence[GroupResult]], uncounted: Sequence[Uncounted] = ()
) -> list[SensitivityGap]:
    """The groups where clearly fewer of the cases are found than in the rest of their column.

    The worst is first. Each gets Fisher's exact test, with Bonferroni's correction. A group
    counted only among the flagged takes no part. One counted only among the others is tested at
    its best, and is no part of the rest.
    """
    only_flagged = {each.label for each in uncounted if each.are_flagged}
    unseen = {x.label: x.elsewhere for x in uncounted if x.elsewhere}
    tested = [
        [
            x
            for x in groups
            if x.point.is_estimable and x.point.counts.cases > 0 and x.label not in only_flagged
        ]
        for groups in subgroups.values()
    ]
    gaps = (gap for groups in tested for gap in _gaps(groups, sum(map(len, tested)), unseen))
    return sorted(gaps, key=lambda gap: gap.there)


def _gaps(
    groups: Sequence[GroupResult], among: int, unseen: Mapping[str, float]
) -> Iterator[SensitivityGap]:
    whole = [each for each in groups if each.label not in unseen]
    found, cases = (sum(getattr(x.point.counts, key) for x in whole) for key in ("tp", "cases"))
    everyone = None
    for group in groups:
        own, more = group.point.counts, unseen.get(group.label, 0)
        there = (own.tp + more) / (own.cases + more)
        elsewhere = divide(found, cases) if more else divide(found - own.tp, cases - own.cases)
        if elsewhere - there >= MATERIAL_GAP - TIE:
            if everyone is None:
                everyone = np.sum([_weighted_cases(x, found / cases) for x in whole], axis=0)
            here = _weighted_cases(group, found / cases)
            rest = everyone if more else everyone - here
            if more:
                here = here * (1 + more / own.cases)
                here[0] = there * here[1]
            p = fisher_p(*_found_and_missed(here), *_found_and_missed(rest))
            if p < _bonferroni(group.point.confidence, among):
                yield SensitivityGap(group, there, elsewhere, bool(more))


def _found_and_missed(sums: Floats) -> tuple[int, int]:
    """A weighted sensitivity, as counts of its effective size."""
    found, cases, squares = sums.tolist()
    return round(found * cases / squares), round((cases - found) * cases / squares)


def _weighted_cases(group: GroupResult, sensitivity: float) -> Floats:
    """The weighted cases found, all of them, and those times the design effect under the null."""
    counts, sample = group.point.on_curve, group.point.sample
    found, cases = (float(x) / sample.estimator.weights[0] for x in (counts.tp, counts.cases))
    repeats = sample.estimator.design_effect(group.point.policy, (1, 0, math.nan, math.nan))
    return np.array([found, cases, cases * share_effect(group.point, 0, sensitivity) * repeats])
