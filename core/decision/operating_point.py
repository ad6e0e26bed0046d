"""What one step of a policy does to one sample, weighed by one preference."""

import math
from dataclasses import dataclass, replace

from cutline.core.arrays import Floats
from cutline.core.caching import cached, lazy
from cutline.core.data.estimate import Estimate
from cutline.core.data.units import EVERYONE, NO_ONE
from cutline.core.decision.rules import order_statistics
from cutline.core.decision.rules.optimism import Excess, corrected
from cutline.core.evidence.measures.point_measures import MEASURES, PointMeasure, Stakes
from cutline.core.evidence.model import Model
from cutline.core.evidence.sample import Sample
from cutline.core.policy.counts import Confusion
from cutline.core.policy.policy import Policy


@dataclass(frozen=True, eq=False)
class OperatingPoint:
    """Each result is computed when first asked for, so a drag pays only for what is on screen."""

    sample: Sample
    policy: Policy
    """Of two actions. `Policy.step` gives one for each step of a longer policy."""
    stakes: Stakes
    """Its ratio is NaN without a preference, and so is every measure that needs one."""
    approximate: bool = False
    excess: Excess | None = None
    """For a cut-off fitted to these rows: the optimism by which its intervals are shifted."""
    is_random_sample: bool = True
    """False withholds the chance that a bound holds: see `order_statistics.breach_in`."""

    @property
    def model(self) -> Model:
        """The score of a policy that uses only one."""
        (column,) = self.policy.columns
        return self.sample.tests[column]

    @property
    def confidence(self) -> float:
        return self.sample.settings.confidence

    @lazy
    def counts(self) -> Confusion:
        """As they are in the file, before any reweighting."""
        (counts,) = self.sample.count(self.policy, self.approximate).steps
        return counts

    @lazy
    def shares(self) -> Confusion:
        """Weighted to the stated prevalence, if there is one."""
        return self.sample.in_population(self.counts)

    @lazy
    def on_curve(self) -> Confusion:
        """As the model's ROC curve counts it, which under censoring is by censoring weights."""
        if self.policy.cutoffs is None or (
            not self.is_estimable and self.sample.estimator.counts_by_search
        ):
            return self.shares
        return self.sample.in_population(self.model.table.at(self.policy.cutoffs[0].level))

    @lazy
    def with_seen_misses(self) -> Confusion:
        """Its shares, with fn raised to the events that were seen among those not flagged.

        Under censoring fn is a difference of two estimates, which can be impossibly low.
        """
        shares = self.shares
        if self.approximate or self.sample.estimator.counts_by_search:
            return shares
        rows, values = self.sample.kept_rows
        is_case, _ = self.sample.estimator.outcomes(rows)
        seen = float(rows.row_weights[is_case & ~self.policy.flagged(values)[0]].sum())
        lacking = max(0.0, seen - float(shares.fn))
        return replace(shares, tp=shares.tp - lacking, fp=shares.fp + lacking)

    @property
    def is_approximate(self) -> bool:
        return self.approximate and self.sample.estimator.approximates

    @property
    def is_estimable(self) -> bool:
        return not math.isnan(self.counts.tp + self.counts.cases)

    @lazy
    def drawn(self) -> Confusion | None:
        """The replicates of its counts."""
        drawn = self.is_estimable and self.sample.resample([self.policy], self.approximate)
        if not drawn:
            return None
        (counts,), cutoffs = drawn[0].steps, self.policy.cutoffs
        if cutoffs is not None and math.isinf(cutoffs[0].level):
            # "No one" and "everyone" flag the same share of any sample.
            return counts.everyone() if cutoffs[0].level < 0 else counts.with_rates(0, 1)
        return counts

    def _corrected(self, counts: Confusion) -> Confusion:
        return counts if self.excess is None else corrected(counts, self.shares, self.excess)

    def value(self, key: str, *, corrected: bool = False) -> float:
        measure = MEASURES[key]
        assert isinstance(measure, PointMeasure)
        shares = self._corrected(self.shares) if corrected else self.shares
        return float(measure.formula(shares, self.stakes))

    def replicates(self, key: str) -> Floats | None:
        measure = MEASURES[key]
        assert isinstance(measure, PointMeasure)
        drawn = self.drawn
        return None if drawn is None else measure.formula(self._corrected(drawn), self.stakes)

    @cached
    def estimate(self, key: str) -> Estimate:
        """Any measure by its key, whether of this point or of its whole model."""
        measure, fits, columns = MEASURES[key], self.sample.fits, self.policy.columns
        if not isinstance(measure, PointMeasure):
            # A pathway names no score by its place, and is given the primary one's.
            known = fits[columns[0] if columns else 0].measures if fits and len(columns) < 2 else {}
            return known.get(key, Estimate())
        if math.isnan(value := self.value(key)):
            return Estimate()
        found = [self._interval(measure)]
        if self.excess is not None and measure.trials is None:
            # Moving both ends of these covers too seldom, most of all with tied scores.
            found.append(self.uncorrected.estimate(key))
        # `min` and `max` keep their first argument if it is NaN.
        lows, highs = [x.low for x in found], [x.high for x in found]
        return Estimate(value, min(*lows, value), max(*highs, value))

    def _interval(self, measure: PointMeasure) -> Estimate:
        return self.sample.estimator.interval(
            measure,
            self.value(measure.key, corrected=True),
            self.policy,
            self._corrected(self.counts),
            lambda: self.replicates(measure.key),
            self.confidence,
        )

    @lazy
    def uncorrected(self) -> "OperatingPoint":
        """With the intervals of a cut-off that was fixed in advance."""
        return replace(self, excess=None)

    def chance_of(self, key: str, bound: float) -> float:
        """That the true sensitivity or specificity reaches a bound. It needs whole people."""
        applies = key in order_statistics.RATES and self.is_random_sample
        if not (
            applies and self.is_estimable and order_statistics.counts_people(self.sample.models[0])
        ):
            return math.nan
        cutoffs = self.policy.cutoffs
        if cutoffs and cutoffs[0].level == (EVERYONE if key == "sensitivity" else NO_ONE):
            return 1.0
        right, people = order_statistics.right_and_all(self._corrected(self.counts), key)
        return order_statistics.chance_of_bound(right, people, bound) if people else math.nan

    def chance_of_target(self, key: str, bound: float, more_errors: int = 0) -> float:
        """As `chance_of`, and by the same binomial tail for an unweighted PPV or NPV."""
        chance = self.chance_of(key, bound)
        if key in ("ppv", "npv"):
            is_plain = self.is_random_sample and self.sample.estimator.is_binomial()
            if not (is_plain and order_statistics.counts_people(self.sample.models[0])):
                return math.nan
        elif not (more_errors and chance < 1):
            return chance
        right, people = order_statistics.right_and_all(self.counts, key)
        if not people:
            return math.nan
        return order_statistics.chance_of_bound(right, people + more_errors, bound)

    @property
    def baseline_accuracy(self) -> float:
        """Of always giving the commoner answer."""
        prevalence = float(self.shares.prevalence)
        return max(prevalence, 1 - prevalence)

    @lazy
    def accuracy_p(self) -> float:
        """The exact one-sided binomial test of accuracy against that baseline."""
        from scipy.special import betainc

        if not self.sample.estimator.is_binomial():
            return math.nan
        right, n = self.counts.tp + self.counts.tn, self.counts.n
        return float(betainc(right, n - right + 1, self.baseline_accuracy)) if right else 1.0
