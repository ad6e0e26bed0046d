"""What one step of a policy does to one sample, weighed by one preference."""

import math
from dataclasses import dataclass

from cutline.core.arrays import Floats
from cutline.core.caching import cached, lazy
from cutline.core.data.estimate import Estimate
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
        assert self.policy.cutoffs is not None
        return self.sample.in_population(self.model.table.at(self.policy.cutoffs[0].level))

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

    def value(self, key: str) -> float:
        measure = MEASURES[key]
        assert isinstance(measure, PointMeasure)
        return float(measure.formula(self.shares, self.stakes))

    def replicates(self, key: str) -> Floats | None:
        measure = MEASURES[key]
        assert isinstance(measure, PointMeasure)
        return None if self.drawn is None else measure.formula(self.drawn, self.stakes)

    @cached
    def estimate(self, key: str) -> Estimate:
        """Any measure by its key, whether of this point or of its whole model."""
        measure, fits, columns = MEASURES[key], self.sample.fits, self.policy.columns
        if not isinstance(measure, PointMeasure):
            known = fits[columns[0]].measures if fits and len(columns) == 1 else {}
            return known.get(key, Estimate())
        if math.isnan(value := self.value(key)):
            return Estimate()
        return self.sample.estimator.interval(
            measure, value, self.counts, lambda: self.replicates(key), self.confidence
        )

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
