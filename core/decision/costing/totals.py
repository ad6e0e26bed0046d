"""What a rule by each row's own costs comes to, beside the simpler rules."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from cutline.core.arrays import Booleans, Floats, Numbers, count_different
from cutline.core.caching import cached, lazy
from cutline.core.data.estimate import Estimate, skewed, weighted_quantile, z_score
from cutline.core.data.units import EVERYONE, NO_ONE
from cutline.core.decision.comparing.practice import current_practice
from cutline.core.decision.decision import YES, Decision
from cutline.core.decision.rules.catalogue import MIN_COST
from cutline.core.decision.rules.cutoff import Cutoff
from cutline.core.decision.rules.printed import printed_cutoff
from cutline.core.evidence.measures.count_inference import SMALL_COUNT, poisson_limits
from cutline.core.evidence.sample import Sample
from cutline.core.evidence.subsets import decided_by
from cutline.core.policy.conditions import TOLERANCE
from cutline.core.policy.counts import Confusion
from cutline.core.policy.policy import Policy
from cutline.core.policy.row_costs import Cost, RowCosts

Kind = Literal["model", "one cut-off", "today", "comparator", "rival", "everyone", "no one"]


@dataclass(frozen=True, eq=False)
class _Rows:
    """What each row adds to the total, weighted to the population. No miss is scaled here."""

    sample: Sample
    weight: Floats
    flagged: Floats
    missed: Floats
    spared: Floats

    def unflagged(self, scale: float) -> Floats:
        return scale * self.missed + self.spared

    @lazy
    def _by_level(self) -> tuple[Floats, Floats, Floats]:
        """Descending levels, with the misses' costs and the other costs that each avoids."""
        levels = self.sample.kept_rows[0].scores[0].levels
        distinct, places = np.unique(levels, return_inverse=True)
        sums = (np.bincount(places, each) for each in (self.missed, self.spared - self.flagged))
        missed, other = (np.append(0, np.cumsum(each[::-1])) for each in sums)
        return np.append(NO_ONE, distinct[::-1]), missed, other

    def cheapest_level(self, scale: float) -> float:
        levels, missed, other = self._by_level
        best = int(np.argmax(scale * missed + other))
        return EVERYONE if best == len(levels) - 1 else float(levels[best])


@cached
def _rows_of(sample: Sample, four: tuple[Cost, Cost, Cost, Cost]) -> _Rows:
    rows = sample.kept_rows[0]
    tp, fp, fn, tn = (rows.covariates.numbers[x].values if isinstance(x, str) else x for x in four)
    weight = np.where(rows.event, *sample.estimator.weights)
    weight = weight if rows.weight is None else weight * rows.weight
    cases, controls = weight * rows.event, weight * ~rows.event
    return _Rows(sample, weight, cases * tp + controls * fp, cases * fn, controls * tn)


@dataclass(frozen=True, eq=False)
class Costed:
    """A policy with its total over the people studied."""

    kind: Kind
    name: str
    total: float
    shares: Confusion
    saving: Estimate
    """Its total less that of the rule, with a paired interval."""
    threshold: float = math.nan


@dataclass(frozen=True, eq=False)
class Totals:
    decision: Decision
    costs: RowCosts

    @property
    def _rows(self) -> _Rows:
        return _rows_of(self.decision.sample, self.costs.four)

    @lazy
    def _unflagged(self) -> Floats:
        return self._rows.unflagged(self.costs.miss_scale)

    def _flags(self, policy: Policy) -> Numbers:
        return policy.flagged(self.decision.sample.kept_rows[1])[0]

    def _by_row(self, flags: Numbers) -> Floats:
        """Each row's cost. `flags` may be the chances of being flagged."""
        return np.asarray(self._unflagged + flags * (self._rows.flagged - self._unflagged))

    @lazy
    def _own(self) -> Floats:
        return self._by_row(self._flags(self.decision.policy(0)))

    def _sum(self, gaps: Floats) -> Estimate:
        """The total of paired differences, with Hall's interval unless this is a drag."""
        rows, total = self.decision.sample.kept_rows[0], float(gaps.sum())
        if self.decision.approximate:
            return Estimate(total)
        # A stated prevalence fixes each outcome's share, so only the spread within each counts.
        strata = rows.event * int(self.decision.sample.settings.prevalence is not None)
        weight = self._rows.weight
        gaps = gaps - weight * (np.bincount(strata, gaps) / np.bincount(strata, weight))[strata]
        if rows.person is not None and rows.has_repeats:
            gaps = np.bincount(rows.person, gaps).astype(float)
        people = 1 if rows.weight is None else rows.weight
        second, third = (float(np.sum(people * (gaps / people) ** power)) for power in (2, 3))
        return skewed(total, second, third, self.decision.sample.settings.confidence).unless_flat()

    def _unseen(self, by_outcome: tuple[Numbers, Numbers]) -> Iterator[tuple[float, float]]:
        """The small counts where other flags differ from ours, each with what one more would add.

        There is a count for each outcome, in each direction.
        """
        sample, ours = self.decision.sample, self._flags(self.decision.policy(0))
        rows, values = sample.kept_rows
        people = np.ones(values.size) if rows.weight is None else rows.weight
        person = rows.person if rows.has_repeats else None

        def size(some: Booleans) -> float:
            return float(people[some].sum() if person is None else count_different(person[some]))

        case, control = sample.estimator.weights
        costs = -case * self.costs.miss.of(values), control * self.costs.alarm.of(values)
        for has_outcome, cost, flags in zip(
            (rows.event, ~rows.event), costs, by_outcome, strict=True
        ):
            changes = np.subtract(flags, ours, dtype=float)
            for differs in (changes > 0, changes < 0):
                if differs.any() and (seen := size(differs & has_outcome)) < SMALL_COUNT:
                    yield seen, float((people * changes * cost)[differs].sum()) / size(differs)

    def _saving(self, by_row: Floats, by_outcome: tuple[Numbers, Numbers]) -> Estimate:
        """Widened to each small count's Poisson limit, as no case seen is no proof of none."""
        saving = self._sum(by_row - self._own)
        if self.decision.approximate:
            return saving
        low, high = (saving.low, saving.high) if saving.has_interval else (saving.value,) * 2
        z = z_score(self.decision.sample.settings.confidence)
        for seen, each in self._unseen(by_outcome):
            end = saving.value + each * (poisson_limits(seen, z)[1] - seen)
            low, high = min(low, end), max(high, end)
        return Estimate(saving.value, low, high).unless_flat()

    def _costed(
        self, kind: Kind, name: str, flags: Numbers, if_control: float | None = None
    ) -> Costed:
        """A stated test flags a case with one chance, and a control with another."""
        rows = self.decision.sample.kept_rows[0]
        by_outcome = flags, flags if if_control is None else if_control
        flags = flags if if_control is None else np.where(rows.event, *by_outcome)
        by_row = self._by_row(flags)
        totals, flagged = self.decision.point.shares, flags * self._rows.weight
        tp, fp = float(flagged[rows.event].sum()), float(flagged[~rows.event].sum())
        shares = Confusion(tp, fp, totals.cases, totals.controls)
        return Costed(kind, name, float(by_row.sum()), shares, self._saving(by_row, by_outcome))

    @lazy
    def ours(self) -> Costed:
        name, total = self.decision.analysis.primary.name, float(self._own.sum())
        return Costed("model", name, total, self.decision.point.shares, Estimate())

    @lazy
    def one_cutoff(self) -> Costed:
        """The cheapest on the rows that rules may see. Without a split, that flatters it."""
        decision, model = self.decision, self.decision.analysis.primary
        choosing = decided_by(decision.analysis.choosing, decision.policy(0))
        level = _rows_of(choosing, self.costs.four).cheapest_level(self.costs.miss_scale)
        cutoff = Cutoff(MIN_COST, level, model.units.threshold_of_level(level))
        found = self._costed("one cut-off", model.name, self._flags(Policy.of_cutoffs(0, level)))
        return replace(found, threshold=printed_cutoff(model, cutoff).threshold)

    @lazy
    def defaults(self) -> tuple[Costed, Costed]:
        return self._costed("everyone", "everyone", 1.0), self._costed("no one", "no one", 0.0)

    def _others(self) -> Iterator[Costed]:
        decision, (rows, values) = self.decision, self.decision.sample.kept_rows
        today = current_practice(decision)
        if today and today.point and today.point.is_estimable:
            yield self._costed("today", today.name, self._flags(today.point.policy))
        for column, each in enumerate(rows.comparators, start=len(rows.scores)):
            yield self._costed("comparator", each.name, self._flags(Policy.of_cutoffs(column, YES)))
        for test in decision.choice.comparators:
            yield self._costed("comparator", test.name, test.sensitivity, 1 - test.specificity)
        for column, each in enumerate(rows.scores[1:], start=1):
            if each.units.is_risk and column not in decision.sample.incomplete:
                risks = each.units.risks(each.levels)
                gains = risks * self.costs.miss.of(values) - (1 - risks) * self.costs.alarm.of(
                    values
                )
                yield self._costed("rival", each.name, gains >= -TOLERANCE)

    @lazy
    def every(self) -> tuple[Costed, ...]:
        return (self.ours, self.one_cutoff, *self._others(), *self.defaults)

    @lazy
    def usual_cutoffs(self) -> tuple[float, float]:
        """The quartiles of the risk from which a row is flagged."""
        values = self.decision.sample.kept_rows[1]
        miss, alarm = (
            np.broadcast_to(each.of(values), values.size).clip(0)
            for each in (self.costs.miss, self.costs.alarm)
        )
        cutoffs = np.divide(alarm, alarm + miss, out=np.zeros(values.size), where=alarm > 0)
        order = np.argsort(cutoffs)
        shares = np.array([[0.25], [0.75]])
        low, high = weighted_quantile(cutoffs[order], self._rows.weight[order], shares)
        return float(low), float(high)


def totals_of(decision: Decision) -> Totals | None:
    """None unless the rule goes by each row's own costs."""
    costs = decision.choice.row_costs
    return _totals(decision, costs) if costs and decision.steps else None


@cached
def _totals(decision: Decision, costs: RowCosts) -> Totals:
    # On a copy, or the decision and its totals would keep each other alive.
    return Totals(replace(decision), costs)
